# The upper half of the round search. An outline fixes where the airship calls and for which good,
# and which actions move or upgrade it. Amounts and all other actions are left open.

from kingsolve._kernels.best_round.context cimport Search
from kingsolve._kernels.best_round.problem cimport Program, Timeline
from kingsolve._kernels.core.bits cimport i64, u64

# Called with each complete outline that can beat the floor, in s.picks and s.flights, and its bound.
ctypedef void (*OnOutline)(Search* s, i64 bound) noexcept nogil

ctypedef struct Pass:
    OnOutline call
    int width           # how many of the most promising picks are tried in each slot
    u64 last_node       # the pass ends there
    bint keep_idle_loads

# Sets program.bound and program.broke_bound.
cdef void bound_program(Search* s, const Timeline* timeline, Program* program) noexcept nogil

cdef void each_outline(
    Search* s, const Timeline* timeline, const Program* program, const Pass* how
) noexcept nogil
