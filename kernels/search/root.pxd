from kingsolve._kernels.core.stop cimport Polled
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.search.beam cimport RoundPlan
from kingsolve._kernels.search.conditions cimport Conditions
from kingsolve._kernels.search.context cimport SearchContext
from kingsolve._kernels.search.tree cimport Root, Trace


# A RoundPlan as a Python object. It never changes, so threads can share it.
cdef class Line:
    cdef RoundPlan plan
    cdef readonly int seat


# A SearchContext as a Python object.
cdef class SearchWorker(Polled):
    cdef SearchContext ctx
    cdef Evaluator evaluator


# A Root as a Python object. The searches only read the Root, so their threads can share it.
cdef class SearchRoot(SearchWorker):
    cdef Root root

    cdef void clear_lines(self, int count) except *
    cdef Line best_from(self, int seat, const RoundPlan* start, int width)


cdef Line new_line(int seat, const RoundPlan* plan)
cdef Conditions read_conditions(given) except *
cdef list trace_to_list(const Trace* trace)
