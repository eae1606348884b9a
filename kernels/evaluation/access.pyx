from libc.stdlib cimport calloc, free
from libc.string cimport memset

from kingsolve._kernels.core.bits cimport bit, lowest, popcount, u8, u32, u64
from kingsolve._kernels.core.board cimport (
    GOODS, MAX_CITIES, MAX_DEPOTS, MAX_FACTORIES, NONE, NO_HEX, THADDEUS, Board, Course, city_pair,
    hex_distance,
)
from kingsolve._kernels.core.state cimport Player, State, link_ends, wanted

cdef float[8] RECIPROCALS = [0, 1, 1 / 2., 1 / 3., 1 / 4., 1 / 5., 1 / 6., 1 / 7.]


cdef void build_map_tables(MapTables* map, const Board* b) except *:
    cdef const Course* course
    cdef int at, i, good
    cdef u32 end
    map.board = b
    map.unit = max(1, b.dollar_points * sum([b.price[i] for i in range(b.price_spaces)]) / b.price_spaces)
    map.lot = max([b.tile_demand] + [b.demand[i] for i in range(b.cities)])
    map.courses = <u32*>calloc(b.hexes * b.hexes, sizeof(u32))
    map.around = <FactoryProximity*>calloc(b.hexes, sizeof(FactoryProximity))
    if map.courses == NULL or map.around == NULL:
        raise MemoryError
    for at in range(b.hexes):
        for i in range(b.courses):
            course = &b.course[i]
            for end in range(course.first[at], course.first[at + 1]):
                map.courses[at * b.hexes + course.ends[end]] |= bit(i)
                if b.factory_at[course.ends[end]] != NONE:
                    map.around[at].reached[i] |= bit(b.factory_at[course.ends[end]])
        memset(map.around[at].nearest, 255, GOODS)
        for i in range(b.factories):
            map.around[at].away[i] = min(255, hex_distance(b, at, b.factory_hex[i]))
            map.around[at].nearby |= bit(i) * (map.around[at].away[i] <= NEARBY)
            map.around[at].next_door |= bit(i) * (map.around[at].away[i] == 1)
            good = b.makes[i]
            map.around[at].nearest[good] = min(map.around[at].nearest[good], map.around[at].away[i])
    for i in range(b.factories):
        map.makers[b.makes[i]] |= bit(i)
    for i in range(b.links):
        map.joined[b.link_ends[i][0]] |= bit(b.link_ends[i][1])
        map.joined[b.link_ends[i][1]] |= bit(b.link_ends[i][0])


cdef void free_map_tables(MapTables* map) noexcept:
    free(map.courses)
    free(map.around)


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


cdef inline u64 find_sites(const Board* b, const State* s, int seat, MarketAccess* access) noexcept nogil:
    """Counts the free links, and returns the cities at their ends."""
    cdef u64 cities = 0
    cdef float share = 0
    cdef int link, owners, built
    cdef bint is_free
    for link in range(b.links if s.players[seat].depot_count < MAX_DEPOTS else 0):
        owners = s.owners[link]
        built = b.seats_in[owners]
        is_free = (built < b.link_room[link]) & ~(owners >> seat)
        share += is_free * min(<float>1, (b.link_room[link] - built) * RECIPROCALS[s.seats - built])
        access.free_links += is_free
        access.empty_links += owners == 0
        cities |= city_pair(b.link_ends[link]) & -<u64>is_free
    access.link_share = share
    return cities


cdef inline u64 find_rivals(
    const MapTables* map, const State* s, int seat, MarketAccess* access
) noexcept nogil:
    """Notes the rivals' goods and airships, and returns the cities beside their depots."""
    cdef const Player* p
    cdef u8 away[MAX_FACTORIES]
    cdef const u8* from_ship
    cdef u64 cities = 0
    cdef int rival, i, good
    memset(away, 255, MAX_FACTORIES)
    for rival in range(s.seats):
        if rival == seat:
            continue
        p = &s.players[rival]
        for good in range(GOODS):
            access.rival_goods[good] += p.hold[good]
        for i in range(p.depot_count):
            cities |= city_pair(link_ends(s, map.board, p.depots[i].link))
            for good in range(GOODS if p.depots[i].total else 0):
                access.rival_goods[good] += p.depots[i].goods[good]
        if p.ship != NO_HEX:
            from_ship = map.around[p.ship].away
            for i in range(MAX_FACTORIES):
                away[i] = min(away[i], from_ship[i])
    access.rival_away = away
    return cities


cdef void find_access(const MapTables* map, const State* s, int seat, MarketAccess* access) noexcept nogil:
    cdef const Board* b = map.board
    cdef const Player* p = &s.players[seat]
    cdef u64 crossable[MAX_CITIES]
    cdef u64 own[MAX_CITIES]
    cdef u64 ends, reach, toll_free, cities
    cdef int offers[GOODS]
    cdef int i, city, good, owner, sells
    memset(access, 0, sizeof(MarketAccess))
    memset(access.haul, 255, GOODS)
    cdef u64 sites = find_sites(b, s, seat, access) if map.all_features else 0
    cdef u64 shared = find_rivals(map, s, seat, access) if map.all_features else 0
    for city in range(b.cities):
        crossable[city] = own[city] = 0
        good = wanted(s, b, city)
        access.wanting[good] |= <u64>(s.room[city] > 0) << city
        access.open_room[good] = max(access.open_room[good], s.room[city])
        access.site_room[good] = max(access.site_room[good], <u8>(s.room[city] * (sites >> city & 1)))
        access.map_room[good] += s.room[city]
    for owner in range(s.seats):
        for i in range(s.players[owner].depot_count):
            join(crossable, link_ends(s, b, s.players[owner].depots[i].link))
    for i in range(p.depot_count if p.train > 1 else 0):
        join(own, link_ends(s, b, p.depots[i].link))
    for i in range(p.depot_count):
        ends = city_pair(link_ends(s, b, p.depots[i].link))
        reach = access.reach[i] = within_stops(ends, crossable, p.train - 1)
        toll_free = reach if p.character == THADDEUS else within_stops(ends, own, p.train - 1)
        access.cities |= reach
        memset(offers, 0, sizeof(offers))
        while reach:
            city = lowest(reach)
            reach &= reach - 1
            good = wanted(s, b, city)
            access.shown[i] |= bit(b.wants[city]) | (0 if s.tile[city] == NONE else bit(good))
            # The low bit says "no toll", so one max finds the largest demand and breaks ties.
            offers[good] = max(offers[good], 2 * s.room[city] + <int>(toll_free >> city & 1))
        for good in range(GOODS):
            access.room[i][good] = offers[good] >> 1
            access.tolled[i] |= (~offers[good] & 1) << good
            access.most_room[good] = max(access.most_room[good], access.room[i][good])
            sells = offers[good] > 1
            access.outlets[good] |= sells << i
            if map.all_features and sells:
                access.haul[good] = min(access.haul[good], map.around[p.depots[i].hex].nearest[good])
            access.showing[good] |= (access.shown[i] >> good & 1) << i
            access.served |= map.around[p.depots[i].hex].nearby & map.makers[good] & -<u64>sells
    cities = one_link_on(access.cities, crossable)
    while cities:
        city = lowest(cities)
        cities &= cities - 1
        if access.cities >> city & 1:
            access.all_room[wanted(s, b, city)] += s.room[city]
            access.own_room[wanted(s, b, city)] += s.room[city] * (~shared >> city & 1)
        else:
            access.next_room[wanted(s, b, city)] += s.room[city]
    access.city_count, access.served_count = popcount(access.cities), popcount(access.served)
