# Beam search over one player's turns in the rest of a round.

from kingsolve._kernels.core.bits cimport u8, u32, u64
from kingsolve._kernels.core.board cimport MAX_PLAYERS, NONE, TURNS, Board
from kingsolve._kernels.core.state cimport State, price, rank, wanted
from kingsolve._kernels.search.conditions cimport Conditions
from kingsolve._kernels.search.context cimport SearchContext
from kingsolve._kernels.search.turn_moves cimport Move

cdef enum:
    MAX_BEAM = 4096
    MAX_EVENTS = 4 * TURNS * MAX_PLAYERS

# A load or a sale that a rival is expected to make. A beam plans around it, or gets there first.
ctypedef struct RivalEvent:
    int when, count
    int factory, city   # one of them is NONE

ctypedef struct RivalEvents:
    int count
    RivalEvent events[MAX_EVENTS]


cdef inline int time_of(const State* s, const Board* b, int seat, int turn, int card) noexcept nogil:
    # When a card acts in the round: by turn, then the card's order, then the seat's rank.
    return (turn * 256 + b.order[s.players[seat].team][card]) * 8 + rank(s, seat)


cdef inline int apply_events(
    State* s, const Board* b, const RivalEvents* events, int since, int until
) noexcept nogil:
    # Applies the events between two times. Returns the dollars of goods and demand that rivals found gone.
    cdef int missed = 0, taken, i
    cdef const RivalEvent* one
    for i in range(events.count):
        one = &events.events[i]
        if not since < one.when < until:
            continue
        if one.city == NONE:
            taken = min(one.count, <int>s.stock[one.factory])
            s.stock[one.factory] -= taken
            missed += (one.count - taken) * price(s, b, b.makes[one.factory])
        else:
            taken = min(one.count, <int>s.room[one.city])
            s.room[one.city] -= taken
            missed += (one.count - taken) * price(s, b, wanted(s, b, one.city))
    return missed


# One way to play the rest of a round: a line, in the searches.
ctypedef struct RoundPlan:
    float value
    u8 cards[TURNS]
    int first, last     # it has moves for the turns from `first`, up to but not including `last`
    Move moves[TURNS]

ctypedef struct BeamQuery:
    int seat, width
    const RoundPlan* start      # NULL, or known cards and steps to keep, as far as they are legal
    const RivalEvents* events   # NULL for idle rivals
    const Conditions* conditions    # or NULL
    u32 met                     # the requirements that count as met already

# Writes up to `most` lines, the best first, that differ in what has to be decided now: the cards, or
# else the first move. Returns their number: 0 if the search was stopped, -1 if memory ran out.
cdef int beam_search(
    SearchContext* ctx, const State* s, BeamQuery query, int most, RoundPlan* out
) noexcept nogil

# Plays a line against idle rivals, leaving out the first `played` steps of the turn under way. Returns
# turn * MOVE_STEPS + the number of the first step that is illegal or missing. If there is none, it returns
# -1, and writes the seat's value at the end of the round to `value`, unless that is NULL.
cdef int first_illegal(
    SearchContext* ctx, const State* start, int seat, const RoundPlan* line, int played, float* value
) noexcept nogil

# A hash of a line's cards, and of its steps from a turn on. Passes do not count.
cdef u64 hash_plan(const RoundPlan* line, int first) noexcept nogil


cdef inline BeamQuery beam_query(int seat, int width) noexcept nogil:
    return BeamQuery(seat=seat, width=width, start=NULL, events=NULL, conditions=NULL, met=0)
