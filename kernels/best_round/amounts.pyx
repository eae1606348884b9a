from libc.string cimport memcpy, memset

from kingsolve._kernels.best_round.bound cimport full_bound, set_purchases
from kingsolve._kernels.best_round.context cimport (
    SEEN_SLOTS, THE_HOLD, ExactState, RailRoute, Search, SlotAction, count_node,
)
from kingsolve._kernels.best_round.extract cimport write_plan
from kingsolve._kernels.best_round.problem cimport (
    NEG_INF, NO_DEPOT, P_AIRSHIP, P_BOUNTY, P_FREE, P_LOAD, P_RELOAD, P_STEAL, P_UNLOAD, SITE_KINDS,
    S_FREE_SHIPMENT, Demand, Edge, Network, Pick, Problem, Purchases, assets, depot_on_edge, other_end,
    place_spare,
)
from kingsolve._kernels.best_round.sale_bounds cimport (
    FREE, UPGRADE, Cargo, Outlook, Stock, Tolls, add_lot, load_depot, may_jettison, steal, stored, tolls_from,
    unload,
)
from kingsolve._kernels.core.bits cimport bit, hash_words, i64, lowest, scramble, u64, u8
from kingsolve._kernels.core.board cimport (
    BISHOP, COREY, FLORA, GOODS, MAX_CITIES, MAX_DEPOTS, NONE, NO_HEX, city_pair,
)
from kingsolve._kernels.core.state cimport (
    DO_AIRSHIP, DO_BUILD, DO_FUNDS, DO_LOAD, DO_SHIP, DO_STEAL, DO_TRAIN, DO_TRANSFORM, DO_UNLOAD, Step,
    tiles_in,
)

# The first walk claims nothing and notes the cheapest ways; the second reports those that beat them.
ctypedef struct Walk:
    const Problem* p
    const ExactState* ledger
    int source
    u64 cities
    bint to_depots, claiming
    OnHaul call
    void* context
    u8 ready[SITE_KINDS + 1]
    RailRoute haul
    u8 tolls[MAX_CITIES + MAX_DEPOTS]   # cities, then depots
    RailRoute cheapest[MAX_CITIES + MAX_DEPOTS]


cdef inline void arrive(Walk* w, int end) noexcept nogil:
    if w.haul.tolls * (w.p.toll > 0) >= w.tolls[end]:
        return
    if w.claiming:
        w.call(w.context, &w.haul)
    else:
        w.tolls[end], w.cheapest[end] = w.haul.tolls * (w.p.toll > 0), w.haul


cdef void cross(Walk* w, int edge, int there, u64 passed, bint own, bint claims) noexcept nogil:
    cdef RailRoute before = w.haul
    w.haul.edge[w.haul.stops] = edge
    w.haul.own |= own << w.haul.stops
    w.haul.claims |= claims << w.haul.stops
    if own and w.to_depots:
        w.haul.to_depot = True
        if claims:
            w.call(w.context, &w.haul)
        else:
            arrive(w, MAX_CITIES + depot_on_edge(&w.ledger.network, edge))
        w.haul.to_depot = False
    if w.haul.stops + 1 < w.ledger.train and not passed >> there & 1:
        w.haul.stops += 1
        w.haul.tolls += not own
        walk(w, there, passed)
    w.haul = before


cdef void walk(Walk* w, int city, u64 passed) noexcept nogil:
    cdef const Problem* p = w.p
    cdef const Edge* edge
    cdef int i, number, there
    if w.cities >> city & 1:
        w.haul.city = city
        arrive(w, city)
    if w.haul.stops + 1 == w.ledger.train and not w.to_depots:
        return
    # A way that comes back to a city that it has passed, if only with a link's far end, has a shorter one.
    passed |= bit(city)
    for i in range(p.first_at_city[city], p.first_at_city[city + 1]):
        number = p.at_city[i]
        edge = &p.edge[number]
        there = other_end(p, number, city)
        if number == w.source or (w.haul.stops and passed >> there & 1):
            continue
        if depot_on_edge(&w.ledger.network, number) != NO_DEPOT:
            cross(w, number, there, passed, True, False)
            continue
        if edge.rival_depot != NO_HEX:
            cross(w, number, there, passed, False, False)
        if w.claiming and w.ready[edge.kind]:
            w.ready[edge.kind] -= 1
            cross(w, number, there, passed, True, True)
            w.ready[edge.kind] += 1


cdef void each_haul(
    const Problem* p, const ExactState* ledger, int depot, u64 cities, bint to_depots, OnHaul call,
    void* context,
) noexcept nogil:
    cdef Walk w
    cdef int spares = 0, i
    w.p, w.ledger, w.source, w.cities = p, ledger, ledger.network.edge[depot], cities
    w.to_depots, w.call, w.context = to_depots, call, context
    cdef const u8* ends = &p.edge[w.source].ends[0]
    memcpy(w.ready, ledger.ready, SITE_KINDS)
    w.ready[SITE_KINDS] = 0
    memset(&w.haul, 0, sizeof(RailRoute))
    memset(w.tolls, NONE, sizeof(w.tolls))
    w.claiming = False
    for i in range(2):
        walk(&w, ends[i], city_pair(ends))
    for i in range(MAX_CITIES + MAX_DEPOTS):
        if w.tolls[i] != NONE:
            call(context, &w.cheapest[i])
    for i in range(SITE_KINDS):
        spares += w.ready[i]
    w.claiming = True
    for i in range(2 if spares else 0):
        walk(&w, ends[i], city_pair(ends))


cdef i64 worth(
    Search* s, const ExactState* ledger, const Network* standing, int place, int good
) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef const Tolls* table
    cdef u64 cities
    cdef int best = 0
    if place == THE_HOLD or not p.final:
        return p.weights.hold[good] if place == THE_HOLD else p.weights.stored[good]
    table = tolls_from(p, s.tolls, standing, place, ledger.train, 0)
    cities = table.reached & ledger.demand.shows[good]
    while cities:
        best = max(best, p.board.money.final_delivery - p.toll * table.to_city[lowest(cities)])
        cities &= cities - 1
    return best * p.weights.cash


cdef inline i64 ledger_assets(const Search* s, const ExactState* ledger) noexcept nogil:
    return assets(&s.problem, s.timeline, &s.program.buys) - s.problem.weights.tokens * ledger.disguises


cdef i64 final_value(Search* s, const ExactState* ledger) noexcept nogil:
    cdef Network standing = ledger.network
    cdef i64 each[(MAX_DEPOTS + 1) * GOODS]
    cdef int count[(MAX_DEPOTS + 1) * GOODS]
    cdef int upkeep = s.problem.board.money.upkeep, lots = 0, goods = 0, place, good, i, best
    memset(standing.spare, 0, sizeof(standing.spare))
    for place in range(MAX_DEPOTS + 1):
        for good in range(GOODS):
            if ledger.goods[place][good]:
                each[lots], count[lots] = worth(s, ledger, &standing, place, good), ledger.goods[place][good]
                goods += count[lots]
                lots += 1
    cdef i64 value = ledger_assets(s, ledger) + s.problem.weights.cash * max(0, ledger.cash - goods * upkeep)
    goods = min(goods, ledger.cash // upkeep) if upkeep else goods
    while goods:
        best = 0
        for i in range(lots):
            best = i if each[i] > each[best] else best
        value += each[best] * min(goods, count[best])
        goods -= min(goods, count[best])
        each[best] = -1
    return value


cdef void count_cargo(const ExactState* ledger, int release, Cargo* cargo) noexcept nogil:
    cdef Stock* stock
    cdef int good, depot
    for good in range(GOODS):
        stock = &cargo.stock[good]
        stock.hold = stock.total = ledger.goods[THE_HOLD][good]
        stock.spill = stock.lots = 0
        for depot in range(ledger.network.depots):
            if ledger.goods[depot][good]:
                add_lot(stock, depot, ledger.goods[depot][good], release)
                stock.total += ledger.goods[depot][good]
        stock.charged = stock.total
    memcpy(cargo.left, ledger.stock, sizeof(cargo.left))


cdef inline void foresee_load(
    const ExactState* ledger, Cargo* cargo, int factory, int good, int room
) noexcept nogil:
    cdef int most = min(<int>ledger.stock[factory], room), fresh = min(<int>cargo.left[factory], most)
    may_jettison(cargo, good, most, room)
    cargo.left[factory] -= fresh
    cargo.stock[good].total += fresh
    cargo.stock[good].spill += most


cdef i64 ledger_bound(Search* s, const ExactState* ledger, int slot) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef const Pick* pick
    cdef Network net = ledger.network
    cdef Cargo cargo
    cdef Outlook o
    cdef int airship = ledger.airship, depot, action, room, lifted, i
    memset(&o, 0, sizeof(Outlook))
    o.problem, o.cache, o.network, o.demand = p, s.tolls, &net, &ledger.demand
    o.assets, o.cash, o.disguises = ledger_assets(s, ledger), ledger.cash, ledger.tokens - ledger.disguises
    o.actions = o.now = s.timeline.actions
    set_purchases(&o, &ledger.planned, ledger.airship, ledger.train)
    o.spare_actions = -o.purchases
    count_cargo(ledger, s.timeline.slot[slot].action, &cargo)
    for i in range(slot, s.timeline.slots):
        pick = &s.picks[i]
        action = s.timeline.slot[i].action
        airship += pick.kind == P_AIRSHIP
        room = p.board.capacity[p.me.team][airship]
        if pick.kind == P_FREE or pick.kind == P_AIRSHIP:
            o.action[action] = FREE if pick.kind == P_FREE else UPGRADE
            o.spare_actions += 1
        elif pick.kind == P_BOUNTY:
            o.cash += p.bounty[pick.hex]
        elif pick.kind == P_STEAL:
            steal(&cargo, pick.good)
        elif pick.kind == P_LOAD:
            foresee_load(ledger, &cargo, p.board.factory_at[pick.hex], pick.good, room)
        elif pick.kind == P_RELOAD or pick.kind == P_UNLOAD:
            depot = depot_on_edge(&net, pick.edge)
            if depot == NO_DEPOT:
                if net.spare[p.edge[pick.edge].kind] == 0:
                    return NEG_INF
                depot = place_spare(p, &net, pick.edge, NO_HEX)
            if pick.kind == P_UNLOAD:
                unload(&cargo, pick.good, depot, action, room)
            else:
                lifted = stored(&cargo.stock[pick.good], -1 if o.relays else depot)
                load_depot(&cargo, pick.good, lifted, room)
    return full_bound(&o, &s.tariffs, &cargo, s.program.broke_bound, s.floor)


# One slot whose choices are being tried. After the last slot, `slot` goes on through the depots' goods.
ctypedef struct Frame:
    Search* s
    const ExactState* ledger
    int slot, depot
    i64 bound, best


cdef inline Step* new_step(Frame* f, int kind) noexcept nogil:
    cdef Step* step = &f.s.deeds[f.slot].step
    memset(step, 0, sizeof(Step))
    step.kind = kind
    return step


cdef inline bint worth_trying(const Frame* f) noexcept nogil:
    return f.bound > f.s.floor and not f.s.stop.stopped


cdef inline void go_on(Frame* f, const ExactState* after) noexcept nogil:
    if after.cash >= 0 and worth_trying(f):
        f.best = max(f.best, fill(f.s, after, f.slot + 1))


cdef inline int aboard(const ExactState* ledger) noexcept nogil:
    cdef int count = 0, good
    for good in range(GOODS):
        count += ledger.goods[THE_HOLD][good]
    return count


cdef inline int capacity(const Problem* p, const ExactState* ledger) noexcept nogil:
    return p.board.capacity[p.me.team][ledger.airship]


# Transfers

cdef int call_at(const Problem* p, ExactState* ledger, const Pick* pick) noexcept nogil:
    """The depot at which the outline has the airship call, or NO_DEPOT if it is not built in time."""
    cdef int depot = depot_on_edge(&ledger.network, pick.edge), kind = p.edge[pick.edge].kind
    if depot == NO_DEPOT and ledger.ready[kind]:
        ledger.ready[kind] -= 1
        depot = place_spare(p, &ledger.network, pick.edge, NO_HEX)
    if depot != NO_DEPOT:
        ledger.network.hex[depot] = pick.hex
    return depot


cdef void jettison(Frame* f, ExactState* after, Step* step, int good, int excess) noexcept nogil:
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
    cdef ExactState after = f.ledger[0]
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
    cdef ExactState after = f.ledger[0]
    cdef Step* step = new_step(f, DO_STEAL)
    step.good, step.which = pick.good, p.loot[pick.edge].rival
    step.at = NO_HEX if p.loot[pick.edge].in_hold else pick.hex
    after.goods[THE_HOLD][pick.good] += 1
    if aboard(&after) <= capacity(p, &after):
        go_on(f, &after)


# Shipments

cdef void deliver(Frame* f, ExactState* after, Step* step) noexcept nogil:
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


cdef void try_loads(Frame* f, const RailRoute* haul, int good, int disguise) noexcept nogil:
    """Each number of one good on one way. `disguise` is the good that Corey passes off, plus one."""
    cdef const Problem* p = &f.s.problem
    cdef ExactState after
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


cdef void try_haul(void* frame, const RailRoute* haul) noexcept nogil:
    cdef Frame* f = <Frame*>frame
    cdef const ExactState* ledger = f.ledger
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
    cdef const ExactState* ledger = f.ledger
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
    cdef ExactState after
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
    cdef ExactState after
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
    cdef ExactState after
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
    cdef ExactState after = f.ledger[0]
    new_step(f, DO_AIRSHIP)
    after.airship += 1
    after.cash -= f.s.problem.board.airship_price[after.airship]
    after.planned.airships -= 1
    go_on(f, &after)


cdef void take_bounty(Frame* f, const Pick* pick) noexcept nogil:
    cdef ExactState after = f.ledger[0]
    after.cash += f.s.problem.bounty[pick.hex]
    go_on(f, &after)


# The end of the round

cdef void try_final_haul(void* frame, const RailRoute* haul) noexcept nogil:
    cdef Frame* f = <Frame*>frame
    cdef ExactState after
    if haul.claims:
        after = f.ledger[0]
        claim(&f.s.problem, &after, haul)
        go_on(f, &after)


cdef void finish(Frame* f) noexcept nogil:
    """Spare depots may still open ways for the final delivery: try that for each depot's goods in turn."""
    cdef Search* s = f.s
    cdef const ExactState* ledger = f.ledger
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


cdef inline bint is_new(Search* s, const ExactState* ledger, int slot) noexcept nogil:
    cdef u64 key = hash_words(ledger, sizeof(ExactState) >> 3)
    key = scramble(key + s.rest_key[min(slot, s.timeline.slots)] + max(0, slot - s.timeline.slots))
    if s.seen[key % SEEN_SLOTS] == key and not s.exhaustive:
        return False
    s.seen[key % SEEN_SLOTS] = key
    return True


cdef inline bint is_decided(int pick) noexcept nogil:
    return not (P_LOAD <= pick <= P_FREE or pick == P_AIRSHIP)


cdef i64 fill(Search* s, const ExactState* ledger, int slot) noexcept nogil:
    cdef int slots = s.timeline.slots
    cdef Frame f = Frame(s=s, ledger=ledger, slot=slot, depot=0, bound=NEG_INF, best=NEG_INF)
    while f.slot < slots and is_decided(s.picks[f.slot].kind):
        f.slot += 1
    if not count_node(s) or not is_new(s, ledger, f.slot):
        return NEG_INF
    cdef i64 bound = ledger_bound(s, ledger, min(f.slot, slots))
    cdef const Pick* pick = &s.picks[min(f.slot, slots - 1)] if slots else NULL
    f.bound = -NEG_INF if s.exhaustive else bound
    if not worth_trying(&f):
        return NEG_INF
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


cdef void open_ledger(const Search* s, ExactState* ledger) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef int depot, good
    memset(ledger, 0, sizeof(ExactState))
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
    cdef ExactState ledger
    s.horizon = horizon
    open_ledger(s, &ledger)
    key_the_rest(s, horizon != NO_HORIZON)
    memset(s.deeds, 0, s.timeline.slots * sizeof(SlotAction))
    return fill(s, &ledger, 0)
