from libc.string cimport memcpy, memset

from kingsolve._kernels.best_round.problem cimport (
    MAX_ACTIONS, NEG_INF, NO_DEPOT, SITE_KINDS, Edge, Network, Problem, depot_on_edge, other_end,
)
from kingsolve._kernels.core.bits cimport bit, i64, lowest, scramble, u64, u8
from kingsolve._kernels.core.board cimport (
    BISHOP, FLORA, GOODS, MAX_CITIES, MAX_DEPOTS, NONE, NO_HEX, city_pair,
)

# By the number of spare depots used on the way.
ctypedef struct Front:
    u64 fresh[MAX_DEPOTS + 1]
    u8 tolls[MAX_DEPOTS + 1][MAX_CITIES]


cdef inline void reach(Front* front, int spares, int used, int city, int tolls) noexcept nogil:
    if tolls < front.tolls[used][city]:
        front.fresh[used] |= bit(city)
        while used <= spares and tolls < front.tolls[used][city]:
            front.tolls[used][city] = tolls
            used += 1


cdef void fill(
    const Problem* p, Tolls* table, const Network* net, u64 start, int spares, int kinds, int train,
    int relays,
) noexcept nogil:
    cdef Front front, before
    cdef const Edge* edge
    cdef u64 cities
    cdef size_t size = sizeof(front.fresh) + (spares + 1) * MAX_CITIES
    cdef int used, city, there, tolls, i
    memset(&front, NONE, size)
    memset(front.fresh, 0, sizeof(front.fresh))
    table.reached = start
    while start:
        reach(&front, spares, 0, lowest(start), 0)
        start &= start - 1
    # Each relay adds its own link and another run of stops.
    for _ in range((relays + 1) * train - 1):
        memcpy(&before, &front, size)
        memset(front.fresh, 0, sizeof(front.fresh))
        for used in range(spares + 1):
            cities = before.fresh[used]
            while cities:
                city = lowest(cities)
                cities &= cities - 1
                tolls = before.tolls[used][city]
                for i in range(p.first_at_city[city], p.first_at_city[city + 1]):
                    edge = &p.edge[p.at_city[i]]
                    there = other_end(p, p.at_city[i], city)
                    if depot_on_edge(net, p.at_city[i]) != NO_DEPOT:
                        reach(&front, spares, used, there, tolls)
                        continue
                    if edge.rival_depot != NO_HEX and train > 1:
                        reach(&front, spares, used, there, tolls + 1)
                    if used < spares and kinds >> edge.kind & 1:
                        reach(&front, spares, used + 1, there, tolls)
        cities = 0
        for used in range(spares + 1):
            cities |= front.fresh[used]
        if cities == 0:
            break
        table.reached |= cities
    memcpy(table.to_city, front.tolls[spares], MAX_CITIES)


cdef void digest(const Problem* p, Tolls* table) noexcept nogil:
    cdef u64 cities
    cdef int good
    for good in range(GOODS):
        cities = p.demand.shows[good] if p.final else p.demand.wants[good]
        if p.me.character == FLORA:
            cities |= p.demand.printed
        cities &= table.reached
        table.digest[good] = 0
        while cities:
            table.digest[good] += scramble(1 + lowest(cities) + (table.to_city[lowest(cities)] << 8))
            cities &= cities - 1


cdef const Tolls* tolls_from(
    const Problem* p, Tolls* cache, const Network* net, int depot, int train, int relays
) noexcept nogil:
    cdef u64 start = 0, key
    cdef int spares = 0, kinds = 0, i
    for i in range(SITE_KINDS):
        spares += net.spare[i]
        kinds |= (net.spare[i] > 0) << i
    spares = min(spares, (relays + 1) * train - 1)
    key = 0 if depot == ANY_DEPOT else net.edge[depot] + 1
    key = scramble(net.key + (key << 32 | kinds << 24 | spares << 16 | relays << 8 | train))
    cdef Tolls* table = &cache[key % TOLL_TABLES]
    if table.key != key:
        for i in range(net.depots):
            if depot == ANY_DEPOT or depot == i:
                start |= city_pair(p.edge[net.edge[i]].ends)
        table.key = key
        fill(p, table, net, start, spares, kinds, train, relays)
        digest(p, table)
    return table


cdef inline void add_room(Market* market, int ships, int room) noexcept nogil:
    """Keeps the largest rooms, in order, in room[1:]."""
    cdef int i
    for i in range(1, ships + 1):
        if room > market.room[i]:
            room, market.room[i] = market.room[i], room


cdef inline void sum_rooms(const Outlook* o, Market* market) noexcept nogil:
    # Each further shipment gives Bishop room for one more.
    cdef int least = o.problem.me.character == BISHOP and market.room[1] > 0, i
    for i in range(2, o.spare_actions + 1):
        market.room[i] = market.room[i - 1] + max(market.room[i], least)


cdef inline u64 after_flora(const Trade* t, int ships_needed) noexcept nogil:
    return t.convertible if t.o.demand.discard[t.good] and t.o.spare_actions >= ships_needed else 0


cdef inline u64 buyers(const Trade* t, bint tile) noexcept nogil:
    return after_flora(t, 2) if tile else t.o.demand.wants[t.good]


cdef inline int room_in(const Trade* t, int city, bint tile) noexcept nogil:
    return t.o.problem.board.tile_demand if tile else t.o.demand.room[city]


cdef inline i64 sale_at(const Trade* t, int tolls) noexcept nogil:
    return t.rates.cash * (t.o.problem.price[t.good] - t.o.problem.toll * tolls)


cdef i64 rest_in_depot(const Trade* t, const Tolls* table, int good) noexcept nogil:
    cdef const Problem* p = t.o.problem
    cdef u64 cities = (t.o.demand.shows[good] | after_flora(t, 1)) if p.final else 0
    # Where cash is worth nothing, a relay's tolls cost nothing, and it may leave none for the end.
    cdef int toll = 0 if t.relayed and t.rates.cash == 0 and good == t.good else p.toll, best = 0
    if table == NULL:
        best = p.board.money.final_delivery if cities else 0
    else:
        cities &= table.reached
        while cities:
            best = max(best, p.board.money.final_delivery - toll * table.to_city[lowest(cities)])
            cities &= cities - 1
    return t.rates.stored[good] + t.rates.final_cash * best


cdef void survey(const Trade* t, const Tolls* table, Market* market) noexcept nogil:
    cdef u64 reached = ~(<u64>0) if table == NULL else table.reached, cities
    cdef int tile, city
    memset(market, 0, sizeof(Market))
    for tile in range(2):
        cities = reached & buyers(t, tile)
        while cities:
            city = lowest(cities)
            cities &= cities - 1
            market.sale = max(market.sale, sale_at(t, 0 if table == NULL else table.to_city[city]))
            add_room(market, t.o.spare_actions, room_in(t, city, tile))
    sum_rooms(t.o, market)
    market.rest = max(0, rest_in_depot(t, table, t.good))


cdef void find_depots(Trade* t, const Cargo* cargo) noexcept nogil:
    cdef const Outlook* o = t.o
    cdef const Stock* stock
    cdef const Tolls* table
    cdef int good, i, depot
    t.depots = t.releases = 0
    for depot in range(o.network.depots):
        t.makings_from[depot] = MAX_ACTIONS + 1
        t.forgone[depot] = -NEG_INF if o.disguises else 0
    for good in range(GOODS):
        if good != t.good and not (o.transforms or o.disguises):
            continue
        stock = &cargo.stock[good]
        for i in range(stock.lots):
            depot = stock.lot[i].depot
            t.depots |= 1 << depot
            t.releases |= 1 << stock.lot[i].release
            if good != t.good or o.transforms:
                t.makings_from[depot] = min(t.makings_from[depot], <int>stock.lot[i].release)
            if good != t.good and o.disguises:
                table = tolls_from(o.problem, o.cache, o.network, depot, o.train, 0)
                t.forgone[depot] = min(t.forgone[depot], max(0, rest_in_depot(t, table, good)))


cdef void open_trade(
    Trade* t, const Outlook* o, const Rates* rates, const Cargo* cargo, int good, u64 convertible,
    bint relayed,
) noexcept nogil:
    cdef const Tolls* table
    cdef Outlet* outlet
    cdef i64 rest, best_rest = rates.hold[good]
    cdef u64 depots, cities
    cdef int depot, tile, city
    t.o, t.rates, t.good, t.convertible, t.relayed, t.outlets = o, rates, good, convertible, relayed, 0
    t.stock = &cargo.stock[good]
    t.aboard = min(aboard(t.stock, o.capacity), t.stock.total)
    find_depots(t, cargo)
    depots = t.depots
    while depots:
        depot = lowest(depots)
        depots &= depots - 1
        table = tolls_from(o.problem, o.cache, o.network, depot, o.train, o.relays * relayed)
        rest = rest_in_depot(t, table, good)
        t.rest[depot], best_rest = max(0, rest), max(best_rest, rest)
        for tile in range(2 if o.spare_actions else 0):
            cities = table.reached & buyers(t, tile)
            while cities:
                city = lowest(cities)
                cities &= cities - 1
                outlet = &t.outlet[t.outlets]
                outlet.depot, outlet.city = depot, city + tile * MAX_CITIES
                outlet.room, outlet.sale = room_in(t, city, tile), sale_at(t, table.to_city[city])
                t.outlets += 1
    t.hold_rest = max(0, rates.hold[good])
    # Aurelia has ways of her own to be rid of a good.
    t.penalty = 0 if rates.forgiving or o.transforms else max(0, -best_rest)


cdef inline void count_goods(const Trade* t, int release, int made, int* count) noexcept nogil:
    """The most goods in each depot at an action slot."""
    cdef int i
    for i in range(t.o.network.depots):
        count[i] = made if t.makings_from[i] <= release else 0
    for i in range(t.stock.lots):
        if t.stock.lot[i].release <= release:
            count[t.stock.lot[i].depot] += t.stock.lot[i].count


cdef i64 resting_value(const Trade* t, int made) noexcept nogil:
    cdef int count[MAX_DEPOTS]
    cdef int left = t.stock.total + made, in_hold = min(t.aboard + made, t.o.capacity), best, depot, taken
    cdef i64 value = 0
    count_goods(t, MAX_ACTIONS, made, count)
    while left:
        best = -1
        for depot in range(t.o.network.depots):
            if count[depot] and t.rest[depot] > 0 and (best < 0 or t.rest[depot] > t.rest[best]):
                best = depot
        if in_hold and (best < 0 or t.hold_rest >= t.rest[best]):
            taken, in_hold = min(left, in_hold), 0
            value += taken * t.hold_rest
        elif best >= 0:
            taken, count[best] = min(left, count[best]), 0
            value += taken * t.rest[best]
        else:
            break
        left -= taken
    return value


cdef inline int supply_for(const Trade* t, const Outlet* outlet, const int* count) noexcept nogil:
    """Relays can add to a shipment the goods of every depot that has a way to its city."""
    cdef int supply = 0, i
    if not t.relayed or count[outlet.depot] == 0:
        return count[outlet.depot]
    for i in range(t.outlets):
        supply += count[t.outlet[i].depot] * (t.outlet[i].city == outlet.city)
    return supply


cdef void best_sales(const Trade* t, int release, int made, i64* gain, int* sold) noexcept nogil:
    cdef int count[MAX_DEPOTS]
    cdef u64 seen[2]
    cdef Market market
    cdef const Outlet* one
    cdef const Outlet* two
    cdef int total = t.stock.total + made, ships = t.o.spare_actions
    cdef int withheld = t.o.problem.me.character == BISHOP
    cdef int supply = 0, suppliers = 0, largest = 0, first, second, i, j
    cdef i64 unit, other_unit, best_unit = 0
    count_goods(t, release, made, count)
    memset(&market, 0, sizeof(Market))
    seen[0] = seen[1] = gain[0] = gain[1] = gain[2] = sold[0] = 0
    for i in range(t.outlets):
        one = &t.outlet[i]
        first, unit = min(supply_for(t, one, count), one.room, total), max(0, one.sale - t.rest[one.depot])
        if first == 0:
            continue
        gain[1], best_unit, largest = max(gain[1], first * unit), max(best_unit, unit), max(largest, first)
        if not suppliers >> one.depot & 1:
            suppliers |= 1 << one.depot
            supply += count[one.depot]
        if not seen[one.city >> 6] >> (one.city & 63) & 1:
            seen[one.city >> 6] |= bit(one.city & 63)
            add_room(&market, ships, one.room)
        # The limits that two shipments share are on their sum, so the dearer may take all that it can.
        for j in range(t.outlets if ships > 1 else 0):
            two = &t.outlet[j]
            other_unit = two.sale - t.rest[two.depot]
            if 0 < other_unit <= unit:
                second = supply_for(t, two, count) - first * (two.depot == one.depot and not t.relayed)
                second = min(second, total - first, two.room - (first - withheld) * (two.city == one.city))
                gain[2] = max(gain[2], first * unit + second * other_unit)
    sum_rooms(t.o, &market)
    gain[2] = max(gain[2], gain[1])
    for i in range(1, ships + 1):
        sold[i] = min(supply, total, market.room[i], i * largest)
        if i > 2:
            # Without its smallest shipment, a plan is one with a shipment fewer.
            gain[i] = gain[i - 1] + gain[i - 1] // (i - 1)
        gain[i] = min(gain[i], sold[i] * best_unit)


cdef i64 best_for_made(const Trade* t, int release, bint net) noexcept nogil:
    cdef const Outlet* outlet
    cdef i64 best = 0
    cdef int i
    if t.o.transforms:
        best = t.hold_rest
        for i in range(t.o.network.depots):
            best = max(best, t.rest[i] if t.depots >> i & 1 else 0)
    for i in range(t.outlets):
        outlet = &t.outlet[i]
        if t.makings_from[outlet.depot] <= release:
            best = max(best, outlet.sale - net * t.forgone[outlet.depot])
    return best
