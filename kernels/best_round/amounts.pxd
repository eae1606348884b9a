# The bottom level of the round search: the best amounts, actions and rail routes for one itinerary, exactly.

from kingsolve._kernels.best_round.context cimport ExactState, Search
from kingsolve._kernels.best_round.sale_bounds cimport RemainingRound
from kingsolve._kernels.core.bits cimport i64, u64

cdef enum:
    NO_HORIZON = 1000

# Searches the itinerary in s.picks, and raises s.cutoff if it has a better plan. Returns the best
# value found, which is the itinerary's optimum if the search is exhaustive.
#
# With a slot as `horizon` it makes no plan. It returns a bound on the itinerary's plans above the cutoff,
# or NEG_INF if there are none or the current shortlist has had that bound already.
cdef i64 search_amounts(Search* s, int horizon) noexcept nogil

cdef u64 itinerary_key(const Search* s) noexcept nogil

cdef void initial_state(const Search* s, ExactState* state) noexcept nogil

# Turns a state at `slot` into the bound's input. The caller adds the transfers and actions still to come.
cdef void relax(const Search* s, const ExactState* state, int slot, RemainingRound* r) noexcept nogil
