# An upper bound on the value of every way to finish a round. Each good gets a list of options, with what
# each earns at most and the resources that it takes. A multiple-choice knapsack picks one for each good.

from kingsolve._kernels.best_round.problem cimport UnitValues
from kingsolve._kernels.best_round.sale_bounds cimport RemainingRound
from kingsolve._kernels.core.bits cimport i64, u8, u64

cdef enum:
    CACHED_LISTS = 2048
    CACHED_LIST_BYTES = 2632    # enough for 100 options; a longer list is not cached
    CACHED_BOUNDS = 65536

ctypedef struct CachedOptions:
    u64 key
    u8 data[CACHED_LIST_BYTES]

ctypedef struct CachedBound:
    u64 key
    i64 bound
    bint exact          # else the knapsack was cut off, and the true bound may be lower

# Most itineraries differ from their siblings in one good, or in nothing that the bound reads.
ctypedef struct BoundCache:
    CachedOptions options[CACHED_LISTS]
    CachedBound bounds[CACHED_BOUNDS]

# The bound in one upkeep case. If it is not above `cutoff`, the answer may be anything up to `cutoff`.
# The cache's keys leave out the demand, so `cache` must be NULL unless that is still the problem's own.
cdef i64 case_bound(RemainingRound* r, const UnitValues* v, BoundCache* cache, i64 cutoff) noexcept nogil

# The bound over all upkeep cases. `no_cash_bound` is a known bound on the plans that cannot pay their upkeep.
cdef i64 upper_bound(RemainingRound* r, BoundCache* cache, i64 no_cash_bound, i64 cutoff) noexcept nogil
