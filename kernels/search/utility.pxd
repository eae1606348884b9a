# What the game searches maximize: mostly the chance of winning, and a little the lead, so that a player
# whose game is decided still plays for points.

from kingsolve._kernels.core.board cimport MAX_PLAYERS
from kingsolve._kernels.core.state cimport State
from kingsolve._kernels.search.context cimport SearchContext

ctypedef struct Result:
    double utility[MAX_PLAYERS]     # they sum to 1
    double score, lead, win         # of the seat that asks

cdef void evaluate_seats(const SearchContext* ctx, const State* s, double* values) noexcept nogil

# With a spread of 0, the highest values share the total equally.
cdef void softmax(const double* values, int seats, double spread, double* out) noexcept nogil

# By seat: the value, the chance of winning, and the same softmax on the broad scale.
cdef void weigh(
    const SearchContext* ctx, const State* s, double* values, double* wins, double* broad
) noexcept nogil

cdef void evaluate_game(const SearchContext* ctx, const State* s, int asker, Result* result) noexcept nogil

# For each seat, the utility that one more point would bring.
cdef void utility_slopes(const SearchContext* ctx, const State* s, double* slope) noexcept nogil


cdef inline double lead_of(const double* values, int seats, int own) noexcept nogil:
    cdef double lead = 1e300
    cdef int seat
    for seat in range(seats):
        if seat != own:
            lead = min(lead, values[own] - values[seat])
    return lead
