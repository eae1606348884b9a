from libc.string cimport memcpy, memset

from kingsolve._kernels.best_round.problem cimport (
    NEG_INF, NO_DEPOT, SITE_KINDS, Edge, count_depots, depot_on_edge, other_end, pop_lowest, toll_cost,
)
from kingsolve._kernels.core.bits cimport bit, mix64, popcount
from kingsolve._kernels.core.board cimport BISHOP, FLORA, NONE, NO_HEX, city_pair

# The labels of a Bellman-Ford search, by the number of unplaced depots used on the way.
ctypedef struct Labels:
    u64 improved[MAX_DEPOTS + 1]    # sets of cities
    u8 tolls[MAX_DEPOTS + 1][MAX_CITIES]


cdef inline void improve(Labels* labels, int unplaced, int used, int city, int tolls) noexcept nogil:
    if tolls < labels.tolls[used][city]:
        labels.improved[used] |= bit(city)
        while used <= unplaced and tolls < labels.tolls[used][city]:
            labels.tolls[used][city] = tolls
            used += 1


cdef void find_fewest_tolls(
    const RemainingRound* r, TollTable* table, int stops, int unplaced, int site_kinds
) noexcept nogil:
    """Extends `table.reached`, the cities where the train sets out, by up to `stops` stops."""
    cdef const Problem* p = r.problem
    cdef const Edge* edge
    cdef Labels labels, before
    cdef u64 cities = table.reached
    cdef size_t size = sizeof(labels.improved) + (unplaced + 1) * MAX_CITIES
    cdef int used, city, there, tolls, i
    memset(&labels, NONE, size)
    memset(labels.improved, 0, sizeof(labels.improved))
    while cities:
        improve(&labels, unplaced, 0, pop_lowest(&cities), 0)
    for _ in range(stops):
        memcpy(&before, &labels, size)
        memset(labels.improved, 0, sizeof(labels.improved))
        for used in range(unplaced + 1):
            cities = before.improved[used]
            while cities:
                city = pop_lowest(&cities)
                tolls = before.tolls[used][city]
                for i in range(p.first_at_city[city], p.first_at_city[city + 1]):
                    edge = &p.edge[p.at_city[i]]
                    there = other_end(p, p.at_city[i], city)
                    if depot_on_edge(&r.network, p.at_city[i]) != NO_DEPOT:
                        improve(&labels, unplaced, used, there, tolls)
                        continue
                    if edge.rival_depot != NO_HEX and r.train > 1:
                        improve(&labels, unplaced, used, there, tolls + 1)
                    if used < unplaced and site_kinds >> edge.kind & 1:
                        improve(&labels, unplaced, used + 1, there, tolls)
        for used in range(unplaced + 1):
            cities |= labels.improved[used]
        if cities == 0:
            break
        table.reached |= cities
    memcpy(table.to_city, labels.tolls[unplaced], MAX_CITIES)


cdef void set_digests(const Problem* p, TollTable* table) noexcept nogil:
    cdef u64 cities
    cdef int good, city
    for good in range(GOODS):
        cities = p.demand.shows[good] if p.final else p.demand.wants[good]
        if p.me.character == FLORA:
            cities |= p.demand.printed
        cities &= table.reached
        table.digest[good] = 0
        while cities:
            city = pop_lowest(&cities)
            table.digest[good] += mix64(1 + city + (table.to_city[city] << 8))


cdef inline const TollTable* tolls_from_edge(
    const RemainingRound* r, int edge, int relays, bint is_placed
) noexcept nogil:
    cdef const Network* net = &r.network
    cdef int stops = (relays + 1) * r.train - 1     # each relay adds its own link and another run of stops
    cdef int unplaced = 0, site_kinds = 0, i
    for i in range(SITE_KINDS if stops else 0):
        unplaced += net.unplaced[i]
        site_kinds |= (net.unplaced[i] > 0) << i
    unplaced = min(unplaced - (not is_placed), stops) if stops else 0
    cdef u64 key = <u64>(edge + 1) << 32 | site_kinds << 24 | unplaced << 16 | relays << 8 | r.train
    # A train that makes no stop does not depend on the other depots.
    key = mix64(key + (net.key if stops or edge == ANY_DEPOT else 0))
    cdef TollTable* table = &r.toll_cache[key % TOLL_TABLES]
    if table.key != key:
        table.key, table.reached = key, 0 if edge == ANY_DEPOT else city_pair(r.problem.edge[edge].ends)
        for i in range(net.depots if edge == ANY_DEPOT else 0):
            table.reached |= city_pair(r.problem.edge[net.edge[i]].ends)
        find_fewest_tolls(r, table, stops, unplaced, site_kinds)
        set_digests(r.problem, table)
    return table


cdef const TollTable* tolls_from(const RemainingRound* r, int depot, int relays) noexcept nogil:
    return tolls_from_edge(r, ANY_DEPOT if depot == ANY_DEPOT else <int>r.network.edge[depot], relays, True)


cdef int useful_goods(const RemainingRound* r, int edge) noexcept nogil:
    cdef bint is_placed = depot_on_edge(&r.network, edge) != NO_DEPOT
    cdef const TollTable* table = tolls_from_edge(r, edge, r.relays, is_placed)
    cdef int useful = 0, good
    for good in range(GOODS):
        useful |= (table.digest[good] != 0 or r.problem.weights.stored[good] > 0) << good
    return (1 << GOODS) - 1 if r.transforms or r.disguises else useful


cdef int final_price(const Problem* p, const TollTable* table, u64 cities) noexcept nogil:
    cdef int best = 0
    cities &= table.reached
    while cities:
        best = max(best, p.board.money.final_delivery - toll_cost(p, table.to_city[pop_lowest(&cities)]))
    return best


cdef u64 cities_in_reach(const RemainingRound* r, int good) noexcept nogil:
    """The cities to which the good could still be shipped, whatever they want."""
    cdef int transfers = open_transfers(r), other, i
    cdef u64 cities = 0
    for other in range(GOODS):
        if other != good and not (r.transforms or r.disguises):
            continue
        if transfers > 1 or (transfers and (r.supply[other].total or r.steals)):
            if count_depots(r.network.unplaced):
                return ~(<u64>0)
            return tolls_from(r, ANY_DEPOT, r.relays).reached
        for i in range(r.supply[other].lots):
            cities |= tolls_from(r, r.supply[other].lot[i].depot, r.relays).reached
    return cities


cdef bint can_deliver(const RemainingRound* r, const u64* made) noexcept nogil:
    cdef const Problem* p = r.problem
    cdef u64 any_good = p.required_cities, named = 0, possible = 0, cities, missing
    cdef int shipments = 0, good
    for good in range(GOODS):
        any_good &= ~made[good]
        named |= p.required_deliveries[good] & ~made[good]
    for good in range(GOODS if any_good | named else 0):
        cities = r.demand.wants[good] | (r.demand.printed if p.me.character == FLORA else 0)
        cities, missing = cities & cities_in_reach(r, good), p.required_deliveries[good] & ~made[good]
        if missing & ~cities:
            return False
        possible |= cities
        shipments += popcount(missing)
    return not any_good & ~possible and shipments + popcount(any_good & ~named) <= max(0, r.spare_actions)


cdef inline i64 sale_value(const Market* m, int tolls) noexcept nogil:
    return m.values.cash * (m.r.problem.price[m.good] - toll_cost(m.r.problem, tolls))


cdef inline u64 reached(const TollTable* table) noexcept nogil:
    return ~(<u64>0) if table == NULL else table.reached


cdef inline void add_room(int* rooms, int ships, int room) noexcept nogil:
    """Keeps the largest rooms, in order, in rooms[1:ships + 1]."""
    cdef int i
    for i in range(1, ships + 1):
        if room > rooms[i]:
            room, rooms[i] = rooms[i], room


cdef inline void sum_rooms(const RemainingRound* r, int* rooms) noexcept nogil:
    """Turns the rooms into running totals. Each further shipment gives Bishop room for at least one."""
    cdef int least = r.problem.me.character == BISHOP and rooms[1] > 0, i
    for i in range(2, r.spare_actions + 1):
        rooms[i] = rooms[i - 1] + max(rooms[i], least)


cdef inline u64 new_tile_cities(const Market* m, int ships_needed) noexcept nogil:
    """The cities on which Flora might lay a tile of the good."""
    return m.r.fillable if m.r.demand.discard[m.good] and m.r.spare_actions >= ships_needed else 0


cdef inline u64 buyers(const Market* m, bint new_tile) noexcept nogil:
    return new_tile_cities(m, 2) if new_tile else m.r.demand.wants[m.good]


cdef inline int room_in(const Market* m, int city, bint new_tile) noexcept nogil:
    return m.r.problem.board.tile_demand if new_tile else m.r.demand.room[city]


cdef i64 depot_leftover(const Market* m, const TollTable* table, int good) noexcept nogil:
    """The value of one good that ends the round in the table's depot."""
    cdef const Problem* p = m.r.problem
    cdef u64 cities = (m.r.demand.shows[good] | new_tile_cities(m, 1)) & reached(table) if p.final else 0
    if cities == 0:
        return m.values.stored[good]
    # When cash has no value a relay's tolls cost nothing, and it may leave none for the final delivery.
    if table == NULL or (m.relayed and m.values.cash == 0 and good == m.good):
        return m.values.stored[good] + m.values.final_cash * p.board.money.final_delivery
    return m.values.stored[good] + m.values.final_cash * final_price(p, table, cities)


cdef void find_best_case(const Market* m, const TollTable* table, BestCase* best) noexcept nogil:
    cdef u64 cities
    cdef int new_tile, city
    memset(best, 0, sizeof(BestCase))
    for new_tile in range(2):
        cities = reached(table) & buyers(m, new_tile)
        while cities:
            city = pop_lowest(&cities)
            best.sale = max(best.sale, sale_value(m, 0 if table == NULL else table.to_city[city]))
            add_room(best.room, m.r.spare_actions, room_in(m, city, new_tile))
    sum_rooms(m.r, best.room)
    best.leftover = max(0, depot_leftover(m, table, m.good))


cdef void find_depots(Market* m) noexcept nogil:
    cdef const RemainingRound* r = m.r
    cdef Lot lot
    cdef i64 leftover
    cdef int good, i
    m.depots = m.releases = 0
    for i in range(r.network.depots):
        m.convertible_from[i] = MAX_ACTIONS + 1
        m.forgone[i] = -NEG_INF if r.disguises else 0
    for good in range(GOODS):
        if good != m.good and not (r.transforms or r.disguises):
            continue
        for i in range(r.supply[good].lots):
            lot = r.supply[good].lot[i]
            if good != m.good and not can_become(r, tolls_from(r, lot.depot, r.relays), m.good):
                continue
            m.depots |= 1 << lot.depot
            m.releases |= 1 << lot.release
            if good != m.good or r.transforms:
                m.convertible_from[lot.depot] = min(m.convertible_from[lot.depot], <int>lot.release)
            if good != m.good and r.disguises:
                leftover = max(0, depot_leftover(m, tolls_from(r, lot.depot, 0), good))
                m.forgone[lot.depot] = min(m.forgone[lot.depot], leftover)


cdef void init_market(Market* m, bint relayed) noexcept nogil:
    cdef const RemainingRound* r = m.r
    cdef const TollTable* table
    cdef Outlet* outlet
    cdef i64 leftover, best_leftover = m.values.hold[m.good]
    cdef u64 depots, cities
    cdef int depot, new_tile, city
    m.supply = &r.supply[m.good]
    m.relayed, m.outlets = relayed, 0
    m.aboard, m.hold_leftover = min(aboard(m.supply, r.capacity), m.supply.total), max(0, best_leftover)
    find_depots(m)
    depots = m.depots
    while depots:
        depot = pop_lowest(&depots)
        table = tolls_from(r, depot, r.relays * relayed)
        leftover = depot_leftover(m, table, m.good)
        m.leftover[depot], best_leftover = max(0, leftover), max(best_leftover, leftover)
        for new_tile in range(2 if r.spare_actions else 0):
            cities = table.reached & buyers(m, new_tile)
            while cities:
                city = pop_lowest(&cities)
                outlet = &m.outlet[m.outlets]
                outlet.depot, outlet.city = depot, city + new_tile * MAX_CITIES
                outlet.room, outlet.sale = room_in(m, city, new_tile), sale_value(m, table.to_city[city])
                m.outlets += 1
    # Aurelia can be rid of a good by transforming it.
    m.penalty = 0 if m.values.upkeep_waived or r.transforms else max(0, -best_leftover)


cdef inline void count_goods(const Market* m, int release, int made, int* count) noexcept nogil:
    """The most goods in each depot at an action slot."""
    cdef int i
    for i in range(m.r.network.depots):
        count[i] = made if m.convertible_from[i] <= release else 0
    for i in range(m.supply.lots):
        if m.supply.lot[i].release <= release:
            count[m.supply.lot[i].depot] += m.supply.lot[i].count


cdef i64 leftover_value(const Market* m, int made) noexcept nogil:
    cdef int count[MAX_DEPOTS]
    cdef int left = m.supply.total + made, in_hold = min(m.aboard + made, m.r.capacity), best, depot, taken
    cdef i64 value = 0
    count_goods(m, MAX_ACTIONS, made, count)
    while left:
        best = -1
        for depot in range(m.r.network.depots):
            if count[depot] and m.leftover[depot] > 0 and (best < 0 or m.leftover[depot] > m.leftover[best]):
                best = depot
        if in_hold and (best < 0 or m.hold_leftover >= m.leftover[best]):
            taken, in_hold = min(left, in_hold), 0
            value += taken * m.hold_leftover
        elif best >= 0:
            taken, count[best] = min(left, count[best]), 0
            value += taken * m.leftover[best]
        else:
            break
        left -= taken
    return value


cdef inline int goods_for(const Market* m, const Outlet* outlet, const int* count) noexcept nogil:
    """The most in one shipment. Relays can add the goods of every depot that has a route to its city."""
    cdef int goods = 0, i
    if not m.relayed or count[outlet.depot] == 0:
        return count[outlet.depot]
    for i in range(m.outlets):
        goods += count[m.outlet[i].depot] * (m.outlet[i].city == outlet.city)
    return goods


cdef void best_sales(const Market* m, int release, int made, i64* gain, int* sold) noexcept nogil:
    cdef int count[MAX_DEPOTS]
    cdef int rooms[MAX_ACTIONS + 1]
    cdef u64 seen[2]
    cdef const Outlet* one
    cdef const Outlet* two
    cdef int total = m.supply.total + made, ships = m.r.spare_actions
    cdef int withheld = m.r.problem.me.character == BISHOP
    cdef int available = 0, suppliers = 0, largest = 0, first, second, i, j
    cdef i64 unit, other_unit, best_unit = 0
    count_goods(m, release, made, count)
    memset(rooms, 0, sizeof(rooms))
    seen[0] = seen[1] = gain[0] = gain[1] = gain[2] = sold[0] = 0
    for i in range(m.outlets):
        one = &m.outlet[i]
        first, unit = min(goods_for(m, one, count), one.room, total), max(0, one.sale - m.leftover[one.depot])
        if first == 0:
            continue
        gain[1], best_unit, largest = max(gain[1], first * unit), max(best_unit, unit), max(largest, first)
        if not suppliers >> one.depot & 1:
            suppliers |= 1 << one.depot
            available += count[one.depot]
        if not seen[one.city >> 6] >> (one.city & 63) & 1:
            seen[one.city >> 6] |= bit(one.city & 63)
            add_room(rooms, ships, one.room)
        # The limits that two shipments share are on their sum, so the better paid one takes all that it can.
        for j in range(m.outlets if ships > 1 else 0):
            two = &m.outlet[j]
            other_unit = two.sale - m.leftover[two.depot]
            if 0 < other_unit <= unit:
                second = goods_for(m, two, count) - first * (two.depot == one.depot and not m.relayed)
                second = min(second, total - first, two.room - (first - withheld) * (two.city == one.city))
                gain[2] = max(gain[2], first * unit + second * other_unit)
    sum_rooms(m.r, rooms)
    gain[2] = max(gain[2], gain[1])
    for i in range(1, ships + 1):
        sold[i] = min(available, total, rooms[i], i * largest)
        if i > 2:
            # The smallest of i shipments earns at most the mean of the other i - 1.
            gain[i] = gain[i - 1] + gain[i - 1] // (i - 1)
        gain[i] = min(gain[i], sold[i] * best_unit)


cdef i64 made_good_value(const Market* m, int release, bint net) noexcept nogil:
    cdef i64 best = 0
    cdef int i
    if m.r.transforms:
        best = m.hold_leftover
        for i in range(m.r.network.depots):
            best = max(best, m.leftover[i] if m.depots >> i & 1 else 0)
    for i in range(m.outlets):
        if m.convertible_from[m.outlet[i].depot] <= release:
            best = max(best, m.outlet[i].sale - net * m.forgone[m.outlet[i].depot])
    return best
