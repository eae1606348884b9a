# The ways by rail from one depot that are worth trying.

from kingsolve._kernels.bits cimport u64
from kingsolve._kernels.round_problem cimport Problem, place_spare
from kingsolve._kernels.board cimport NO_HEX
from kingsolve._kernels.round_state cimport Haul, Ledger

ctypedef void (*OnHaul)(void* context, const Haul* haul) noexcept nogil

# Calls back with the cheapest way over standing depots to each of `cities` and, if `to_depots`, to
# each own depot; and with every way that is cheaper, or goes further, by claiming spare depots.
cdef void each_haul(
    const Problem* p, const Ledger* ledger, int depot, u64 cities, bint to_depots, OnHaul call, void* context
) noexcept nogil


cdef inline void claim(const Problem* p, Ledger* ledger, const Haul* haul) noexcept nogil:
    cdef int i
    for i in range(haul.stops + haul.to_depot):
        if haul.claims >> i & 1:
            ledger.ready[p.edge[haul.edge[i]].kind] -= 1
            place_spare(p, &ledger.network, haul.edge[i], NO_HEX)
