from kingsolve._kernels.beam cimport Line
from kingsolve._kernels.judge cimport Valuer
from kingsolve._kernels.lines cimport Root, Trace
from kingsolve._kernels.mind cimport Mind
from kingsolve._kernels.polling cimport Polled


# A Mind as a Python object.
cdef class Thinker(Polled):
    cdef Mind mind
    cdef Valuer valuer


# A Root as a Python object. The searches only read it, so threads can share one.
cdef class Question(Thinker):
    cdef Root root

    cdef void clear_lines(self, int count) except *
    cdef tuple best_from(self, const Line* start, int width)


cdef list trace_to_list(const Trace* trace)
