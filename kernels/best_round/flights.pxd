# Where the airship can be, with the cards and the idle hexes left open until a plan is written down.
#
# A stack of layers follows the outline. Each holds the ways in which the round can have gone so far:
# the cards used, their diamonds, and the set of hexes on which the airship can then stand.

from kingsolve._kernels.best_round.problem cimport Problem
from kingsolve._kernels.core.bits cimport u16, u32, u64, u8
from kingsolve._kernels.core.board cimport MAX_CARDS, MAX_COURSES, TURNS

cdef enum:
    MAX_WORDS = 32          # of a set of hexes
    MAX_LAYERS = 48
    MERGE_SLOTS = 1024

cdef enum:  # how a layer follows from the one below
    L_START, L_PIN, L_CARD, L_EXTRA_CARD, L_FORFEIT, L_ONWARD, L_ADJUST

ctypedef struct Layer:
    int kind, slot, turn
    int limit               # on diamonds
    u32 cards               # that it may use
    size_t first, ways      # in the arena
    u64 here[MAX_WORDS]     # the union of its ways' hexes

ctypedef struct Flights:
    const Problem* problem
    int words, depth
    bint out_of_memory
    u64* reach[MAX_COURSES + 1]     # a set of ends for each hex; the last is for adjustments
    u8 by_course[MAX_CARDS]         # the player's cards
    u32 before[MAX_CARDS]           # the cards of the same kind that are used first
    u8 kind_of[MAX_CARDS]
    u64* arena                      # a way is one word for its cards and diamonds, then its hexes
    size_t room
    size_t merge[MERGE_SLOTS]
    Layer layer[MAX_LAYERS]

# One way through all the layers.
ctypedef struct Route:
    u8 cards[TURNS]
    u8 card[MAX_LAYERS]
    u16 hex[MAX_LAYERS]

cdef bint open_flights(Flights* f, const Problem* p) noexcept nogil
cdef void close_flights(Flights* f) noexcept nogil

# Each adds a layer and says whether any way is left. Either way, `pop` takes it off again.
cdef bint push_move(Flights* f, int kind, int slot, int turn, u32 cards, int limit) noexcept nogil
cdef bint push_pin(Flights* f, int at) noexcept nogil

# Finds a route whose planned cards are not among the `banned` (four kinds, a byte each).
# It takes hexes from `liked` (a set for each turn, or NULL) where it can.
cdef bint find_route(
    const Flights* f, const u32* banned, int bans, const u64* liked, Route* route
) noexcept nogil


cdef inline void pop(Flights* f) noexcept nogil:
    f.depth -= 1


cdef inline const u64* here(const Flights* f) noexcept nogil:
    return &f.layer[f.depth].here[0]


cdef inline bint has(const u64* hexes, int at) noexcept nogil:
    return hexes[at >> 6] >> (at & 63) & 1
