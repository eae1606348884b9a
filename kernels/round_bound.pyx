from libc.string cimport memcpy, memset

from kingsolve._kernels.bits cimport bit, i32, i64, lowest, scramble, u64
from kingsolve._kernels.board cimport FLORA, GOODS
from kingsolve._kernels.round_cargo cimport Cargo, Stock, stored
from kingsolve._kernels.round_outlets cimport FREE, TAKEN, Outlook, Rates, idle_income, open_transfers
from kingsolve._kernels.round_problem cimport HOPELESS, Problem
from kingsolve._kernels.round_program cimport Purchases, list_prices
from kingsolve._kernels.round_tolls cimport Tolls, tolls_from
from kingsolve._kernels.round_uses cimport (
    BUSY, BUSY_CALLS, BUSY_LATER, CALLS, FULL_STOP, MAX_BUSY, RELAYS, TRANSFERS, VOLUME, WILDS, Use, Uses,
    list_uses, scarcest, uses_key, within,
)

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
        return HOPELESS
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
    value = HOPELESS if ships < 0 else value + best_uses(o, rates, uses, ships, floor - value)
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
    if paid == HOPELESS or min(broke_bound, paid + upkeep) <= floor:
        return paid
    broke_bound = value_bound(o, &tariffs.broke, cargo, floor)
    if broke_bound <= floor:
        return paid
    forgiven = value_bound(o, &tariffs.forgiven, cargo, floor)
    return max(paid, min(forgiven, broke_bound))
