# The ways to use one kind of good in the rest of a round: what each earns at most, and what it takes.

from kingsolve._kernels.bits cimport i64, u64
from kingsolve._kernels.board cimport CLINT
from kingsolve._kernels.round_cargo cimport Cargo
from kingsolve._kernels.round_outlets cimport Outlook, Rates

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
