from kingsolve._kernels.core.stop cimport Polled
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.search.beam cimport RoundPlan
from kingsolve._kernels.search.context cimport SearchContext
from kingsolve._kernels.search.tree cimport Root, Trace


# A SearchContext as a Python object.
cdef class SearchWorker(Polled):
    cdef SearchContext ctx
    cdef Evaluator evaluator


# A Root as a Python object. The searches only read it, so threads can share one.
cdef class SearchRoot(SearchWorker):
    cdef Root root

    cdef void clear_lines(self, int count) except *
    cdef tuple best_from(self, const RoundPlan* start, int width)


cdef list trace_to_list(const Trace* trace)
