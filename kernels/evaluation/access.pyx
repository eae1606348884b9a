from libc.stdlib cimport calloc, free
from libc.string cimport memset

from kingsolve._kernels.core.bits cimport bit, lowest, members, u32, u64, u8
from kingsolve._kernels.core.board cimport (
    GOODS, MAX_CITIES, NONE, THADDEUS, Board, Course, city_pair, hex_distance,
)
from kingsolve._kernels.core.state cimport Player, State, link_ends, wanted
from kingsolve._kernels.rules.geometry cimport Tables

# Builds a MapTables from a board and fitted weights.


SHAPE = (MOMENTS, FEATURES)


cdef class Evaluator:
    def __init__(self, Tables tables not None, weights, spread):
        cdef MapTables* j = &self.judge
        cdef const Board* b = &tables.board
        self.tables, j.board = tables, b
        j.weights, j.spread = weights, spread
        j.unit = max(1, b.dollar_points * sum([b.price[i] for i in range(b.price_spaces)]) / b.price_spaces)
        j.lot = max([b.tile_demand] + [b.demand[i] for i in range(b.cities)])
        j.courses = <u32*>calloc(b.hexes * b.hexes, sizeof(u32))
        j.around = <FactoryProximity*>calloc(b.hexes, sizeof(FactoryProximity))
        if j.courses == NULL or j.around == NULL:
            raise MemoryError
        self.chart()

    def __dealloc__(self):
        free(self.judge.courses)
        free(self.judge.around)

    @property
    def unit(self):
        return self.judge.unit

    cdef void chart(self) noexcept:
        cdef MapTables* j = &self.judge
        cdef const Board* b = j.board
        cdef const Course* course
        cdef int at, i
        cdef u32 end
        for at in range(b.hexes):
            for i in range(b.courses):
                course = &b.course[i]
                for end in range(course.first[at], course.first[at + 1]):
                    j.courses[at * b.hexes + course.ends[end]] |= bit(i)
                    if b.factory_at[course.ends[end]] != NONE:
                        j.around[at].reached[i] |= bit(b.factory_at[course.ends[end]])
            for i in range(b.factories):
                j.around[at].away[i] = min(255, hex_distance(b, at, b.factory_hex[i]))
                j.around[at].nearby |= bit(i) * (j.around[at].away[i] <= NEARBY)
                j.around[at].next_door |= bit(i) * (j.around[at].away[i] == 1)
        for i in range(b.factories):
            j.makers[b.makes[i]] |= bit(i)
        for i in range(b.links):
            j.joined[b.link_ends[i][0]] |= bit(b.link_ends[i][1])
            j.joined[b.link_ends[i][1]] |= bit(b.link_ends[i][0])


cdef inline u64 within_stops(u64 cities, const u64* joined, int stops) noexcept nogil:
    cdef u64 front = cities
    while stops and front:
        front = one_link_on(front, joined) & ~cities
        cities |= front
        stops -= 1
    return cities


cdef inline void join(u64* joined, const u8* ends) noexcept nogil:
    joined[ends[0]] |= bit(ends[1])
    joined[ends[1]] |= bit(ends[0])


cdef void find_access(const MapTables* j, const State* s, int seat, MarketAccess* o) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[seat]
    cdef u64 crossable[MAX_CITIES]
    cdef u64 own[MAX_CITIES]
    cdef u64 ends, reach, toll_free, cities
    cdef int offers[GOODS]
    cdef int i, city, good, owner, sells
    memset(o, 0, sizeof(MarketAccess))
    for city in range(b.cities):
        crossable[city] = own[city] = 0
        good = wanted(s, b, city)
        o.wanting[good] |= <u64>(s.room[city] > 0) << city
        o.open_room[good] = max(o.open_room[good], s.room[city])
    for owner in range(s.seats):
        for i in range(s.players[owner].depot_count):
            join(crossable, link_ends(s, b, s.players[owner].depots[i].link))
    for i in range(p.depot_count if p.train > 1 else 0):
        join(own, link_ends(s, b, p.depots[i].link))
    for i in range(p.depot_count):
        ends = city_pair(link_ends(s, b, p.depots[i].link))
        reach = o.reach[i] = within_stops(ends, crossable, p.train - 1)
        toll_free = reach if p.character == THADDEUS else within_stops(ends, own, p.train - 1)
        o.cities |= reach
        memset(offers, 0, sizeof(offers))
        while reach:
            city = lowest(reach)
            reach &= reach - 1
            good = wanted(s, b, city)
            o.shown[i] |= bit(b.wants[city]) | (0 if s.tile[city] == NONE else bit(good))
            # Twice the room, and one more with no toll: the largest wins without a branch.
            offers[good] = max(offers[good], 2 * s.room[city] + <int>(toll_free >> city & 1))
        for good in range(GOODS):
            o.room[i][good] = offers[good] >> 1
            o.tolled[i] |= (~offers[good] & 1) << good
            o.most_room[good] = max(o.most_room[good], o.room[i][good])
            sells = offers[good] > 1
            o.outlets[good] |= sells << i
            o.showing[good] |= (o.shown[i] >> good & 1) << i
            o.served |= j.around[p.depots[i].hex].nearby & j.makers[good] & -<u64>sells
    cities = one_link_on(o.cities, crossable)
    while cities:
        city = lowest(cities)
        cities &= cities - 1
        if o.cities >> city & 1:
            o.all_room[wanted(s, b, city)] += s.room[city]
        else:
            o.next_room[wanted(s, b, city)] += s.room[city]
    o.city_count, o.served_count = members(o.cities), members(o.served)
