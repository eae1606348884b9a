# The constant part of a game: the map's tables and the edition's numbers. Built once and shared.

from kingsolve._kernels.core.bits cimport i32, u8, u16, u32, u64

cdef enum:
    GOODS = 5
    TURNS = 4
    ROUNDS = 5
    TOP_LEVEL = 6
    TOKENS = 5
    TILES_A_ROUND = 3
    MAX_WAGER = 3
    MAX_PLAYERS = 7
    MAX_DEPOTS = 10
    MAX_STOPS = 5
    MAX_HEXES = 2048
    MAX_CITIES = 64
    MAX_FACTORIES = 64
    MAX_LINKS = 128
    MAX_TRACKS = 10
    MAX_TRACK_HEXES = 20
    ALL_LINKS = 138         # MAX_LINKS + MAX_TRACKS; a track is a link that Eva lays
    MAX_CARDS = 21          # with the special card
    MAX_COURSES = 32
    MAX_SPEED = 12
    MAX_PRICES = 32
    MAX_PAIRS = 2016        # pairs of cities
    MAX_STEPS = 100000      # legal steps that are listed at one decision
    NONE = 255              # no good, city, link, factory or seat
    NO_HEX = 65535          # as a place for goods, the hold
    UNKNOWN = 31            # a card that is face down

cdef enum:  # teams, in rank order
    IMPERIAL, DA_VINCI, SPHINX, ROSE_THRONE, ACE, SKY_CASTLE, GODFATHER, NO_TEAM

cdef enum:  # characters; team t has 2t and 2t + 1
    HARVEY, REGINALD, AURELIA, ISAAC, VICTOR, EVA, FLORA, BISHOP, SEBASTIAN, COREY, CLINT, ELI
    THADDEUS, EZEKIEL, NO_CHARACTER

ctypedef struct Money:
    i32 start, reginald_start, depot, shared_depot, victor_discount, funds, toll, upkeep
    i32 final_delivery, track_hex, wager, wager_bonus, ezekiel

# The flight table of one speed range: a flight from hex h can end on ends[first[h]:first[h + 1]].
ctypedef struct Course:
    int slowest, fastest
    int bend                # the sharpest turn, in steps of 60 degrees
    u32* first
    u16* ends

# Two cities that Eva could join on the empty map.
ctypedef struct Pair:
    u8 one, other, length

ctypedef struct Board:
    int hexes, cities, factories, links, cards, pairs, courses

    # By hex. Directions are numbered clockwise; q and r are axial coordinates.
    u16 neighbour[MAX_HEXES][6]
    short q[MAX_HEXES]
    short r[MAX_HEXES]
    u8 city_at[MAX_HEXES]
    u8 factory_at[MAX_HEXES]
    u8 link_at[MAX_HEXES]

    u16 city_hex[MAX_CITIES]
    u8 wants[MAX_CITIES]
    u8 demand[MAX_CITIES]
    u8 degree[MAX_CITIES]
    u8 city_link[MAX_CITIES][6]
    u16 factory_hex[MAX_FACTORIES]
    u8 makes[MAX_FACTORIES]

    u8 link_ends[MAX_LINKS][2]
    u16 link_first[MAX_LINKS + 1]   # index of each link's first hex in `rail`
    u8 link_room[MAX_LINKS]         # depot sites: min(hexes, MAX_PLAYERS)
    u16 rail[MAX_HEXES]
    u8 seats_in[128]                # population count of a bit set of seats
    Pair pair[MAX_PAIRS]            # shortest first

    # By team. The special card's number is `cards`.
    u32 hand[NO_TEAM + 1]
    u8 order[NO_TEAM + 1][MAX_CARDS]
    u8 diamonds[NO_TEAM + 1][MAX_CARDS]
    u8 capacity[NO_TEAM + 1][TOP_LEVEL + 1]
    u8 diamond_limit[NO_TEAM + 1][TOP_LEVEL + 1]

    u8 course_of[NO_CHARACTER + 1][MAX_CARDS]
    Course course[MAX_COURSES]

    int price_spaces, tile_demand
    i32 price[MAX_PRICES]
    i32 airship_price[TOP_LEVEL + 1]    # by the level reached
    i32 train_price[TOP_LEVEL + 1]
    Money money
    i32 dollar_points, depot_points
    i32 airship_points[TOP_LEVEL + 1]
    i32 train_points[TOP_LEVEL + 1]


cdef inline bint has_tokens(int character) noexcept nogil:
    return character in (AURELIA, ISAAC, EVA, COREY)


cdef inline int hex_distance(const Board* b, int one, int other) noexcept nogil:
    cdef int dq = b.q[one] - b.q[other], dr = b.r[one] - b.r[other]
    return (max(dq, -dq) + max(dr, -dr) + max(dq + dr, -dq - dr)) >> 1


cdef inline bint can_land(const Board* b, int at) noexcept nogil:
    return at != NO_HEX and b.city_at[at] == NONE


cdef inline const Course* course_for(const Board* b, int character, int card) noexcept nogil:
    return &b.course[b.course_of[character][card]]


cdef inline u64 city_pair(const u8* ends) noexcept nogil:
    return ((<u64>1) << ends[0]) | ((<u64>1) << ends[1])
