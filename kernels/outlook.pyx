from libc.string cimport memset

from kingsolve._kernels.bits cimport bit, lowest, members, u8, u64
from kingsolve._kernels.board cimport GOODS, MAX_CITIES, NONE, THADDEUS, Board, city_pair
from kingsolve._kernels.judge cimport Judge
from kingsolve._kernels.state cimport Player, State, link_ends, wanted


cdef inline u64 run(u64 cities, const u64* joined, int stops) noexcept nogil:
    cdef u64 front = cities
    while stops and front:
        front = spread(front, joined) & ~cities
        cities |= front
        stops -= 1
    return cities


cdef inline void join(u64* joined, const u8* ends) noexcept nogil:
    joined[ends[0]] |= bit(ends[1])
    joined[ends[1]] |= bit(ends[0])


cdef void survey(const Judge* j, const State* s, int seat, Outlook* o) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[seat]
    cdef u64 crossable[MAX_CITIES]
    cdef u64 own[MAX_CITIES]
    cdef u64 ends, reach, toll_free, cities
    cdef int offers[GOODS]
    cdef int i, city, good, owner, sells
    memset(o, 0, sizeof(Outlook))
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
        reach = o.reach[i] = run(ends, crossable, p.train - 1)
        toll_free = reach if p.character == THADDEUS else run(ends, own, p.train - 1)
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
    cities = spread(o.cities, crossable)
    while cities:
        city = lowest(cities)
        cities &= cities - 1
        if o.cities >> city & 1:
            o.all_room[wanted(s, b, city)] += s.room[city]
        else:
            o.next_room[wanted(s, b, city)] += s.room[city]
    o.city_count, o.served_count = members(o.cities), members(o.served)
