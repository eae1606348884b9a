from kingsolve._kernels.core.bits cimport bit, i64, lowest, popcount, u8, u16, u64
from kingsolve._kernels.core.board cimport (
    AURELIA, BISHOP, COREY, ELI, FLORA, GOODS, MAX_DEPOTS, MAX_WAGER, NONE, NO_TEAM, SEBASTIAN, TURNS,
    UNKNOWN, Board, Course, Pair, can_land, city_pair, course_for,
)
from kingsolve._kernels.core.codes cimport (
    COUNTS, C_ADJUST, C_AIRSHIP, C_BUILD, C_CARD, C_CHARACTER, C_CITY, C_COUNT, C_FUNDS, C_GOOD, C_HEX,
    C_HOLD, C_LINK, C_LOAD, C_MORE, C_PASS, C_REFLY, C_SEAT, C_SHIP, C_STEAL, C_TEAM, C_TRACK, C_TRAIN,
    C_TRANSFORM, C_UNLOAD, C_YES, MAX_CHOICES,
)
from kingsolve._kernels.core.state cimport (
    ASK_CARD, ASK_CARGO, ASK_CHARACTER, ASK_COUNT, ASK_DEMAND, ASK_DESTINATION, ASK_DISGUISE, ASK_EXIT,
    ASK_EXTRA_CARD, ASK_GOOD, ASK_INTO, ASK_JETTISON, ASK_KEEP, ASK_LANDING, ASK_MARKET, ASK_NEIGHBOUR,
    ASK_NOTHING, ASK_PLACE, ASK_REVEAL, ASK_RIVAL, ASK_SITE, ASK_SITE_LINK, ASK_SOURCE, ASK_STEP, ASK_STOP,
    ASK_TEAM, ASK_TILE, ASK_TRACK_DEPOT, ASK_TRACK_FROM, ASK_TRACK_HEX, ASK_TRACK_TO, ASK_WAGER,
    ASK_WAGER_RESULT, ASK_WITHHOLD, DO_LOAD, DO_PLACE, DO_STEAL, DO_TRANSFORM, DO_UNLOAD, THEFT, Depot,
    Player, State, can_upgrade, capacity, depot_at, depot_on, depot_price, link_at, link_ends, link_hexes,
    link_length, price, route_toll, tiles_in, unseen_cards, wanted,
)
from kingsolve._kernels.rules.apply cimport (
    goods_at, may_act, may_fly, may_pass, may_transfer, most_to_load, special_in_play,
)
from kingsolve._kernels.rules.geometry cimport can_join, longest_track, track_steps
from kingsolve._kernels.rules.rail cimport (
    RouteQuery, Routes, cheapest, find_routes, links_at, route_cost, routes_from,
)


cdef inline bint can_disguise(const Player* p, const Depot* source, int good) noexcept nogil:
    return p.character == COREY and p.tokens > 0 and source.total > source.goods[good]


cdef int destinations(
    const State* s, const Board* b, const Depot* source, const Routes* routes, int good, u16* out
) noexcept nogil:
    """Where a good can be shipped. If one unit by the cheapest route is unaffordable, so is any shipment."""
    cdef const Player* p = &s.players[s.mover]
    cdef int count = 0, city, i
    cdef u64 cities = routes.reached
    if source.goods[good] == 0 and not can_disguise(p, source, good):
        return 0
    while cities:
        city = lowest(cities)
        cities &= cities - 1
        if s.room[city] and wanted(s, b, city) == good:
            if p.cash + price(s, b, good) >= route_toll(b, p, <int>route_cost(routes, city)):
                out[count] = C_CITY + city
                count += 1
    for i in range(p.depot_count if source.goods[good] else 0):
        city = cheapest(routes, city_pair(link_ends(s, b, p.depots[i].link)))
        if &p.depots[i] == source or city == NONE:
            continue
        if p.cash >= route_toll(b, p, <int>route_cost(routes, city)):
            out[count] = C_HEX + p.depots[i].hex
            count += 1
    return count


cdef int shippable_goods(const State* s, const Board* b, const Depot* source, u16* out) noexcept nogil:
    cdef u16 scratch[MAX_CHOICES]
    cdef Routes routes
    cdef int count = 0, good
    if source.total:
        routes_from(s, b, s.mover, source.link, &routes)
        for good in range(GOODS):
            if destinations(s, b, source, &routes, good, scratch):
                out[count] = C_GOOD + good
                count += 1
    return count


cdef bint can_ship(const State* s, const Board* b) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef u16 scratch[GOODS]
    cdef int i
    for i in range(p.depot_count):
        if shippable_goods(s, b, &p.depots[i], scratch):
            return True
    return False


cdef inline u64 goal_cities(const State* s, const Board* b) noexcept nogil:
    """The cities at which the drafted shipment can end."""
    if s.draft.city:
        return bit(s.draft.city - 1)
    return city_pair(link_ends(s, b, link_at(s, b, s.draft.to)))


cdef int tolls_ahead(const State* s, const Board* b, u64 start, u64 passed, int stops_made) noexcept nogil:
    """The fewest tolls on the rest of the drafted shipment's route, or NONE if there is no route."""
    cdef Routes routes
    cdef RouteQuery run
    run.seat, run.stops = s.mover, s.players[s.mover].train - 1 - stops_made
    run.start, run.barred, run.fees = start, passed, NULL
    run.source = link_at(s, b, s.draft.at)
    run.target = NONE if s.draft.city else link_at(s, b, s.draft.to)
    find_routes(s, b, &run, &routes)
    cdef int city = cheapest(&routes, goal_cities(s, b))
    return NONE if city == NONE else <int>route_cost(&routes, city)


cdef int least_tolls(const State* s, const Board* b) noexcept nogil:
    return s.tolls + tolls_ahead(s, b, bit(s.cursor), s.passed & ~bit(s.cursor), s.draft.stops)


cdef inline int net_per_good(const State* s, const Board* b, int tolls) noexcept nogil:
    return (price(s, b, s.draft.good) if s.draft.city else 0) - route_toll(b, &s.players[s.mover], tolls)


cdef inline i64 cash_after(const State* s, const Board* b, int tolls) noexcept nogil:
    return s.players[s.mover].cash + <i64>s.draft.count * net_per_good(s, b, tolls)


cdef int most_to_ship(const State* s, const Board* b) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef const Depot* source = depot_at(p, s.draft.at)
    cdef int most = source.goods[s.draft.good] + (s.draft.other_good != 0)
    cdef int gain = net_per_good(s, b, tolls_ahead(s, b, city_pair(link_ends(s, b, source.link)), 0, 0))
    if s.draft.city:
        most = min(most, <int>s.room[s.draft.city - 1])
    return most if gain >= 0 else min(most, p.cash // -gain)


cdef int exits(const State* s, const Board* b, u16* out) noexcept nogil:
    cdef const u8* ends = link_ends(s, b, link_at(s, b, s.draft.at))
    cdef int count = 0, i, tolls
    for i in range(2):
        tolls = tolls_ahead(s, b, bit(ends[i]), 0, 0)
        if tolls != NONE and cash_after(s, b, tolls) >= 0:
            out[count] = C_CITY + ends[i]
            count += 1
    return count


cdef int stops(const State* s, const Board* b, u16* out) noexcept nogil:
    cdef u8 links[6]
    cdef u64 there
    cdef int count = 0, i, link, seat, tolls
    if goal_cities(s, b) & bit(s.cursor):
        out[0] = C_PASS
        count = 1
    if s.draft.stops + 1 >= s.players[s.mover].train:
        return count
    for i in range(links_at(s, b, s.cursor, links)):
        link = links[i]
        there = city_pair(link_ends(s, b, link)) & ~s.passed
        if s.owners[link] == 0 or there == 0 or link == link_at(s, b, s.draft.at):
            continue
        if not s.draft.city and link == link_at(s, b, s.draft.to):
            continue
        tolls = tolls_ahead(s, b, there, s.passed, s.draft.stops + 1)
        for seat in range(s.seats if tolls != NONE else 0):
            if s.owners[link] >> seat & 1 and cash_after(s, b, s.tolls + tolls + (seat != s.mover)) >= 0:
                out[count] = C_HEX + depot_on(&s.players[seat], link).hex
                count += 1
    return count


cdef int shipping_choices(const State* s, const Board* b, u16* out) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef const Depot* source = depot_at(p, s.draft.at)
    cdef u16 scratch[GOODS]
    cdef Routes routes
    cdef int count = 0, i
    if s.ask == ASK_SOURCE:
        for i in range(p.depot_count):
            out[count] = C_HEX + p.depots[i].hex
            count += shippable_goods(s, b, &p.depots[i], scratch) > 0
    elif s.ask == ASK_CARGO:
        count = shippable_goods(s, b, source, out)
    elif s.ask == ASK_DESTINATION:
        routes_from(s, b, s.mover, source.link, &routes)
        count = destinations(s, b, source, &routes, s.draft.good, out)
    elif s.ask == ASK_DISGUISE:
        out[0] = C_PASS
        count = source.goods[s.draft.good] > 0
        for i in range(GOODS):
            out[count] = C_GOOD + i
            count += i != s.draft.good and source.goods[i] > 0
    elif s.ask == ASK_EXIT:
        count = exits(s, b, out)
    elif s.ask == ASK_STOP:
        count = stops(s, b, out)
    elif s.ask == ASK_WITHHOLD:
        out[0], out[1] = C_PASS, C_YES
        count = 2
    elif s.ask == ASK_WAGER:
        out[0] = C_PASS
        count = 1
        while count <= MAX_WAGER and cash_after(s, b, s.tolls) >= count * b.money.wager:
            out[count] = C_COUNT + count - 1
            count += 1
    elif s.ask == ASK_DEMAND:
        count = tiles(s.discard, out)
    return count


cdef bint end_route(State* s) noexcept nogil:
    """Ask about the character's ability, if one applies. Returns True if the shipment is complete."""
    cdef int character = s.players[s.mover].character, city = s.draft.city - 1
    if city < 0:
        return True
    if character == BISHOP:
        s.ask = ASK_WITHHOLD
    elif character == SEBASTIAN:
        s.ask = ASK_WAGER
    elif character == FLORA and tiles_in(s.discard):
        if s.draft.count == s.room[city] and s.tile[city] == NONE:
            s.ask = ASK_DEMAND
    return s.ask == ASK_STOP


cdef bint note_shipping(State* s, const Board* b, int choice) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    if s.ask == ASK_SOURCE:
        s.draft.at, s.ask = choice - C_HEX, ASK_CARGO
    elif s.ask == ASK_CARGO:
        s.draft.good, s.ask = choice - C_GOOD, ASK_DESTINATION
    elif s.ask == ASK_DESTINATION and choice >= C_HEX:
        s.draft.to, s.ask = choice - C_HEX, ASK_COUNT
    elif s.ask == ASK_DESTINATION:
        s.draft.city = choice - C_CITY + 1
        s.ask = ASK_DISGUISE if can_disguise(p, depot_at(p, s.draft.at), s.draft.good) else ASK_COUNT
    elif s.ask == ASK_DISGUISE:
        s.draft.other_good = 0 if choice == C_PASS else choice - C_GOOD + 1
        s.ask = ASK_COUNT
    elif s.ask == ASK_EXIT:
        s.cursor, s.ask = choice - C_CITY, ASK_STOP
        s.passed = bit(s.cursor)
    elif s.ask == ASK_STOP and choice == C_PASS:
        return end_route(s)
    elif s.ask == ASK_STOP:
        s.draft.via[s.draft.stops] = choice - C_HEX
        s.draft.stops += 1
        s.tolls += depot_at(p, choice - C_HEX) == NULL
        s.cursor = lowest(city_pair(link_ends(s, b, link_at(s, b, choice - C_HEX))) & ~s.passed)
        s.passed |= bit(s.cursor)
    else:
        if s.ask == ASK_WITHHOLD:
            s.draft.withhold = choice == C_YES
        elif s.ask == ASK_WAGER:
            s.draft.wager = 0 if choice == C_PASS else choice - C_COUNT + 1
        else:
            s.draft.new_demand = choice - C_GOOD + 1
        return True
    return False


# Most lists are built branch-free: write the choice, then count it only if it is legal.


cdef inline int list_bits(u64 bits, int base, u16* out) noexcept nogil:
    cdef int count = 0
    while bits:
        out[count] = base + lowest(bits)
        count += 1
        bits &= bits - 1
    return count


cdef inline int tiles(const u8* pile, u16* out) noexcept nogil:
    cdef int count = 0, good
    for good in range(GOODS):
        out[count] = C_GOOD + good
        count += pile[good] > 0
    return count


cdef inline int landings(const Board* b, const Player* p, int card, u16* out) noexcept nogil:
    cdef const Course* course = course_for(b, p.character, card)
    cdef const u16* ends = course.ends + course.first[p.ship]
    cdef int count = course.first[p.ship + 1] - course.first[p.ship], i
    for i in range(count):
        out[i] = C_HEX + ends[i]
    return count


cdef inline int neighbours(const Board* b, const Player* p, u16* out) noexcept nogil:
    cdef int count = 0, direction
    for direction in range(6):
        out[count] = C_HEX + b.neighbour[p.ship][direction]
        count += can_land(b, b.neighbour[p.ship][direction])
    return count


cdef inline int transfers(const State* s, const Board* b, const Player* p, u16* out) noexcept nogil:
    cdef int factory = b.factory_at[p.ship], count = 0, good
    if factory != NONE:
        out[0] = C_LOAD + b.makes[factory]
        return most_to_load(s, b, p, b.makes[factory]) > 0
    if p.aboard + p.stored == 0 or depot_at(p, p.ship) == NULL:
        return 0
    for good in range(GOODS):
        out[count] = C_LOAD + good
        count += most_to_load(s, b, p, good) > 0
        out[count] = C_UNLOAD + good
        count += p.hold[good] > 0
    return count


cdef inline int site_links(const State* s, const Board* b, bint opening, int most, u16* out) noexcept nogil:
    """The links on which the mover can put a depot; stops once it has `most`."""
    cdef const Player* p = &s.players[s.mover]
    cdef bint alone = opening or p.cash >= depot_price(b, p, False)
    cdef bint shared = not opening and p.cash >= depot_price(b, p, True)
    cdef int count = 0, mine = 1 << s.mover, link, owners, room
    if p.depot_count == MAX_DEPOTS or not (alone or shared):
        return 0
    for link in range(b.links + s.tracks):
        owners = s.owners[link]
        room = b.link_room[link] if link < b.links else link_length(s, b, link)
        out[count] = C_LINK + link
        count += (alone & (owners == 0)) | (
            shared & (owners != 0) & (owners & mine == 0) & (b.seats_in[owners] < room)
        )
        if count == most:
            break
    return count


cdef int sites(const State* s, const Board* b, int link, u16* out) noexcept nogil:
    cdef const u16* hexes = link_hexes(s, b, link)
    cdef u64 owners
    cdef int count = 0, i
    for i in range(link_length(s, b, link)):
        owners = s.owners[link]
        while owners and depot_on(&s.players[lowest(owners)], link).hex != hexes[i]:
            owners &= owners - 1
        out[count] = C_HEX + hexes[i]
        count += owners == 0
    return count


cdef int theft_sources(const State* s, int seat, u16* out) noexcept nogil:
    """Where the rival keeps goods on the mover's hex."""
    cdef const Player* rival = &s.players[seat]
    cdef int at = s.players[s.mover].ship, count = 0
    cdef const Depot* depot = depot_at(rival, at)
    out[0] = C_HOLD
    count += rival.ship == at and rival.aboard > 0
    out[count] = C_HEX + at
    return count + (depot != NULL and depot.total > 0)


cdef int theft_targets(const State* s, const Board* b, u16* out) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    cdef u16 scratch[2]
    cdef int count = 0, seat
    for seat in range(s.seats if p.aboard < capacity(b, p) else 0):
        out[count] = C_SEAT + seat
        count += seat != s.mover and theft_sources(s, seat, scratch) > 0
    return count


cdef int own_places(const Board* b, const Player* p, bint needs_room, u16* out) noexcept nogil:
    cdef int count = p.aboard > 0 and not (needs_room and p.aboard == capacity(b, p)), i
    out[0] = C_HOLD
    for i in range(p.depot_count):
        out[count] = C_HEX + p.depots[i].hex
        count += p.depots[i].total > 0
    return count


cdef u64 extra_cards(const Board* b, const Player* p) noexcept nogil:
    cdef u64 unseen = unseen_cards(b, p), cards = 0
    cdef int face_down = 0, i
    for i in range(TURNS):
        face_down += p.cards[i] == UNKNOWN
    if face_down and popcount(unseen) <= face_down:
        return 0
    for i in range(b.cards + 1):
        cards |= <u64>(p.diamonds + b.diamonds[p.team][i] <= b.diamond_limit[p.team][p.airship]) << i
    return cards & unseen


cdef u64 track_cities(const State* s, const Board* b, int first, bint any_one) noexcept nogil:
    """The cities at which a new track can begin or, given its `first` city, end."""
    cdef int longest = longest_track(b, &s.players[s.mover]), i
    cdef const Pair* pair
    cdef u64 cities = 0
    for i in range(b.pairs):
        pair = &b.pair[i]
        if pair.length > longest or (any_one and cities):
            break
        if first == NONE and not cities >> pair.one & 1 and can_join(s, b, pair):
            cities |= bit(pair.one)
        elif first == pair.one and can_join(s, b, pair):
            cities |= bit(pair.other)
    return cities


cdef inline int actions(const State* s, const Board* b, const Player* p, u16* out) noexcept nogil:
    cdef u16 scratch[MAX_DEPOTS + 2]
    cdef int count = 1
    out[0] = C_FUNDS
    out[count] = C_BUILD
    count += site_links(s, b, False, 1, scratch)
    out[count] = C_AIRSHIP
    count += can_upgrade(p, p.airship, b.airship_price)
    out[count] = C_TRAIN
    count += can_upgrade(p, p.train, b.train_price)
    out[count] = C_SHIP
    count += p.stored > 0 and can_ship(s, b)
    out[count] = C_ADJUST
    count += neighbours(b, p, scratch) > 0
    if p.character == ELI:
        out[count] = C_REFLY
        count += extra_cards(b, p) != 0
    elif p.tokens and p.character == AURELIA:
        out[count] = C_TRANSFORM
        count += own_places(b, p, True, scratch) > 0
    elif p.tokens:
        out[count] = C_TRACK
        count += track_cities(s, b, NONE, True) != 0
    return count


cdef inline int first_choices(const State* s, const Board* b, const Player* p, u16* out) noexcept nogil:
    """The first choices of the next step of a turn."""
    cdef int count = 0
    if may_fly(s.stage):
        count = landings(b, p, p.cards[s.turn], out)
    elif may_act(s.stage):
        count = actions(s, b, p, out)
    if may_transfer(s.stage):
        count += transfers(s, b, p, out + count)
    if s.stage == THEFT and theft_targets(s, b, out + count):
        out[count] = C_STEAL
        count += 1
    out[count] = C_PASS
    return count + may_pass(s.stage, special_in_play(s, b, p))


cdef int counts(const State* s, const Board* b, const Player* p, u16* out) noexcept nogil:
    cdef int most, i
    if s.draft.kind == DO_LOAD:
        most = most_to_load(s, b, p, s.draft.good)
    elif s.draft.kind == DO_UNLOAD:
        most = p.hold[s.draft.good]
    else:
        most = most_to_ship(s, b)
    most -= s.draft.count
    for i in range(min(most, <int>COUNTS)):
        out[i] = C_COUNT + i
    if most <= COUNTS:
        return most
    out[COUNTS] = C_MORE
    return COUNTS + 1


cdef int jettisons(const State* s, const Board* b, const Player* p, u16* out) noexcept nogil:
    # One good at a time, in the order of the goods, so that each combination is generated once.
    cdef int excess = p.aboard + s.draft.count - capacity(b, p), spare = 0, count = 0, good, left
    for good in range(GOODS):
        excess -= s.draft.jettison[good]
    for good in range(GOODS - 1, s.cursor - 1, -1):
        left = 0 if good == s.draft.good else p.hold[good] - s.draft.jettison[good]
        spare += left
        out[count] = C_GOOD + good
        count += left > 0 and spare >= excess
    return count


cdef int other_choices(const State* s, const Board* b, const Player* p, u16* out) noexcept nogil:
    cdef int ask = s.ask, count = 0, i
    cdef u64 bits = 0
    if ask == ASK_JETTISON:
        return jettisons(s, b, p, out)
    if ask == ASK_RIVAL:
        return theft_targets(s, b, out)
    if ask == ASK_PLACE and s.draft.kind == DO_STEAL:
        return theft_sources(s, s.draft.which, out)
    if ask == ASK_PLACE:
        return own_places(b, p, s.draft.kind == DO_TRANSFORM, out)
    if ask == ASK_GOOD:
        if s.draft.kind == DO_STEAL:
            p = &s.players[s.draft.which]
        for i in range(GOODS):
            bits |= <u64>(goods_at(p, s.draft.at, i) > 0) << i
        return list_bits(bits, C_GOOD, out)
    if ask == ASK_INTO:
        return list_bits(bit(GOODS) - 1 - bit(s.draft.good), C_GOOD, out)
    if ask == ASK_EXTRA_CARD:
        return list_bits(extra_cards(b, p), C_CARD, out)
    if ask == ASK_LANDING:
        return landings(b, p, s.draft.which, out)
    if ask == ASK_TRACK_FROM or ask == ASK_TRACK_TO:
        bits = track_cities(s, b, s.draft.which if ask == ASK_TRACK_TO else NONE, False)
        return list_bits(bits, C_CITY, out)
    if ask == ASK_TRACK_HEX:
        i = s.draft.via[s.draft.stops - 1] if s.draft.stops else b.city_hex[s.draft.which]
        count = track_steps(s, b, i, b.city_hex[s.draft.city - 1], out)
        for i in range(count):
            out[i] += C_HEX
        return count
    if ask == ASK_TRACK_DEPOT:
        for i in range(s.draft.stops):
            out[i] = C_HEX + s.draft.via[i]
        return s.draft.stops
    if ask == ASK_TILE:
        return tiles(s.discard, out)
    if ask == ASK_KEEP:
        return list_bits(bit(s.drawn[0]) | bit(s.drawn[s.drawn_count - 1]), C_GOOD, out)
    if ask == ASK_WAGER_RESULT:
        out[0], out[1] = C_PASS, C_YES
        return 2
    if ask == ASK_CHARACTER:
        return list_bits(3 << 2 * p.team, C_CHARACTER, out)
    if ask == ASK_TEAM:
        for i in range(s.seats):
            bits |= bit(s.players[i].team)
        return list_bits((bit(NO_TEAM) - 1) & ~bits, C_TEAM, out)
    return shipping_choices(s, b, out)


cdef int legal_choices(const State* s, const Board* b, u16* out) noexcept nogil:
    cdef int ask = s.ask
    if s.mover == NONE:
        if ask == ASK_NOTHING:
            return 0
        return tiles(s.deck, out) if ask == ASK_MARKET else list_bits(bit(s.seats) - 1, C_SEAT, out)
    cdef const Player* p = &s.players[s.mover]
    if ask == ASK_STEP:
        return first_choices(s, b, p, out)
    if ask == ASK_CARD or ask == ASK_REVEAL:
        return list_bits(unseen_cards(b, p), C_CARD, out)
    if ask == ASK_NEIGHBOUR:
        return neighbours(b, p, out)
    if ask == ASK_SITE_LINK:
        return site_links(s, b, s.draft.kind == DO_PLACE, -1, out)
    if ask == ASK_SITE:
        return sites(s, b, s.cursor, out)
    if ask == ASK_COUNT:
        return counts(s, b, p, out)
    return other_choices(s, b, p, out)
