from libc.string cimport memset

from kingsolve._kernels.bits cimport lowest, u32, u64
from kingsolve._kernels.board cimport GOODS, NONE, NO_HEX, Board, hex_distance
from kingsolve._kernels.features cimport Holdings, Setting
from kingsolve._kernels.judge cimport FEATURES, HOLDING_FEATURES, NEARBY, Hinterland, Judge, flights_from
from kingsolve._kernels.outlook cimport Outlook
from kingsolve._kernels.state cimport Player, State, capacity

cdef enum:
    NEXT_UNLOAD, NEXT_LAST_UNLOAD, LATER_UNLOAD, IDLE_HOLD, RETURN_HAUL
    NEXT_LOAD, NEXT_WANTED_LOAD, SPARE_LOAD, NEXT_LAST_LOAD, HAUL, CONTESTED
    LATER_LOAD, STOCK_AROUND, NEXT_DOOR, NEXT_ERRAND, NO_ERRAND

NAMES = (
    "next_unload", "next_last_unload", "later_unload", "idle_hold", "return_haul",
    "next_load", "next_wanted_load", "spare_load", "next_last_load", "haul", "contested",
    "later_load", "stock_around", "next_door", "next_errand", "no_errand",
)


cdef inline u64 factories_by(const Hinterland* around, u32 courses) noexcept nogil:
    cdef u64 factories = 0
    while courses:
        factories |= around.reached[lowest(courses)]
        courses &= courses - 1
    return factories


cdef inline void unloading(
    const Judge* j, const Player* p, const Outlook* o, const Setting* t, const Holdings* h, int at, float* f
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const u32* flights = flights_from(j, at)
    cdef int best = NO_HEX, good, held, i, depot, away
    cdef float last = b.money.final_delivery * b.dollar_points, sale
    cdef u64 others
    for good in range(GOODS):
        held, others = p.hold[good], o.showing[good] if p.hold[good] else 0
        while others:
            i = lowest(others)
            others &= others - 1
            depot = p.depots[i].hex
            away = hex_distance(b, at, depot)
            sale = min(held, <int>o.room[i][good], h.unclaimed[good]) * t.price[good]
            if flights[depot] & t.next:
                f[NEXT_LAST_UNLOAD] = max(f[NEXT_LAST_UNLOAD], held * last)
                if sale > f[NEXT_UNLOAD]:
                    f[NEXT_UNLOAD], best = sale, depot
            f[LATER_UNLOAD] = max(f[LATER_UNLOAD], sale * (away <= t.span))
            if away == 1:
                f[NEXT_DOOR] = max(f[NEXT_DOOR], sale, held * last)
    others = 0 if best == NO_HEX else factories_by(&j.around[best], t.second)
    while others:
        f[RETURN_HAUL] = max(f[RETURN_HAUL], h.lot[lowest(others)])
        others &= others - 1
    f[IDLE_HOLD] = h.full * (best == NO_HEX)


cdef inline bint is_contested(const Judge* j, const State* s, int seat, int factory) noexcept nogil:
    cdef int rival
    for rival in range(s.seats):
        if rival != seat and s.players[rival].ship != NO_HEX:
            if 0 < j.around[s.players[rival].ship].away[factory] <= NEARBY:
                return True
    return False


cdef inline int sellable(const Player* p, const Outlook* o, const Holdings* h, int good) noexcept nogil:
    return max(0, min(<int>o.most_room[good], h.unclaimed[good]) - p.hold[good])


cdef inline void loading(
    const Judge* j, const State* s, int seat, const Outlook* o, const Setting* t, const Holdings* h, int at,
    int space, float* f,
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[seat]
    cdef u64 factories = factories_by(&j.around[at], t.next), outlets
    cdef int best = NONE, most = 0, factory, good, taken, depot
    cdef float sale = 0, first = 0, second = 0, haul = 0, price, lot
    while factories:
        factory = lowest(factories)
        factories &= factories - 1
        good, taken = b.makes[factory], min(h.stock[factory], space)
        price, most = t.price[good], max(most, taken)
        sale = max(sale, min(taken, sellable(p, o, h, good)) * price)
        lot = min(taken, <int>o.open_room[good]) * price
        best = factory if lot > first else best
        second, first = max(second, min(first, lot)), max(first, lot)
        outlets = o.outlets[good] if taken and (taken + p.hold[good]) * price > haul else 0
        while outlets:
            depot = lowest(outlets)
            outlets &= outlets - 1
            if flights_from(j, b.factory_hex[factory])[p.depots[depot].hex] & t.second:
                haul = max(haul, min(taken + p.hold[good], <int>o.room[depot][good]) * price)
    f[NEXT_LOAD], f[NEXT_WANTED_LOAD], f[SPARE_LOAD], f[HAUL] = sale, first, second, haul
    f[NEXT_LAST_LOAD] = most * b.money.final_delivery * b.dollar_points
    if best != NONE and is_contested(j, s, seat, best):
        f[CONTESTED] = first


cdef void describe_place(
    const Judge* j, const State* s, int seat, const Outlook* o, const Setting* t, const Holdings* h, int at,
    float* f,
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[seat]
    cdef int space = capacity(b, p) - p.aboard, factory, away, good
    cdef float later = 0, around = 0
    cdef u64 next_door = 0
    memset(f, 0, (FEATURES - HOLDING_FEATURES) * sizeof(float))
    if at == NO_HEX:
        return
    if p.aboard:
        unloading(j, p, o, t, h, at, f)
    if space:
        loading(j, s, seat, o, t, h, at, space, f)
        next_door = j.around[at].next_door
    for factory in range(b.factories):
        away = j.around[at].away[factory]
        later = max(later, h.lot[factory] * (away <= t.span))
        around += h.lot[factory] * max(0, 2 * NEARBY + 1 - away)
    f[LATER_LOAD], f[STOCK_AROUND] = later, around / (2 * NEARBY)
    while next_door:
        factory = lowest(next_door)
        next_door &= next_door - 1
        good = b.makes[factory]
        later = min(h.stock[factory], space, sellable(p, o, h, good)) * t.price[good] / 2
        f[NEXT_DOOR] = max(f[NEXT_DOOR], later)
    f[NEXT_ERRAND] = max(f[NEXT_UNLOAD], f[NEXT_LOAD])
    f[NO_ERRAND] = j.unit * (f[NEXT_UNLOAD] + f[NEXT_WANTED_LOAD] == 0)
