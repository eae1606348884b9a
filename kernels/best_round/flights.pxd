# Exactly where the airship can be. Its cards, and the hexes where it does nothing, stay open to the end.
#
# A stack of layers follows the itinerary, one for each move or visit. A layer holds every flight state
# reachable so far: the cards left, the diamonds spent, and the set of hexes where the airship can then be.

from kingsolve._kernels.best_round.problem cimport Problem, pop_lowest
from kingsolve._kernels.core.bits cimport u8, u16, u32, u64
from kingsolve._kernels.core.board cimport MAX_CARDS, TURNS

cdef enum:
    MAX_WORDS = 32          # of a set of hexes
    MAX_LAYERS = 48
    MERGE_SLOTS = 1024
    STAY = -1               # as a course

cdef enum:  # how a layer follows from the one below; code compares them by order
    LAYER_START, LAYER_VISIT, LAYER_CARD, LAYER_EXTRA_CARD, LAYER_FORFEIT, LAYER_PREPAID, LAYER_ADJUST

# One move of the airship.
ctypedef struct Leg:
    int kind, slot, turn
    int limit               # on diamonds
    u32 cards               # the set that it may use

ctypedef struct Layer:
    Leg leg
    size_t first, states    # in the arena

ctypedef struct Flights:
    const Problem* problem
    int words, depth
    int fastest                 # the highest speed of any card
    bint out_of_memory
    u64* reach                  # a set of ends for each course and hex; the last course is an adjustment
    u8 by_course[MAX_CARDS]     # the cards, sorted
    u8 kind_of[MAX_CARDS]       # cards of one kind have the same course and diamonds
    u32 before[MAX_CARDS]       # to break symmetry: the cards of the same kind that must be used first
    u64* arena                  # a state is one word (diamonds << 32 | cards left), then its hexes
    size_t arena_size
    size_t merge[MERGE_SLOTS]   # a hash table from that word to a state of the top layer
    Layer layer[MAX_LAYERS]

# One card for each turn, and one card and hex for each layer.
ctypedef struct FlightPath:
    u8 cards[TURNS]
    u8 card[MAX_LAYERS]
    u16 hex[MAX_LAYERS]

cdef bint init_flights(Flights* f, const Problem* p) noexcept nogil     # False if out of memory
cdef void free_flights(Flights* f) noexcept nogil

# Each adds a layer, and returns whether it has any state. Either way, lower `depth` to remove it.
cdef bint push_move(Flights* f, Leg leg) noexcept nogil
cdef bint push_visit(Flights* f, int at) noexcept nogil

cdef bint has_required_cards(const Flights* f) noexcept nogil   # whether some state has used them all

# Limits on a path. `preferred` is a set of hexes for each turn, to use where possible, or NULL.
ctypedef struct PathQuery:
    const u32* banned       # as in Ban.cards
    int bans
    const u64* preferred

cdef bint find_flight_path(const Flights* f, PathQuery query, FlightPath* path) noexcept nogil


cdef inline bint has_hex(const u64* hexes, int at) noexcept nogil:
    return hexes[at >> 6] >> (at & 63) & 1


cdef inline void add_hex(u64* hexes, int at) noexcept nogil:
    hexes[at >> 6] |= <u64>1 << (at & 63)


cdef inline int course_of(const Flights* f, int card) noexcept nogil:
    return f.problem.board.course_of[f.problem.me.character][card]


cdef inline int course_in(const Flights* f, int kind, int card) noexcept nogil:
    if kind == LAYER_ADJUST:
        return f.problem.board.courses
    return STAY if kind == LAYER_FORFEIT else course_of(f, card)


cdef inline u64* ends_from(const Flights* f, int course, int at) noexcept nogil:
    return f.reach + (course * f.problem.board.hexes + at) * f.words


cdef inline bint fly_from(const Flights* f, int course, const u64* hexes, u64* ends) noexcept nogil:
    # Adds to `ends` where the course leads from any of `hexes`, and returns whether `ends` has any.
    cdef const u64* rows = NULL if course == STAY else ends_from(f, course, 0)
    cdef const u64* row
    cdef u64 left, any_end = 0
    cdef int word, i, words = f.words
    for word in range(words):
        left = hexes[word]
        if course == STAY:
            ends[word] |= left
        while left and course != STAY:
            row = rows + (word * 64 + pop_lowest(&left)) * words
            for i in range(words):
                ends[i] |= row[i]
    for word in range(words):
        any_end |= ends[word]
    return any_end != 0
