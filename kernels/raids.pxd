# The loads and sales that rivals are expected to make, for a beam to plan around or to forestall.

from kingsolve._kernels.board cimport MAX_PLAYERS, NONE, TURNS, Board
from kingsolve._kernels.state cimport State, price, rank, wanted

cdef enum:
    MAX_RAIDS = 4 * TURNS * MAX_PLAYERS

ctypedef struct Raid:
    int when, count
    int factory, city   # one of them is NONE

ctypedef struct Raids:
    int count
    Raid raids[MAX_RAIDS]


cdef inline int time_of(const State* s, const Board* b, int seat, int turn, int card) noexcept nogil:
    # Earlier in the round is lower.
    return (turn * 256 + b.order[s.players[seat].team][card]) * 8 + rank(s, seat)


cdef inline int raid(State* s, const Board* b, const Raids* raids, int since, int until) noexcept nogil:
    # Makes those between two times, and returns the price of the goods or the room that was no longer there.
    cdef int missed = 0, taken, i
    cdef const Raid* one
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
