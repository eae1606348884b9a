from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport bit, lowest, popcount, u8, u16, u32, u64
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
from kingsolve._kernels.rules.rail cimport RouteQuery, Routes, cheapest, find_routes, route_cost, routes_from
from kingsolve._kernels.rules.step cimport record_choice, whole_steps

cdef enum:
    MAX_LISTED = 512    # legal uses of an ability that are examined
    MAX_OF_A_KIND = 40  # shipments, or uses of an ability, that become candidates
    FEW_SITES = 4       # a search that asks for more sites also gets every one-hex adjustment


cdef inline Step* add_step(Step* out, int* count, int kind, int good, int amount) noexcept nogil:
    cdef Step* step = &out[count[0]]
    count[0] += 1
    memset(step, 0, sizeof(Step))
    step.kind, step.good, step.count = kind, good, amount
    return step


cdef int steps_from(const State* s, const Board* b, int choice, Step* out, int room) noexcept nogil:
    cdef State draft
    copy_state(&draft, s)
    record_choice(&draft, b, choice)
    return min(room, whole_steps(&draft, b, out, 0, room))


cdef void choose_jettison(
    const State* s, const Board* b, const MarketAccess* access, Step* step, int excess
) noexcept nogil:
    """Jettisons the goods that would sell for the least."""
    cdef const Player* p = &s.players[s.mover]
    cdef int good, worst, loss, least
    while excess:
        worst = least = -1
        for good in range(GOODS):
            if good != step.good and p.hold[good] > step.jettison[good]:
                loss = price(s, b, good)
                loss *= 1 + (p.hold[good] - step.jettison[good] <= access.most_room[good])
                if worst < 0 or loss < least:
                    worst, least = good, loss
        step.jettison[worst] += 1
        excess -= 1


cdef int candidate_transfers(
    const MapTables* map, const State* s, const MarketAccess* access, Step* out
) noexcept nogil:
    cdef const Board* b = map.board
    cdef const Player* p = &s.players[s.mover]
    cdef const Depot* depot
    cdef int space = capacity(b, p) - p.aboard, count = 0, good, most, room
    if b.factory_at[p.ship] != NONE:
        good = b.makes[b.factory_at[p.ship]]
        most, room = most_to_load(s, b, p, good), access.most_room[good] - p.hold[good]
        if min(most, space) > 0:
            add_step(out, &count, DO_LOAD, good, min(most, space))
        if 0 < room < min(most, space):
            add_step(out, &count, DO_LOAD, good, room)
        if most > space:
            choose_jettison(s, b, access, add_step(out, &count, DO_LOAD, good, most), most - space)
        return count
    depot = depot_at(p, p.ship) if p.aboard or p.stored else NULL
    for good in range(GOODS if depot != NULL else 0):
        room = access.room[depot - p.depots][good] - depot.goods[good]
        if p.hold[good]:
            add_step(out, &count, DO_UNLOAD, good, p.hold[good])
        if 0 < room < p.hold[good]:
            add_step(out, &count, DO_UNLOAD, good, room)
        if room < 0 < space:
            add_step(out, &count, DO_LOAD, good, min(-room, space))
    return count


cdef int candidate_thefts(const MapTables* map, const State* s, Step* out) noexcept nogil:
    return steps_from(s, map.board, C_STEAL, out, MAX_THEFTS)


cdef void set_route(
    const State* s, const Board* b, const Routes* routes, int city, Step* step
) noexcept nogil:
    """Writes the stops on the way to the city. On a shared link, it pays the rival with the lowest score."""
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
    """Adds up to five variants of the last sale that use the character's ability. A good earns `each`."""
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
    """Adds the sales to the two cities that pay the most."""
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
    const State* s, const Board* b, const MarketAccess* access, const Depot* depot, int good, Step* out,
    int count,
) noexcept nogil:
    """Adds a shipment to an own depot that can sell the good."""
    cdef const Player* p = &s.players[s.mover]
    cdef u64 outlets = access.outlets[good]
    cdef Routes routes
    cdef RouteQuery run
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
    const State* s, const Board* b, const MarketAccess* access, Step* out, int count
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
            if access.room[i][good] and (depot.goods[good] or disguises):
                if routes.reached == 0:
                    routes_from(s, b, s.mover, depot.link, &routes)
                count = add_sales(s, b, depot, &routes, good, out, count)
            elif depot.goods[good] > 1:
                count = add_relay(s, b, access, depot, good, out, count)
    return count


# The best steps so far by a heuristic score, the best first.
ctypedef struct TopSteps:
    int count, most
    float scores[MAX_SITES]
    Step* steps


cdef inline void keep_if_top(TopSteps* picks, const Step* step, float site) noexcept nogil:
    cdef int i = min(picks.count, picks.most - 1)
    if picks.count == picks.most and site <= picks.scores[i]:
        return
    picks.count = i + 1
    while i > 0 and picks.scores[i - 1] < site:
        picks.scores[i], picks.steps[i] = picks.scores[i - 1], picks.steps[i - 1]
        i -= 1
    picks.scores[i], picks.steps[i] = site, step[0]


cdef inline float site_score(
    const MapTables* map, const State* s, const MomentInfo* info, const float* appeal, const u8* ends, int at
) noexcept nogil:
    """A site scores for open demand at its link's ends, nearby factories for it, and cargo in reach."""
    cdef const Board* b = map.board
    cdef const Player* p = &s.players[s.mover]
    cdef bint in_reach = flights_from(map, p.ship)[at] & info.next != 0
    cdef float best = 0
    cdef int i, good, room, goods
    cdef u64 makers
    for i in range(2):
        good, room = wanted(s, b, ends[i]), s.room[ends[i]]
        goods, makers = 0, map.around[at].nearby & map.makers[good]
        while makers:
            goods = max(goods, s.stock[lowest(makers)] + 1)
            makers &= makers - 1
        goods = min(goods, room, capacity(b, p)) + min(<int>p.hold[good], room) * (4 if in_reach else 1)
        best = max(best, goods * info.price[good] / 4)
    return best + appeal[ends[0]] + appeal[ends[1]] + (map.unit / 4 if in_reach and p.aboard else 0)


cdef int new_depots(
    const MapTables* map, const State* s, const MarketAccess* access, const MomentInfo* info, int sites,
    Step* out,
) noexcept nogil:
    cdef const Board* b = map.board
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
        appeal[i] = s.room[i] * info.price[good] / (32 if access.cities >> i & 1 else 12)
        at_most[i] = min(<int>s.room[i], capacity(b, p)) + 4 * min(p.hold[good], s.room[i])
        at_most[i] *= info.price[good]
    add_step(&step, &count, DO_BUILD, 0, 0)
    copy_state(&draft, s)
    record_choice(&draft, b, C_BUILD)
    for i in range(legal_choices(&draft, b, links)):
        draft.ask, link = ASK_SITE_LINK, links[i] - C_LINK
        memcpy(ends, link_ends(s, b, link), 2)
        cost = depot_price(b, p, s.owners[link] != 0) * b.dollar_points
        ceiling = (max(at_most[ends[0]], at_most[ends[1]]) + (map.unit if p.aboard else 0)) / 4
        ceiling += appeal[ends[0]] + appeal[ends[1]] - cost
        if picks.count == sites and ceiling < picks.scores[sites - 1]:
            continue
        record_choice(&draft, b, links[i])
        for k in range(legal_choices(&draft, b, hexes)):
            step.at = hexes[k] - C_HEX
            keep_if_top(&picks, &step, site_score(map, s, info, appeal, ends, step.at) - cost)
    for i in range(steps_from(s, b, C_TRACK, tracks, MAX_LISTED) if p.character == EVA and p.tokens else 0):
        ends[0], ends[1] = tracks[i].which, tracks[i].city - 1
        cost = tracks[i].stops * (b.money.track_hex * b.dollar_points + map.unit / 4)
        keep_if_top(&picks, &tracks[i], site_score(map, s, info, appeal, ends, tracks[i].at) - cost)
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


cdef int ability_actions(
    const MapTables* map, const State* s, const MarketAccess* access, Step* out
) noexcept nogil:
    cdef const Board* b = map.board
    cdef const Player* p = &s.players[s.mover]
    cdef Step steps[MAX_LISTED]
    cdef const Step* step
    cdef u32 useful
    cdef int count = 0, i, good
    if p.character == ELI and popcount(unseen_cards(b, p)) > TURNS - p.laid:
        for i in range(steps_from(s, b, C_REFLY, steps, MAX_LISTED)):
            out[count] = steps[i]
            count += count < MAX_OF_A_KIND and is_useful_landing(s, b, p, steps[i].to)
    elif p.character == AURELIA and p.tokens:
        for i in range(steps_from(s, b, C_TRANSFORM, steps, MAX_LISTED)):
            step, good = &steps[i], steps[i].other_good - 1
            if step.at == NO_HEX:
                useful = access.most_room[good]
            else:
                useful = access.shown[depot_at(p, step.at) - p.depots] >> good & 1
            out[count] = step[0]
            count += count < MAX_OF_A_KIND and useful != 0
    return count


cdef int candidate_actions(
    const MapTables* map, const State* s, const MarketAccess* access, const MomentInfo* info, int sites,
    Step* out,
) noexcept nogil:
    cdef const Board* b = map.board
    cdef const Player* p = &s.players[s.mover]
    cdef int count = add_shipments(s, b, access, out, 0), direction, at
    count += new_depots(map, s, access, info, sites, out + count)
    add_step(out, &count, DO_FUNDS, 0, 0)
    if can_upgrade(p, p.airship, b.airship_price):
        add_step(out, &count, DO_AIRSHIP, 0, 0)
    if can_upgrade(p, p.train, b.train_price):
        add_step(out, &count, DO_TRAIN, 0, 0)
    for direction in range(6):
        at = b.neighbour[p.ship][direction]
        if can_land(b, at) and (sites > FEW_SITES or is_useful_landing(s, b, p, at)):
            add_step(out, &count, DO_ADJUST, 0, 0).to = at
    return count + ability_actions(map, s, access, out + count)
