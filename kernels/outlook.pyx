from libc.string cimport memset

from kingsolve._kernels.bits cimport bit, lowest, u8, u64
from kingsolve._kernels.board cimport GOODS, MAX_CITIES, NONE, THADDEUS, Board, city_pair
from kingsolve._kernels.judge cimport Judge
from kingsolve._kernels.state cimport Player, State, link_ends, wanted


cdef inline u64 spread(u64 cities, const u64* joined) noexcept nogil:
    cdef u64 grown = cities
    while cities:
        grown |= joined[lowest(cities)]
        cities &= cities - 1
    return grown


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
    cdef u64 wanting[GOODS]
    cdef u64 ends, reach, toll_free, rim, cities
    cdef int i, city, good
    memset(o, 0, sizeof(Outlook))
    memset(wanting, 0, sizeof(wanting))
    for city in range(b.cities):
        crossable[city] = own[city] = 0
        good = wanted(s, b, city)
        wanting[good] |= <u64>(s.room[city] > 0) << city
        o.open_room[good] = max(o.open_room[good], s.room[city])
    for i in range(b.links + s.tracks):
        if s.owners[i]:
            join(crossable, link_ends(s, b, i))
            if s.owners[i] >> seat & 1 or p.character == THADDEUS:
                join(own, link_ends(s, b, i))
    for i in range(p.depot_count):
        ends = city_pair(link_ends(s, b, p.depots[i].link))
        reach, toll_free = run(ends, crossable, p.train - 1), run(ends, own, p.train - 1)
        rim = spread(reach, j.joined) & ~reach
        o.cities |= reach
        while reach:
            city = lowest(reach)
            reach &= reach - 1
            good = wanted(s, b, city)
            o.shown[i] |= bit(b.wants[city]) | (0 if s.tile[city] == NONE else bit(good))
            if toll_free >> city & 1:
                if s.room[city] >= o.room[i][good]:
                    o.room[i][good] = s.room[city]
                    o.tolled[i] &= ~bit(good)
            elif s.room[city] > o.room[i][good]:
                o.room[i][good] = s.room[city]
                o.tolled[i] |= bit(good)
        for good in range(GOODS):
            o.beyond[i] |= (rim & wanting[good] != 0) << good
            if o.room[i][good]:
                o.outlets[good] |= bit(i)
                o.most_room[good] = max(o.most_room[good], o.room[i][good])
                o.served |= j.nearby[p.depots[i].hex] & j.makers[good]
    cities = spread(o.cities, crossable)
    while cities:
        city = lowest(cities)
        cities &= cities - 1
        if o.cities >> city & 1:
            o.all_room[wanted(s, b, city)] += s.room[city]
        else:
            o.next_room[wanted(s, b, city)] += s.room[city]
