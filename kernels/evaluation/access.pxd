# What the evaluation and the move generation of the searches both read: tables of the map, and market access.

from kingsolve._kernels.core.bits cimport lowest, u16, u32, u64, u8
from kingsolve._kernels.core.board cimport GOODS, MAX_CITIES, MAX_COURSES, MAX_DEPOTS, MAX_FACTORIES, Board
from kingsolve._kernels.core.state cimport DO_BUILD, DO_SHIP, DO_TRACK, DO_TRAIN, State
from kingsolve._kernels.rules.geometry cimport Tables

# What the long-run value knows before a game: its weights, and tables of the map.


cdef enum:
    GAME_TURNS = 20
    MOMENTS = 41        # before each turn, before its action, and at the end
    HOLDING_FEATURES = 64   # first those that do not depend on where the airship is; multiples of 4
    FEATURES = 80
    NEARBY = 3          # hexes: about one flight

# The factories, as seen from one hex.
ctypedef struct FactoryProximity:
    u64 nearby, next_door
    u64 reached[MAX_COURSES]
    u8 away[MAX_FACTORIES]

ctypedef struct MapTables:
    const Board* board
    float unit                          # the points for one good at a middling price
    int lot                             # the largest demand
    float weights[MOMENTS][FEATURES]
    float spread[GAME_TURNS]            # how unsure a lead is, in units, by the turns played
    u32* courses                        # [start * hexes + end]: the courses that fly it
    FactoryProximity* around                  # by hex
    u64 makers[GOODS]
    u64 joined[MAX_CITIES]              # the cities one link away


# Owns a MapTables and its memory.
cdef class Evaluator:
    cdef MapTables judge
    cdef readonly Tables tables

    cdef void chart(self) noexcept


cdef inline const u32* flights_from(const MapTables* j, int start) noexcept nogil:
    return j.courses + <size_t>start * j.board.hexes


# Where one player's trains can sell. Only a depot, a train level or a sale changes it.


ctypedef struct MarketAccess:
    u8 room[MAX_DEPOTS][GOODS]      # the most at one city in the depot's reach
    # By depot, as sets of goods.
    u8 tolled[MAX_DEPOTS]           # that room lies past a rival's depot
    u8 shown[MAX_DEPOTS]            # taken in the final delivery
    u64 reach[MAX_DEPOTS]           # as sets of cities
    # By good.
    u64 wanting[GOODS]              # the open cities
    u16 outlets[GOODS]              # the depots that can sell it
    u16 showing[GOODS]              # and those that can in the final delivery
    u8 most_room[GOODS]
    u8 open_room[GOODS]             # the most at any city
    int all_room[GOODS]             # in reach, summed
    int next_room[GOODS]            # what one more level of the train would add
    u64 cities                      # in reach
    u64 served                      # the factories near a depot that can sell their good
    int city_count, served_count

cdef void find_access(const MapTables* j, const State* s, int seat, MarketAccess* o) noexcept nogil


cdef inline bint changes_access(int kind) noexcept nogil:
    return kind == DO_BUILD or kind == DO_SHIP or kind == DO_TRAIN or kind == DO_TRACK


cdef inline u64 one_link_on(u64 cities, const u64* joined) noexcept nogil:
    cdef u64 grown = cities
    while cities:
        grown |= joined[lowest(cities)]
        cities &= cities - 1
    return grown
