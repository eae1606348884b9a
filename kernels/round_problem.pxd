# A best-round problem as the round search sees it: what stays fixed while it runs.
# docs/search.md explains the search, and why its bounds are sound.

from kingsolve._kernels.bits cimport i32, i64, scramble, u8, u16, u32, u64
from kingsolve._kernels.board cimport (
    GOODS, MAX_CITIES, MAX_DEPOTS, MAX_FACTORIES, MAX_HEXES, MAX_PLAYERS, TURNS, Board,
)
from kingsolve._kernels.measure cimport Weights
from kingsolve._kernels.state cimport Player, State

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
    const i64 HOPELESS "(-(1LL << 60))"     # the bound where there is no plan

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
