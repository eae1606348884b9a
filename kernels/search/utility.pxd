# What the game searches maximize: mostly the chance of winning, and a little the lead, so that a player
# whose game is decided still plays for points.

from kingsolve._kernels.core.board cimport MAX_PLAYERS
from kingsolve._kernels.core.state cimport State
from kingsolve._kernels.search.context cimport SearchContext

ctypedef struct Result:
    double utility[MAX_PLAYERS]     # they sum to 1
    double score, lead, win         # of the seat that asks

cdef void evaluate_game(const SearchContext* ctx, const State* s, int asker, Result* result) noexcept nogil

# For each seat, the utility that one more point would bring.
cdef void utility_slopes(const SearchContext* ctx, const State* s, double* slope) noexcept nogil
