from libc.string cimport memcpy, memset

from kingsolve._kernels.best_round.bound cimport upper_bound
from kingsolve._kernels.best_round.context cimport (
    HOLD, PICK_AIRSHIP, PICK_LANDING, PICK_LOAD, PICK_OPEN, PICK_RELOAD, PICK_STEAL, PICK_UNLOAD, SEEN_SLOTS,
    Pick, RailRoute, SlotAction, bans_cards, count_node, count_picks,
)
from kingsolve._kernels.best_round.extract cimport extract_plan
from kingsolve._kernels.best_round.problem cimport (
    NEG_INF, NO_DEPOT, SITE_KINDS, SLOT_FREE_SHIPMENT, Demand, Problem, Purchases, asset_value, count_depots,
    depot_on_edge, hold_capacity, other_end, place_depot, sum_prices, toll_cost,
)
from kingsolve._kernels.best_round.sale_bounds cimport (
    ACTION_OPEN, ACTION_UPGRADE, Supply, add_lot, can_deliver, final_price, load_depot, load_factory, steal,
    tolls_from, unload,
)
from kingsolve._kernels.core.bits cimport bit, hash_words, mix64, u8, u16
from kingsolve._kernels.core.board cimport (
    BISHOP, COREY, FLORA, GOODS, MAX_CITIES, MAX_DEPOTS, NONE, NO_HEX, city_pair,
)
from kingsolve._kernels.core.state cimport (
    DO_AIRSHIP, DO_BUILD, DO_FUNDS, DO_LOAD, DO_PASS, DO_SHIP, DO_STEAL, DO_TRAIN, DO_TRANSFORM, DO_UNLOAD,
    Step, tiles_in,
)

cdef enum:
    FIRST_SEEN_SLOTS = 4096

# One slot whose choices are being tried. After the last slot, `slot` counts on through the depots' goods.
ctypedef struct Node:
    Search* s
    const Problem* p
    const ExactState* state
    int slot, depot     # depot: the one whose routes are being tried
    i64 bound, best

ctypedef void (*OnRoute)(Node* n, const RailRoute* route) noexcept nogil

# A depth-first walk over the rail routes from one depot.
ctypedef struct Walk:
    Node* n
    OnRoute callback
    int source          # the depot's edge
    u64 cities
    bint to_depots, placing
    u8 built[SITE_KINDS + 1]            # the last entry is for NO_SITE
    RailRoute route
    u8 tolls[MAX_CITIES + MAX_DEPOTS]   # the fewest without placing a depot: to cities, then to depots
    RailRoute cheapest[MAX_CITIES + MAX_DEPOTS]


# Rail routes

cdef inline void arrive(Walk* w, int end) noexcept nogil:
    cdef int tolls = w.route.tolls if toll_cost(w.n.p, w.route.tolls) else 0
    if tolls < w.tolls[end] and w.placing:
        w.callback(w.n, &w.route)
    elif tolls < w.tolls[end]:
        w.tolls[end], w.cheapest[end] = tolls, w.route


cdef void cross(Walk* w, int edge, int there, u64 passed, bint own, bint places) noexcept nogil:
    cdef RailRoute before = w.route
    w.route.edge[w.route.stops] = edge
    w.route.own |= own << w.route.stops
    w.route.placed |= places << w.route.stops
    if own and w.to_depots:
        w.route.to_depot = True
        if places:
            w.callback(w.n, &w.route)
        else:
            arrive(w, MAX_CITIES + depot_on_edge(&w.n.state.network, edge))
        w.route.to_depot = False
    if w.route.stops + 1 < w.n.state.train and not passed >> there & 1:
        w.route.stops += 1
        w.route.tolls += not own
        walk(w, there, passed)
    w.route = before


cdef void walk(Walk* w, int city, u64 passed) noexcept nogil:
    cdef const Problem* p = w.n.p
    cdef int i, edge, there
    if w.cities >> city & 1:
        w.route.city = city
        arrive(w, city)
    if w.route.stops + 1 == w.n.state.train and not w.to_depots:
        return
    # A route that returns to a city, even only as the far end of its last link, has a shorter equivalent.
    passed |= bit(city)
    for i in range(p.first_at_city[city], p.first_at_city[city + 1]):
        edge = p.at_city[i]
        there = other_end(p, edge, city)
        if edge == w.source or (w.route.stops and passed >> there & 1):
            continue
        if depot_on_edge(&w.n.state.network, edge) != NO_DEPOT:
            cross(w, edge, there, passed, True, False)
            continue
        if p.edge[edge].rival_depot != NO_HEX:
            cross(w, edge, there, passed, False, False)
        if w.placing and w.built[p.edge[edge].kind]:
            w.built[p.edge[edge].kind] -= 1
            cross(w, edge, there, passed, True, True)
            w.built[p.edge[edge].kind] += 1


cdef void each_route(Node* n, int depot, u64 cities, bint to_depots, OnRoute callback) noexcept nogil:
    """Calls back with the cheapest route over placed depots to each of `cities` and, if `to_depots`, to
    each own depot. Then with every route that is cheaper, or goes further, by placing more depots.
    """
    cdef Walk w
    cdef int i
    n.depot = depot
    w.n, w.callback, w.source = n, callback, n.state.network.edge[depot]
    w.cities, w.to_depots, w.placing, w.built[SITE_KINDS] = cities, to_depots, False, 0
    cdef const u8* ends = &n.p.edge[w.source].ends[0]
    memcpy(w.built, n.state.built, SITE_KINDS)
    memset(&w.route, 0, sizeof(RailRoute))
    memset(w.tolls, NONE, sizeof(w.tolls))
    for i in range(2):
        walk(&w, ends[i], city_pair(ends))
    for i in range(MAX_CITIES + MAX_DEPOTS):
        if w.tolls[i] != NONE:
            callback(n, &w.cheapest[i])
    w.placing = True
    for i in range(2 if count_depots(w.built) else 0):
        walk(&w, ends[i], city_pair(ends))


cdef inline int place_built(const Problem* p, ExactState* state, int edge) noexcept nogil:
    state.built[p.edge[edge].kind] -= 1
    return place_depot(p, &state.network, edge, NO_HEX)


cdef inline void place_along(const Problem* p, ExactState* state, const RailRoute* route) noexcept nogil:
    cdef int i
    for i in range(route.stops + route.to_depot):
        if route.placed >> i & 1:
            place_built(p, state, route.edge[i])


# The value of a state: at most before the end of the round, and exactly at its end

cdef void relax(const Search* s, const ExactState* state, int slot, RemainingRound* r) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef const Purchases* buys = &state.to_buy
    cdef Supply* supply
    cdef int good, depot
    memset(r, 0, <char*>r.supply - <char*>r)    # the rest is large, and is set below as far as it is read
    r.problem, r.toll_cache, r.network, r.demand = p, s.toll_cache, state.network, &state.demand
    r.assets = asset_value(p, s.timeline, &s.purchases.buys) - p.weights.tokens * state.disguises
    r.cash, r.purchases = state.cash, sum_prices(p, buys, state.airship, state.train, r.spent)
    r.train, r.capacity = state.train + buys.trains, max(1, hold_capacity(p, state.airship + buys.airships))
    r.relays, r.transforms, r.disguises = buys.relays, buys.transforms, state.tokens - state.disguises
    r.actions, r.now, r.spare_actions = s.timeline.actions, s.timeline.actions, -r.purchases
    memcpy(r.stock, state.stock, sizeof(r.stock))
    for good in range(GOODS):
        supply = &r.supply[good]
        supply.hold = supply.total = state.goods[HOLD][good]
        supply.maybe_aboard = supply.lots = 0
        for depot in range(state.network.depots):
            if state.goods[depot][good]:
                add_lot(supply, depot, state.goods[depot][good], s.timeline.slot[slot].action)
                supply.total += state.goods[depot][good]
        supply.liable = supply.total


cdef i64 state_bound(Search* s, const ExactState* state, int slot) noexcept nogil:
    """With the itinerary's picks from `slot` on still to come."""
    cdef const Problem* p = &s.problem
    cdef const Pick* pick
    cdef RemainingRound r
    cdef int airship = state.airship, action, capacity, factory, depot, i
    relax(s, state, slot, &r)
    for i in range(slot, s.timeline.slots):
        pick, action = &s.picks[i], s.timeline.slot[i].action
        airship += pick.kind == PICK_AIRSHIP
        capacity = hold_capacity(p, airship)
        if pick.kind == PICK_OPEN or pick.kind == PICK_AIRSHIP:
            r.action[action] = ACTION_OPEN if pick.kind == PICK_OPEN else ACTION_UPGRADE
            r.spare_actions += 1
        elif pick.kind == PICK_LANDING:
            r.cash += p.bounty[pick.hex]
        elif pick.kind == PICK_STEAL:
            steal(&r.supply[pick.good])
        elif pick.kind == PICK_LOAD:
            factory = p.board.factory_at[pick.hex]
            load_factory(&r, pick.good, factory, state.stock[factory], capacity)
            r.supply[pick.good].maybe_aboard += min(<int>state.stock[factory], capacity)
        elif pick.kind == PICK_RELOAD or pick.kind == PICK_UNLOAD:
            depot = depot_on_edge(&r.network, pick.edge)
            if depot == NO_DEPOT:
                if r.network.unplaced[p.edge[pick.edge].kind] == 0:
                    return NEG_INF
                depot = place_depot(p, &r.network, pick.edge, NO_HEX)
            if pick.kind == PICK_UNLOAD:
                unload(&r.supply[pick.good], depot, action, capacity)
            else:
                load_depot(&r, pick.good, depot, capacity)
    if not can_deliver(&r, state.traits.deliveries):
        return NEG_INF
    return upper_bound(&r, NULL, s.purchases.no_cash_bound, s.cutoff)


cdef i64 give_up_cost(const RemainingRound* r, int place, int good) noexcept nogil:
    """The value of one good that is left at the end of the round; in the last round, in dollars."""
    cdef const Problem* p = r.problem
    if not p.final:
        return p.weights.hold[good] if place == HOLD else p.weights.stored[good]
    return 0 if place == HOLD else final_price(p, tolls_from(r, place, 0), r.demand.shows[good])


cdef i64 final_value(const Search* s, const ExactState* state) noexcept nogil:
    """NEG_INF if the round ends with less cash than the what-if keeps."""
    cdef RemainingRound r
    cdef i64 each[(MAX_DEPOTS + 1) * GOODS]
    cdef int count[(MAX_DEPOTS + 1) * GOODS]
    cdef int upkeep = s.problem.board.money.upkeep, lots = 0, goods = 0, place, good, i, best
    relax(s, state, s.timeline.slots, &r)
    memset(r.network.unplaced, 0, SITE_KINDS)   # which makes the toll tables exact
    for place in range(MAX_DEPOTS + 1):
        for good in range(GOODS):
            if state.goods[place][good]:
                each[lots], count[lots] = give_up_cost(&r, place, good), state.goods[place][good]
                goods += count[lots]
                lots += 1
    cdef i64 cash = max(0, state.cash - goods * upkeep), kept = 0
    # The player keeps the most valuable goods whose upkeep can be paid.
    goods = min(goods, state.cash // upkeep) if upkeep else goods
    while goods:
        best = 0
        for i in range(lots):
            best = i if each[i] > each[best] else best
        kept += each[best] * min(goods, count[best])
        goods -= min(goods, count[best])
        each[best] = -1
    if s.problem.final:
        cash, kept = cash + kept, 0
    return r.assets + s.problem.weights.cash * cash + kept if cash >= s.problem.keep_cash else NEG_INF


# The choices in one slot

cdef inline Step* new_step(Node* n, int kind, ExactState* after) noexcept nogil:
    """Starts the slot's step, and copies the node's state to `after`."""
    cdef Step* step = &n.s.actions[n.slot].step
    memset(step, 0, sizeof(Step))
    step.kind = kind
    after[0] = n.state[0]
    return step


cdef inline bint can_improve(const Node* n) noexcept nogil:
    return n.bound > n.s.cutoff and not n.s.stop.stopped


cdef inline void descend(Node* n, const ExactState* after) noexcept nogil:
    if after.cash >= 0 and can_improve(n):
        n.best = max(n.best, visit(n.s, after, n.slot + 1))


cdef inline int free_room(const Problem* p, const ExactState* state) noexcept nogil:
    cdef int room = hold_capacity(p, state.airship), good
    for good in range(GOODS):
        room -= state.goods[HOLD][good]
    return room


cdef void try_jettisons(Node* n, ExactState* after, Step* step, int good, int excess) noexcept nogil:
    cdef int count
    if excess <= 0:
        descend(n, after)
    elif good < GOODS:
        for count in range(1 if good == step.good else min(excess, <int>after.goods[HOLD][good]) + 1):
            step.jettison[good] = count
            after.goods[HOLD][good] -= count
            try_jettisons(n, after, step, good + 1, excess - count)
            after.goods[HOLD][good] += count
        step.jettison[good] = 0


cdef void try_transfers(Node* n, const Pick* pick) noexcept nogil:
    cdef ExactState after
    cdef Step* step = new_step(n, DO_UNLOAD if pick.kind == PICK_UNLOAD else DO_LOAD, &after)
    cdef u16* source
    cdef u16* target = &after.goods[HOLD][pick.good]
    cdef int depot, most, count
    if pick.kind == PICK_LOAD:
        source = &after.stock[n.p.board.factory_at[pick.hex]]
        after.traits.factories |= bit(n.p.board.factory_at[pick.hex])
    else:
        depot = depot_on_edge(&after.network, pick.edge)
        if depot == NO_DEPOT:
            if not after.built[n.p.edge[pick.edge].kind]:
                return      # it was not built in time
            depot = place_built(n.p, &after, pick.edge)
        after.network.hex[depot], source = pick.hex, &after.goods[depot][pick.good]
    most = min(<int>source[0], hold_capacity(n.p, after.airship) - target[0])
    if pick.kind == PICK_UNLOAD:
        most, source, target = target[0], target, source
    for count in range(most, 0, -1):
        step.good, step.count = pick.good, count
        source[0] -= count
        target[0] += count
        try_jettisons(n, &after, step, 0, -free_room(n.p, &after))
        source[0] += count
        target[0] -= count


cdef void try_fixed_pick(Node* n, const Pick* pick) noexcept nogil:
    """A pick that leaves no choice: an upgrade of the airship, a theft or a bounty."""
    cdef ExactState after
    cdef Step* step = new_step(n, DO_PASS, &after)
    if pick.kind == PICK_AIRSHIP:
        step.kind = DO_AIRSHIP
        after.airship += 1
        after.cash -= n.p.board.airship_price[after.airship]
        after.to_buy.airships -= 1
    elif pick.kind == PICK_STEAL:
        if free_room(n.p, &after) <= 0:
            return
        step.kind, step.good, step.which = DO_STEAL, pick.good, n.p.loot[pick.edge].rival
        step.at = NO_HEX if n.p.loot[pick.edge].in_hold else pick.hex
        after.goods[HOLD][pick.good] += 1
    else:
        after.cash += n.p.bounty[pick.hex]
    descend(n, &after)


cdef void deliver(Node* n, ExactState* after, Step* step) noexcept nogil:
    """Updates the city's demand, and tries each tile that Flora can lay if the shipment fills it."""
    cdef Demand* demand = &after.demand
    cdef int city = step.city - 1, good
    cdef bint new_tile = n.p.me.character == FLORA and demand.printed >> city & 1 and tiles_in(demand.discard)
    cdef Demand filled
    after.traits.deliveries[step.good] |= bit(city)
    step.withhold = n.p.me.character == BISHOP      # dominance: more room is never worse
    demand.room[city] -= step.count - step.withhold
    if demand.room[city] == 0:
        demand.wants[step.good] &= ~bit(city)
        demand.printed &= ~bit(city)
    if demand.room[city] or not new_tile:
        descend(n, after)
        return
    filled = demand[0]
    for good in range(GOODS):
        if filled.discard[good]:
            step.new_demand, demand[0] = good + 1, filled
            demand.discard[good] -= 1
            demand.room[city] = n.p.board.tile_demand
            demand.wants[good] |= bit(city) & ~n.p.barred_deliveries[good]
            demand.shows[good] |= bit(city)
            descend(n, after)


cdef void try_amounts(Node* n, const RailRoute* route, int good, int disguise) noexcept nogil:
    """Ships each amount of one good on one route. `disguise` is the good that Corey disguises, plus one."""
    cdef ExactState after
    cdef Step* step
    cdef int most = n.state.goods[n.depot][good] + (disguise > 0), count
    if not route.to_depot:
        most = min(most, <int>n.state.demand.room[route.city])
    for count in range(most, 0, -1):
        step, n.s.actions[n.slot].route = new_step(n, DO_SHIP, &after), route[0]
        step.at, step.good, step.count, step.other_good = n.depot, good, count, disguise
        place_along(n.p, &after, route)
        after.cash -= count * toll_cost(n.p, route.tolls)
        after.goods[n.depot][good] -= count - (disguise > 0)
        if disguise:
            after.goods[n.depot][disguise - 1] -= 1
            after.disguises += 1
        if route.to_depot:
            step.to = depot_on_edge(&after.network, route.edge[route.stops])
            after.goods[step.to][good] += count
            after.to_buy.relays -= 1
            descend(n, &after)
        else:
            step.city = route.city + 1
            after.cash += count * n.p.price[good]
            deliver(n, &after, step)


cdef void try_route(Node* n, const RailRoute* route) noexcept nogil:
    cdef int good, other
    for good in range(GOODS if can_improve(n) else 0):
        if route.to_depot:
            try_amounts(n, route, good, 0)
        elif n.state.demand.wants[good] >> route.city & 1:
            for other in range(GOODS if n.state.disguises < n.state.tokens else 0):
                if other != good and n.state.goods[n.depot][other]:
                    try_amounts(n, route, good, other + 1)
            try_amounts(n, route, good, 0)


cdef void try_shipments(Node* n, bint to_cities) noexcept nogil:
    cdef const ExactState* state = n.state
    cdef u64 cities
    cdef int depot, good, total
    for depot in range(state.network.depots):
        cities = total = 0
        for good in range(GOODS):
            total += state.goods[depot][good]
            if to_cities and (state.goods[depot][good] or state.disguises < state.tokens):
                cities |= state.demand.wants[good]
        if total and (cities or state.to_buy.relays):
            each_route(n, depot, cities, state.to_buy.relays > 0, try_route)


cdef void try_purchases(Node* n) noexcept nogil:
    cdef ExactState after
    cdef Step* step
    cdef int kind, place, good, into
    for kind in range(SITE_KINDS):
        if n.state.to_buy.builds[kind]:
            new_step(n, DO_BUILD, &after).at = kind
            after.cash -= n.p.site_price[kind]
            after.to_buy.builds[kind] -= 1
            after.built[kind] += 1
            descend(n, &after)
    if n.state.to_buy.trains:
        new_step(n, DO_TRAIN, &after)
        after.train += 1
        after.cash -= n.p.board.train_price[after.train]
        after.to_buy.trains -= 1
        descend(n, &after)
    # A transform in the hold needs room for one more good.
    for place in range(HOLD + (free_room(n.p, n.state) > 0) if n.state.to_buy.transforms else 0):
        for good in range(GOODS):
            for into in range(GOODS if n.state.goods[place][good] else 0):
                if into != good:
                    step = new_step(n, DO_TRANSFORM, &after)
                    step.at, step.good, step.other_good = place, good, into + 1
                    after.goods[place][good] -= 1
                    after.goods[place][into] += 2
                    after.to_buy.transforms -= 1
                    descend(n, &after)


cdef void try_actions(Node* n) noexcept nogil:
    cdef const Purchases* buys = &n.state.to_buy
    cdef int needed = count_depots(buys.builds) + buys.trains + buys.transforms + buys.relays
    cdef bint spare = count_picks(n.s, PICK_OPEN, n.slot, n.s.timeline.slots) > needed
    cdef bint only_ships = n.s.timeline.slot[n.slot].kind == SLOT_FREE_SHIPMENT
    cdef ExactState after
    if not only_ships:
        try_purchases(n)
    try_shipments(n, spare)
    if spare and not only_ships:
        new_step(n, DO_FUNDS, &after)
        after.cash += n.p.board.money.funds
        descend(n, &after)


cdef void try_final_route(Node* n, const RailRoute* route) noexcept nogil:
    cdef ExactState after
    if route.placed:
        after = n.state[0]
        place_along(n.p, &after, route)
        descend(n, &after)


cdef void finish_round(Node* n) noexcept nogil:
    """Scores the plan. Then tries the unplaced depots on the final delivery's routes, one lot at a time."""
    cdef Search* s = n.s
    cdef const ExactState* state = n.state
    cdef i64 value = final_value(s, state)
    cdef int first = n.slot - s.timeline.slots, lot
    if value > s.cutoff and extract_plan(s, state):
        n.best = value
        if not s.exhaustive:
            s.cutoff = value
    for lot in range(first, state.network.depots * GOODS if n.p.final and count_depots(state.built) else 0):
        if state.goods[lot // GOODS][lot % GOODS] and can_improve(n):
            n.slot = s.timeline.slots + lot
            each_route(n, lot // GOODS, state.demand.shows[lot % GOODS], False, try_final_route)


# The search

cdef inline bint is_new(Search* s, const ExactState* state, int slot) noexcept nogil:
    cdef u64 key = hash_words(state, sizeof(ExactState) >> 3)
    key = mix64(key + s.suffix_key[min(slot, s.timeline.slots)] + max(0, slot - s.timeline.slots))
    cdef u64 slots = s.seen_slots
    if 4 * s.seen_keys >= slots and slots < SEEN_SLOTS:
        s.seen_slots = 4 * slots if slots else FIRST_SEEN_SLOTS
        memset(s.seen + slots, 0, (s.seen_slots - slots) * sizeof(u64))
    cdef u64* slot_of_key = &s.seen[key & (s.seen_slots - 1)]
    if slot_of_key[0] == key and not s.exhaustive:
        return False
    s.seen_keys += 1
    slot_of_key[0] = key
    return True


cdef inline bint changes_state(int pick) noexcept nogil:
    return PICK_LOAD <= pick <= PICK_OPEN or pick == PICK_AIRSHIP


cdef i64 visit(Search* s, const ExactState* state, int slot) noexcept nogil:
    cdef int slots = s.timeline.slots
    while slot < slots and not changes_state(s.picks[slot].kind):
        slot += 1
    if not count_node(s) or not is_new(s, state, slot):
        return NEG_INF
    cdef i64 bound = state_bound(s, state, min(slot, slots))
    cdef i64 limit = -NEG_INF if s.exhaustive and (slot < slots or bound > NEG_INF) else bound
    cdef Node n = Node(s=s, p=&s.problem, state=state, slot=slot, depot=0, bound=limit, best=NEG_INF)
    if not can_improve(&n):
        return NEG_INF
    if slot >= s.horizon:
        return bound
    if slot >= slots:
        finish_round(&n)
    elif s.picks[slot].kind == PICK_OPEN:
        try_actions(&n)
    elif s.picks[slot].kind <= PICK_UNLOAD:
        try_transfers(&n, &s.picks[slot])
    else:
        try_fixed_pick(&n, &s.picks[slot])
    s.unsound += n.best > bound
    return n.best


cdef void initial_state(const Search* s, ExactState* state) noexcept nogil:
    cdef const Problem* p = &s.problem
    cdef int depot, good
    memset(state, 0, sizeof(ExactState))
    state.demand, state.network, state.to_buy = p.demand, p.network, s.purchases.buys
    state.cash, state.airship, state.train = p.me.cash, p.me.airship, p.me.train
    state.tokens = p.me.tokens if p.me.character == COREY else 0
    memcpy(state.network.unplaced, state.to_buy.builds, SITE_KINDS)
    memcpy(state.stock, p.start.stock, sizeof(state.stock))
    for good in range(GOODS):
        state.goods[HOLD][good] = p.me.hold[good]
        for depot in range(p.me.depot_count):
            state.goods[depot][good] = p.me.depots[depot].goods[good]


cdef inline u64 pick_key(const Search* s, int slot) noexcept nogil:
    """Leaves out the amounts that the bound assumed."""
    cdef const Pick* pick = &s.picks[slot]
    cdef u64 kinds = pick.kind | pick.good << 4 | s.timeline.slot[slot].kind << 8
    return kinds | <u64>pick.hex << 16 | <u64>pick.edge << 32


cdef u64 itinerary_key(const Search* s) noexcept nogil:
    cdef u64 key = s.purchases.key
    cdef int i
    for i in range(s.timeline.slots):
        key = mix64(key + pick_key(s, i))
    return key


cdef void set_suffix_keys(Search* s) noexcept nogil:
    """Itineraries that end alike share transpositions, except in a shortlist or when cards are banned."""
    cdef bint separate = s.horizon != NO_HORIZON or bans_cards(s)
    cdef u64 key = s.purchases.key, salt = mix64(itinerary_key(s) + s.restarts) if separate else 0
    cdef int i
    for i in range(s.timeline.slots, -1, -1):
        if i < s.timeline.slots and changes_state(s.picks[i].kind):
            key = mix64(key + pick_key(s, i))
        s.suffix_key[i] = key + salt


cdef i64 search_amounts(Search* s, int horizon) noexcept nogil:
    cdef ExactState state
    s.horizon = horizon
    initial_state(s, &state)
    set_suffix_keys(s)
    memset(s.actions, 0, s.timeline.slots * sizeof(SlotAction))
    return visit(s, &state, 0)
