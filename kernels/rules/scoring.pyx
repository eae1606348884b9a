from libc.string cimport memset

from kingsolve._kernels.core.bits cimport i64
from kingsolve._kernels.core.board cimport GOODS, NONE, NO_HEX, ROUNDS, TOP_LEVEL, Board
from kingsolve._kernels.core.state cimport DO_GIVE_UP, UPKEEP, Player, State, Step, depot_at, route_toll
from kingsolve._kernels.rules.apply cimport end_solo, goods_at, perform
from kingsolve._kernels.rules.rail cimport Routes, cheapest, cities_showing, route_cost, routes_from


cdef Weights read_weights(objective) except *:
    cdef Weights w
    memset(&w, 0, sizeof(Weights))
    w.cash, w.depots, w.tokens = objective.cash, objective.depots, objective.tokens
    for level in range(TOP_LEVEL):
        w.airship[level + 1], w.train[level + 1] = objective.airship[level], objective.train[level]
    for good in range(GOODS):
        w.hold[good], w.stored[good] = objective.hold[good], objective.stored[good]
    return w


cdef i64 give_up_cost(const State* s, const Board* b, const Weights* w, int at, int good) noexcept nogil:
    cdef const Player* p = &s.players[s.solo]
    cdef Routes routes
    cdef int city
    if s.round < ROUNDS:
        return w.hold[good] if at == NO_HEX else w.stored[good]
    if at == NO_HEX:
        return 0
    routes_from(s, b, s.solo, depot_at(p, at).link, &routes)
    city = cheapest(&routes, cities_showing(s, b, good))
    if city == NONE:
        return 0
    return max(0, b.money.final_delivery - route_toll(b, p, <int>route_cost(&routes, city)))


cdef void settle(State* s, const Board* b, const Weights* w) noexcept nogil:
    cdef const Player* p = &s.players[s.solo]
    cdef Step step
    cdef i64 least, loss
    cdef int i, at, good
    memset(&step, 0, sizeof(Step))
    step.kind = DO_GIVE_UP
    end_solo(s, b)
    while s.phase == UPKEEP:
        least = -1
        for i in range(-1, p.depot_count):
            at = NO_HEX if i < 0 else p.depots[i].hex
            for good in range(GOODS):
                if goods_at(p, at, good):
                    loss = give_up_cost(s, b, w, at, good)
                    if least < 0 or loss < least:
                        least, step.at, step.good = loss, at, good
        for _ in range(min(goods_at(p, step.at, step.good), <int>p.owes)):
            perform(s, b, &step)


cdef i64 objective_value(const State* s, const Weights* w) noexcept nogil:
    cdef const Player* p = &s.players[s.solo]
    cdef i64 value = w.cash * p.cash + w.depots * p.depot_count + w.tokens * p.tokens
    cdef int i, good
    for good in range(GOODS):
        value += w.hold[good] * p.hold[good]
        for i in range(p.depot_count):
            value += w.stored[good] * p.depots[i].goods[good]
    return value + w.airship[p.airship] + w.train[p.train]
