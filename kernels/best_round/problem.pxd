# A best-round problem, and the purchases that the search fixes first.

from kingsolve._kernels.core.bits cimport i32, i64, scramble, u16, u32, u64, u8
from kingsolve._kernels.core.board cimport (
    GOODS, MAX_CITIES, MAX_DEPOTS, MAX_FACTORIES, MAX_HEXES, MAX_PLAYERS, TURNS, Board,
)
from kingsolve._kernels.core.state cimport Player, State
from kingsolve._kernels.rules.scoring cimport Weights

# A best-round problem as the round search sees it: what stays fixed while it runs.
# docs/search.md explains the search, and why its bounds are sound.


cdef enum:  # kinds of site for a new depot; Eva's link of n hexes is TRACK + n - 1
    ALONE = 0
    SHARED = 1
    TRACK = 2
    SITE_KINDS = 7
    NO_SITE = 7

cdef enum:
    MAX_EDGES = 2154        # every link, and every pair of cities
    MAX_SITES = 32288       # every rail hex, and 15 open hexes for each pair
    NO_DEPOT = -1

cdef extern from *:
    const i64 NEG_INF "(-(1LL << 60))"     # the bound where there is no plan

# A link, or one that Eva could lay.
ctypedef struct Edge:
    u8 ends[2]
    u8 kind
    u16 rival_depot         # a hex to stop at for a toll, or NO_HEX

# The player's depots. A new one is only counted in `spare` until something uses it; then it gets
# its edge, and its hex only when the airship calls there.
ctypedef struct Network:
    u64 key                 # of the edges
    u16 edge[MAX_DEPOTS]
    u16 hex[MAX_DEPOTS]
    u8 spare[SITE_KINDS]
    u8 depots

# Sets of cities, by good.
ctypedef struct Demand:
    u64 wants[GOODS]
    u64 shows[GOODS]        # in the final delivery
    u64 printed             # those that are open and have no tile
    u8 room[MAX_CITIES]
    u8 discard[GOODS + 3]

# Goods that can be stolen.
ctypedef struct Loot:
    u16 hex
    u8 rival, in_hold, goods

ctypedef struct Problem:
    const Board* board
    const Player* me
    State start
    Weights weights
    bint final              # whether the final delivery follows
    int toll
    i32 price[GOODS]
    Network network
    Demand demand

    int links, edges        # the links are the first edges
    Edge edge[MAX_EDGES]
    int first_at_city[MAX_CITIES + 1]
    u16 at_city[2 * MAX_EDGES]
    int first_at_hex[MAX_HEXES + 1]
    u16 at_hex[MAX_SITES]   # the edges on which a new depot could stand on that hex
    int sites[SITE_KINDS]
    i32 site_price[SITE_KINDS]

    int factories[GOODS]
    u8 factory[GOODS][MAX_FACTORIES]
    int loots, stealable    # a set of goods
    Loot loot[MAX_PLAYERS * 11]
    i32 bounty[MAX_HEXES]   # what Ezekiel takes there
    i32 top_bounty

    # What a what-if rules out.
    u32 barred_cards
    u32 barred_in_turn[TURNS]
    u8 barred_stop[MAX_HEXES]

# `start` has gone solo.
cdef void pose_problem(Problem* p, const State* start, const Board* b, const Weights* w) noexcept nogil


cdef inline int depot_on_edge(const Network* net, int edge) noexcept nogil:
    cdef int i
    for i in range(net.depots):
        if net.edge[i] == edge:
            return i
    return NO_DEPOT


cdef inline int depot_on_hex(const Network* net, int at) noexcept nogil:
    cdef int i
    for i in range(net.depots):
        if net.hex[i] == at:
            return i
    return NO_DEPOT


cdef inline int place_spare(const Problem* p, Network* net, int edge, int at) noexcept nogil:
    net.spare[p.edge[edge].kind] -= 1
    net.key ^= scramble(edge + 1)
    net.edge[net.depots], net.hex[net.depots] = edge, at
    net.depots += 1
    return net.depots - 1


cdef inline int other_end(const Problem* p, int edge, int city) noexcept nogil:
    return p.edge[edge].ends[0] + p.edge[edge].ends[1] - city


# What the round search fixes first: the timeline of a round, and how many actions of each sort it has.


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
