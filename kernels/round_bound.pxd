# An upper bound on the value of every plan that completes an outline.

from kingsolve._kernels.bits cimport i64, u64
from kingsolve._kernels.round_cargo cimport Cargo
from kingsolve._kernels.round_outlets cimport Outlook, Rates
from kingsolve._kernels.round_problem cimport Problem
from kingsolve._kernels.round_program cimport Purchases
from kingsolve._kernels.round_uses cimport MAX_BUSY, Use

ctypedef struct Tariffs:
    Rates paid          # for plans that pay their upkeep
    Rates forgiven      # for those that give up goods: as if they had never had them
    Rates broke         # for the same plans, which end with no cash

cdef enum:
    KNOWN_USES = 2048
    KNOWN_BOUNDS = 65536
    SHORT_LIST = 100

# Most outlines differ from their neighbours in one good, or in nothing that the bound sees.
ctypedef struct KnownUses:
    u64 key
    i64 idle
    int count, first_sale
    i64 most[MAX_BUSY + 1]
    Use use[SHORT_LIST]

ctypedef struct KnownBound:
    u64 key
    i64 bound
    bint exact          # else the true bound may be lower

ctypedef struct Memory:
    KnownUses uses[KNOWN_USES]
    KnownBound bounds[KNOWN_BOUNDS]

cdef void set_tariffs(const Problem* p, Tariffs* tariffs) noexcept nogil

# Notes the purchases still to be made, from these levels on.
cdef void set_purchases(Outlook* o, const Purchases* buys, int airship, int train) noexcept nogil

# Where the bound is not above `floor`, the answer may be anything up to `floor`.
cdef i64 value_bound(const Outlook* o, const Rates* rates, const Cargo* cargo, i64 floor) noexcept nogil

# Over plans of both sorts. Plans that give up goods are known to be worth at most `broke_bound`,
# and are left out when they cannot beat `floor`.
cdef i64 full_bound(
    const Outlook* o, const Tariffs* tariffs, const Cargo* cargo, i64 broke_bound, i64 floor
) noexcept nogil
