# The loads that rivals are expected to make, for a beam to plan around or to forestall.

from kingsolve._kernels.board cimport MAX_PLAYERS, TURNS, Board
from kingsolve._kernels.state cimport State, rank

cdef enum:
    MAX_RAIDS = 2 * TURNS * MAX_PLAYERS

ctypedef struct Raid:
    int when, factory, count

ctypedef struct Raids:
    int count
    Raid raids[MAX_RAIDS]


cdef inline int time_of(const State* s, const Board* b, int seat, int turn, int card) noexcept nogil:
    # Earlier in the round is lower.
    return (turn * 256 + b.order[s.players[seat].team][card]) * 8 + rank(s, seat)


cdef inline int raid(State* s, const Board* b, const Raids* raids, int since, int until) noexcept nogil:
    # Makes the loads between two times, and returns the price of the goods that were no longer there.
    cdef int missed = 0, taken, i
    cdef const Raid* one
    for i in range(raids.count):
        one = &raids.raids[i]
        if since < one.when < until:
            taken = min(one.count, <int>s.stock[one.factory])
            s.stock[one.factory] -= taken
            missed += (one.count - taken) * b.price[s.price_space[b.makes[one.factory]]]
    return missed
