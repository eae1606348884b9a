from libc.string cimport memset

from kingsolve._kernels.core.bits cimport bit, popcount
from kingsolve._kernels.core.board cimport (
    AURELIA, CLINT, COREY, EVA, EZEKIEL, GODFATHER, IMPERIAL, ISAAC, NONE, NO_HEX, ROSE_THRONE, ROUNDS,
    SPHINX, TOKENS, TOP_LEVEL, Pair, hex_distance,
)
from kingsolve._kernels.core.state cimport (
    ACTION, FLIGHT, LAST_TRANSFER, LAYOVER, SECOND_ACTION, SECOND_FLIGHT, SECOND_TRANSFER, TAKEOFF, THEFT,
    TRANSFER, TURN, copy_state, depot_on, depot_price, link_at, link_ends, link_length, owner_at, price,
    toll_rate, unseen_cards, wanted,
)
from kingsolve._kernels.rules.geometry cimport can_join, track_steps
from kingsolve._kernels.rules.rail cimport cities_showing

cdef enum:
    NO_TURN = -1


cdef void add_edge(Problem* p, int one, int other, int kind, int rival_depot) noexcept nogil:
    cdef Edge* edge = &p.edge[p.edges]
    edge.ends[0], edge.ends[1], edge.kind, edge.rival_depot = one, other, kind, rival_depot
    p.edges += 1
    if kind != NO_SITE:
        p.sites[kind] += 1


cdef void list_edges(Problem* p) noexcept nogil:
    cdef const State* s = &p.start
    cdef const Board* b = p.board
    cdef const Pair* pair
    cdef int link, seat, kind, stop, city, i, count = 0
    p.links = b.links + s.tracks
    for link in range(p.links):
        kind, stop = ALONE, NO_HEX
        for seat in range(s.seats):
            if s.owners[link] >> seat & 1 and seat != s.solo:
                kind, stop = SHARED, depot_on(&s.players[seat], link).hex
        if s.owners[link] >> s.solo & 1 or b.seats_in[s.owners[link]] == link_length(s, b, link):
            kind = NO_SITE
        add_edge(p, link_ends(s, b, link)[0], link_ends(s, b, link)[1], kind, stop)
    for i in range(b.pairs if p.me.character == EVA else 0):
        pair = &b.pair[i]
        if pair.length <= p.me.tokens and can_join(s, b, pair):
            add_edge(p, pair.one, pair.other, TRACK + pair.length - 1, NO_HEX)
    for city in range(b.cities):
        for i in range(p.edges):
            if p.edge[i].ends[0] == city or p.edge[i].ends[1] == city:
                p.at_city[count] = i
                count += 1
        p.first_at_city[city + 1] = count


cdef bint track_can_pass(const Problem* p, const Edge* edge, int at) noexcept nogil:
    cdef const Board* b = p.board
    cdef u16 onward[6]
    cdef int one = b.city_hex[edge.ends[0]], other = b.city_hex[edge.ends[1]], goal, i
    if hex_distance(b, one, at) + hex_distance(b, at, other) != edge.kind - TRACK + 2:
        return False
    for i in range(2):
        goal = b.city_hex[edge.ends[i]]
        if hex_distance(b, at, goal) > 1 and track_steps(&p.start, b, at, goal, onward) == 0:
            return False
    return True


cdef void list_sites(Problem* p) noexcept nogil:
    cdef const Board* b = p.board
    cdef int at, link, edge, count = 0
    for at in range(b.hexes):
        link = link_at(&p.start, b, at)
        if link != NONE:
            p.at_hex[count] = link
            count += p.edge[link].kind != NO_SITE and owner_at(&p.start, at) == NONE
        elif b.city_at[at] == NONE and b.factory_at[at] == NONE:
            for edge in range(p.links, p.edges):
                p.at_hex[count] = edge
                count += track_can_pass(p, &p.edge[edge], at)
        p.first_at_hex[at + 1] = count
    p.site_price[ALONE] = depot_price(b, p.me, False)
    p.site_price[SHARED] = depot_price(b, p.me, True)
    for edge in range(TOKENS):
        p.site_price[TRACK + edge] = (edge + 1) * b.money.track_hex


cdef void list_goods(Problem* p) noexcept nogil:
    cdef const State* s = &p.start
    cdef const Board* b = p.board
    cdef int good, city, factory
    for good in range(GOODS):
        p.price[good] = price(s, b, good)
        p.demand.shows[good] = cities_showing(s, b, good)
        p.demand.discard[good] = s.discard[good]
    for city in range(b.cities):
        p.demand.room[city] = s.room[city]
        if s.room[city]:
            p.demand.wants[wanted(s, b, city)] |= bit(city)
            if s.tile[city] == NONE:
                p.demand.printed |= bit(city)
    for factory in range(b.factories):
        good = b.makes[factory]
        p.factory[good][p.factories[good]] = factory
        p.factories[good] += s.stock[factory] > 0


cdef void list_rivals(Problem* p) noexcept nogil:
    cdef const Player* rival
    cdef Loot* loot
    cdef int seat, i, good
    for seat in range(p.start.seats):
        rival = &p.start.players[seat]
        if rival == p.me:
            continue
        if p.me.character == EZEKIEL:
            p.bounty[rival.ship] += p.board.money.ezekiel
            p.top_bounty = max(p.top_bounty, p.bounty[rival.ship])
        for i in range(-1, rival.depot_count if p.me.team == GODFATHER else -1):
            loot = &p.loot[p.loots]
            loot.hex, loot.rival, loot.in_hold = rival.ship if i < 0 else rival.depots[i].hex, seat, i < 0
            for good in range(GOODS):
                loot.goods |= ((rival.hold[good] if i < 0 else rival.depots[i].goods[good]) > 0) << good
            p.stealable |= loot.goods
            p.loots += loot.goods != 0


cdef void set_upkeep_cases(Problem* p) noexcept nogil:
    cdef UnitValues* paid = &p.upkeep.paid
    cdef UnitValues* no_cash = &p.upkeep.no_cash
    cdef int good
    paid.cash = paid.final_cash = no_cash.final_cash = p.weights.cash
    paid.upkeep = p.weights.cash * p.board.money.upkeep
    for good in range(GOODS):
        no_cash.hold[good], no_cash.stored[good] = p.weights.hold[good], p.weights.stored[good]
        paid.hold[good] = p.weights.hold[good] - paid.upkeep
        paid.stored[good] = p.weights.stored[good] - paid.upkeep
    p.upkeep.waived = paid[0]
    p.upkeep.waived.upkeep_waived, p.upkeep.waived.upkeep = True, 0
    p.upkeep.waived.number, no_cash.number = 1, 2


cdef void init_problem(Problem* p, const State* start, const Board* b, const Weights* w) noexcept nogil:
    cdef int i
    memset(p, 0, sizeof(Problem))
    copy_state(&p.start, start)
    p.board, p.weights, p.me = b, w[0], &p.start.players[start.solo]
    p.final, p.toll = start.round == ROUNDS, toll_rate(b, p.me)
    p.network.depots = p.me.depot_count
    for i in range(p.me.depot_count):
        p.network.edge[i], p.network.hex[i] = p.me.depots[i].link, p.me.depots[i].hex
    p.extra_cards = unseen_cards(b, p.me)
    for i in range(TURNS):
        p.cards_for_turn[i] = bit(p.me.cards[i]) if i < p.me.laid else p.extra_cards
    list_edges(p)
    list_sites(p)
    list_goods(p)
    list_rivals(p)
    set_upkeep_cases(p)


cdef void apply_what_if(Problem* p, what_if) except *:
    cdef u32 barred = what_if.barred_cards
    p.required_cards = what_if.required_cards
    p.named_cards = barred | p.required_cards
    for turn in range(TURNS):
        p.cards_for_turn[turn] &= ~barred
    for turn, card in what_if.fixed_cards:
        p.cards_for_turn[turn] &= bit(card)
        p.named_cards |= bit(card)
    p.extra_cards &= ~p.named_cards
    for at in what_if.barred_stops:
        p.barred_stop[at] = True
    for at in what_if.required_stops[:MAX_LANDINGS + 1]:    # that many are impossible already
        p.required_stop[p.required_stops] = at
        p.required_stops += 1
    p.barred_deliveries, p.required_deliveries = what_if.barred_deliveries, what_if.required_deliveries
    p.required_cities, p.keep_cash = what_if.required_cities, what_if.keep_cash
    p.has_deliveries = p.required_cities or any(what_if.required_deliveries)
    for good in range(GOODS):
        p.demand.wants[good] &= ~p.barred_deliveries[good]
    if what_if.no_building:
        memset(p.sites, 0, sizeof(p.sites))


cdef inline bint has_begun(const Problem* p, int turn) noexcept nogil:
    return p.start.phase == TURN and turn == p.start.turn


cdef void add_slot(
    const Problem* p, Timeline* t, int turn, int stage, int kind, bint if_moved
) noexcept nogil:
    """In a turn that has begun, leaves out the slots of the stages that are past."""
    cdef Slot* slot = &t.slot[t.slots]
    if kind == SLOT_LANDING and not (p.top_bounty or p.required_stops):
        return
    if has_begun(p, turn):
        if stage < p.start.stage:
            return
        if t.slots == 0 and kind == SLOT_LANDING:
            return
        if t.slots == 0 and p.start.stage in (SECOND_TRANSFER, LAST_TRANSFER):
            if_moved = False
        if kind == SLOT_FLIGHT or kind == SLOT_SPECIAL:
            kind = SLOT_PREPAID
    slot.kind, slot.turn, slot.if_moved, slot.action = kind, turn, if_moved, t.actions
    t.slots += 1
    t.actions += kind >= SLOT_ACTION


cdef void add_turn(const Problem* p, Timeline* t, int turn, bint extra) noexcept nogil:
    cdef int special = <int>p.me.team if turn == t.special_turn else NO_TURN
    if p.me.character == CLINT:
        add_slot(p, t, turn, TAKEOFF, SLOT_TRANSFER, False)
    add_slot(p, t, turn, FLIGHT, SLOT_FLIGHT if special == NO_TURN else SLOT_SPECIAL, False)
    add_slot(p, t, turn, FLIGHT, SLOT_LANDING, False)
    if special == ROSE_THRONE:
        add_slot(p, t, turn, LAYOVER, SLOT_TRANSFER, False)
        add_slot(p, t, turn, SECOND_FLIGHT, SLOT_PREPAID, False)
        add_slot(p, t, turn, SECOND_FLIGHT, SLOT_LANDING, False)
    if special == GODFATHER:
        add_slot(p, t, turn, THEFT, SLOT_STEAL, False)
    add_slot(p, t, turn, TRANSFER, SLOT_TRANSFER, False)
    add_slot(p, t, turn, ACTION, SLOT_FREE_SHIPMENT if special == SPHINX else SLOT_ACTION, False)
    if extra or special == IMPERIAL or special == SPHINX:
        add_slot(p, t, turn, SECOND_TRANSFER, SLOT_LANDING, True)
        add_slot(p, t, turn, SECOND_TRANSFER, SLOT_TRANSFER, True)
        add_slot(p, t, turn, SECOND_ACTION, SLOT_ACTION, False)
    add_slot(p, t, turn, LAST_TRANSFER, SLOT_LANDING, True)
    add_slot(p, t, turn, LAST_TRANSFER, SLOT_TRANSFER, True)


cdef void init_timeline(const Problem* p, Timeline* t, int forfeits, int extras, int special) noexcept nogil:
    """`forfeits` and `extras` are sets of turns; `special` is a turn or NO_TURN."""
    cdef Slot* slot
    cdef int turn, i
    memset(t, 0, sizeof(Timeline))
    t.forfeits, t.extras, t.special_turn = popcount(forfeits), popcount(extras), special
    for turn in range(p.start.turn, TURNS):
        if forfeits >> turn & 1:
            add_slot(p, t, turn, FLIGHT, SLOT_FORFEIT, False)
        else:
            add_turn(p, t, turn, extras >> turn & 1)
    t.slot[t.slots].action = t.actions
    for i in range(t.slots - 1, -1, -1):
        slot = &t.slot[i]
        slot.transfers = slot[1].transfers + (slot.kind == SLOT_TRANSFER and not slot.if_moved)
        slot.flights = slot[1].flights + (slot.kind <= SLOT_PREPAID)
        slot.steals = slot[1].steals + (slot.kind == SLOT_STEAL)
        slot.landings = slot[1].landings + (slot.kind == SLOT_LANDING and not slot.if_moved)


cdef bint special_fits(const Problem* p, int turn) noexcept nogil:
    """Whether the special card's power can be used in this turn or, for NO_TURN, be left unused."""
    cdef int team = p.me.team, special = p.board.cards, now = p.start.turn
    if has_begun(p, now) and p.me.cards[now] == special and turn != now:
        return turn == NO_TURN and not (
            team == IMPERIAL or team == ROSE_THRONE or (team == SPHINX and p.start.stage > ACTION)
        )
    if turn == NO_TURN:
        return True
    if turn < now or not (team in (IMPERIAL, SPHINX, ROSE_THRONE) or p.loots):
        return False
    return p.me.cards[turn] == special if turn < p.me.laid else unseen_cards(p.board, p.me) >> special & 1


cdef bint can_forfeit(const Problem* p, int forfeits) noexcept nogil:
    """A quick necessary condition for forfeiting this set of turns. flights.pyx makes the exact test."""
    cdef const u8* diamonds = p.board.diamonds[p.me.team]
    cdef u32 hand = p.board.hand[p.me.team]
    cdef int most = 0, flown = p.me.diamonds, turn, card
    for card in range(p.board.cards + 1):
        most = max(most, diamonds[card] * (hand >> card & 1))
    for turn in range(TURNS):
        if turn < p.start.turn or has_begun(p, turn):
            if forfeits >> turn & 1:
                return False
        elif forfeits >> turn & 1:
            card = diamonds[p.me.cards[turn]] if turn < p.me.laid else most
            if flown + card <= p.board.diamond_limit[p.me.team][p.me.airship]:
                return False
        if turn >= p.start.turn and not forfeits >> turn & 1:
            flown += 2 * most   # with Eli's extra card
    return True


cdef int list_timelines(const Problem* p, Timeline* timelines) noexcept nogil:
    cdef int count = 0, tokens = p.me.tokens if p.me.character == ISAAC else 0
    cdef int forfeits, extras, special_turn, open_turns
    for forfeits in range(1 << TURNS):
        if not can_forfeit(p, forfeits):
            continue
        open_turns = ((1 << TURNS) - (1 << p.start.turn)) & ~forfeits
        if has_begun(p, p.start.turn) and p.start.stage == LAST_TRANSFER:
            open_turns &= open_turns - 1
        for extras in range(1 << TURNS):
            if extras & ~open_turns or popcount(extras) > tokens:
                continue
            # Dominance: a token that has no weight may as well be spent on funds.
            if p.weights.tokens == 0 and popcount(extras) < min(tokens, popcount(open_turns)):
                continue
            for special_turn in range(NO_TURN, TURNS):
                if special_fits(p, special_turn) and not (special_turn >= 0 and forfeits >> special_turn & 1):
                    init_timeline(p, &timelines[count], forfeits, extras, special_turn)
                    count += 1
    return count


cdef bint same_counts(const Timeline* one, const Timeline* other) noexcept nogil:
    cdef const Slot* a = &one.slot[0]
    cdef const Slot* b = &other.slot[0]
    return (
        one.actions == other.actions and one.extras == other.extras and one.forfeits == other.forfeits
        and a.transfers == b.transfers and a.flights == b.flights and a.steals == b.steals
        and a.landings == b.landings and a.kind == b.kind
    )


cdef int tokens_spent(const Purchases* buys) noexcept nogil:
    cdef int tokens = buys.transforms, kind
    for kind in range(TRACK, SITE_KINDS):
        tokens += buys.builds[kind] * (kind - TRACK + 1)
    return tokens


cdef bint fits(const Problem* p, const Timeline* timeline, const Purchases* buys) noexcept nogil:
    cdef int builds = count_depots(buys.builds), kind
    for kind in range(SITE_KINDS):
        if buys.builds[kind] > p.sites[kind]:
            return False
    return (
        builds + buys.airships + buys.trains + buys.transforms + buys.relays <= timeline.actions
        and builds + p.me.depot_count <= MAX_DEPOTS
        and p.me.airship + buys.airships <= TOP_LEVEL and p.me.train + buys.trains <= TOP_LEVEL
        and tokens_spent(buys) <= (p.me.tokens if p.me.character in (AURELIA, EVA) else 0)
        and (buys.transforms == 0 or p.me.character == AURELIA)
    )


cdef bint next_purchases(const Problem* p, const Timeline* timeline, Purchases* buys) noexcept nogil:
    # Counting like an odometer works because less of anything that fits also fits.
    cdef u8* digit = <u8*>buys
    cdef size_t i
    for i in range(sizeof(Purchases)):
        digit[i] += 1
        if fits(p, timeline, buys):
            return True
        digit[i] = 0
    return False


cdef int sum_prices(const Problem* p, const Purchases* buys, int ship, int train, i32* spent) noexcept nogil:
    cdef int count = buys.transforms + buys.relays, kind, i
    memset(spent, 0, (count + 1) * sizeof(i32))
    for kind in range(SITE_KINDS):
        for _ in range(buys.builds[kind]):
            count = insert_price(spent, count, p.site_price[kind])
    for i in range(buys.airships):
        count = insert_price(spent, count, p.board.airship_price[ship + i + 1])
    for i in range(buys.trains):
        count = insert_price(spent, count, p.board.train_price[train + i + 1])
    return count


cdef inline int insert_price(i32* spent, int count, i32 cost) noexcept nogil:
    """The n cheapest purchases either leave out the new one, or are it and the n - 1 cheapest."""
    cdef int n
    spent[count + 1] = spent[count] + cost
    for n in range(count, 0, -1):
        spent[n] = min(spent[n], spent[n - 1] + cost)
    return count + 1


cdef i64 asset_value(const Problem* p, const Timeline* timeline, const Purchases* buys) noexcept nogil:
    return (
        p.weights.depots * (p.me.depot_count + count_depots(buys.builds))
        + p.weights.tokens * (p.me.tokens - timeline.extras - tokens_spent(buys))
        + p.weights.airship[p.me.airship + buys.airships] + p.weights.train[p.me.train + buys.trains]
    )


cdef i64 least_value(const Problem* p, const Timeline* timeline, const Purchases* buys) noexcept nogil:
    cdef i64 disguises = p.weights.tokens * p.me.tokens if p.me.character == COREY else 0
    return asset_value(p, timeline, buys) - disguises + p.weights.cash * p.keep_cash
