from kingsolve._kernels.bits cimport bit, i64, lowest, u8, u16, u64
from kingsolve._kernels.board cimport (
    BISHOP, COREY, FLORA, GOODS, MAX_WAGER, NONE, SEBASTIAN, Board, city_pair,
)
from kingsolve._kernels.codes cimport C_CITY, C_COUNT, C_GOOD, C_HEX, C_PASS, C_YES, MAX_CHOICES
from kingsolve._kernels.rail cimport Routes, Run, cheapest, find_routes, links_at, route_cost, routes_from
from kingsolve._kernels.state cimport (
    ASK_CARGO, ASK_COUNT, ASK_DEMAND, ASK_DESTINATION, ASK_DISGUISE, ASK_EXIT, ASK_SOURCE, ASK_STOP,
    ASK_WAGER, ASK_WITHHOLD, Depot, Player, State, depot_at, depot_on, link_at, link_ends, price, tiles_in,
    toll_rate, wanted,
)


cdef inline bint can_disguise(const Player* p, const Depot* source, int good) noexcept nogil:
    return p.character == COREY and p.tokens > 0 and source.total > source.goods[good]


cdef int destinations(
    const State* s, const Board* b, const Depot* source, const Routes* routes, int good, u16* out
) noexcept nogil:
    """The places to which one good can go: a dearer route or more goods never make it easier to pay."""
    cdef const Player* p = &s.players[s.mover]
    cdef int rate = toll_rate(b, p), count = 0, city, i
    cdef u64 cities = routes.reached
    if source.goods[good] == 0 and not can_disguise(p, source, good):
        return 0
    while cities:
        city = lowest(cities)
        cities &= cities - 1
        if s.room[city] and wanted(s, b, city) == good:
            if p.cash + price(s, b, good) >= rate * <int>route_cost(routes, city):
                out[count] = C_CITY + city
                count += 1
    for i in range(p.depot_count if source.goods[good] else 0):
        city = cheapest(routes, city_pair(link_ends(s, b, p.depots[i].link)))
        if &p.depots[i] != source and city != NONE and p.cash >= rate * <int>route_cost(routes, city):
            out[count] = C_HEX + p.depots[i].hex
            count += 1
    return count


cdef int cargoes(const State* s, const Board* b, const Depot* source, u16* out) noexcept nogil:
    cdef u16 scratch[MAX_CHOICES]
    cdef Routes routes
    cdef int count = 0, good
    if source.total:
        routes_from(s, b, s.mover, source.link, &routes)
        for good in range(GOODS):
            if destinations(s, b, source, &routes, good, scratch):
                out[count] = C_GOOD + good
                count += 1
    return count


cdef bint can_ship(const State* s, const Board* b) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef u16 scratch[GOODS]
    cdef int i
    for i in range(p.depot_count):
        if cargoes(s, b, &p.depots[i], scratch):
            return True
    return False


cdef inline u64 goal(const State* s, const Board* b) noexcept nogil:
    """The cities at which the drafted shipment can end."""
    if s.draft.city:
        return bit(s.draft.city - 1)
    return city_pair(link_ends(s, b, link_at(s, b, s.draft.to)))


cdef int tolls_ahead(const State* s, const Board* b, u64 start, u64 passed, int stops_made) noexcept nogil:
    """The fewest tolls on the rest of the drafted shipment's way, or NONE if there is no way."""
    cdef Routes routes
    cdef Run run
    run.seat, run.stops = s.mover, s.players[s.mover].train - 1 - stops_made
    run.start, run.barred, run.fees = start, passed, NULL
    run.source = link_at(s, b, s.draft.at)
    run.target = NONE if s.draft.city else link_at(s, b, s.draft.to)
    find_routes(s, b, &run, &routes)
    cdef int city = cheapest(&routes, goal(s, b))
    return NONE if city == NONE else <int>route_cost(&routes, city)


cdef int least_tolls(const State* s, const Board* b) noexcept nogil:
    return s.tolls + tolls_ahead(s, b, bit(s.cursor), s.passed & ~bit(s.cursor), s.draft.stops)


cdef inline int gain_a_good(const State* s, const Board* b, int tolls) noexcept nogil:
    return (price(s, b, s.draft.good) if s.draft.city else 0) - tolls * toll_rate(b, &s.players[s.mover])


cdef inline i64 cash_after(const State* s, const Board* b, int tolls) noexcept nogil:
    return s.players[s.mover].cash + <i64>s.draft.count * gain_a_good(s, b, tolls)


cdef int most_to_ship(const State* s, const Board* b) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef const Depot* source = depot_at(p, s.draft.at)
    cdef int most = source.goods[s.draft.good] + (s.draft.other_good != 0)
    cdef int gain = gain_a_good(s, b, tolls_ahead(s, b, city_pair(link_ends(s, b, source.link)), 0, 0))
    if s.draft.city:
        most = min(most, <int>s.room[s.draft.city - 1])
    return most if gain >= 0 else min(most, p.cash // -gain)


cdef int exits(const State* s, const Board* b, u16* out) noexcept nogil:
    cdef const u8* ends = link_ends(s, b, link_at(s, b, s.draft.at))
    cdef int count = 0, i, tolls
    for i in range(2):
        tolls = tolls_ahead(s, b, bit(ends[i]), 0, 0)
        if tolls != NONE and cash_after(s, b, tolls) >= 0:
            out[count] = C_CITY + ends[i]
            count += 1
    return count


cdef int stops(const State* s, const Board* b, u16* out) noexcept nogil:
    cdef u8 links[6]
    cdef u64 there
    cdef int count = 0, i, link, seat, tolls
    if goal(s, b) & bit(s.cursor):
        out[0] = C_PASS
        count = 1
    if s.draft.stops + 1 >= s.players[s.mover].train:
        return count
    for i in range(links_at(s, b, s.cursor, links)):
        link = links[i]
        there = city_pair(link_ends(s, b, link)) & ~s.passed
        if s.owners[link] == 0 or there == 0 or link == link_at(s, b, s.draft.at):
            continue
        if not s.draft.city and link == link_at(s, b, s.draft.to):
            continue
        tolls = tolls_ahead(s, b, there, s.passed, s.draft.stops + 1)
        for seat in range(s.seats if tolls != NONE else 0):
            if s.owners[link] >> seat & 1 and cash_after(s, b, s.tolls + tolls + (seat != s.mover)) >= 0:
                out[count] = C_HEX + depot_on(&s.players[seat], link).hex
                count += 1
    return count


cdef int shipping_choices(const State* s, const Board* b, u16* out) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef const Depot* source = depot_at(p, s.draft.at)
    cdef u16 scratch[GOODS]
    cdef Routes routes
    cdef int count = 0, i
    if s.ask == ASK_SOURCE:
        for i in range(p.depot_count):
            out[count] = C_HEX + p.depots[i].hex
            count += cargoes(s, b, &p.depots[i], scratch) > 0
    elif s.ask == ASK_CARGO:
        count = cargoes(s, b, source, out)
    elif s.ask == ASK_DESTINATION:
        routes_from(s, b, s.mover, source.link, &routes)
        count = destinations(s, b, source, &routes, s.draft.good, out)
    elif s.ask == ASK_DISGUISE:
        out[0] = C_PASS
        count = source.goods[s.draft.good] > 0
        for i in range(GOODS):
            out[count] = C_GOOD + i
            count += i != s.draft.good and source.goods[i] > 0
    elif s.ask == ASK_EXIT:
        count = exits(s, b, out)
    elif s.ask == ASK_STOP:
        count = stops(s, b, out)
    elif s.ask == ASK_WITHHOLD:
        out[0], out[1] = C_PASS, C_YES
        count = 2
    elif s.ask == ASK_WAGER:
        out[0] = C_PASS
        count = 1
        while count <= MAX_WAGER and cash_after(s, b, s.tolls) >= count * b.money.wager:
            out[count] = C_COUNT + count - 1
            count += 1
    elif s.ask == ASK_DEMAND:
        for i in range(GOODS):
            out[count] = C_GOOD + i
            count += s.discard[i] > 0
    return count


cdef bint arrive(State* s) noexcept nogil:
    cdef int character = s.players[s.mover].character, city = s.draft.city - 1
    if city < 0:
        return True
    if character == BISHOP:
        s.ask = ASK_WITHHOLD
    elif character == SEBASTIAN:
        s.ask = ASK_WAGER
    elif character == FLORA and tiles_in(s.discard):
        if s.draft.count == s.room[city] and s.tile[city] == NONE:
            s.ask = ASK_DEMAND
    return s.ask == ASK_STOP


cdef bint note_shipping(State* s, const Board* b, int choice) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    if s.ask == ASK_SOURCE:
        s.draft.at, s.ask = choice - C_HEX, ASK_CARGO
    elif s.ask == ASK_CARGO:
        s.draft.good, s.ask = choice - C_GOOD, ASK_DESTINATION
    elif s.ask == ASK_DESTINATION and choice >= C_HEX:
        s.draft.to, s.ask = choice - C_HEX, ASK_COUNT
    elif s.ask == ASK_DESTINATION:
        s.draft.city = choice - C_CITY + 1
        s.ask = ASK_DISGUISE if can_disguise(p, depot_at(p, s.draft.at), s.draft.good) else ASK_COUNT
    elif s.ask == ASK_DISGUISE:
        s.draft.other_good = 0 if choice == C_PASS else choice - C_GOOD + 1
        s.ask = ASK_COUNT
    elif s.ask == ASK_EXIT:
        s.cursor, s.ask = choice - C_CITY, ASK_STOP
        s.passed = bit(s.cursor)
    elif s.ask == ASK_STOP and choice == C_PASS:
        return arrive(s)
    elif s.ask == ASK_STOP:
        s.draft.via[s.draft.stops] = choice - C_HEX
        s.draft.stops += 1
        s.tolls += depot_at(p, choice - C_HEX) == NULL
        s.cursor = lowest(city_pair(link_ends(s, b, link_at(s, b, choice - C_HEX))) & ~s.passed)
        s.passed |= bit(s.cursor)
    else:
        if s.ask == ASK_WITHHOLD:
            s.draft.withhold = choice == C_YES
        elif s.ask == ASK_WAGER:
            s.draft.wager = 0 if choice == C_PASS else choice - C_COUNT + 1
        else:
            s.draft.new_demand = choice - C_GOOD + 1
        return True
    return False
