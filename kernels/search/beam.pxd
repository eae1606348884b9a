# Beam search over one player's turns in the rest of a round.

from kingsolve._kernels.core.bits cimport u8
from kingsolve._kernels.core.board cimport MAX_PLAYERS, NONE, TURNS, Board
from kingsolve._kernels.core.state cimport State, price, rank, wanted
from kingsolve._kernels.search.context cimport SearchContext
from kingsolve._kernels.search.turn_moves cimport Move

# The loads and sales that rivals are expected to make, for a beam to plan around or to forestall.


cdef enum:
    MAX_EVENTS = 4 * TURNS * MAX_PLAYERS

ctypedef struct RivalEvent:
    int when, count
    int factory, city   # one of them is NONE

ctypedef struct RivalEvents:
    int count
    RivalEvent raids[MAX_EVENTS]


cdef inline int time_of(const State* s, const Board* b, int seat, int turn, int card) noexcept nogil:
    # Earlier in the round is lower.
    return (turn * 256 + b.order[s.players[seat].team][card]) * 8 + rank(s, seat)


cdef inline int apply_events(
    State* s, const Board* b, const RivalEvents* raids, int since, int until
) noexcept nogil:
    # Makes those between two times, and returns the price of the goods or the room that was no longer there.
    cdef int missed = 0, taken, i
    cdef const RivalEvent* one
    for i in range(raids.count):
        one = &raids.raids[i]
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


# Good ways for one player to play the rest of a round by itself: a beam search over its turns.


cdef enum:
    MAX_BEAM = 4096

ctypedef struct RoundPlan:
    float value
    u8 cards[TURNS]
    int first, last     # it has moves for the turns from `first`, up to but not including `last`
    Move moves[TURNS]

# What a beam is asked.
ctypedef struct BeamQuery:
    int seat, width
    const RoundPlan* start   # NULL, or the cards up to the first UNKNOWN and the steps, as far as they are legal
    const RivalEvents* raids  # NULL, or what rivals will load

# Writes up to `most` lines, the best first, that differ in what has to be decided now: the cards, or
# else the first move. Returns their number: 0 if the mind was stopped, -1 if memory ran out.
cdef int beam_search(
    SearchContext* m, const State* s, BeamQuery brief, int most, RoundPlan* out
) noexcept nogil
