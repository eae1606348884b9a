# The objective value of a finished best round.

from kingsolve._kernels.core.bits cimport i64
from kingsolve._kernels.core.board cimport GOODS, TOP_LEVEL, Board
from kingsolve._kernels.core.state cimport State

ctypedef struct Weights:
    i64 cash, depots, tokens
    i64 airship[TOP_LEVEL + 1]      # by level
    i64 train[TOP_LEVEL + 1]
    i64 hold[GOODS]
    i64 stored[GOODS]

cdef Weights read_weights(objective) except *

# Ends a best round after its four turns. For unpaid upkeep the least valuable goods are given up.
cdef void settle(State* s, const Board* b, const Weights* w) noexcept nogil

cdef i64 objective_value(const State* s, const Weights* w) noexcept nogil
