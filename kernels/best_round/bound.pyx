from libc.string cimport memcpy, memset

from kingsolve._kernels.best_round.problem cimport (
    MAX_ACTIONS, NEG_INF, SITE_KINDS, Problem, Purchases, list_prices,
)
from kingsolve._kernels.best_round.sale_bounds cimport (
    ANY_DEPOT, FREE, TAKEN, Cargo, Lot, Market, Outlook, Rates, Stock, Tolls, Trade, aboard, best_for_made,
    best_sales, idle_income, open_trade, open_transfers, resting_value, stored, survey, tolls_from,
)
from kingsolve._kernels.core.bits cimport bit, i32, i64, lowest, scramble, u16, u64
from kingsolve._kernels.core.board cimport CLINT, FLORA, GOODS

cdef enum:
    MAX_TRANSFERS = 16

# The list of one good's uses, as it is being made.
ctypedef struct Work:
    const Outlook* o
    const Trade* trade
    Uses* uses
    int charged, first_release
    i64 idle_action
    # For n loads at factories: the most that they can add to the total, and the most that they can lift.
    # That is more where an earlier call counted on goods that it may have left there.
    int added[MAX_TRANSFERS + 1]
    int lifted[MAX_TRANSFERS + 1]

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


cdef inline u64 not_before(int slot) noexcept nogil:
    return ONES >> 8 * (MAX_ACTIONS - 1 - slot)


cdef void offer(Work* w, i64 value, int rid, int ships, int release, u64 slots) noexcept nogil:
    """Lists a use, unless one that takes no more earns as much. `rid` goods may escape their penalty."""
    cdef Uses* uses = w.uses
    cdef Use* use
    cdef int earlier = min(w.first_release, release), later = 0, i
    cdef u64 timing = 0
    value -= w.trade.penalty * max(0, w.charged - rid) + ships * w.idle_action + uses.idle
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


cdef void richest_loads(const Work* w, const u16* stock, int most, int* loads) noexcept nogil:
    cdef const Problem* p = w.o.problem
    cdef int i, j, left, size
    memset(loads, 0, (MAX_TRANSFERS + 1) * sizeof(int))
    for i in range(p.factories[w.trade.good]):
        left = stock[p.factory[w.trade.good][i]]
        while min(left, w.o.capacity) > loads[most]:
            size = min(left, w.o.capacity)
            left -= size
            for j in range(1, most + 1):
                if size > loads[j]:
                    size, loads[j] = loads[j], size
    for j in range(1, MAX_TRANSFERS + 1):
        loads[j] += loads[j - 1]


cdef void offer_carried(
    Work* w, const Basis* basis, const Extra* extra, const Market* market, int fresh, int carried, int moved,
    u64 slots,
) noexcept nogil:
    """The uses in which `carried` goods come aboard, `fresh` of them from outside, and `moved` leave it."""
    cdef const Outlook* o = w.o
    cdef int kept = min(carried - moved, o.capacity)
    cdef int total = w.trade.stock.total + fresh + extra.made, ships, sold
    cdef i64 rest = market.rest, sale = max(market.sale, rest), hold_rest = w.trade.hold_rest
    cdef i64 best_rest = max(rest, basis.best_rest), value, early, ceiling
    cdef i64 unsold = (moved + extra.made) * rest + kept * min(rest, hold_rest) - extra.price
    unsold += min(moved + kept + extra.made, o.capacity) * max(0, hold_rest - rest)
    # Goods that were aboard or stored before are in the basis too.
    cdef int left_behind = max(0, w.trade.stock.total - w.trade.aboard - stored(w.trade.stock, -1))
    unsold -= min(rest, basis.least_rest) * max(0, moved + kept - fresh - left_behind)
    moved += extra.made
    for ships in range(extra.least_ships, o.spare_actions + 1):
        sold = min(total, market.room[ships])
        ceiling = sold * max(sale, best_rest) + (total - sold) * best_rest - extra.price
        ceiling += min(total, o.capacity) * max(0, hold_rest - best_rest)
        value = min(ceiling, basis.value[ships] + unsold)
        if ships == 0 or (basis.sold[ships] and w.first_release < o.now):
            offer(w, value, basis.sold[ships] + carried, ships, w.first_release, slots)
        if ships and extra.made and w.first_release < o.now:
            # Made goods need no transfer, so they may have been sold already.
            early = min(ceiling, value + min(extra.made, market.room[ships]) * (sale - rest))
            offer(w, early, basis.sold[ships] + carried, ships, w.first_release, slots)
        if ships and o.now < o.actions:
            value = min(ceiling, value + min(moved, market.room[ships]) * (sale - rest))
            offer(w, value, basis.sold[ships] + carried, ships, o.now, slots)
            if sold == total and value == ceiling:
                break


cdef inline int most_carried(const Work* w, int factories, int reloaded) noexcept nogil:
    return min(w.trade.aboard + w.lifted[factories] + reloaded, w.trade.stock.total + w.added[factories])


cdef void with_transfers(
    Work* w, const Basis* basis, const Extra* extra, const Market* market
) noexcept nogil:
    cdef int most = open_transfers(w.o), capacity = w.o.capacity, clint = w.o.problem.me.character == CLINT
    cdef int again = min(capacity, stored(w.trade.stock, -1))    # in a load from a depot
    cdef int lifts, reloads, unloads, fresh, carried, moved
    cdef u64 slots, volume
    for lifts in range(most + 1):
        for reloads in range(lifts + 1 if again else 1):
            fresh = w.added[lifts - reloads] + extra.stolen
            carried = most_carried(w, lifts - reloads, reloads * again) + extra.stolen
            if not clint and reloads and carried <= most_carried(w, lifts, 0) + extra.stolen:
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
        if not clint and most_carried(w, lifts, 0) == w.trade.stock.total + w.added[most]:
            break


cdef void offer_stored(Work* w, const Extra* extra, Basis* basis) noexcept nogil:
    """Lists the uses of what is stored, and leaves the best of them in `basis`."""
    cdef const Trade* t = w.trade
    cdef i64 gain[MAX_ACTIONS + 1]
    cdef i64 plain_gain[MAX_ACTIONS + 1]
    cdef int plain_sold[MAX_ACTIONS + 1]
    cdef i64 resting = resting_value(t, extra.made), plain = resting_value(t, 0) if extra.made else 0
    cdef i64 with_made = 0
    cdef u64 releases = t.releases & (bit(w.o.actions) - 1)
    cdef int release, ships
    for ships in range(w.o.spare_actions + 1):
        basis.value[ships], basis.sold[ships] = resting, 0
    if extra.least_ships == 0:
        offer(w, resting - extra.price, 0, 0, 0, extra.slots)
    while releases and t.outlets:
        release = lowest(releases)
        releases &= releases - 1
        best_sales(t, release, extra.made, gain, basis.sold)
        if extra.made:
            best_sales(t, release, 0, plain_gain, plain_sold)
            # A second relay could bring other makings.
            with_made = plain + extra.made * best_for_made(t, release, not t.relayed or w.o.relays == 1)
        if basis.sold[1]:
            w.first_release = min(w.first_release, release)
        for ships in range(max(1, extra.least_ships), w.o.spare_actions + 1):
            basis.value[ships] = resting + gain[ships]
            if extra.made:
                basis.value[ships] = min(basis.value[ships], with_made + plain_gain[ships])
            offer(w, basis.value[ships] - extra.price, basis.sold[ships], ships, release, extra.slots)


cdef void offer_made_afar(Work* w, const Basis* basis, const Extra* extra, const Trade* far) noexcept nogil:
    """Another good's relay can bring Aurelia or Corey the makings of this one."""
    cdef i64 made = extra.made * best_for_made(far, MAX_ACTIONS, False) - extra.price
    cdef int release = lowest(far.releases) if far.releases else MAX_ACTIONS, ships
    for ships in range(extra.least_ships, (w.o.spare_actions if release < w.o.actions else 0) + 1):
        w.first_release = min(w.first_release, release)
        offer(w, basis.value[ships] + made, basis.sold[ships], ships, release, extra.slots)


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


cdef Extra extra_goods(const Work* w, const Cargo* cargo, int tokens) noexcept nogil:
    cdef const Outlook* o = w.o
    cdef Extra extra
    cdef i64 saved = 0
    cdef int other
    extra.stolen = tokens if o.steals else 0
    extra.made = 2 * tokens if o.transforms else tokens - extra.stolen
    extra.least_ships = tokens if o.disguises else 0
    extra.slots = tokens * bit(WILDS) + w.trade.relayed * bit(RELAYS)
    # A good that Corey passes off costs his token, and may save its own upkeep.
    for other in range(GOODS if extra.least_ships else 0):
        if other != w.trade.good and cargo.stock[other].charged:
            saved = w.trade.rates.upkeep
    extra.price = extra.least_ships * (o.problem.weights.tokens - saved)
    return extra


cdef void list_variants(Work* w, const Cargo* cargo, const Trade* far) noexcept nogil:
    """For each number of tokens. `far` is the trade with relays, or NULL if the round has none."""
    cdef const Outlook* o = w.o
    cdef const Trade* t = w.trade
    cdef Basis plain, with_extra
    cdef Market ahead
    cdef Extra extra
    cdef int most = o.transforms + min(o.disguises, o.spare_actions), tokens, depot
    if o.steals and o.problem.stealable >> t.good & 1:
        most = 1
    plain.least_rest, plain.best_rest = t.hold_rest, 0
    for depot in range(o.network.depots):
        if t.depots >> depot & 1:
            plain.least_rest = min(plain.least_rest, t.rest[depot])
            plain.best_rest = max(plain.best_rest, t.rest[depot])
    for tokens in range(most + 1):
        extra = extra_goods(w, cargo, tokens)
        offer_stored(w, &extra, &with_extra if tokens else &plain)
        if far != NULL and extra.made and not t.relayed:
            offer_made_afar(w, &plain, &extra, far)
        if open_transfers(o):
            if tokens < 2:
                survey(t, tolls_ahead(o, o.relays if t.relayed or extra.made else 0), &ahead)
            with_transfers(w, &plain, &extra, &ahead)


cdef void list_uses(
    const Outlook* o, const Rates* rates, const Cargo* cargo, int good, u64 convertible, Uses* uses
) noexcept nogil:
    cdef Work w
    cdef Trade direct, far
    cdef int transfers = open_transfers(o)
    open_trade(&direct, o, rates, cargo, good, convertible, False)
    w.o, w.trade, w.uses = o, &direct, uses
    w.first_release, w.idle_action = MAX_ACTIONS, rates.cash * idle_income(o)
    # A load still to come may push what is aboard over the side.
    w.charged = max(0, direct.stock.charged - (direct.aboard if transfers else 0))
    uses.count = 0
    uses.idle = resting_value(&direct, 0) - direct.penalty * w.charged
    if transfers:
        richest_loads(&w, cargo.left, transfers, w.added)
        richest_loads(&w, o.problem.start.stock, transfers, w.lifted)
    if o.relays:
        open_trade(&far, o, rates, cargo, good, convertible, True)
    list_variants(&w, cargo, &far if o.relays else NULL)
    if o.relays:
        w.trade = &far
        list_variants(&w, cargo, &far)
    uses.first_sale = min(w.first_release, o.now if transfers else o.actions)
    rank_uses(uses, scarcest(o))


cdef inline u64 mix(u64 key, u64 word) noexcept nogil:
    key = (key ^ word) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 29)


cdef u64 uses_key(const Outlook* o, const Cargo* cargo, int good, u64 convertible) noexcept nogil:
    cdef const Problem* p = o.problem
    cdef const Stock* stock = &cargo.stock[good]
    cdef const Tolls* table
    cdef Lot lot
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
            lot = stock.lot[i]
            key = mix(key, lot.count | lot.depot << 16 | lot.release << 24 | <u64>(other + 1) << 32)
            table = tolls_from(p, o.cache, o.network, stock.lot[i].depot, o.train, 0)
            key = mix(key, table.digest[good] + 3 * table.digest[other])
            if o.relays:
                table = tolls_from(p, o.cache, o.network, stock.lot[i].depot, o.train, o.relays)
                key = mix(key, table.digest[good])
    return key


cdef enum:
    PLENTY = 127

# The choice of one use for each good.
ctypedef struct Packing:
    const Outlook* o
    int kinds, counter
    const Uses* uses[GOODS]
    i64 most[GOODS + 1][MAX_BUSY + 1]   # that the goods from this one on can add, by `counter` alone
    i64 move_price, best


cdef void set_tariffs(const Problem* p, Tariffs* tariffs) noexcept nogil:
    cdef Rates* paid = &tariffs.paid
    cdef int good
    memset(tariffs, 0, sizeof(Tariffs))
    paid.cash = paid.final_cash = tariffs.broke.final_cash = p.weights.cash
    paid.upkeep = p.weights.cash * p.board.money.upkeep
    for good in range(GOODS):
        tariffs.broke.hold[good], tariffs.broke.stored[good] = p.weights.hold[good], p.weights.stored[good]
        paid.hold[good] = p.weights.hold[good] - paid.upkeep
        paid.stored[good] = p.weights.stored[good] - paid.upkeep
    tariffs.forgiven = tariffs.paid
    tariffs.forgiven.forgiving, tariffs.forgiven.upkeep = True, 0
    tariffs.forgiven.number, tariffs.broke.number = 1, 2


cdef void set_purchases(Outlook* o, const Purchases* buys, int airship, int train) noexcept nogil:
    cdef i32* prices = o.spent + 1
    cdef int i, j
    o.purchases = list_prices(o.problem, buys, airship, train, prices)
    for i in range(o.purchases):
        for j in range(i):
            if prices[j] > prices[i]:
                prices[i], prices[j] = prices[j], prices[i]
    o.spent[0] = 0
    for i in range(o.purchases):
        o.spent[i + 1] += o.spent[i]
    o.train, o.relays, o.transforms = train + buys.trains, buys.relays, buys.transforms
    o.capacity = max(1, o.problem.board.capacity[o.problem.me.team][airship + buys.airships])


cdef u64 fillable(const Outlook* o, const Cargo* cargo) noexcept nogil:
    """The cities whose printed demand Flora might fill."""
    cdef const Stock* stock
    cdef const Tolls* table
    cdef int transfers = open_transfers(o), good, supply, i
    cdef u64 found = 0, cities, reached
    for good in range(GOODS):
        stock = &cargo.stock[good]
        supply, reached = stored(stock, -1), 0
        if transfers:
            supply, reached = stock.total + (transfers - 1) * o.capacity, ~reached
        for i in range(0 if transfers else stock.lots):
            table = tolls_from(o.problem, o.cache, o.network, stock.lot[i].depot, o.train, o.relays)
            reached |= table.reached
        cities = o.demand.printed & o.demand.wants[good] & reached
        while cities:
            found |= <u64>(o.demand.room[lowest(cities)] <= supply) << lowest(cities)
            cities &= cities - 1
    return found


cdef int actions_for_shipping(const Outlook* o, int first_sale) noexcept nogil:
    """Before the first sale, an action that cannot pay for a purchase is lost to funds."""
    cdef int slots = 0, bought, i
    for i in range(first_sale):
        slots += i >= o.now or o.action[i] != TAKEN
    bought = min(slots, o.purchases)
    while bought and o.spent[bought] > o.cash + idle_income(o) * (slots - bought):
        bought -= 1
    return o.spare_actions - (slots - bought)


cdef void pack(Packing* k, int index, u64 timing, u64 slots, i64 gain) noexcept nogil:
    cdef const Use* use
    cdef int moves = max(
        0,
        PLENTY - <int>(slots >> TRANSFERS & 255) - k.o.transfers,
        (PLENTY - <int>(slots >> CALLS & 255) - k.o.calls + 1) >> 1,
    )
    cdef i64 net = gain - moves * k.move_price
    cdef int busy = slots >> k.counter & 255, i
    k.best = max(k.best, net)
    while index < k.kinds and net + k.most[index][busy] > k.best:
        for i in range(k.uses[index].count):
            use = &k.uses[index].use[i]
            if net + use.gain + k.most[index + 1][busy] <= k.best:
                break
            if within(use.slots, slots) and within(use.timing, timing):
                if net + use.gain + k.most[index + 1][busy - (use.slots >> k.counter & 255)] > k.best:
                    pack(k, index + 1, timing - use.timing, slots - use.slots, gain + use.gain)
        index += 1


cdef void pack_one_counter(Packing* k, int busy) noexcept nogil:
    cdef int i, room, taken
    cdef i64 gain
    memset(k.most[k.kinds], 0, sizeof(k.most[0]))
    for i in range(k.kinds - 1, -1, -1):
        memset(k.most[i], 0, sizeof(k.most[0]))
        for taken in range(busy + 1):
            if taken == 0 or k.uses[i].most[taken] > k.uses[i].most[taken - 1]:
                for room in range(taken, busy + 1):
                    gain = k.uses[i].most[taken] + k.most[i + 1][room - taken]
                    k.most[i][room] = max(k.most[i][room], gain)


cdef i64 best_uses(
    const Outlook* o, const Rates* rates, const Uses* uses, int ships, i64 floor
) noexcept nogil:
    cdef Packing k
    cdef u64 timing = 0, slots
    cdef int free = 0, i
    k.o, k.kinds, k.best = o, 0, max(0, floor)
    k.move_price = rates.cash * (idle_income(o) - o.problem.top_bounty)
    for i in range(GOODS):
        k.uses[k.kinds] = &uses[i]
        k.kinds += uses[i].count > 0
    for i in range(o.actions - 1, -1, -1):
        free += i >= o.now or o.action[i] == FREE
        timing |= <u64>min(free, ships) << 8 * i
    slots = PLENTY * (bit(TRANSFERS) + bit(CALLS)) + (o.transfers + o.spare_actions) * bit(BUSY)
    slots += (o.transfers + o.actions - o.now) * bit(BUSY_LATER)
    slots += (o.calls + 2 * o.spare_actions) * bit(BUSY_CALLS)
    slots += (o.transforms + o.disguises + o.steals) * bit(WILDS)
    slots += ((o.calls + 1) // 2 + o.spare_actions) * FULL_STOP * bit(VOLUME)
    slots += o.relays * bit(RELAYS)
    k.counter = scarcest(o)
    pack_one_counter(&k, slots >> k.counter & 255)
    pack(&k, 0, timing, slots, 0)
    return k.best


cdef void recall_uses(
    const Outlook* o, const Rates* rates, const Cargo* cargo, int good, u64 convertible, u64 key, Uses* uses
) noexcept nogil:
    cdef KnownUses* known = &(<Memory*>o.memory).uses[key % KNOWN_USES]
    cdef size_t head = sizeof(Uses) - sizeof(uses.use)
    if known.key == key:
        memcpy(uses, &known.idle, head + known.count * sizeof(Use))
        return
    list_uses(o, rates, cargo, good, convertible, uses)
    if uses.count <= SHORT_LIST:
        known.key = key
        memcpy(&known.idle, uses, head + uses.count * sizeof(Use))


cdef u64 outlook_key(const Outlook* o) noexcept nogil:
    """Of all that the bound sees beside the uses."""
    cdef u64 key = scramble(o.assets), counts = o.transfers | o.calls << 8 | <u64>o.cash << 16
    cdef int i
    for i in range(o.purchases):
        key = key * 0x9E3779B97F4A7C15ULL + o.spent[i + 1] + 1
    for i in range(o.now):
        counts |= <u64>o.action[i] << 48 + 2 * i
    return scramble(scramble(key) + counts)


cdef i64 value_bound(const Outlook* o, const Rates* rates, const Cargo* cargo, i64 floor) noexcept nogil:
    cdef Uses uses[GOODS]
    cdef KnownBound* known = NULL
    cdef u64 keys[GOODS]
    cdef u64 key = 0
    cdef int first_sale = o.actions, good, ships
    if o.spare_actions < 0:
        return NEG_INF
    cdef u64 convertible = fillable(o, cargo) if o.problem.me.character == FLORA else 0
    if o.memory != NULL:
        key = outlook_key(o)
        for good in range(GOODS):
            keys[good] = scramble(uses_key(o, cargo, good, convertible) + rates.number)
            key += keys[good]
        known = &(<Memory*>o.memory).bounds[key % KNOWN_BOUNDS]
        if known.key == key and (known.exact or known.bound <= floor):
            return known.bound
    cdef i64 cash = o.cash - o.spent[o.purchases] + o.spare_actions * idle_income(o)
    cdef i64 value = o.assets + rates.cash * cash
    for good in range(GOODS):
        if known == NULL:
            list_uses(o, rates, cargo, good, convertible, &uses[good])
        else:
            recall_uses(o, rates, cargo, good, convertible, keys[good], &uses[good])
        value += uses[good].idle
        first_sale = min(first_sale, uses[good].first_sale)
    ships = actions_for_shipping(o, first_sale)
    value = NEG_INF if ships < 0 else value + best_uses(o, rates, uses, ships, floor - value)
    if known != NULL:
        known.key, known.bound, known.exact = key, value, value != floor
    return value


cdef i64 full_bound(
    const Outlook* o, const Tariffs* tariffs, const Cargo* cargo, i64 broke_bound, i64 floor
) noexcept nogil:
    cdef i64 upkeep = 0, paid, forgiven
    cdef int good
    for good in range(GOODS if broke_bound > floor else 0):
        upkeep += tariffs.paid.upkeep * cargo.stock[good].charged
    paid = value_bound(o, &tariffs.paid, cargo, floor - upkeep)
    floor = max(floor, paid)
    if paid == NEG_INF or min(broke_bound, paid + upkeep) <= floor:
        return paid
    broke_bound = value_bound(o, &tariffs.broke, cargo, floor)
    if broke_bound <= floor:
        return paid
    forgiven = value_bound(o, &tariffs.forgiven, cargo, floor)
    return max(paid, min(forgiven, broke_bound))
