# Where the airship can be. Its cards, and the hexes where it does nothing, stay open until a plan is written.
#
# A stack of layers follows the itinerary, one for each move or visit. A layer holds every flight state
# reachable so far: the cards left, the diamonds spent, and the set of hexes where the airship can then be.

from kingsolve._kernels.best_round.problem cimport Problem
from kingsolve._kernels.core.bits cimport u8, u16, u32, u64
from kingsolve._kernels.core.board cimport MAX_CARDS, TURNS

cdef enum:
    MAX_WORDS = 32          # of a set of hexes
    MAX_LAYERS = 48
    MERGE_SLOTS = 1024

cdef enum:  # how a layer follows from the one below; code compares them by order
    LAYER_START, LAYER_VISIT, LAYER_CARD, LAYER_EXTRA_CARD, LAYER_FORFEIT, LAYER_PREPAID, LAYER_ADJUST

ctypedef struct Layer:
    int kind, slot, turn
    int limit               # on diamonds
    u32 cards               # the set that it may use
    size_t first, states    # in the arena
    u64 hexes[MAX_WORDS]    # the union over its states

ctypedef struct Flights:
    const Problem* problem
    int words, depth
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
cdef bint push_move(Flights* f, int kind, int slot, int turn, u32 cards, int limit) noexcept nogil
cdef bint push_visit(Flights* f, int at) noexcept nogil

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
