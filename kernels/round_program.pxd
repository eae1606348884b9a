# What the round search fixes first: the timeline of a round, and how many actions of each sort it has.

from kingsolve._kernels.bits cimport i32, i64, u8, u16, u64
from kingsolve._kernels.board cimport GOODS
from kingsolve._kernels.round_problem cimport SITE_KINDS, Problem

cdef enum:
    MAX_SLOTS = 40
    MAX_ACTIONS = 8
    MAX_TIMELINES = 128

cdef enum:  # kinds of slot
    S_FLIGHT            # by an ordinary card, or a special one whose power is not used
    S_SPECIAL           # by the special card, for its power
    S_ONWARD            # by a card that has been paid for
    S_FORFEIT
    S_BOUNTY            # Ezekiel may have landed on a rival
    S_STEAL
    S_TRANSFER
    S_ACTION
    S_FREE_SHIPMENT

cdef enum:  # what an outline picks for a slot
    P_NOTHING, P_LOAD, P_RELOAD, P_UNLOAD, P_STEAL, P_BOUNTY, P_FREE, P_ADJUST, P_REFLY, P_AIRSHIP

ctypedef struct Slot:
    u8 kind, turn
    u8 if_moved         # the slot is there only if the action before it moved the airship
    u8 action           # the number of action slots before it
    # From this slot on, leaving out those that need a move.
    u8 transfers, flights, steals, landings

ctypedef struct Timeline:
    int slots, actions, forfeits, extras, special_turn
    Slot slot[MAX_SLOTS + 1]

ctypedef struct Pick:
    u8 kind, good
    u16 hex
    u16 edge            # of the depot; for a theft, the loot's number
    # An outline's own guess at a load. The exact amounts are chosen later.
    u8 count
    u8 jettison[GOODS]
    u8 padding[4]

# The numbers of the actions that are paid for. All others are shipments to cities, moves or funds.
ctypedef struct Purchases:
    u8 builds[SITE_KINDS]
    u8 airships, trains, transforms, relays

ctypedef struct Program:
    Purchases buys
    int timeline        # the first of those that have the same numbers of slots
    int number
    u64 key
    i64 bound
    i64 broke_bound     # on the plans that cannot pay all their upkeep

cdef int list_timelines(const Problem* p, Timeline* timelines) noexcept nogil
cdef bint same_counts(const Timeline* one, const Timeline* other) noexcept nogil

# Steps to the next set of purchases that fits the timeline. The first is all zero. False at the end.
cdef bint next_purchases(const Problem* p, const Timeline* timeline, Purchases* buys) noexcept nogil

# Writes the prices of the purchases, and returns their number.
cdef int list_prices(
    const Problem* p, const Purchases* buys, int airship, int train, i32* prices
) noexcept nogil

# What the depots, levels and tokens are worth after the purchases.
cdef i64 assets(const Problem* p, const Timeline* timeline, const Purchases* buys) noexcept nogil


cdef inline bint is_live(const Timeline* timeline, const Pick* picks, int slot) noexcept nogil:
    if not timeline.slot[slot].if_moved:
        return True
    while slot >= 0 and timeline.slot[slot].if_moved:
        slot -= 1
    return slot >= 0 and (picks[slot].kind == P_ADJUST or picks[slot].kind == P_REFLY)
