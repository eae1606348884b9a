# Tables of the map, and market access. The evaluation and the searches' move generation both read them.

from kingsolve._kernels.core.bits cimport lowest, u8, u16, u32, u64
from kingsolve._kernels.core.board cimport GOODS, MAX_CITIES, MAX_COURSES, MAX_DEPOTS, MAX_FACTORIES, Board
from kingsolve._kernels.core.state cimport DO_BUILD, DO_SHIP, DO_TRACK, DO_TRAIN, State

cdef enum:
    NEARBY = 3          # hexes: about one flight

# The factories as seen from one hex. A u64 is a set of factories.
ctypedef struct FactoryProximity:
    u64 nearby, next_door
    u64 reached[MAX_COURSES]        # by one flight on each course
    u8 away[MAX_FACTORIES]          # in hexes
    u8 nearest[GOODS]               # the hexes to the nearest factory of each good

ctypedef struct MapTables:
    const Board* board
    float unit                      # the points for one good at the mean price
    int lot                         # the largest demand of a city
    u32* courses                    # [start * hexes + end]: the set of courses that fly it
    FactoryProximity* around        # by hex
    u64 makers[GOODS]               # the factories of each good
    u64 joined[MAX_CITIES]          # the cities one link away
    bint all_features               # false skips the optional features, and what only they read

# Where one player's trains can sell. Only a depot, a link, a train level or a sale changes it.
ctypedef struct MarketAccess:
    # By depot. A u8 is a set of goods.
    u8 room[MAX_DEPOTS][GOODS]      # the largest open demand of one city in reach
    u8 tolled[MAX_DEPOTS]           # that city lies past a rival's depot
    u8 shown[MAX_DEPOTS]            # taken in the final delivery
    u64 reach[MAX_DEPOTS]           # a set of cities
    # By good.
    u64 wanting[GOODS]              # the cities with open demand
    u16 outlets[GOODS]              # the depots that can sell it
    u16 showing[GOODS]              # the depots that can sell it in the final delivery
    u8 most_room[GOODS]             # the largest open demand in reach
    u8 open_room[GOODS]             # the largest open demand on the map
    int all_room[GOODS]             # the sum of the open demand in reach
    int next_room[GOODS]            # what one more level of the train would add to it
    int own_room[GOODS]             # the part of all_room in cities beside no rival's depot
    int map_room[GOODS]             # the sum of the open demand on the map
    int rival_goods[GOODS]          # in the rivals' holds and depots
    u8 site_room[GOODS]             # the largest open demand that a new depot could serve
    u8 haul[GOODS]                  # the fewest hexes from a factory to a depot that can sell it
    u8 rival_away[MAX_FACTORIES]    # by factory: the hexes to the nearest rival's airship
    int free_links, empty_links     # the links where the player may build; those with no depot at all
    float link_share                # of the free links, if each is shared by all who have no depot there
    u64 cities                      # in reach
    u64 served                      # the factories near a depot that can sell their good
    int city_count, served_count

# `map` starts as zeros, and needs free_map_tables even if this fails.
cdef void build_map_tables(MapTables* map, const Board* b) except *
cdef void free_map_tables(MapTables* map) noexcept

cdef void find_access(const MapTables* map, const State* s, int seat, MarketAccess* access) noexcept nogil


cdef inline const u32* flights_from(const MapTables* map, int start) noexcept nogil:
    return map.courses + <size_t>start * map.board.hexes


cdef inline bint changes_access(int kind) noexcept nogil:
    return kind == DO_BUILD or kind == DO_SHIP or kind == DO_TRAIN or kind == DO_TRACK


cdef inline u64 one_link_on(u64 cities, const u64* joined) noexcept nogil:
    cdef u64 grown = cities
    while cities:
        grown |= joined[lowest(cities)]
        cities &= cities - 1
    return grown
