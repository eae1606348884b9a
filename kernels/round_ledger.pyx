from libc.string cimport memcpy, memset

from kingsolve._kernels.bits cimport bit, hash_words, i64, scramble, u64
from kingsolve._kernels.board cimport BISHOP, COREY, FLORA, GOODS, NO_HEX
from kingsolve._kernels.round_hauls cimport claim, each_haul
from kingsolve._kernels.round_problem cimport (
    HOPELESS, NO_DEPOT, SITE_KINDS, Demand, Problem, depot_on_edge, place_spare,
)
from kingsolve._kernels.round_program cimport (
    P_AIRSHIP, P_BOUNTY, P_FREE, P_LOAD, P_STEAL, P_UNLOAD, S_FREE_SHIPMENT, Pick, Purchases,
)
from kingsolve._kernels.round_reckoning cimport final_value, ledger_bound
from kingsolve._kernels.round_state cimport SEEN_SLOTS, THE_HOLD, Deed, Haul, Ledger, Search, count_node
from kingsolve._kernels.round_writing cimport write_plan
from kingsolve._kernels.state cimport (
    DO_AIRSHIP, DO_BUILD, DO_FUNDS, DO_LOAD, DO_SHIP, DO_STEAL, DO_TRAIN, DO_TRANSFORM, DO_UNLOAD, Step,
    tiles_in,
)

# One slot whose choices are being tried. After the last slot, `slot` goes on through the depots' goods.
ctypedef struct Frame:
    Search* s
    const Ledger* ledger
    int slot, depot
    i64 bound, best


cdef inline Step* new_step(Frame* f, int kind) noexcept nogil:
    cdef Step* step = &f.s.deeds[f.slot].step
    memset(step, 0, sizeof(Step))
    step.kind = kind
    return step


cdef inline bint worth_trying(const Frame* f) noexcept nogil:
    return f.bound > f.s.floor and not f.s.stopped


cdef inline void go_on(Frame* f, const Ledger* after) noexcept nogil:
    if after.cash >= 0 and worth_trying(f):
        f.best = max(f.best, fill(f.s, after, f.slot + 1))


cdef inline int aboard(const Ledger* ledger) noexcept nogil:
    cdef int count = 0, good
    for good in range(GOODS):
        count += ledger.goods[THE_HOLD][good]
    return count


cdef inline int capacity(const Problem* p, const Ledger* ledger) noexcept nogil:
    return p.board.capacity[p.me.team][ledger.airship]


# Transfers

cdef int call_at(const Problem* p, Ledger* ledger, const Pick* pick) noexcept nogil:
    """The depot at which the outline has the airship call, or NO_DEPOT if it is not built in time."""
    cdef int depot = depot_on_edge(&ledger.network, pick.edge), kind = p.edge[pick.edge].kind
    if depot == NO_DEPOT and ledger.ready[kind]:
        ledger.ready[kind] -= 1
        depot = place_spare(p, &ledger.network, pick.edge, NO_HEX)
    if depot != NO_DEPOT:
        ledger.network.hex[depot] = pick.hex
    return depot


cdef void jettison(Frame* f, Ledger* after, Step* step, int good, int excess) noexcept nogil:
    cdef int count
    if excess <= 0:
        go_on(f, after)
    elif good < GOODS:
        for count in range(1 if good == step.good else min(excess, <int>after.goods[THE_HOLD][good]) + 1):
            step.jettison[good] = count
            after.goods[THE_HOLD][good] -= count
            jettison(f, after, step, good + 1, excess - count)
            after.goods[THE_HOLD][good] += count
        step.jettison[good] = 0


cdef void try_transfers(Frame* f, const Pick* pick) noexcept nogil:
    cdef const Problem* p = &f.s.problem
    cdef Ledger after = f.ledger[0]
    cdef Step* step = new_step(f, DO_UNLOAD if pick.kind == P_UNLOAD else DO_LOAD)
    cdef unsigned short* hold = &after.goods[THE_HOLD][pick.good]
    cdef unsigned short* there
    cdef int depot, most, count
    if pick.kind == P_LOAD:
        there = &after.stock[p.board.factory_at[pick.hex]]
        after.idea.factories |= bit(p.board.factory_at[pick.hex])
    else:
        depot = call_at(p, &after, pick)
        if depot == NO_DEPOT:
            return
        there = &after.goods[depot][pick.good]
    most = min(<int>there[0], capacity(p, &after) - hold[0])
    if pick.kind == P_UNLOAD:
        most, there, hold = hold[0], hold, there
    for count in range(most, 0, -1):
        step.good, step.count = pick.good, count
        there[0] -= count
        hold[0] += count
        jettison(f, &after, step, 0, aboard(&after) - capacity(p, &after))
        there[0] += count
        hold[0] -= count


cdef void try_theft(Frame* f, const Pick* pick) noexcept nogil:
    cdef const Problem* p = &f.s.problem
    cdef Ledger after = f.ledger[0]
    cdef Step* step = new_step(f, DO_STEAL)
    step.good, step.which = pick.good, p.loot[pick.edge].rival
    step.at = NO_HEX if p.loot[pick.edge].in_hold else pick.hex
    after.goods[THE_HOLD][pick.good] += 1
    if aboard(&after) <= capacity(p, &after):
        go_on(f, &after)


# Shipments

cdef void deliver(Frame* f, Ledger* after, Step* step) noexcept nogil:
    """The goods have left their depot and are paid for; the city takes them in."""
    cdef const Problem* p = &f.s.problem
    cdef Demand* demand = &after.demand
    cdef int city = step.city - 1, good
    cdef bint picks = p.me.character == FLORA and demand.printed >> city & 1 and tiles_in(demand.discard)
    cdef Demand filled
    after.idea.deliveries[step.good] |= bit(city)
    step.withhold, step.new_demand = p.me.character == BISHOP, 0    # more room is never worse
    demand.room[city] -= step.count - step.withhold
    if demand.room[city] == 0:
        demand.wants[step.good] &= ~bit(city)
        demand.printed &= ~bit(city)
    if demand.room[city] or not picks:
        go_on(f, after)
        return
    filled = demand[0]
    for good in range(GOODS):
        if filled.discard[good]:
            step.new_demand, demand[0] = good + 1, filled
            demand.discard[good] -= 1
            demand.room[city] = p.board.tile_demand
            demand.wants[good] |= bit(city)
            demand.shows[good] |= bit(city)
            go_on(f, after)


cdef void try_loads(Frame* f, const Haul* haul, int good, int disguise) noexcept nogil:
    """Each number of one good on one way. `disguise` is the good that Corey passes off, plus one."""
    cdef const Problem* p = &f.s.problem
    cdef Ledger after
    cdef Step* step
    cdef int most = f.ledger.goods[f.depot][good] + (disguise > 0), count
    if not haul.to_depot:
        most = min(most, <int>f.ledger.demand.room[haul.city])
    for count in range(most, 0, -1):
        after, step = f.ledger[0], new_step(f, DO_SHIP)
        f.s.deeds[f.slot].haul = haul[0]
        step.at, step.good, step.count, step.other_good = f.depot, good, count, disguise
        claim(p, &after, haul)
        after.cash -= count * haul.tolls * p.toll
        after.goods[f.depot][good] -= count - (disguise > 0)
        if disguise:
            after.goods[f.depot][disguise - 1] -= 1
            after.disguises += 1
        if haul.to_depot:
            step.to = depot_on_edge(&after.network, haul.edge[haul.stops])
            after.goods[step.to][good] += count
            after.planned.relays -= 1
            go_on(f, &after)
        else:
            step.city = haul.city + 1
            after.cash += count * p.price[good]
            deliver(f, &after, step)


cdef void try_haul(void* frame, const Haul* haul) noexcept nogil:
    cdef Frame* f = <Frame*>frame
    cdef const Ledger* ledger = f.ledger
    cdef int good, other
    for good in range(GOODS if worth_trying(f) else 0):
        if haul.to_depot:
            try_loads(f, haul, good, 0)
        elif ledger.demand.wants[good] >> haul.city & 1:
            for other in range(GOODS if ledger.disguises < ledger.tokens else 0):
                if other != good and ledger.goods[f.depot][other]:
                    try_loads(f, haul, good, other + 1)
            try_loads(f, haul, good, 0)


cdef void try_shipments(Frame* f, bint to_cities) noexcept nogil:
    cdef const Ledger* ledger = f.ledger
    cdef u64 cities
    cdef int depot, good, total
    for depot in range(ledger.network.depots):
        cities = total = 0
        for good in range(GOODS):
            total += ledger.goods[depot][good]
            if to_cities and (ledger.goods[depot][good] or ledger.disguises < ledger.tokens):
                cities |= ledger.demand.wants[good]
        if total and (cities or ledger.planned.relays):
            f.depot = depot
            each_haul(&f.s.problem, ledger, depot, cities, ledger.planned.relays > 0, try_haul, f)


# Other actions

cdef void try_transforms(Frame* f) noexcept nogil:
    cdef Ledger after
    cdef Step* step
    cdef bint has_room = aboard(f.ledger) < capacity(&f.s.problem, f.ledger)
    cdef int place, good, into
    for place in range(THE_HOLD + has_room):
        for good in range(GOODS):
            for into in range(GOODS if f.ledger.goods[place][good] else 0):
                if into != good:
                    after, step = f.ledger[0], new_step(f, DO_TRANSFORM)
                    step.at, step.good, step.other_good = place, good, into + 1
                    after.goods[place][good] -= 1
                    after.goods[place][into] += 2
                    after.planned.transforms -= 1
                    go_on(f, &after)


cdef void try_purchases(Frame* f) noexcept nogil:
    cdef const Problem* p = &f.s.problem
    cdef Ledger after
    cdef int kind
    for kind in range(SITE_KINDS):
        if f.ledger.planned.builds[kind]:
            after = f.ledger[0]
            new_step(f, DO_BUILD).at = kind
            after.cash -= p.site_price[kind]
            after.planned.builds[kind] -= 1
            after.ready[kind] += 1
            go_on(f, &after)
    if f.ledger.planned.trains:
        after = f.ledger[0]
        new_step(f, DO_TRAIN)
        after.train += 1
        after.cash -= p.board.train_price[after.train]
        after.planned.trains -= 1
        go_on(f, &after)
    if f.ledger.planned.transforms:
        try_transforms(f)


cdef bint has_spare_action(const Frame* f) noexcept nogil:
    cdef const Purchases* planned = &f.ledger.planned
    cdef int spare = -planned.trains - planned.transforms - planned.relays, i
    for i in range(SITE_KINDS):
        spare -= planned.builds[i]
    for i in range(f.slot, f.s.timeline.slots):
        spare += f.s.picks[i].kind == P_FREE
    return spare > 0


cdef void try_actions(Frame* f) noexcept nogil:
    cdef bint spare = has_spare_action(f)
    cdef Ledger after
    if f.s.timeline.slot[f.slot].kind == S_FREE_SHIPMENT:
        try_shipments(f, spare)
        return
    try_purchases(f)
    try_shipments(f, spare)
    if spare:
        after = f.ledger[0]
        new_step(f, DO_FUNDS)
        after.cash += f.s.problem.board.money.funds
        go_on(f, &after)


cdef void upgrade_airship(Frame* f) noexcept nogil:
    cdef Ledger after = f.ledger[0]
    new_step(f, DO_AIRSHIP)
    after.airship += 1
    after.cash -= f.s.problem.board.airship_price[after.airship]
    after.planned.airships -= 1
    go_on(f, &after)


cdef void take_bounty(Frame* f, const Pick* pick) noexcept nogil:
    cdef Ledger after = f.ledger[0]
    after.cash += f.s.problem.bounty[pick.hex]
    go_on(f, &after)


# The end of the round

cdef void try_final_haul(void* frame, const Haul* haul) noexcept nogil:
    cdef Frame* f = <Frame*>frame
    cdef Ledger after
    if haul.claims:
        after = f.ledger[0]
        claim(&f.s.problem, &after, haul)
        go_on(f, &after)


cdef void finish(Frame* f) noexcept nogil:
    """Spare depots may still open ways for the final delivery: try that for each depot's goods in turn."""
    cdef Search* s = f.s
    cdef const Ledger* ledger = f.ledger
    cdef int lot = f.slot - s.timeline.slots, spares = 0, depot, good, i
    cdef i64 value = final_value(s, ledger)
    if value > s.floor and write_plan(s, ledger):
        f.best = value
        s.best = max(s.best, value)
        if not s.exhaustive:
            s.floor = value
    for i in range(SITE_KINDS if s.problem.final else 0):
        spares += ledger.ready[i]
    for i in range(lot, ledger.network.depots * GOODS if spares else 0):
        depot, good = i // GOODS, i % GOODS
        if ledger.goods[depot][good] and worth_trying(f):
            f.slot = s.timeline.slots + i
            each_haul(&s.problem, ledger, depot, ledger.demand.shows[good], False, try_final_haul, f)


cdef inline bint is_new(Search* s, const Ledger* ledger, int slot) noexcept nogil:
    cdef u64 key = hash_words(ledger, sizeof(Ledger) >> 3)
    key = scramble(key + s.rest_key[min(slot, s.timeline.slots)] + max(0, slot - s.timeline.slots))
    if s.seen[key % SEEN_SLOTS] == key and not s.exhaustive:
        return False
    s.seen[key % SEEN_SLOTS] = key
    return True


cdef inline bint is_decided(int pick) noexcept nogil:
    return not (P_LOAD <= pick <= P_FREE or pick == P_AIRSHIP)


cdef i64 fill(Search* s, const Ledger* ledger, int slot) noexcept nogil:
    cdef int slots = s.timeline.slots
    cdef Frame f = Frame(s=s, ledger=ledger, slot=slot, depot=0, bound=HOPELESS, best=HOPELESS)
    while f.slot < slots and is_decided(s.picks[f.slot].kind):
        f.slot += 1
    if not count_node(s) or not is_new(s, ledger, f.slot):
        return HOPELESS
    cdef i64 bound = ledger_bound(s, ledger, min(f.slot, slots))
    cdef const Pick* pick = &s.picks[min(f.slot, slots - 1)] if slots else NULL
    f.bound = -HOPELESS if s.exhaustive else bound
    if not worth_trying(&f):
        return HOPELESS
    if f.slot >= s.horizon:
        return bound
    if f.slot >= slots:
        finish(&f)
    elif pick.kind == P_FREE:
        try_actions(&f)
    elif pick.kind == P_AIRSHIP:
        upgrade_airship(&f)
    elif pick.kind == P_BOUNTY:
        take_bounty(&f, pick)
    elif pick.kind == P_STEAL:
        try_theft(&f, pick)
    else:
        try_transfers(&f, pick)
    s.unsound += f.best > bound
    return f.best


cdef void open_ledger(const Search* s, Ledger* ledger) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef int depot, good
    memset(ledger, 0, sizeof(Ledger))
    ledger.demand, ledger.network, ledger.planned = p.demand, p.network, s.program.buys
    ledger.cash, ledger.airship, ledger.train = p.me.cash, p.me.airship, p.me.train
    ledger.tokens = p.me.tokens if p.me.character == COREY else 0
    memcpy(ledger.network.spare, s.program.buys.builds, SITE_KINDS)
    memcpy(ledger.stock, p.start.stock, sizeof(ledger.stock))
    for good in range(GOODS):
        ledger.goods[THE_HOLD][good] = p.me.hold[good]
        for depot in range(p.me.depot_count):
            ledger.goods[depot][good] = p.me.depots[depot].goods[good]


cdef inline u64 pick_key(const Search* s, int slot) noexcept nogil:
    """Of all in a pick but the outline's guess at the amounts."""
    cdef const Pick* pick = &s.picks[slot]
    cdef u64 kinds = pick.kind | pick.good << 4 | s.timeline.slot[slot].kind << 8
    return kinds | <u64>pick.hex << 16 | <u64>pick.edge << 32


cdef u64 outline_key(const Search* s) noexcept nogil:
    cdef u64 key = s.program.key
    cdef int i
    for i in range(s.timeline.slots):
        key = scramble(key + pick_key(s, i))
    return key


cdef void key_the_rest(Search* s, bint apart) noexcept nogil:
    """Outlines that end alike share the table's entries, unless each needs an answer of its own."""
    cdef int slots = s.timeline.slots, i
    cdef u64 key = s.program.key
    s.rest_key[slots] = key
    for i in range(slots - 1, -1, -1):
        if not is_decided(s.picks[i].kind):
            key = scramble(key + pick_key(s, i))
        s.rest_key[i] = key
    for i in range(s.ban_count):
        apart |= not s.bans[i].any_cards
    key = scramble(outline_key(s) + s.passes)
    for i in range(slots + 1 if apart else 0):
        s.rest_key[i] += key


cdef i64 fill_outline(Search* s, int horizon) noexcept nogil:
    cdef Ledger ledger
    s.horizon = horizon
    open_ledger(s, &ledger)
    key_the_rest(s, horizon != NO_HORIZON)
    memset(s.deeds, 0, s.timeline.slots * sizeof(Deed))
    return fill(s, &ledger, 0)
