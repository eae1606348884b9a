from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport bit, lowest, members, u16, u32, u64, u8
from kingsolve._kernels.core.board cimport (
    AURELIA, BISHOP, COREY, ELI, EVA, EZEKIEL, FLORA, GOODS, MAX_CITIES, MAX_DEPOTS, MAX_WAGER, NONE, NO_HEX,
    SEBASTIAN, TURNS, Board, can_land, city_pair,
)
from kingsolve._kernels.core.codes cimport (
    C_BUILD, C_HEX, C_LINK, C_REFLY, C_STEAL, C_TRACK, C_TRANSFORM, MAX_CHOICES,
)
from kingsolve._kernels.core.state cimport (
    ASK_SITE_LINK, DO_ADJUST, DO_AIRSHIP, DO_BUILD, DO_FUNDS, DO_LOAD, DO_SHIP, DO_TRAIN, DO_UNLOAD, Depot,
    Player, State, Step, can_upgrade, capacity, copy_state, depot_at, depot_on, depot_price, link_ends, price,
    score, tiles_in, toll_rate, unseen_cards, wanted,
)
from kingsolve._kernels.evaluation.access cimport MapTables, MarketAccess, flights_from
from kingsolve._kernels.evaluation.features cimport MomentInfo
from kingsolve._kernels.rules.apply cimport most_to_load
from kingsolve._kernels.rules.movegen cimport legal_choices
from kingsolve._kernels.rules.rail cimport Routes, Run, cheapest, find_routes, route_cost, routes_from
from kingsolve._kernels.rules.step cimport note, whole_steps

cdef enum:
    MAX_LISTED = 512          # of an ability's steps are looked at
    MAX_OF_A_KIND = 40  # shipments, or uses of an ability, are offered
    FEW_SITES = 4       # with more than these, the search is thorough in other ways too


cdef inline Step* add_step(Step* out, int* count, int kind, int good, int amount) noexcept nogil:
    cdef Step* step = &out[count[0]]
    count[0] += 1
    memset(step, 0, sizeof(Step))
    step.kind, step.good, step.count = kind, good, amount
    return step


cdef int steps_from(const State* s, const Board* b, int choice, Step* out, int room) noexcept nogil:
    cdef State draft
    copy_state(&draft, s)
    note(&draft, b, choice)
    return min(room, whole_steps(&draft, b, out, 0, room))


cdef void choose_jettison(
    const State* s, const Board* b, const MarketAccess* o, Step* step, int excess
) noexcept nogil:
    """The goods that would sell for the least go first."""
    cdef const Player* p = &s.players[s.mover]
    cdef int good, worst, loss, least
    while excess:
        worst = least = -1
        for good in range(GOODS):
            if good != step.good and p.hold[good] > step.jettison[good]:
                loss = price(s, b, good) * (1 + (p.hold[good] - step.jettison[good] <= o.most_room[good]))
                if worst < 0 or loss < least:
                    worst, least = good, loss
        step.jettison[worst] += 1
        excess -= 1


cdef int candidate_transfers(
    const MapTables* j, const State* s, const MarketAccess* o, Step* out
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[s.mover]
    cdef const Depot* depot
    cdef int space = capacity(b, p) - p.aboard, count = 0, good, most, room
    if b.factory_at[p.ship] != NONE:
        good = b.makes[b.factory_at[p.ship]]
        most, room = most_to_load(s, b, p, good), o.most_room[good] - p.hold[good]
        if min(most, space) > 0:
            add_step(out, &count, DO_LOAD, good, min(most, space))
        if 0 < room < min(most, space):
            add_step(out, &count, DO_LOAD, good, room)
        if most > space:
            choose_jettison(s, b, o, add_step(out, &count, DO_LOAD, good, most), most - space)
        return count
    depot = depot_at(p, p.ship) if p.aboard or p.stored else NULL
    for good in range(GOODS if depot != NULL else 0):
        room = o.room[depot - p.depots][good] - depot.goods[good]
        if p.hold[good]:
            add_step(out, &count, DO_UNLOAD, good, p.hold[good])
        if 0 < room < p.hold[good]:
            add_step(out, &count, DO_UNLOAD, good, room)
        if room < 0 < space:
            add_step(out, &count, DO_LOAD, good, min(-room, space))
    return count


cdef int candidate_thefts(const MapTables* j, const State* s, Step* out) noexcept nogil:
    return steps_from(s, j.board, C_STEAL, out, MAX_THEFTS)


cdef void set_route(
    const State* s, const Board* b, const Routes* routes, int city, Step* step
) noexcept nogil:
    """The stops on the way to the city. A toll goes to the owner with the lowest score."""
    cdef int leg = routes.best[city], i, owner, link
    cdef u64 owners
    while routes.legs[leg].previous >= 0:
        step.stops += 1
        leg = routes.legs[leg].previous
    leg = routes.best[city]
    for i in range(step.stops - 1, -1, -1):
        link = routes.legs[leg].link
        owners = bit(s.mover) if s.owners[link] >> s.mover & 1 else s.owners[link]
        owner = lowest(owners)
        while owners:
            if score(b, &s.players[lowest(owners)]) < score(b, &s.players[owner]):
                owner = lowest(owners)
            owners &= owners - 1
        step.via[i] = depot_on(&s.players[owner], link).hex
        leg = routes.legs[leg].previous


cdef int with_abilities(const State* s, const Board* b, int each, Step* out, int count) noexcept nogil:
    """Completes and varies the last sale, in which a good earns `each`. Adds at most five."""
    cdef const Player* p = &s.players[s.mover]
    cdef Step sale = out[count - 1]
    cdef const Depot* depot = depot_at(p, sale.at)
    cdef int room = s.room[sale.city - 1], good
    if p.character == BISHOP:
        out[count] = sale
        out[count].withhold = True
        count += 1
    elif p.character == SEBASTIAN and sale.count * b.money.wager_bonus > GOODS * b.money.wager:
        if p.cash + sale.count * each >= MAX_WAGER * b.money.wager:
            out[count - 1].wager = MAX_WAGER
    elif p.character == FLORA and sale.count == room and s.tile[sale.city - 1] == NONE:
        count -= tiles_in(s.discard) > 0
        for good in range(GOODS):
            out[count] = sale
            out[count].new_demand = good + 1
            count += s.discard[good] > 0
    elif p.character == COREY and p.tokens and sale.count < room:
        count -= sale.count == 0
        sale.count += 1
        for good in range(GOODS):
            out[count] = sale
            out[count].other_good = good + 1
            count += good != sale.good and depot.goods[good] > 0
    return count


cdef int add_sales(
    const State* s, const Board* b, const Depot* depot, const Routes* routes, int good, Step* out, int count
) noexcept nogil:
    """To the two cities that pay the most."""
    cdef const Player* p = &s.players[s.mover]
    cdef u64 left = routes.reached, cities
    cdef int best, best_each, most, city, each, takings
    cdef Step* step
    for _ in range(2):
        best, most, best_each, cities = NONE, 0, 0, left
        while cities:
            city = lowest(cities)
            cities &= cities - 1
            each = price(s, b, good) - toll_rate(b, p) * <int>route_cost(routes, city)
            takings = each * min(max(1, <int>depot.goods[good]), <int>s.room[city])
            if wanted(s, b, city) == good and takings > most:
                best, most, best_each = city, takings, each
        if best == NONE or count > MAX_OF_A_KIND:
            break
        left &= ~bit(best)
        step = add_step(out, &count, DO_SHIP, good, min(depot.goods[good], s.room[best]))
        step.at, step.city = depot.hex, best + 1
        set_route(s, b, routes, best, step)
        count = with_abilities(s, b, best_each, out, count)
    return count


cdef int add_relay(
    const State* s, const Board* b, const MarketAccess* o, const Depot* depot, int good, Step* out, int count
) noexcept nogil:
    """Goods that no city in reach wants go on to a depot that can sell them."""
    cdef const Player* p = &s.players[s.mover]
    cdef u64 outlets = o.outlets[good]
    cdef Routes routes
    cdef Run run
    cdef const Depot* target
    cdef Step* step
    cdef int city
    run.seat, run.stops, run.barred, run.fees = s.mover, p.train - 1, 0, NULL
    run.start, run.source = city_pair(link_ends(s, b, depot.link)), depot.link
    while outlets and count <= MAX_OF_A_KIND:
        target = &p.depots[lowest(outlets)]
        outlets &= outlets - 1
        run.target = target.link
        find_routes(s, b, &run, &routes)
        city = cheapest(&routes, city_pair(link_ends(s, b, target.link)))
        if city != NONE and p.cash >= depot.goods[good] * toll_rate(b, p) * <int>route_cost(&routes, city):
            step = add_step(out, &count, DO_SHIP, good, depot.goods[good])
            step.at, step.to = depot.hex, target.hex
            set_route(s, b, &routes, city, step)
            break
    return count


cdef int add_shipments(
    const State* s, const Board* b, const MarketAccess* o, Step* out, int count
) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef const Depot* depot
    cdef Routes routes
    cdef bint disguises = p.character == COREY and p.tokens > 0
    cdef int i, good
    for i in range(p.depot_count if p.stored else 0):
        depot = &p.depots[i]
        routes.reached = 0
        for good in range(GOODS if depot.total else 0):
            if o.room[i][good] and (depot.goods[good] or disguises):
                if routes.reached == 0:
                    routes_from(s, b, s.mover, depot.link, &routes)
                count = add_sales(s, b, depot, &routes, good, out, count)
            elif depot.goods[good] > 1:
                count = add_relay(s, b, o, depot, good, out, count)
    return count


# The most promising of some steps, the best first.
ctypedef struct TopSteps:
    int count, most
    float promise[MAX_SITES]
    Step* steps


cdef inline void keep_if_top(TopSteps* picks, const Step* step, float promise) noexcept nogil:
    cdef int i = min(picks.count, picks.most - 1)
    if picks.count == picks.most and promise <= picks.promise[i]:
        return
    picks.count = i + 1
    while i > 0 and picks.promise[i - 1] < promise:
        picks.promise[i], picks.steps[i] = picks.promise[i - 1], picks.steps[i - 1]
        i -= 1
    picks.promise[i], picks.steps[i] = promise, step[0]


cdef inline float site_score(
    const MapTables* j, const State* s, const MomentInfo* t, const float* appeal, const u8* ends, int at
) noexcept nogil:
    """A depot is good beside open cities, where the cargo can land next, and near what they want."""
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[s.mover]
    cdef bint in_reach = flights_from(j, p.ship)[at] & t.next != 0
    cdef float best = 0
    cdef int i, good, room, goods
    cdef u64 makers
    for i in range(2):
        good, room = wanted(s, b, ends[i]), s.room[ends[i]]
        goods, makers = 0, j.around[at].nearby & j.makers[good]
        while makers:
            goods = max(goods, s.stock[lowest(makers)] + 1)
            makers &= makers - 1
        goods = min(goods, room, capacity(b, p)) + min(<int>p.hold[good], room) * (4 if in_reach else 1)
        best = max(best, goods * t.price[good] / 4)
    return best + appeal[ends[0]] + appeal[ends[1]] + (j.unit / 4 if in_reach and p.aboard else 0)


cdef int new_depots(
    const MapTables* j, const State* s, const MarketAccess* o, const MomentInfo* t, int sites, Step* out
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[s.mover]
    cdef float appeal[MAX_CITIES]
    cdef float at_most[MAX_CITIES]
    cdef u16 links[MAX_CHOICES]
    cdef u16 hexes[MAX_CHOICES]
    cdef Step tracks[MAX_LISTED]
    cdef u8 ends[2]
    cdef State draft
    cdef Step step
    cdef TopSteps picks
    cdef int count = 0, i, k, link, good
    cdef float cost, ceiling
    picks.count, picks.most, picks.steps = 0, sites, out
    if p.depot_count == MAX_DEPOTS:
        return 0
    for i in range(b.cities):
        good = wanted(s, b, i)
        appeal[i] = s.room[i] * t.price[good] / (32 if o.cities >> i & 1 else 12)
        at_most[i] = (min(<int>s.room[i], capacity(b, p)) + 4 * min(p.hold[good], s.room[i])) * t.price[good]
    add_step(&step, &count, DO_BUILD, 0, 0)
    copy_state(&draft, s)
    note(&draft, b, C_BUILD)
    for i in range(legal_choices(&draft, b, links)):
        draft.ask, link = ASK_SITE_LINK, links[i] - C_LINK
        memcpy(ends, link_ends(s, b, link), 2)
        cost = depot_price(b, p, s.owners[link] != 0) * b.dollar_points
        ceiling = (max(at_most[ends[0]], at_most[ends[1]]) + (j.unit if p.aboard else 0)) / 4
        ceiling += appeal[ends[0]] + appeal[ends[1]] - cost
        if picks.count == sites and ceiling < picks.promise[sites - 1]:
            continue
        note(&draft, b, links[i])
        for k in range(legal_choices(&draft, b, hexes)):
            step.at = hexes[k] - C_HEX
            keep_if_top(&picks, &step, site_score(j, s, t, appeal, ends, step.at) - cost)
    for i in range(steps_from(s, b, C_TRACK, tracks, MAX_LISTED) if p.character == EVA and p.tokens else 0):
        ends[0], ends[1] = tracks[i].which, tracks[i].city - 1
        cost = tracks[i].stops * (b.money.track_hex * b.dollar_points + j.unit / 4)
        keep_if_top(&picks, &tracks[i], site_score(j, s, t, appeal, ends, tracks[i].at) - cost)
    return picks.count


cdef inline bint is_useful_landing(const State* s, const Board* b, const Player* p, int at) noexcept nogil:
    """Whether a landing there could earn something at once."""
    cdef int seat
    if b.factory_at[at] != NONE and s.stock[b.factory_at[at]]:
        return True
    for seat in range(s.seats if p.character == EZEKIEL else 0):
        if s.players[seat].ship == at:
            return True
    return p.aboard > 0 and depot_at(p, at) != NULL


cdef int ability_actions(const MapTables* j, const State* s, const MarketAccess* o, Step* out) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[s.mover]
    cdef Step steps[MAX_LISTED]
    cdef const Step* step
    cdef u32 useful
    cdef int count = 0, i, good
    if p.character == ELI and members(unseen_cards(b, p)) > TURNS - p.laid:
        for i in range(steps_from(s, b, C_REFLY, steps, MAX_LISTED)):
            out[count] = steps[i]
            count += count < MAX_OF_A_KIND and is_useful_landing(s, b, p, steps[i].to)
    elif p.character == AURELIA and p.tokens:
        for i in range(steps_from(s, b, C_TRANSFORM, steps, MAX_LISTED)):
            step, good = &steps[i], steps[i].other_good - 1
            useful = o.most_room[good] if step.at == NO_HEX else o.shown[depot_at(p, step.at) - p.depots]
            out[count] = step[0]
            count += count < MAX_OF_A_KIND and (useful if step.at == NO_HEX else useful >> good & 1) != 0
    return count


cdef int candidate_actions(
    const MapTables* j, const State* s, const MarketAccess* o, const MomentInfo* t, int sites, Step* out
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[s.mover]
    cdef int count = add_shipments(s, b, o, out, 0), direction, at
    count += new_depots(j, s, o, t, sites, out + count)
    add_step(out, &count, DO_FUNDS, 0, 0)
    if can_upgrade(p, p.airship, b.airship_price):
        add_step(out, &count, DO_AIRSHIP, 0, 0)
    if can_upgrade(p, p.train, b.train_price):
        add_step(out, &count, DO_TRAIN, 0, 0)
    for direction in range(6):
        at = b.neighbour[p.ship][direction]
        if can_land(b, at) and (sites > FEW_SITES or is_useful_landing(s, b, p, at)):
            add_step(out, &count, DO_ADJUST, 0, 0).to = at
    return count + ability_actions(j, s, o, out + count)
