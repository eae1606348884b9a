from kingsolve._kernels.core.bits cimport bit, lowest, u8, u64
from kingsolve._kernels.core.board cimport GOODS, MAX_PLAYERS, NONE, Board, city_pair
from kingsolve._kernels.core.state cimport Depot, Player, State, link_ends, route_toll, score, toll_rate

# In the final delivery a route's cost packs the rules' tie-breaks into one integer. From the high bits
# down: the number of tolls, the owners' scores, and one octal digit for each seat that is paid.
cdef enum:
    TOLL_SHIFT = 60
    SCORE_SHIFT = 21
    LAST_SEAT = MAX_PLAYERS - 1


cdef int links_at(const State* s, const Board* b, int city, u8* links) noexcept nogil:
    cdef int count = b.degree[city], i
    for i in range(6):
        links[i] = b.city_link[city][i]
    for i in range(s.tracks):
        if s.track_ends[i][0] == city or s.track_ends[i][1] == city:
            links[count] = b.links + i
            count += 1
    return count


cdef inline u64 stop_cost(const RouteQuery* run, u64 owners) noexcept nogil:
    cdef u64 cost = ~(<u64>0)
    if owners >> run.seat & 1:
        return 0
    if run.fees == NULL:
        return 1
    while owners:
        cost = min(cost, run.fees[lowest(owners)])
        owners &= owners - 1
    return cost


cdef inline int add_leg(Routes* routes, int count, int city, int link, int previous, u64 cost) noexcept nogil:
    routes.legs[count] = Leg(cost=cost, previous=previous, city=city, link=link)
    routes.best[city] = count
    routes.reached |= bit(city)
    return count + 1


cdef void find_routes(const State* s, const Board* b, const RouteQuery* run, Routes* routes) noexcept nogil:
    # Breadth first, so a later arrival has as many stops or more and is kept only if it is cheaper.
    # Such a route never passes a city twice.
    cdef u64 start = run.start, cost
    cdef u8 links[6]
    cdef const u8* ends
    cdef int count = 0, done = 0, layer_end, i, link, here, there
    routes.reached = 0
    while start:
        count = add_leg(routes, count, lowest(start), NONE, -1, 0)
        start &= start - 1
    for _ in range(run.stops):
        layer_end = count
        while done < layer_end:
            here = routes.legs[done].city
            for i in range(links_at(s, b, here, links)):
                link = links[i]
                if s.owners[link] == 0 or link == run.source or link == run.target:
                    continue
                ends = link_ends(s, b, link)
                there = ends[0] + ends[1] - here
                cost = routes.legs[done].cost + stop_cost(run, s.owners[link])
                if run.barred >> there & 1:
                    continue
                if not routes.reached >> there & 1 or cost < route_cost(routes, there):
                    count = add_leg(routes, count, there, link, done, cost)
            done += 1


cdef inline RouteQuery run_from(const State* s, const Board* b, int seat, int link) noexcept nogil:
    cdef RouteQuery run
    run.seat, run.stops = seat, s.players[seat].train - 1
    run.start, run.barred = city_pair(link_ends(s, b, link)), 0
    run.source, run.target, run.fees = link, NONE, NULL
    return run


cdef void routes_from(const State* s, const Board* b, int seat, int link, Routes* routes) noexcept nogil:
    cdef RouteQuery run = run_from(s, b, seat, link)
    find_routes(s, b, &run, routes)


cdef int cheapest(const Routes* routes, u64 cities) noexcept nogil:
    cdef int best = NONE, city
    cities &= routes.reached
    while cities:
        city = lowest(cities)
        cities &= cities - 1
        if best == NONE or route_cost(routes, city) < route_cost(routes, best):
            best = city
    return best


cdef u64 cities_showing(const State* s, const Board* b, int good) noexcept nogil:
    cdef u64 cities = 0
    cdef int city
    for city in range(b.cities):
        cities |= <u64>((b.wants[city] == good) | (s.tile[city] == good)) << city
    return cities


cdef inline u64 seat_digit(int seat) noexcept nogil:
    return bit(3 * (LAST_SEAT - seat))


cdef void deliver(State* s, const Board* b, int seat, Depot* depot, int good, u64 cost) noexcept nogil:
    cdef Player* p = &s.players[seat]
    cdef int tolls = cost >> TOLL_SHIFT, count = depot.goods[good], owner
    cdef int net = b.money.final_delivery - route_toll(b, p, tolls)
    cdef u64 digits = tolls * seat_digit(0) - (cost & (bit(SCORE_SHIFT) - 1))
    if net <= 0:
        return
    p.cash += count * net
    for owner in range(s.seats):
        s.players[owner].cash += count * toll_rate(b, p) * <int>(digits // seat_digit(owner) % 8)
    depot.goods[good] = 0
    depot.total -= count
    p.stored -= count


cdef void final_delivery(State* s, const Board* b) noexcept nogil:
    cdef u64 fees[MAX_PLAYERS]
    cdef Routes routes
    cdef RouteQuery run
    cdef Depot* depot
    cdef int seat, i, good, city
    for seat in range(s.seats):
        fees[seat] = bit(TOLL_SHIFT) + (<u64>score(b, &s.players[seat]) << SCORE_SHIFT)
        fees[seat] += seat_digit(0) - seat_digit(seat)
    for seat in range(s.seats):
        if s.solo != NONE and seat != s.solo:
            continue
        for i in range(s.players[seat].depot_count):
            depot = &s.players[seat].depots[i]
            if depot.total == 0:
                continue
            run = run_from(s, b, seat, depot.link)
            run.fees = fees
            find_routes(s, b, &run, &routes)
            for good in range(GOODS):
                city = cheapest(&routes, cities_showing(s, b, good)) if depot.goods[good] else NONE
                if city != NONE:
                    deliver(s, b, seat, depot, good, route_cost(&routes, city))
