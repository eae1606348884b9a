# An upper bound on the value of every way to finish a round. Each good gets a list of options, with what
# each earns at most and the resources that it takes. A multiple-choice knapsack picks one for each good.
# A quick test comes first, which heeds only the scarcest resource.

from kingsolve._kernels.best_round.problem cimport UnitValues
from kingsolve._kernels.best_round.sale_bounds cimport RemainingRound
from kingsolve._kernels.core.bits cimport i64, u32, u64
from kingsolve._kernels.core.board cimport GOODS

cdef enum:
    MAX_OPTIONS = 256
    MAX_WORK = 26
    CACHED_SUMMARIES = 8192
    CACHED_LISTS = 512      # for each good

# One way to use a good.
ctypedef struct Option:
    u64 timing          # byte j counts the shipments that cannot be made before action slot j
    u64 resources
    i64 gain            # over leaving the good alone

# What the quick test needs of a good's options.
ctypedef struct Summary:
    u64 key
    i64 idle            # the good's value if it is left alone
    int first_sale
    u32 steps           # the set of amounts at which best_gain rises
    i64 best_gain[MAX_WORK + 1]     # within so much of the scarcest resource

ctypedef struct Options:
    int count
    Option option[MAX_OPTIONS]      # the highest gain first

# Most itineraries differ from their siblings in one good.
ctypedef struct BoundCache:
    Summary summaries[CACHED_SUMMARIES]
    u64 option_keys[GOODS][CACHED_LISTS]
    Options options[GOODS][CACHED_LISTS]    # must come last: it is large, and is not cleared

# NULL if out of memory.
cdef BoundCache* new_bound_cache() noexcept nogil

# The bound in one upkeep case. If it is not above `cutoff`, the answer may be anything up to `cutoff`.
# The cache's keys leave out the demand, so `cache` must be NULL unless that is still the problem's own.
cdef i64 case_bound(RemainingRound* r, const UnitValues* v, BoundCache* cache, i64 cutoff) noexcept nogil

# The bound over all upkeep cases. `no_cash_bound` is a known bound on the plans that cannot pay their upkeep.
cdef i64 upper_bound(RemainingRound* r, BoundCache* cache, i64 no_cash_bound, i64 cutoff) noexcept nogil
