from libc.stdlib cimport malloc
from libc.string cimport memset

from kingsolve._kernels.best_round.problem cimport MAX_ACTIONS, NEG_INF, Problem, count_depots, pop_lowest
from kingsolve._kernels.best_round.sale_bounds cimport (
    ACTION_OPEN, ACTION_TAKEN, ANY_DEPOT, BestCase, Lot, Market, Supply, TollTable, aboard, best_sales,
    can_become, find_best_case, init_market, leftover_value, made_good_value, open_transfers, stored,
    tolls_from,
)
from kingsolve._kernels.core.bits cimport bit, lowest, u16
from kingsolve._kernels.core.board cimport CLINT, FLORA, GOODS

cdef enum:
    MAX_TRANSFERS = 16
    UNLIMITED = 127     # the most that a counter holds
    FULL_STOP = 6       # the VOLUME of one stop

cdef enum:  # the knapsack's resources: the bit offsets of one-byte counters in a word
    TRANSFERS = 0
    WORK = 8            # transfers plus shipments, since an adjustment turns an action into a transfer
    LATER_WORK = 16     # the same, with only the shipments that wait for a transfer still to come
    STOP_TRANSFERS = 24     # Clint's two transfers at each stop: a factory takes both
    STOP_WORK = 32      # those, plus two for each shipment
    ABILITIES = 40      # Aurelia's or Corey's tokens, or the theft
    RELAYS = 48
    VOLUME = 56         # at a stop Clint unloads one hold at most, loads at a factory, or neither

cdef extern from *:
    const u64 HIGH_BITS "0x8080808080808080ULL"
    const u64 LOW_BITS "0x0101010101010101ULL"

# One good's options while they are being listed.
ctypedef struct Builder:
    const RemainingRound* r
    const Market* market
    Summary* summary
    Options* options    # or NULL
    int liable, first_release, scarcest
    i64 idle_action     # the value of an action that ships nothing
    # For n loads at factories: the most that they can add to the total, and the most that they can lift.
    # The second is larger where an earlier load counted goods that it may have left there.
    int added[MAX_TRANSFERS + 1]
    int lifted[MAX_TRANSFERS + 1]

# What the goods that are in depots already can do with n shipments. Options with transfers build on it.
ctypedef struct StoredSales:
    i64 value[MAX_ACTIONS + 1]
    int sold[MAX_ACTIONS + 1]
    i64 least_leftover, best_leftover

# Goods that an ability adds: made by Aurelia, disguised by Corey (also counted as made), or stolen.
ctypedef struct ExtraGoods:
    int made, stolen, least_ships
    i64 cost
    u64 resources

# The choice of one option for each good.
ctypedef struct Knapsack:
    const RemainingRound* r
    int scarcest
    Options* options[GOODS]
    i64 best_gain[GOODS + 1][MAX_WORK + 1]  # from this good on, limited only by the scarcest resource
    i64 adjust_cost, best


cdef BoundCache* new_bound_cache() noexcept nogil:
    cdef BoundCache* cache = <BoundCache*>malloc(sizeof(BoundCache))
    if cache != NULL:
        memset(cache, 0, sizeof(BoundCache) - sizeof(cache.options))
    return cache


cdef inline bint within(u64 cost, u64 limit) noexcept nogil:
    """Compares all eight counters at once."""
    return ((limit | HIGH_BITS) - cost) & HIGH_BITS == HIGH_BITS


cdef inline int scarcest_resource(const RemainingRound* r) noexcept nogil:
    return STOP_WORK if r.problem.me.character == CLINT else WORK


cdef inline int idle_income(const RemainingRound* r) noexcept nogil:
    """Dollars from an action that is free to fetch funds or, for Ezekiel, to adjust onto rivals."""
    return max(r.problem.board.money.funds, r.problem.top_bounty if r.now < r.actions else 0)


cdef inline u64 not_before(int slot) noexcept nogil:
    return LOW_BITS >> 8 * (MAX_ACTIONS - 1 - slot)


cdef inline void add_option(
    Builder* b, i64 value, int exempt, int ships, int release, u64 resources, i64* to_beat
) noexcept nogil:
    """`exempt` goods may escape the market's penalty. `to_beat` is the gain of an option that needs less."""
    value -= b.market.penalty * max(0, b.liable - exempt) + ships * b.idle_action + b.summary.idle
    if value <= to_beat[0]:
        return
    to_beat[0] = value
    resources += ships * (bit(WORK) + 2 * bit(STOP_WORK) + FULL_STOP * bit(VOLUME))
    cdef int work = resources >> b.scarcest & 255
    if work > MAX_WORK:
        return
    b.summary.best_gain[work] = max(b.summary.best_gain[work], value)
    if b.options:
        add_to_list(b, value, ships, release, resources)


cdef void add_to_list(Builder* b, i64 value, int ships, int release, u64 resources) noexcept nogil:
    """Keeps the options that are not dominated."""
    cdef Options* options = b.options
    cdef Option* other
    cdef int earlier = min(b.first_release, release), later = 0, i
    cdef u64 timing = 0
    if ships:
        timing = not_before(release) + (ships - 1) * not_before(earlier)
        later = (release == b.r.now) + (ships - 1) * (earlier == b.r.now)
        resources += later * bit(LATER_WORK)
    for i in range(options.count - 1, -1, -1):
        other = &options.option[i]
        if other.gain >= value and within(other.resources, resources) and within(other.timing, timing):
            return
        if other.gain <= value and within(resources, other.resources) and within(timing, other.timing):
            options.count -= 1
            other[0] = options.option[options.count]
    if options.count == MAX_OPTIONS:
        # The list is full, so relax its last entry until that dominates both.
        other = &options.option[MAX_OPTIONS - 1]
        other.timing, other.resources, other.gain = 0, 0, max(other.gain, value)
        return
    options.option[options.count] = Option(timing=timing, resources=resources, gain=value)
    options.count += 1


cdef void largest_loads(const Builder* b, const u16* stock, int most, int* loads) noexcept nogil:
    """Sets loads[n] to the sum of the n largest loads at factories, counting at most `most`."""
    cdef const Problem* p = b.r.problem
    cdef int i, j, left, size
    memset(loads, 0, (MAX_TRANSFERS + 1) * sizeof(int))
    for i in range(p.factories[b.market.good]):
        left = stock[p.factory[b.market.good][i]]
        while min(left, b.r.capacity) > loads[most]:
            size = min(left, b.r.capacity)
            left -= size
            for j in range(1, most + 1):
                if size > loads[j]:
                    size, loads[j] = loads[j], size
    for j in range(1, MAX_TRANSFERS + 1):
        loads[j] += loads[j - 1]


cdef void add_carried_options(
    Builder* b, const StoredSales* base, const ExtraGoods* extra, const BestCase* best, int fresh,
    int carried, int moved, u64 resources,
) noexcept nogil:
    """The options in which `carried` goods are aboard, `fresh` of them new, and `moved` are unloaded."""
    cdef const RemainingRound* r = b.r
    cdef const Supply* supply = b.market.supply
    cdef int kept = min(carried - moved, r.capacity), total = supply.total + fresh + extra.made, ships, sold
    cdef i64 leftover = best.leftover, sale = max(best.sale, leftover), in_hold = b.market.hold_leftover
    cdef i64 best_leftover = max(leftover, base.best_leftover), value, early, ceiling
    cdef i64 early_gain = 0, late_gain = 0
    cdef i64 unsold = (moved + extra.made) * leftover + kept * min(leftover, in_hold) - extra.cost
    unsold += min(moved + kept + extra.made, r.capacity) * max(0, in_hold - leftover)
    # Goods that were aboard or stored before are counted in `base` too.
    cdef int left_behind = max(0, supply.total - b.market.aboard - stored(supply, ANY_DEPOT))
    unsold -= min(leftover, base.least_leftover) * max(0, moved + kept - fresh - left_behind)
    moved += extra.made
    for ships in range(extra.least_ships, r.spare_actions + 1):
        sold = min(total, best.room[ships])
        ceiling = sold * max(sale, best_leftover) + (total - sold) * best_leftover - extra.cost
        ceiling += min(total, r.capacity) * max(0, in_hold - best_leftover)
        value = min(ceiling, base.value[ships] + unsold)
        if ships == 0 or (base.sold[ships] and b.first_release < r.now):
            add_option(b, value, base.sold[ships] + carried, ships, b.first_release, resources, &early_gain)
        if ships and extra.made and b.first_release < r.now:
            # Made goods need no transfer, so they may have been sold already.
            early = min(ceiling, value + min(extra.made, best.room[ships]) * (sale - leftover))
            add_option(b, early, base.sold[ships] + carried, ships, b.first_release, resources, &early_gain)
        late_gain = max(late_gain, early_gain)
        if ships and r.now < r.actions:
            value = min(ceiling, value + min(moved, best.room[ships]) * (sale - leftover))
            add_option(b, value, base.sold[ships] + carried, ships, r.now, resources, &late_gain)
            if sold == total and value == ceiling:
                break


cdef inline int most_carried(const Builder* b, int factories, int reloaded) noexcept nogil:
    return min(b.market.aboard + b.lifted[factories] + reloaded, b.market.supply.total + b.added[factories])


cdef void add_transfer_options(
    Builder* b, const StoredSales* base, const ExtraGoods* extra, const BestCase* best
) noexcept nogil:
    """The options for each number of loads (of which `reloads` are at depots) and unloads."""
    cdef int most = open_transfers(b.r), capacity = b.r.capacity, clint = b.r.problem.me.character == CLINT
    cdef int per_reload = min(capacity, stored(b.market.supply, ANY_DEPOT))
    cdef int loads, reloads, unloads, fresh, carried, moved, least
    cdef u64 used, volume
    for loads in range(most + 1):
        for reloads in range(loads + 1 if per_reload else 1):
            fresh = b.added[loads - reloads] + extra.stolen
            carried = most_carried(b, loads - reloads, reloads * per_reload) + extra.stolen
            if not clint and reloads and carried <= most_carried(b, loads, 0) + extra.stolen:
                continue
            for unloads in range(min(most - loads, (carried + capacity - 1) // capacity) + 1):
                used = extra.resources + (loads + unloads) * (bit(TRANSFERS) + bit(WORK) + bit(LATER_WORK))
                moved = min(carried, unloads * capacity)
                if clint and 2 * loads - reloads + unloads > b.r.stop_transfers + 2 * (most - b.r.transfers):
                    break
                if clint:
                    used += (2 * loads - reloads + unloads) * (bit(STOP_TRANSFERS) + bit(STOP_WORK))
                    used += (loads - reloads) * FULL_STOP * bit(VOLUME)
                    # The quick test ignores the volume, so it needs only the largest amount.
                    least = max(0, (unloads - 1) * capacity + 1) if b.options else moved
                    for moved in range(moved, least - 1, -1):
                        volume = moved * FULL_STOP // capacity * bit(VOLUME)
                        add_carried_options(b, base, extra, best, fresh, carried, moved, used + volume)
                elif loads + unloads + extra.made + extra.stolen:
                    add_carried_options(b, base, extra, best, fresh, carried, moved, used)
        if not clint and most_carried(b, loads, 0) == b.market.supply.total + b.added[most]:
            break


cdef void add_stored_options(Builder* b, const ExtraGoods* extra, StoredSales* base) noexcept nogil:
    """The options that need no further transfer. Leaves the best of them in `base`."""
    cdef const Market* m = b.market
    cdef i64 gain[MAX_ACTIONS + 1]
    cdef i64 plain_gain[MAX_ACTIONS + 1]
    cdef int plain_sold[MAX_ACTIONS + 1]
    cdef i64 unsold = leftover_value(m, extra.made), plain = leftover_value(m, 0) if extra.made else 0
    cdef i64 with_made = 0, to_beat = 0, value
    cdef u64 releases = m.releases & (bit(b.r.actions) - 1)
    cdef int release, ships
    for ships in range(b.r.spare_actions + 1):
        base.value[ships], base.sold[ships] = unsold, 0
    if extra.least_ships == 0:
        add_option(b, unsold - extra.cost, 0, 0, 0, extra.resources, &to_beat)
    while releases and m.outlets:
        release, to_beat = pop_lowest(&releases), 0
        best_sales(m, release, extra.made, gain, base.sold)
        if extra.made:
            best_sales(m, release, 0, plain_gain, plain_sold)
            # A second relay could bring Corey a cheaper good to disguise.
            with_made = plain + extra.made * made_good_value(m, release, not m.relayed or b.r.relays == 1)
        if base.sold[1]:
            b.first_release = min(b.first_release, release)
        for ships in range(max(1, extra.least_ships), b.r.spare_actions + 1):
            base.value[ships] = unsold + gain[ships]
            if extra.made:
                base.value[ships] = min(base.value[ships], with_made + plain_gain[ships])
            value = base.value[ships] - extra.cost
            add_option(b, value, base.sold[ships], ships, release, extra.resources, &to_beat)


cdef void add_relayed_input_options(
    Builder* b, const StoredSales* base, const ExtraGoods* extra, const Market* relayed
) noexcept nogil:
    """Another good's relay can bring Aurelia or Corey something to turn into this one."""
    cdef i64 made = extra.made * made_good_value(relayed, MAX_ACTIONS, False) - extra.cost, to_beat = 0
    cdef int release = lowest(relayed.releases) if relayed.releases else MAX_ACTIONS, ships
    for ships in range(extra.least_ships, (b.r.spare_actions if release < b.r.actions else 0) + 1):
        b.first_release = min(b.first_release, release)
        add_option(b, base.value[ships] + made, base.sold[ships], ships, release, extra.resources, &to_beat)


cdef inline const TollTable* tolls_after_unload(const RemainingRound* r, int relays) noexcept nogil:
    """For goods that are yet to be unloaded. NULL while an unplaced depot could stand beside any city."""
    if count_depots(r.network.unplaced):
        return NULL
    return tolls_from(r, ANY_DEPOT, relays)


cdef void sort_options(Options* options) noexcept nogil:
    cdef Option option
    cdef int i, j
    for i in range(options.count):
        option, j = options.option[i], i
        while j and options.option[j - 1].gain < option.gain:
            options.option[j] = options.option[j - 1]
            j -= 1
        options.option[j] = option


cdef ExtraGoods extra_goods(const Market* m, int tokens) noexcept nogil:
    cdef const RemainingRound* r = m.r
    cdef ExtraGoods extra
    cdef i64 saved = 0
    cdef int other
    extra.stolen = tokens if r.steals else 0
    extra.made = 2 * tokens if r.transforms else tokens - extra.stolen
    extra.least_ships = tokens if r.disguises else 0
    extra.resources = tokens * bit(ABILITIES) + m.relayed * bit(RELAYS)
    # A good that Corey disguises costs his token, and may save its own upkeep.
    for other in range(GOODS if extra.least_ships else 0):
        if other != m.good and r.supply[other].liable:
            saved = m.values.upkeep
    extra.cost = extra.least_ships * (r.problem.weights.tokens - saved)
    return extra


cdef void add_market_options(Builder* b, const Market* relayed) noexcept nogil:
    """All options in b.market, for each number of tokens. `relayed` is set only if the round has relays."""
    cdef const RemainingRound* r = b.r
    cdef const Market* m = b.market
    cdef StoredSales plain, with_extra
    cdef BestCase best
    cdef ExtraGoods extra
    cdef int most = r.transforms + min(r.disguises, r.spare_actions), tokens, depot
    if r.steals and r.problem.stealable >> m.good & 1:
        most = 1
    plain.least_leftover, plain.best_leftover = m.hold_leftover, 0
    for depot in range(r.network.depots):
        if m.depots >> depot & 1:
            plain.least_leftover = min(plain.least_leftover, m.leftover[depot])
            plain.best_leftover = max(plain.best_leftover, m.leftover[depot])
    for tokens in range(most + 1):
        extra = extra_goods(m, tokens)
        add_stored_options(b, &extra, &with_extra if tokens else &plain)
        if r.relays and extra.made and not m.relayed:
            add_relayed_input_options(b, &plain, &extra, relayed)
        if open_transfers(r):
            if tokens < 2:
                find_best_case(m, tolls_after_unload(r, r.relays if m.relayed or extra.made else 0), &best)
            add_transfer_options(b, &plain, &extra, &best)


cdef void list_options(
    const RemainingRound* r, const UnitValues* v, int good, Summary* out, Options* options
) noexcept nogil:
    """Fills in the summary and, unless it is NULL, the list."""
    cdef Builder b
    cdef Market direct, relayed
    cdef int transfers = open_transfers(r), work
    direct.r, direct.values, direct.good = r, v, good
    init_market(&direct, False)
    b.r, b.market, b.summary, b.options, b.scarcest = r, &direct, out, options, scarcest_resource(r)
    b.first_release, b.idle_action = MAX_ACTIONS, v.cash * idle_income(r)
    # A load still to come may jettison what is aboard.
    b.liable = max(0, direct.supply.liable - (direct.aboard if transfers else 0))
    out.steps, out.idle = 0, leftover_value(&direct, 0) - direct.penalty * b.liable
    memset(out.best_gain, 0, sizeof(out.best_gain))
    if options:
        options.count = 0
    if transfers:
        largest_loads(&b, r.stock, transfers, b.added)
        largest_loads(&b, r.problem.start.stock, transfers, b.lifted)
    if r.relays:
        relayed.r, relayed.values, relayed.good = r, v, good
        init_market(&relayed, True)
    add_market_options(&b, &relayed)
    if r.relays:
        b.market = &relayed
        add_market_options(&b, &relayed)
    out.first_sale = min(b.first_release, r.now if transfers else r.actions)
    for work in range(1, MAX_WORK + 1):
        out.steps |= (out.best_gain[work] > out.best_gain[work - 1]) << work
        out.best_gain[work] = max(out.best_gain[work], out.best_gain[work - 1])
    if options:
        sort_options(options)


cdef inline u64 mix(u64 key, u64 word) noexcept nogil:
    key = (key ^ word) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 29)


cdef void set_keys(const RemainingRound* r, const UnitValues* v, u64* keys) noexcept nogil:
    """By good, a hash of everything that list_options reads from `r`, except the demand."""
    cdef const Problem* p = r.problem
    cdef const Supply* supply
    cdef const TollTable* table
    cdef const TollTable* relayed
    cdef TollTable direct
    cdef Lot lot
    cdef u64 key = v.number, stock, word, forgone
    cdef int transfers = open_transfers(r), good, other, i
    cdef bint converts = r.transforms or r.disguises
    key |= r.capacity << 4 | r.relays << 12 | r.transforms << 16 | r.disguises << 20 | r.steals << 24
    key |= <u64>(r.spare_actions | r.actions << 4 | r.now << 8 | transfers << 12) << 32
    key |= <u64>(r.stop_transfers | r.transfers << 5) << 50 if p.me.character == CLINT else 0
    key = mix(mix(0, key), r.fillable)
    for good in range(GOODS if converts else 0):
        key = mix(key, r.supply[good].liable > 0)
    for good in range(GOODS):
        supply, stock = &r.supply[good], 0
        for i in range(p.factories[good] if transfers else 0):
            # A sum, since the factories' order does not matter.
            stock += mix(0x5851F42D4C957F2DULL, r.stock[p.factory[good][i]])
        word = supply.total | <u64>supply.liable << 16 | <u64>aboard(supply, r.capacity) << 32
        keys[good] = mix(mix(key, word | <u64>good << 48), stock)
    for i in range(1 + (r.relays > 0) if transfers else 0):
        table = tolls_after_unload(r, r.relays * i)
        for good in range(GOODS):
            keys[good] = mix(keys[good], 1 if table == NULL else table.digest[good])
    for other in range(GOODS):
        for i in range(r.supply[other].lots):
            lot = r.supply[other].lot[i]
            word = lot.depot | lot.release << 8
            table = tolls_from(r, lot.depot, 0)
            relayed = table
            if r.relays:
                direct = table[0]   # the next call may replace it in the cache
                relayed = tolls_from(r, lot.depot, r.relays)
                table = &direct
            for good in range(0 if converts else other, GOODS if converts else other + 1):
                if good == other:
                    keys[good] = mix(keys[good], word | <u64>lot.count << 16 | bit(32))
                elif can_become(r, relayed, good):
                    forgone = table.digest[other] + (other << 16) if r.disguises else 0
                    keys[good] = mix(keys[good], word + forgone)
                else:
                    continue
                keys[good] = mix(keys[good], table.digest[good] + 3 * relayed.digest[good])


cdef u64 fillable_cities(const RemainingRound* r) noexcept nogil:
    """The cities whose printed demand Flora might fill."""
    cdef int transfers = open_transfers(r), good, goods, city, i
    cdef u64 found = 0, cities, reached
    for good in range(GOODS):
        goods, reached = stored(&r.supply[good], ANY_DEPOT), 0
        if transfers:
            goods, reached = r.supply[good].total + (transfers - 1) * r.capacity, ~reached
        for i in range(0 if transfers else r.supply[good].lots):
            reached |= tolls_from(r, r.supply[good].lot[i].depot, r.relays).reached
        cities = r.demand.printed & r.demand.wants[good] & reached
        while cities:
            city = pop_lowest(&cities)
            found |= <u64>(r.demand.room[city] <= goods) << city
    return found


cdef int actions_for_shipping(const RemainingRound* r, int first_sale) noexcept nogil:
    """Before the first sale, an action that cannot pay for a purchase must fetch funds."""
    cdef int slots = 0, bought, i
    for i in range(first_sale):
        slots += i >= r.now or r.action[i] != ACTION_TAKEN
    bought = min(slots, r.purchases)
    while bought and r.spent[bought] > r.cash + idle_income(r) * (slots - bought):
        bought -= 1
    return r.spare_actions - max(0, slots - bought - r.adjustments)


cdef void branch(Knapsack* k, int good, u64 timing, u64 left, i64 gain) noexcept nogil:
    """Branch and bound from `good` on. Each transfer beyond the free ones costs an adjustment."""
    cdef const Option* option
    cdef int adjustments = max(
        0,
        UNLIMITED - <int>(left >> TRANSFERS & 255) - k.r.transfers,
        (UNLIMITED - <int>(left >> STOP_TRANSFERS & 255) - k.r.stop_transfers + 1) >> 1,
    )
    cdef i64 net = gain - adjustments * k.adjust_cost
    cdef int work = left >> k.scarcest & 255, work_left, i
    k.best = max(k.best, net)
    while good < GOODS and net + k.best_gain[good][work] > k.best:
        for i in range(k.options[good].count):
            option = &k.options[good].option[i]
            if net + option.gain + k.best_gain[good + 1][work] <= k.best:
                break
            if within(option.resources, left) and within(option.timing, timing):
                work_left = work - (option.resources >> k.scarcest & 255)
                if net + option.gain + k.best_gain[good + 1][work_left] > k.best:
                    branch(k, good + 1, timing - option.timing, left - option.resources, gain + option.gain)
        good += 1


cdef inline void add_good(Knapsack* k, int good, const Summary* summary, int work) noexcept nogil:
    """Fills one row of k.best_gain from the next, by dynamic programming."""
    cdef const i64* later = k.best_gain[good + 1]
    cdef i64* best = k.best_gain[good]
    cdef u64 steps = summary.steps & (bit(work + 1) - 1)
    cdef int room, taken
    for room in range(work + 1):
        best[room] = summary.best_gain[0] + later[room]
    while steps:
        taken = pop_lowest(&steps)
        for room in range(taken, work + 1):
            best[room] = max(best[room], summary.best_gain[taken] + later[room - taken])


cdef inline u64 all_resources(const RemainingRound* r) noexcept nogil:
    cdef u64 resources = UNLIMITED * (bit(TRANSFERS) + bit(STOP_TRANSFERS))
    resources += (r.transfers + r.spare_actions) * bit(WORK)
    resources += (r.transfers + r.actions - r.now) * bit(LATER_WORK)
    resources += (r.stop_transfers + 2 * r.spare_actions) * bit(STOP_WORK)
    resources += (r.transforms + r.disguises + r.steals) * bit(ABILITIES) + r.relays * bit(RELAYS)
    return resources + ((r.stop_transfers + 1) // 2 + r.spare_actions) * FULL_STOP * bit(VOLUME)


cdef u64 shipping_times(const RemainingRound* r, int ships) noexcept nogil:
    """The limits on an option's `timing`."""
    cdef u64 timing = 0
    cdef int open_actions = 0, i
    for i in range(r.actions - 1, -1, -1):
        open_actions += i >= r.now or r.action[i] == ACTION_OPEN
        timing |= <u64>min(open_actions, ships) << 8 * i
    return timing


cdef i64 case_bound(RemainingRound* r, const UnitValues* v, BoundCache* cache, i64 cutoff) noexcept nogil:
    cdef Knapsack k
    cdef Options uncached[GOODS]
    cdef Summary scratch
    cdef Summary* summary = &scratch
    cdef u64 keys[GOODS]
    cdef int first_sale = r.actions, good, slot
    if r.spare_actions < 0:
        return NEG_INF
    r.fillable = fillable_cities(r) if r.problem.me.character == FLORA else 0
    k.r, k.scarcest = r, scarcest_resource(r)
    cdef u64 resources = all_resources(r)
    cdef int work = resources >> k.scarcest & 255
    cdef i64 value = r.assets + v.cash * (r.cash - r.spent[r.purchases] + r.spare_actions * idle_income(r))
    memset(k.best_gain[GOODS], 0, sizeof(k.best_gain[0]))
    if cache:
        set_keys(r, v, keys)
    for good in range(GOODS - 1, -1, -1):
        k.options[good] = &uncached[good]
        if cache == NULL:
            list_options(r, v, good, summary, &uncached[good])
        else:
            summary = &cache.summaries[(keys[good] >> 32) % CACHED_SUMMARIES]
            if summary.key != keys[good]:
                summary.key = keys[good]
                list_options(r, v, good, summary, NULL)
        add_good(&k, good, summary, work)
        value += summary.idle
        first_sale = min(first_sale, summary.first_sale)
    cdef int ships = actions_for_shipping(r, first_sale)
    if ships < 0:
        return NEG_INF
    if value + k.best_gain[0][work] <= cutoff:
        return value + k.best_gain[0][work]
    for good in range(GOODS if cache else 0):
        slot = (keys[good] >> 32) % CACHED_LISTS
        k.options[good] = &cache.options[good][slot]
        if cache.option_keys[good][slot] != keys[good]:
            cache.option_keys[good][slot] = keys[good]
            list_options(r, v, good, &scratch, k.options[good])
    k.best, k.adjust_cost = max(0, cutoff - value), v.cash * (idle_income(r) - r.problem.top_bounty)
    branch(&k, 0, shipping_times(r, ships), resources, 0)
    return value + k.best


cdef i64 upper_bound(RemainingRound* r, BoundCache* cache, i64 no_cash_bound, i64 cutoff) noexcept nogil:
    cdef const Problem* p = r.problem
    cdef i64 upkeep = 0, paid
    cdef int good
    # Giving up goods saves at most `upkeep`, so the other cases matter only within that of the cutoff.
    for good in range(GOODS if no_cash_bound > cutoff else 0):
        upkeep += p.upkeep.paid.upkeep * r.supply[good].liable
    paid = case_bound(r, &p.upkeep.paid, cache, cutoff - upkeep)
    cutoff = max(cutoff, paid)
    if paid == NEG_INF or min(no_cash_bound, paid + upkeep) <= cutoff:
        return paid
    no_cash_bound = case_bound(r, &p.upkeep.no_cash, cache, cutoff)
    if no_cash_bound <= cutoff:
        return paid
    return max(paid, min(case_bound(r, &p.upkeep.waived, cache, cutoff), no_cash_bound))
