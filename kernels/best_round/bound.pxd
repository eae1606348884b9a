# An upper bound on the value of every plan that completes an itinerary.

from kingsolve._kernels.best_round.problem cimport Problem, Purchases
from kingsolve._kernels.best_round.sale_bounds cimport Cargo, Outlook, Rates
from kingsolve._kernels.core.bits cimport i64, u64
from kingsolve._kernels.core.board cimport CLINT

# The ways to use one kind of good in the rest of a round: what each earns at most, and what it takes.


cdef enum:
    MAX_USES = 256
    MAX_BUSY = 26

# A use takes from two words of counters, a byte each. Byte j of `timing` counts the shipments that
# cannot be made before action slot j. These are the bytes of `slots`:
cdef enum:
    TRANSFERS = 0
    BUSY = 8            # transfers and shipments, since an adjustment turns an action into a transfer
    BUSY_LATER = 16     # the same, for the shipments that wait for a transfer still to come
    CALLS = 24          # Clint's two transfers at each stop: a factory takes both
    BUSY_CALLS = 32
    WILDS = 40          # Aurelia's or Corey's tokens, or the theft
    RELAYS = 48
    VOLUME = 56         # at a stop Clint unloads one hold at most, loads at a factory, or neither
    FULL_STOP = 6       # what a stop has of VOLUME

cdef extern from *:
    const u64 GUARDS "0x8080808080808080ULL"
    const u64 ONES "0x0101010101010101ULL"

ctypedef struct Use:
    u64 timing, slots
    i64 gain            # over leaving the good alone

ctypedef struct Uses:
    i64 idle            # the good's worth if it is left alone
    int count, first_sale
    i64 most[MAX_BUSY + 1]      # the best gain within so much of the scarcest counter
    Use use[MAX_USES]

cdef void list_uses(
    const Outlook* o, const Rates* rates, const Cargo* cargo, int good, u64 convertible, Uses* uses
) noexcept nogil

# Equal keys have equal uses, as long as the demand is the problem's own.
cdef u64 uses_key(const Outlook* o, const Cargo* cargo, int good, u64 convertible) noexcept nogil


cdef inline bint within(u64 cost, u64 room) noexcept nogil:
    return ((room | GUARDS) - cost) & GUARDS == GUARDS


cdef inline int scarcest(const Outlook* o) noexcept nogil:
    return BUSY_CALLS if o.problem.me.character == CLINT else BUSY


# An upper bound on the value of every plan that completes an outline.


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
