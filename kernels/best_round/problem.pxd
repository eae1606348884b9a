# The constant data of a best-round problem, and the top level of its search: timelines and purchases.
# docs/best-round.md explains the search, and why its bounds are sound.

from kingsolve._kernels.core.bits cimport i32, i64, lowest, mix64, u8, u16, u32, u64
from kingsolve._kernels.core.board cimport (
    GOODS, MAX_CITIES, MAX_DEPOTS, MAX_FACTORIES, MAX_HEXES, MAX_PLAYERS, TURNS, Board,
)
from kingsolve._kernels.core.state cimport Player, State
from kingsolve._kernels.rules.scoring cimport Weights

cdef enum:
    MAX_EDGES = 2154        # every link, and every pair of cities
    MAX_SITES = 32288       # every rail hex, and 15 open hexes for each pair
    MAX_SLOTS = 40
    MAX_LANDINGS = 13       # four flights, the Rose Throne's second, and eight adjustments
    MAX_ACTIONS = 8
    MAX_TIMELINES = 128
    NO_DEPOT = -1

cdef extern from *:
    const i64 NEG_INF "(-(1LL << 60))"     # the bound where there is no plan

cdef enum:  # kinds of site for a new depot, each with one price; Eva's link of n hexes is TRACK + n - 1
    ALONE, SHARED, TRACK
    SITE_KINDS = 7
    NO_SITE = 7

# A rail link, or one that Eva could lay.
ctypedef struct Edge:
    u8 ends[2]
    u8 kind                 # of site
    u16 rival_depot         # a hex to stop at for a toll, or NO_HEX; of several rivals', the last seat's

# The player's depots. A new depot gets its edge when it is first used, and its hex when the airship visits.
ctypedef struct Network:
    u64 key                 # hash of the edges
    u16 edge[MAX_DEPOTS]
    u16 hex[MAX_DEPOTS]
    u8 unplaced[SITE_KINDS]     # new depots that have no edge yet
    u8 depots

# What the cities take. Each u64 is a set of cities.
ctypedef struct Demand:
    u64 wants[GOODS]
    u64 shows[GOODS]        # take the good in the final delivery
    u64 printed             # still have their printed demand
    u8 room[MAX_CITIES]
    u8 discard[GOODS + 3]   # demand tiles, by good; padded to 8 bytes

# A rival's hold or depot that can be robbed. `goods` is a set.
ctypedef struct Loot:
    u16 hex
    u8 rival, in_hold, goods

# The objective's value of one dollar and of one good. A good's is net of upkeep, so it can be negative.
ctypedef struct UnitValues:
    i64 cash, upkeep, final_cash    # final_cash: a dollar from the final delivery
    i64 hold[GOODS]
    i64 stored[GOODS]
    int number              # identifies the case in cache keys
    bint upkeep_waived

# A plan that cannot pay its upkeep is bounded under both `waived` and `no_cash`.
ctypedef struct UpkeepCases:
    UnitValues paid         # all upkeep is paid
    UnitValues waived       # goods can be given up for free
    UnitValues no_cash      # the round ends with no cash

ctypedef struct Problem:
    const Board* board
    const Player* me
    State start
    Weights weights
    UpkeepCases upkeep
    bint final              # whether the final delivery follows
    int toll                # read it through toll_cost
    i32 price[GOODS]
    Network network
    Demand demand

    int links, edges        # the existing links are the first edges
    Edge edge[MAX_EDGES]
    int first_at_city[MAX_CITIES + 1]
    u16 at_city[2 * MAX_EDGES]      # adjacency lists: the edges at each city
    int first_at_hex[MAX_HEXES + 1]
    u16 at_hex[MAX_SITES]           # likewise, the edges on which a new depot could use each hex
    int sites[SITE_KINDS]
    i32 site_price[SITE_KINDS]

    int factories[GOODS]            # those that have stock
    u8 factory[GOODS][MAX_FACTORIES]
    int loots, stealable            # stealable: a set of goods
    Loot loot[MAX_PLAYERS * 11]
    i32 bounty[MAX_HEXES]           # what Ezekiel takes by landing there
    i32 top_bounty

    # The sets of cards that may be flown. A what-if narrows them, and sets the rest.
    u32 cards_for_turn[TURNS]
    u32 extra_cards                 # Eli's
    u32 required_cards, named_cards
    u8 barred_stop[MAX_HEXES]
    int required_stops
    u16 required_stop[MAX_LANDINGS + 1]
    u64 barred_deliveries[GOODS]    # sets of cities
    u64 required_deliveries[GOODS]
    u64 required_cities             # for a delivery of any good
    bint has_deliveries             # whether any is required
    i32 keep_cash

cdef enum:  # kinds of slot; code compares them by order
    SLOT_FLIGHT         # by an ordinary card, or a special one whose power is not used
    SLOT_SPECIAL        # by the special card, for its power
    SLOT_PREPAID        # by a card whose diamonds are counted already
    SLOT_FORFEIT
    SLOT_LANDING        # the airship may have landed on a required stop, or Ezekiel's on a rival
    SLOT_STEAL, SLOT_TRANSFER, SLOT_ACTION, SLOT_FREE_SHIPMENT

# One point in a turn at which something can happen.
ctypedef struct Slot:
    u8 kind, turn
    u8 if_moved         # the slot exists only if the action before it moved the airship
    u8 action           # the number of action slots before it
    u8 transfers, flights, steals, landings     # from this slot on, without those that are `if_moved`

# A round's slots, given the turns that are forfeited, use the special card or have ISAAC's extra action.
ctypedef struct Timeline:
    int slots, actions, forfeits, extras, special_turn
    Slot slot[MAX_SLOTS + 1]

# Counts of actions; a relay is a shipment from depot to depot. All other actions sell, move or fetch funds.
ctypedef struct Purchases:
    u8 builds[SITE_KINDS]
    u8 airships, trains, transforms, relays

ctypedef struct PurchasePlan:
    Purchases buys
    int timeline        # the first of those that have the same numbers of slots
    int number, rank    # in the order of listing, and of bound
    u64 key
    i64 floor           # a plan that keeps the what-if's cash is worth more than this
    i64 bound
    i64 no_cash_bound   # on the plans that cannot pay all their upkeep

# `start` has been through go_solo.
cdef void init_problem(Problem* p, const State* start, const Board* b, const Weights* w) noexcept nogil

# From the fields of kingsolve.best_round.native.KernelWhatIf.
cdef void apply_what_if(Problem* p, what_if) except *

cdef int list_timelines(const Problem* p, Timeline* timelines) noexcept nogil
cdef bint same_counts(const Timeline* one, const Timeline* other) noexcept nogil

# Steps to the next purchases that fit the timeline, starting from all zero. False after the last.
cdef bint next_purchases(const Problem* p, const Timeline* timeline, Purchases* buys) noexcept nogil

# Sets spent[n] to the price of the n cheapest purchases, from these levels on. Returns their number.
cdef int sum_prices(const Problem* p, const Purchases* buys, int ship, int train, i32* spent) noexcept nogil

# The objective's value of the depots, levels and tokens after the purchases.
cdef i64 asset_value(const Problem* p, const Timeline* timeline, const Purchases* buys) noexcept nogil

# The least value of a plan with these purchases that keeps the what-if's cash.
cdef i64 least_value(const Problem* p, const Timeline* timeline, const Purchases* buys) noexcept nogil


cdef inline int toll_cost(const Problem* p, int tolls) noexcept nogil:
    # Dollars for one good and `tolls` stops at rivals' depots. Exact values and bounds both use this.
    return p.toll * tolls


cdef inline int hold_capacity(const Problem* p, int airship) noexcept nogil:
    return p.board.capacity[p.me.team][airship]


cdef inline int pop_lowest(u64* bits) noexcept nogil:
    cdef int member = lowest(bits[0])
    bits[0] &= bits[0] - 1
    return member


cdef inline int count_depots(const u8* by_site_kind) noexcept nogil:
    cdef int count = 0, kind
    for kind in range(SITE_KINDS):
        count += by_site_kind[kind]
    return count


cdef inline int depot_on_edge(const Network* net, int edge) noexcept nogil:
    cdef int i
    for i in range(net.depots):
        if net.edge[i] == edge:
            return i
    return NO_DEPOT


cdef inline bint can_place(const Problem* p, const Network* net, int edge) noexcept nogil:
    return net.unplaced[p.edge[edge].kind] and depot_on_edge(net, edge) == NO_DEPOT


cdef inline int place_depot(const Problem* p, Network* net, int edge, int at) noexcept nogil:
    # Gives an unplaced depot its edge, and returns its number.
    net.unplaced[p.edge[edge].kind] -= 1
    net.key ^= mix64(edge + 1)
    net.edge[net.depots], net.hex[net.depots] = edge, at
    net.depots += 1
    return net.depots - 1


cdef inline int other_end(const Problem* p, int edge, int city) noexcept nogil:
    return p.edge[edge].ends[0] + p.edge[edge].ends[1] - city
