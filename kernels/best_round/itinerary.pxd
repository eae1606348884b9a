# The middle level of the round search. An itinerary fixes where the airship transfers which good,
# and which actions move or upgrade it. Amounts and all other actions stay open.

from kingsolve._kernels.best_round.context cimport Search
from kingsolve._kernels.core.bits cimport i64, u64

# Called for each complete itinerary whose bound is above the cutoff. It is in s.picks and s.flights.
ctypedef void (*OnItinerary)(Search* s, i64 bound) noexcept nogil

ctypedef struct Traversal:
    OnItinerary callback
    int width           # how many picks are tried in each slot, highest bound first
    u64 last_node       # the traversal ends at this count of nodes
    bint keep_idle_loads

# Both work on s.purchases and s.timeline.
cdef i64 root_bound(Search* s, i64* no_cash_bound) noexcept nogil
cdef void each_itinerary(Search* s, const Traversal* how) noexcept nogil
