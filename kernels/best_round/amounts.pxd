# The best amounts and actions for one itinerary, exactly.

from kingsolve._kernels.best_round.context cimport ExactState, RailRoute, Search
from kingsolve._kernels.best_round.problem cimport Problem, place_spare
from kingsolve._kernels.core.bits cimport i64, u64
from kingsolve._kernels.core.board cimport NO_HEX

# The ways by rail from one depot that are worth trying.


ctypedef void (*OnHaul)(void* context, const RailRoute* haul) noexcept nogil

# Calls back with the cheapest way over standing depots to each of `cities` and, if `to_depots`, to
# each own depot; and with every way that is cheaper, or goes further, by claiming spare depots.
cdef void each_haul(
    const Problem* p, const ExactState* ledger, int depot, u64 cities, bint to_depots, OnHaul call,
    void* context,
) noexcept nogil


cdef inline void claim(const Problem* p, ExactState* ledger, const RailRoute* haul) noexcept nogil:
    cdef int i
    for i in range(haul.stops + haul.to_depot):
        if haul.claims >> i & 1:
            ledger.ready[p.edge[haul.edge[i]].kind] -= 1
            place_spare(p, &ledger.network, haul.edge[i], NO_HEX)


# What a ledger is worth: exactly at the end of the round, and at most before it.


cdef i64 final_value(Search* s, const ExactState* ledger) noexcept nogil

# With the outline's picks from `slot` on still to come.
cdef i64 ledger_bound(Search* s, const ExactState* ledger, int slot) noexcept nogil


# The lower half of the round search: the best amounts and actions for one outline, exactly.


cdef enum:
    NO_HORIZON = 1000

# Raises s.best and s.floor if the outline in s.picks has a better plan. Returns the best value
# that it came across, which is the outline's own optimum if the search is exhaustive.
#
# With a slot as its `horizon` it makes no plan, and returns a bound on the outline's plans above the
# floor; or NEG_INF, if there are none or this pass has been given that bound before.
cdef i64 fill_outline(Search* s, int horizon) noexcept nogil

cdef u64 outline_key(const Search* s) noexcept nogil
