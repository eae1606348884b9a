# The fewest tolls from a depot to each city, if the spare depots stood wherever they help most.

from kingsolve._kernels.bits cimport u8, u64
from kingsolve._kernels.board cimport GOODS, MAX_CITIES
from kingsolve._kernels.round_problem cimport Network, Problem

cdef enum:
    TOLL_TABLES = 16384
    ANY_DEPOT = -1

ctypedef struct Tolls:
    u64 key, reached
    u64 digest[GOODS]   # of the tolls to the cities that matter to each good at the start
    u8 to_city[MAX_CITIES]

# After at most `relays` shipments from depot to depot. `cache` has TOLL_TABLES entries, and the
# answer is one of them: it holds until the next call.
cdef const Tolls* tolls_from(
    const Problem* p, Tolls* cache, const Network* net, int depot, int train, int relays
) noexcept nogil
