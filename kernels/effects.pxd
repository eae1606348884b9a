# What each step of a turn does. The step is known to be legal, and is the mover's.

from kingsolve._kernels.board cimport GOODS, NONE, NO_HEX, Board
from kingsolve._kernels.state cimport Depot, Player, State, Step, capacity, depot_at

cdef void land(State* s, const Board* b, int at) noexcept nogil
cdef void load(State* s, const Board* b, const Step* step) noexcept nogil
cdef void add_depot(State* s, const Board* b, int seat, int at) noexcept nogil
cdef void act(State* s, const Board* b, const Step* step) noexcept nogil

# Puts a tile on a city whose printed demand is filled.
cdef void lay_tile(State* s, const Board* b, int city, int good) noexcept nogil


cdef inline void add_goods(Player* p, int at, int good, int count) noexcept nogil:
    # `at` is one of the player's depots, or NO_HEX for the hold. A negative count takes goods away.
    cdef Depot* depot
    if at == NO_HEX:
        p.hold[good] += count
        p.aboard += count
    else:
        depot = depot_at(p, at)
        depot.goods[good] += count
        depot.total += count
        p.stored += count


cdef inline int goods_at(const Player* p, int at, int good) noexcept nogil:
    return p.hold[good] if at == NO_HEX else depot_at(p, at).goods[good]


cdef inline int most_to_load(const State* s, const Board* b, const Player* p, int good) noexcept nogil:
    # Other kinds can be jettisoned, so only this kind takes up room.
    cdef int factory = b.factory_at[p.ship], there
    cdef const Depot* depot
    if factory != NONE:
        there = s.stock[factory] if b.makes[factory] == good else 0
    else:
        depot = depot_at(p, p.ship)
        there = 0 if depot == NULL else depot.goods[good]
    return min(there, capacity(b, p) - p.hold[good])


cdef inline bint can_transfer(const State* s, const Board* b, const Player* p) noexcept nogil:
    cdef int good
    if b.factory_at[p.ship] != NONE:
        return most_to_load(s, b, p, b.makes[b.factory_at[p.ship]]) > 0
    if depot_at(p, p.ship) == NULL:
        return False
    for good in range(GOODS):
        if p.hold[good] or most_to_load(s, b, p, good):
            return True
    return False
