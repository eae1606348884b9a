from libc.string cimport memset

from kingsolve._kernels.bits cimport bit, i64, lowest, u32, u64
from kingsolve._kernels.board cimport BISHOP, CLINT, GOODS, MAX_CITIES, MAX_DEPOTS
from kingsolve._kernels.round_cargo cimport Cargo, Stock, aboard, stored
from kingsolve._kernels.round_problem cimport HOPELESS, SITE_KINDS, Problem
from kingsolve._kernels.round_program cimport MAX_ACTIONS
from kingsolve._kernels.round_tolls cimport ANY_DEPOT, Tolls, tolls_from

cdef enum:
    MAX_TRANSFERS = 12
    MAX_OUTLETS = 1280      # each depot with each city, before and after Flora's pick

# A city that a depot can ship to.
ctypedef struct Outlet:
    int depot, city, room
    i64 sale                # for one good, less tolls

# Where goods can be sold if they can be brought together: the best price, and the room for n shipments.
ctypedef struct Market:
    i64 sale, rest
    int room[MAX_ACTIONS + 1]

ctypedef struct Work:
    const Outlook* o
    const Rates* rates
    const Stock* stock
    Uses* uses
    int good, ships, aboard, charged, first_release
    u64 convertible
    i64 penalty, idle_action, hold_rest
    int depots                          # a set: those that have the good, or could make it
    int releases                        # a set of action slots
    int wild_from[MAX_DEPOTS]           # the slot from which a depot has something to turn into it
    i64 rest[MAX_DEPOTS]
    i64 forgone[MAX_DEPOTS]             # the least that a good which Corey passes off was worth there
    int outlets
    Outlet outlet[MAX_OUTLETS]


cdef inline u64 not_before(int slot) noexcept nogil:
    return ONES >> 8 * (MAX_ACTIONS - 1 - slot)


cdef inline void add_room(Market* market, int ships, int room) noexcept nogil:
    """Keeps the largest rooms, in order, in room[1:]."""
    cdef int i
    for i in range(1, ships + 1):
        if room > market.room[i]:
            room, market.room[i] = market.room[i], room


cdef inline void sum_rooms(const Work* w, Market* market) noexcept nogil:
    cdef int least = w.o.problem.me.character == BISHOP and market.room[1] > 0, i
    # Each further shipment gives Bishop room for one more, on top of any other city's.
    for i in range(2, w.ships + 1):
        market.room[i] = market.room[i - 1] + max(market.room[i], least)


cdef inline u64 after_flora(const Work* w, int ships_needed) noexcept nogil:
    return w.convertible if w.o.demand.discard[w.good] and w.o.spare_actions >= ships_needed else 0


cdef inline i64 sale_at(const Work* w, int tolls) noexcept nogil:
    return w.rates.cash * (w.o.problem.price[w.good] - w.o.problem.toll * tolls)


cdef i64 rest_in_depot(const Work* w, const Tolls* table, int good) noexcept nogil:
    """What an unsold good is worth at the end. Without a table, every city is reached for nothing."""
    cdef const Problem* p = w.o.problem
    cdef u64 cities = (w.o.demand.shows[good] | after_flora(w, 1)) if p.final else 0
    cdef int best = 0
    if table == NULL:
        best = p.board.money.final_delivery if cities else 0
    else:
        cities &= table.reached
        while cities:
            best = max(best, p.board.money.final_delivery - p.toll * table.to_city[lowest(cities)])
            cities &= cities - 1
    return w.rates.stored[good] + w.rates.final_cash * best


cdef void survey(const Work* w, const Tolls* table, Market* market) noexcept nogil:
    cdef u64 reached = ~(<u64>0) if table == NULL else table.reached, cities
    cdef int tile, city
    memset(market, 0, sizeof(Market))
    for tile in range(2):
        cities = reached & (after_flora(w, 2) if tile else w.o.demand.wants[w.good])
        while cities:
            city = lowest(cities)
            cities &= cities - 1
            market.sale = max(market.sale, sale_at(w, 0 if table == NULL else table.to_city[city]))
            add_room(market, w.ships, w.o.problem.board.tile_demand if tile else w.o.demand.room[city])
    sum_rooms(w, market)
    market.rest = max(0, rest_in_depot(w, table, w.good))


cdef void find_depots(Work* w, const Cargo* cargo) noexcept nogil:
    cdef const Stock* stock
    cdef int good, i, depot
    w.depots = w.releases = 0
    for depot in range(MAX_DEPOTS):
        w.wild_from[depot] = MAX_ACTIONS + 1
    for good in range(GOODS):
        if good != w.good and not (w.o.transforms or w.o.disguises):
            continue
        stock = &cargo.stock[good]
        for i in range(stock.lots):
            depot = stock.lot[i].depot
            w.depots |= 1 << depot
            w.releases |= 1 << stock.lot[i].release
            if good != w.good or w.o.transforms:
                w.wild_from[depot] = min(w.wild_from[depot], <int>stock.lot[i].release)


cdef void find_outlets(Work* w) noexcept nogil:
    cdef const Outlook* o = w.o
    cdef const Tolls* table
    cdef i64 rest, best_rest = w.rates.hold[w.good]
    cdef u64 depots = w.depots, cities
    cdef int depot, tile, city
    w.outlets = 0
    while depots:
        depot = lowest(depots)
        depots &= depots - 1
        table = tolls_from(o.problem, o.cache, o.network, depot, o.train, 0)
        rest = rest_in_depot(w, table, w.good)
        w.rest[depot], best_rest = max(0, rest), max(best_rest, rest)
        for tile in range(2 if w.ships else 0):
            cities = table.reached & (after_flora(w, 2) if tile else o.demand.wants[w.good])
            while cities:
                city = lowest(cities)
                cities &= cities - 1
                w.outlet[w.outlets] = Outlet(
                    depot=depot,
                    city=city + tile * MAX_CITIES,
                    room=o.problem.board.tile_demand if tile else o.demand.room[city],
                    sale=sale_at(w, table.to_city[city]),
                )
                w.outlets += 1
    w.hold_rest = max(0, w.rates.hold[w.good])
    # Aurelia has ways of her own to be rid of a good.
    w.penalty = 0 if w.rates.forgiving or o.transforms else max(0, -best_rest)


cdef void find_forgone(Work* w, const Cargo* cargo) noexcept nogil:
    cdef const Outlook* o = w.o
    cdef const Tolls* table
    cdef int other, depot, i
    for depot in range(o.network.depots):
        w.forgone[depot] = -HOPELESS if o.disguises else 0
    for other in range(GOODS if o.disguises else 0):
        for i in range(cargo.stock[other].lots if other != w.good else 0):
            depot = cargo.stock[other].lot[i].depot
            table = tolls_from(o.problem, o.cache, o.network, depot, o.train, 0)
            w.forgone[depot] = min(w.forgone[depot], max(0, rest_in_depot(w, table, other)))


cdef inline void count_goods(const Work* w, int release, int wild, int* count) noexcept nogil:
    """The most goods in each depot at an action slot."""
    cdef int i
    for i in range(w.o.network.depots):
        count[i] = wild if w.wild_from[i] <= release else 0
    for i in range(w.stock.lots):
        if w.stock.lot[i].release <= release:
            count[w.stock.lot[i].depot] += w.stock.lot[i].count


cdef i64 resting_value(const Work* w, int wild) noexcept nogil:
    """The goods' worth if none is sold and all are in the best places that they can be in."""
    cdef int count[MAX_DEPOTS]
    cdef int left = w.stock.total + wild, in_hold = w.aboard + wild, best, depot, taken
    cdef i64 value = 0
    count_goods(w, MAX_ACTIONS, wild, count)
    while left:
        best = -1
        for depot in range(w.o.network.depots):
            if count[depot] and w.rest[depot] > 0 and (best < 0 or w.rest[depot] > w.rest[best]):
                best = depot
        if in_hold and (best < 0 or w.hold_rest >= w.rest[best]):
            taken, in_hold = min(left, in_hold), 0
            value += taken * w.hold_rest
        elif best >= 0:
            taken, count[best] = min(left, count[best]), 0
            value += taken * w.rest[best]
        else:
            break
        left -= taken
    return value


cdef void direct_sales(const Work* w, int release, int wild, i64* gain, int* sold) noexcept nogil:
    """For n shipments straight to cities: the most that they add to the resting value, and can sell."""
    cdef int count[MAX_DEPOTS]
    cdef u64 seen[2]
    cdef Market market
    cdef const Outlet* one
    cdef const Outlet* two
    cdef int total = w.stock.total + wild, supply = 0, suppliers = 0, largest = 0, first, second, i, j
    cdef int spare_room = w.o.problem.me.character == BISHOP
    cdef i64 unit, other_unit, best_unit = 0
    count_goods(w, release, wild, count)
    memset(&market, 0, sizeof(Market))
    seen[0] = seen[1] = gain[0] = gain[1] = gain[2] = sold[0] = 0
    for i in range(w.outlets):
        one = &w.outlet[i]
        first, unit = min(count[one.depot], one.room, total), max(0, one.sale - w.rest[one.depot])
        if first == 0:
            continue
        gain[1], best_unit, largest = max(gain[1], first * unit), max(best_unit, unit), max(largest, first)
        if not suppliers >> one.depot & 1:
            suppliers |= 1 << one.depot
            supply += count[one.depot]
        if not seen[one.city >> 6] >> (one.city & 63) & 1:
            seen[one.city >> 6] |= bit(one.city & 63)
            add_room(&market, w.ships, one.room)
        # Two shipments share at most one limit that binds, so the dearer one may take all that it can.
        for j in range(w.outlets if w.ships > 1 else 0):
            two = &w.outlet[j]
            other_unit = two.sale - w.rest[two.depot]
            if 0 < other_unit <= unit:
                second = min(count[two.depot] - (first if two.depot == one.depot else 0), total - first)
                second = min(second, two.room - (first - spare_room if two.city == one.city else 0))
                gain[2] = max(gain[2], first * unit + second * other_unit)
    sum_rooms(w, &market)
    gain[2] = max(gain[2], gain[1])
    for i in range(1, w.ships + 1):
        sold[i] = min(supply, total, market.room[i], i * largest)
        if i > 2:
            # Without its smallest shipment, a plan is one with a shipment fewer.
            gain[i] = min(gain[i - 1] + gain[i - 1] // (i - 1), sold[i] * best_unit)


cdef void offer(Work* w, i64 value, int rid, int ships, int release, u64 slots) noexcept nogil:
    """Lists a use, unless one that takes no more earns as much. `rid` goods may escape their penalty."""
    cdef Uses* uses = w.uses
    cdef Use* use
    cdef int earlier = min(w.first_release, release), later = 0, i
    cdef u64 timing = 0
    value -= w.penalty * max(0, w.charged - rid) + ships * w.idle_action + uses.idle
    if value <= 0:
        return
    if ships:
        timing = not_before(release) + (ships - 1) * not_before(earlier)
        later = (release == w.o.now) + (ships - 1) * (earlier == w.o.now)
        slots += ships * (bit(BUSY) + 2 * bit(BUSY_CALLS) + FULL_STOP * bit(VOLUME))
        slots += later * bit(BUSY_LATER)
    for i in range(uses.count - 1, -1, -1):
        use = &uses.use[i]
        if use.gain >= value and within(use.slots, slots) and within(use.timing, timing):
            return
        if use.gain <= value and within(slots, use.slots) and within(timing, use.timing):
            uses.count -= 1
            use[0] = uses.use[uses.count]
    if uses.count == MAX_USES:
        # With no room left, the last entry comes to stand for both.
        use = &uses.use[MAX_USES - 1]
        use.timing, use.slots, use.gain = 0, 0, max(use.gain, value)
        return
    uses.use[uses.count] = Use(timing=timing, slots=slots, gain=value)
    uses.count += 1


cdef void richest_loads(const Work* w, const Cargo* cargo, int most, int* loads) noexcept nogil:
    """loads[n] is the most that n loads at factories can add."""
    cdef const Problem* p = w.o.problem
    cdef int i, j, left, size
    memset(loads, 0, (MAX_TRANSFERS + 1) * sizeof(int))
    for i in range(p.factories[w.good]):
        left = cargo.left[p.factory[w.good][i]]
        while min(left, w.o.capacity) > loads[most]:
            size = min(left, w.o.capacity)
            left -= size
            for j in range(1, most + 1):
                if size > loads[j]:
                    size, loads[j] = loads[j], size
    for j in range(1, MAX_TRANSFERS + 1):
        loads[j] += loads[j - 1]


# What the goods that are in depots already can do with n shipments, on which other uses build.
ctypedef struct Basis:
    i64 value[MAX_ACTIONS + 1]
    int sold[MAX_ACTIONS + 1]
    i64 least_rest, best_rest

# Goods that an ability adds: made by Aurelia, passed off by Corey, or stolen.
ctypedef struct Extra:
    int made, stolen, least_ships
    i64 price
    u64 slots


cdef void offer_carried(
    Work* w, const Basis* basis, const Extra* extra, const Market* market, int fresh, int carried, int moved,
    u64 slots,
) noexcept nogil:
    """The uses in which `carried` goods come aboard, `fresh` of them from outside, and `moved` leave it."""
    cdef const Outlook* o = w.o
    cdef int kept = min(carried - moved, o.capacity)
    cdef int total = w.stock.total + fresh + extra.made, ships, sold
    cdef i64 rest = max(market.rest, w.hold_rest), sale = max(market.sale, rest), value, ceiling
    cdef i64 best_rest = max(rest, basis.best_rest)
    # Goods that were there before are in the basis too.
    cdef i64 unsold = (moved + extra.made) * rest + kept * w.hold_rest - extra.price
    unsold -= basis.least_rest * max(0, moved + kept - fresh)
    moved += extra.made
    for ships in range(extra.least_ships, w.ships + 1):
        sold = min(total, market.room[ships])
        ceiling = sold * max(sale, best_rest) + (total - sold) * best_rest - extra.price
        value = min(ceiling, basis.value[ships] + unsold)
        if ships == 0 or (basis.sold[ships] and w.first_release < o.now):
            offer(w, value, basis.sold[ships] + carried, ships, w.first_release, slots)
        if ships and o.now < o.actions:
            value = min(ceiling, value + min(moved, market.room[ships]) * (sale - rest))
            offer(w, value, basis.sold[ships] + carried, ships, o.now, slots)
            if sold == total and value == ceiling:
                break


cdef void with_transfers(
    Work* w, const Basis* basis, const Extra* extra, const Market* market, const int* loads
) noexcept nogil:
    cdef int most = open_transfers(w.o), capacity = w.o.capacity, clint = w.o.problem.me.character == CLINT
    cdef int again = min(capacity, w.stock.total - w.stock.hold)   # from a depot, or left at a factory
    cdef int lifts, reloads, unloads, fresh, carried, moved, last = -1
    cdef u64 slots, volume
    for lifts in range(most + 1):
        for reloads in range(lifts + 1 if again else 1):
            fresh = loads[lifts - reloads] + extra.stolen
            carried = min(w.aboard + reloads * again, w.stock.total) + fresh
            if not clint and reloads and carried <= w.aboard + loads[lifts] + extra.stolen:
                continue
            for unloads in range(min(most - lifts, (carried + capacity - 1) // capacity) + 1):
                slots = extra.slots + (lifts + unloads) * (bit(TRANSFERS) + bit(BUSY) + bit(BUSY_LATER))
                moved = min(carried, unloads * capacity)
                if clint and 2 * lifts - reloads + unloads > w.o.calls + 2 * (most - w.o.transfers):
                    break
                if clint:
                    slots += (2 * lifts - reloads + unloads) * (bit(CALLS) + bit(BUSY_CALLS))
                    slots += (lifts - reloads) * FULL_STOP * bit(VOLUME)
                    for moved in range(moved, max(-1, (unloads - 1) * capacity), -1):
                        volume = moved * FULL_STOP // capacity * bit(VOLUME)
                        offer_carried(w, basis, extra, market, fresh, carried, moved, slots + volume)
                elif lifts + unloads + extra.made + extra.stolen:
                    offer_carried(w, basis, extra, market, fresh, carried, moved, slots)
        carried = min(w.aboard + lifts * again, w.stock.total) + loads[lifts]
        if carried == last:
            break
        last = carried


cdef void offer_stored(Work* w, const Extra* extra, Basis* basis) noexcept nogil:
    """Lists the uses of what is stored, and leaves the best of them in `basis`."""
    cdef i64 gain[MAX_ACTIONS + 1]
    cdef i64 plain_gain[MAX_ACTIONS + 1]
    cdef int plain_sold[MAX_ACTIONS + 1]
    cdef i64 resting = resting_value(w, extra.made), plain = resting_value(w, 0) if extra.made else 0, made = 0
    cdef u64 releases = w.releases & (bit(w.o.actions) - 1)
    cdef int release, ships
    for ships in range(w.ships + 1):
        basis.value[ships], basis.sold[ships] = resting, 0
    if extra.least_ships == 0:
        offer(w, resting - extra.price, 0, 0, 0, extra.slots)
    while releases and w.outlets:
        release = lowest(releases)
        releases &= releases - 1
        direct_sales(w, release, extra.made, gain, basis.sold)
        if extra.made:
            direct_sales(w, release, 0, plain_gain, plain_sold)
            made = plain + extra.made * best_for_made(w, release)
        if basis.sold[1]:
            w.first_release = min(w.first_release, release)
        for ships in range(max(1, extra.least_ships), w.ships + 1):
            basis.value[ships] = resting + gain[ships]
            if extra.made:
                basis.value[ships] = min(basis.value[ships], made + plain_gain[ships])
            offer(w, basis.value[ships] - extra.price, basis.sold[ships], ships, release, extra.slots)


cdef i64 best_for_made(const Work* w, int release) noexcept nogil:
    """The most that a good made in a depot adds, less what Corey loses with the one passed off."""
    cdef const Outlet* outlet
    cdef i64 best = 0
    cdef int i
    if w.o.transforms:
        best = w.hold_rest
        for i in range(w.o.network.depots):
            best = max(best, w.rest[i] if w.depots >> i & 1 else 0)
    for i in range(w.outlets):
        outlet = &w.outlet[i]
        if w.wild_from[outlet.depot] <= release:
            best = max(best, outlet.sale - w.forgone[outlet.depot])
    return best


cdef void offer_relayed(Work* w, const Extra* extra, const Market* market, Basis* basis) noexcept nogil:
    """The same, if goods may be shipped between depots first: as if all stood in the best one."""
    cdef int count[MAX_DEPOTS]
    cdef int total = w.stock.total + extra.made, release, ships, sold, depot
    cdef int pooled = min(total, stored(w.stock, -1) + extra.made)
    cdef i64 rest = max(market.rest, w.hold_rest)
    cdef i64 resting = pooled * rest + min(w.aboard, total - pooled) * w.hold_rest
    cdef u64 releases = w.releases
    basis.best_rest = max(basis.best_rest, rest)
    for ships in range(w.ships + 1):
        basis.value[ships], basis.sold[ships] = resting, pooled if w.o.problem.final else 0
    if extra.least_ships == 0:
        offer(w, resting - extra.price, basis.sold[0], 0, 0, extra.slots)
    while releases and market.room[1] and lowest(releases) < w.o.actions:
        release = lowest(releases)
        releases &= releases - 1
        count_goods(w, release, 0, count)
        pooled = extra.made
        for depot in range(w.o.network.depots):
            pooled += count[depot]
        w.first_release = min(w.first_release, release)
        for ships in range(max(1, extra.least_ships), w.ships + 1):
            sold = min(pooled, total, market.room[ships])
            basis.sold[ships] = max(basis.sold[0], sold)
            basis.value[ships] = resting + sold * max(0, market.sale - rest)
            offer(w, basis.value[ships] - extra.price, basis.sold[ships], ships, release, extra.slots)


cdef void offer_made_afar(Work* w, const Basis* basis, const Extra* extra, const Market* market) noexcept nogil:
    """Another good's relay can bring Aurelia or Corey the makings of this one."""
    cdef i64 rest = max(market.rest, w.hold_rest), value
    cdef int release = lowest(w.releases) if w.releases else MAX_ACTIONS, ships
    for ships in range(extra.least_ships, (w.ships if release < w.o.actions else 0) + 1):
        w.first_release = min(w.first_release, release)
        value = basis.value[ships] + extra.made * rest - extra.price
        value += min(extra.made, market.room[ships]) * max(0, market.sale - rest)
        offer(w, value, basis.sold[ships], ships, release, extra.slots)


cdef void survey_relays(const Work* w, Market* market) noexcept nogil:
    cdef const Outlook* o = w.o
    cdef const Tolls* table
    cdef Tolls merged
    cdef u64 depots = w.depots
    cdef int city
    memset(&merged, 255, sizeof(Tolls))
    merged.reached = 0
    while depots:
        table = tolls_from(o.problem, o.cache, o.network, lowest(depots), o.train, o.relays)
        depots &= depots - 1
        merged.reached |= table.reached
        for city in range(MAX_CITIES):
            merged.to_city[city] = min(merged.to_city[city], table.to_city[city])
    survey(w, &merged, market)


cdef const Tolls* tolls_ahead(const Outlook* o, int relays) noexcept nogil:
    """For goods that are yet to be unloaded: NULL while a spare depot could stand beside any city."""
    cdef int kind
    for kind in range(SITE_KINDS):
        if o.network.spare[kind]:
            return NULL
    return tolls_from(o.problem, o.cache, o.network, ANY_DEPOT, o.train, relays)


cdef void rank_uses(Uses* uses, int counter) noexcept nogil:
    cdef Use use
    cdef int i, j
    memset(uses.most, 0, sizeof(uses.most))
    for i in range(uses.count):
        use, j = uses.use[i], i
        while j and uses.use[j - 1].gain < use.gain:
            uses.use[j] = uses.use[j - 1]
            j -= 1
        uses.use[j] = use
        j = use.slots >> counter & 255
        uses.most[j] = max(uses.most[j], use.gain)
    for j in range(MAX_BUSY):
        uses.most[j + 1] = max(uses.most[j + 1], uses.most[j])


cdef Extra extra_goods(const Work* w, const Cargo* cargo, int tokens, bint relayed) noexcept nogil:
    cdef const Outlook* o = w.o
    cdef Extra extra
    cdef i64 saved = 0
    cdef int other
    extra.stolen = tokens if o.steals else 0
    extra.made = 2 * tokens if o.transforms else tokens - extra.stolen
    extra.least_ships = tokens if o.disguises else 0
    extra.slots = tokens * bit(WILDS) + relayed * bit(RELAYS)
    # A good that Corey passes off costs his token, and may save its own upkeep.
    for other in range(GOODS if extra.least_ships else 0):
        if other != w.good and cargo.stock[other].charged:
            saved = w.rates.upkeep
    extra.price = extra.least_ships * (o.problem.weights.tokens - saved)
    return extra


cdef void list_variants(Work* w, const Cargo* cargo, const int* loads, bint relayed) noexcept nogil:
    cdef const Outlook* o = w.o
    cdef Basis plain, with_extra
    cdef Market pooled, ahead
    cdef Extra extra
    cdef int most = o.transforms + min(o.disguises, w.ships), tokens, depot
    cdef bint far = o.relays and (relayed or most)
    if o.steals and o.problem.stealable >> w.good & 1:
        most = 1
    if far:
        survey_relays(w, &pooled)
    plain.least_rest = plain.best_rest = with_extra.best_rest = w.hold_rest
    for depot in range(o.network.depots):
        if w.depots >> depot & 1:
            plain.least_rest = min(plain.least_rest, w.rest[depot])
            plain.best_rest = max(plain.best_rest, w.rest[depot])
    for tokens in range(most + 1):
        extra = extra_goods(w, cargo, tokens, relayed)
        if relayed:
            offer_relayed(w, &extra, &pooled, &with_extra if tokens else &plain)
        else:
            offer_stored(w, &extra, &with_extra if tokens else &plain)
            if far and tokens:
                offer_made_afar(w, &plain, &extra, &pooled)
        if open_transfers(o):
            if tokens < 2:
                survey(w, tolls_ahead(o, o.relays if far and (relayed or tokens) else 0), &ahead)
            with_transfers(w, &plain, &extra, &ahead, loads)


cdef void list_uses(
    const Outlook* o, const Rates* rates, const Cargo* cargo, int good, u64 convertible, Uses* uses
) noexcept nogil:
    cdef Work w
    cdef int loads[MAX_TRANSFERS + 1]
    cdef int transfers = open_transfers(o)
    w.o, w.rates, w.uses, w.good = o, rates, uses, good
    w.stock = &cargo.stock[good]
    w.ships, w.convertible, w.first_release = o.spare_actions, convertible, MAX_ACTIONS
    w.aboard, w.idle_action = min(aboard(w.stock, o.capacity), w.stock.total), rates.cash * idle_income(o)
    # A load still to come may push what is aboard over the side.
    w.charged = max(0, w.stock.charged - (w.aboard if transfers else 0))
    find_depots(&w, cargo)
    find_outlets(&w)
    find_forgone(&w, cargo)
    uses.count = 0
    uses.idle = resting_value(&w, 0) - w.penalty * w.charged
    if transfers:
        richest_loads(&w, cargo, min(transfers, <int>MAX_TRANSFERS), loads)
    list_variants(&w, cargo, loads, False)
    if o.relays:
        list_variants(&w, cargo, loads, True)
    uses.first_sale = min(w.first_release, o.now if transfers else o.actions)
    rank_uses(uses, scarcest(o))


cdef inline u64 mix(u64 key, u64 word) noexcept nogil:
    key = (key ^ word) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 29)


cdef u64 uses_key(const Outlook* o, const Cargo* cargo, int good, u64 convertible) noexcept nogil:
    cdef const Problem* p = o.problem
    cdef const Stock* stock = &cargo.stock[good]
    cdef const Tolls* table
    cdef u64 key = 1 + good, left = 0
    cdef int transfers = open_transfers(o), other, i
    key |= o.capacity << 4 | o.relays << 12 | o.transforms << 16 | o.disguises << 20 | o.steals << 24
    key |= <u64>(o.spare_actions | o.actions << 4 | o.now << 8 | transfers << 12) << 32
    key |= <u64>(o.calls | o.transfers << 5) << 48 if p.me.character == CLINT else 0
    key = mix(mix(mix(0, key), convertible), stock.total | <u64>stock.charged << 16 | <u64>stock.hold << 32)
    key = mix(key, aboard(stock, o.capacity))
    for i in range(p.factories[good] if transfers else 0):
        left = left * 0xD6E8FEB86659FD93ULL + cargo.left[p.factory[good][i]]
    key = mix(key, left)
    for i in range(1 + (o.relays > 0) if transfers else 0):
        table = tolls_ahead(o, o.relays * i)
        key = mix(key, 1 if table == NULL else table.digest[good])
    for other in range(GOODS):
        if other != good and not (o.transforms or o.disguises):
            continue
        stock = &cargo.stock[other]
        key = mix(key, stock.charged > 0)
        for i in range(stock.lots):
            key = mix(key, (<const u32*>&stock.lot[i])[0] | <u64>(other + 1) << 32)
            table = tolls_from(p, o.cache, o.network, stock.lot[i].depot, o.train, 0)
            key = mix(key, table.digest[good] + 3 * table.digest[other])
            if o.relays:
                table = tolls_from(p, o.cache, o.network, stock.lot[i].depot, o.train, o.relays)
                key = mix(key, table.digest[good])
    return key
