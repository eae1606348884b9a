# The middle level of the round search. An itinerary fixes where the airship transfers which good, and which
# actions upgrade it or move it to a transfer. Amounts and all other actions stay open.

from kingsolve._kernels.best_round.context cimport OnItinerary, Search
from kingsolve._kernels.best_round.frontier cimport Branch, Frontier
from kingsolve._kernels.core.bits cimport i64, u64

ctypedef struct Traversal:
    OnItinerary callback
    const Branch* branch    # its picks come first
    Frontier* frontier      # if not NULL, the first slots' picks are added to it, and not searched
    bint keep_idle_loads
    # These make it a heuristic.
    int width           # how many picks are tried in each slot, highest bound first
    u64 last_node       # the traversal ends at this count of nodes

# Both work on s.purchases and s.timeline.
cdef i64 root_bound(Search* s, i64* no_cash_bound) noexcept nogil
cdef void each_itinerary(Search* s, const Traversal* how) noexcept nogil
