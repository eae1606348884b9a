from libc.string cimport memset

from kingsolve._kernels.core.bits cimport bit, i32, i64, lowest, u32, u64
from kingsolve._kernels.core.board cimport (
    AURELIA, EVA, GOODS, ISAAC, MAX_DEPOTS, NONE, NO_CHARACTER, NO_HEX, ROUNDS, TILES_A_ROUND, TOP_LEVEL,
    TURNS, UNKNOWN, Board, hex_distance,
)
from kingsolve._kernels.core.state cimport (
    MARKET, UPKEEP, Depot, Player, State, capacity, depot_price, score, tiles_in, toll_rate, unseen_cards,
)
from kingsolve._kernels.evaluation.access cimport (
    FEATURES, GAME_TURNS, HOLDING_FEATURES, NEARBY, FactoryProximity, MapTables, MarketAccess, flights_from,
    one_link_on,
)

# The features that do not depend on where the airship is. Those that do are in place.pyx.
cdef enum:
    BASE, RIVALS, CASH_FOR_DEPOT, CASH_FOR_TWO, CASH_FOR_FIVE
    DEPOTS_LEFT, DEPOTS_IN_TIME, DEPOTS_PRESSING, DEPOTS_SQUARED
    HOLD_SIZE, USEFUL_HOLD, HOLD_AT_PRICES, DIAMOND_LIMIT, SPARE_DIAMONDS, FORFEITS
    AIRSHIP_PRIZE, TRAIN_PRIZE, TRAIN_LEVELS
    FOR_SALE = TRAIN_LEVELS + 5
    BEST_SALE, SECOND_SALE, SALES, STUCK, STUCK_NEARLY, LAST_DELIVERY, STUCK_LAST_DELIVERY, RISING, OWNED
    CARGO_FOR_SALE, CARGO_WANTED, CARGO, CARGO_KINDS, FULL_HOLD, BEST_CARGO
    BEST_ROOM, ALL_ROOM, NEXT_LEVEL_ROOM, CITIES, STOCK_SHARE, STOCK_SERVED, FACTORIES_SERVED
    KINDS_WITH_OUTLETS, TOKENS_LEFT
    CHARACTERS = TOKENS_LEFT + 4

NAMES = (
    "base", "rivals", "cash_for_depot", "cash_for_two", "cash_for_five",
    "depots_left", "depots_in_time", "depots_pressing", "depots_squared",
    "hold_size", "useful_hold", "hold_at_prices", "diamond_limit", "spare_diamonds", "forfeits",
    "airship_prize", "train_prize", "train_2", "train_3", "train_4", "train_5", "train_6",
    "for_sale", "best_sale", "second_sale", "sales", "stuck", "stuck_nearly", "last_delivery",
    "stuck_last_delivery", "rising", "owned",
    "cargo_for_sale", "cargo_wanted", "cargo", "cargo_kinds", "full_hold", "best_cargo",
    "best_room", "all_room", "next_level_room", "cities", "stock_share", "stock_served", "factories_served",
    "kinds_with_outlets", "aurelia_tokens", "isaac_tokens", "eva_tokens", "corey_tokens",
    "harvey", "reginald", "aurelia", "isaac", "victor", "eva", "flora", "bishop", "sebastian", "corey",
    "clint", "eli", "thaddeus", "ezekiel",
)


cdef inline float price_after(const State* s, const Board* b, int good, int draws) noexcept nogil:
    """The expected price, in points."""
    cdef float space = s.price_space[good] + <float>(draws * s.deck[good]) / max(1, tiles_in(s.deck))
    cdef int below = min(<int>space, b.price_spaces - 1), above = min(below + 1, b.price_spaces - 1)
    return b.dollar_points * (b.price[below] + (space - below) * (b.price[above] - b.price[below]))


cdef u32 courses_of(const Board* b, const Player* p, u32 cards, int diamonds, int* span) noexcept nogil:
    cdef u32 courses = 0
    cdef int fastest = 0, card
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        if diamonds + b.diamonds[p.team][card] <= b.diamond_limit[p.team][p.airship]:
            courses |= bit(b.course_of[p.character][card])
            fastest = max(fastest, b.course[b.course_of[p.character][card]].fastest)
    # A card that is still to be chosen is seldom the fastest.
    span[0] += fastest if courses & (courses - 1) == 0 else min(fastest, <int>NEARBY)
    return courses


cdef void describe_cards(const Board* b, const Player* p, int turn, bint begun, MomentInfo* t) noexcept nogil:
    """`turn` is that of the next flight; past the round's last, the hand is whole again."""
    cdef int diamonds = p.diamonds, card, i
    cdef u32 cards
    for i in range(turn, max(<int>TURNS, turn + 2)):
        card = p.cards[i] if i < p.laid else UNKNOWN
        cards = b.hand[p.team] if i >= TURNS else unseen_cards(b, p) if card == UNKNOWN else bit(card)
        if i == TURNS:
            diamonds = 0
        elif begun and i == turn and card != UNKNOWN:
            diamonds -= b.diamonds[p.team][card]
        if i == turn:
            t.next = courses_of(b, p, cards, diamonds, &t.span)
        elif i == turn + 1:
            t.second = courses_of(b, p, cards, diamonds, &t.span)
        if card != UNKNOWN and diamonds + b.diamonds[p.team][card] > b.diamond_limit[p.team][p.airship]:
            t.forfeits += 1
        elif card != UNKNOWN:
            diamonds += b.diamonds[p.team][card]
        if i == TURNS - 1:
            t.spare_diamonds = min(b.diamond_limit[p.team][p.airship] - diamonds, <int>TURNS - turn)


cdef void describe_moment(
    const MapTables* j, const State* s, int seat, Moment when, MomentInfo* t
) noexcept nogil:
    cdef const Board* b = j.board
    cdef int turn = when.turns + when.acting - TURNS * (s.round - 1), draws = 0, good
    memset(t, 0, sizeof(MomentInfo))
    t.moment, t.actions = 2 * when.turns + when.acting, GAME_TURNS - when.turns
    t.producing = turn == TURNS
    t.closing = t.producing and not when.acting and s.phase != UPKEEP
    if when.turns + when.acting < GAME_TURNS:
        describe_cards(b, &s.players[seat], turn, when.begun, t)
    if s.phase <= MARKET:
        draws = TILES_A_ROUND - tiles_in(s.face_up)
    elif t.producing and not when.acting and s.round < ROUNDS:
        draws = TILES_A_ROUND
    for good in range(GOODS):
        t.price[good] = price_after(s, b, good, draws)
        if when.turns < GAME_TURNS - TURNS:
            t.rise[good] = price_after(s, b, good, draws + TILES_A_ROUND) - t.price[good]


cdef inline int top_level_gain(
    const Board* b, int level, int actions, const i32* prices, const i32* points
) noexcept nogil:
    """The points of the top level, less its price, if it can still be reached."""
    cdef int net = points[TOP_LEVEL] - points[level], i
    for i in range(level + 1, TOP_LEVEL + 1):
        net -= prices[i] * b.dollar_points
    return max(0, net) if TOP_LEVEL - level <= actions else 0


cdef inline void describe_assets(
    const MapTables* j, const Player* p, const MomentInfo* t, int cash, float* f
) noexcept nogil:
    cdef const Board* b = j.board
    cdef float unit = j.unit, money = <i64>cash * b.dollar_points
    cdef float cost = depot_price(b, p, False) * b.dollar_points, gain = max(<float>0, b.depot_points - cost)
    cdef int left = MAX_DEPOTS - p.depot_count, hold = capacity(b, p), i
    f[BASE] = unit
    f[CASH_FOR_DEPOT] = min(money, cost)
    f[CASH_FOR_TWO], f[CASH_FOR_FIVE] = min(money, 2 * unit), min(money, 5 * unit)
    f[DEPOTS_LEFT], f[DEPOTS_IN_TIME] = left * gain, min(left, t.actions) * gain
    f[DEPOTS_PRESSING] = max(0, 2 * left - t.actions) * gain / 2
    f[DEPOTS_SQUARED] = left * left * gain / MAX_DEPOTS
    f[HOLD_SIZE], f[USEFUL_HOLD] = min(hold, 3 * j.lot) * unit, min(hold, j.lot) * unit
    f[HOLD_AT_PRICES] = min(hold, j.lot) * (t.price[0] + t.price[1] + t.price[2] + t.price[3] + t.price[4])
    f[DIAMOND_LIMIT] = min(<int>b.diamond_limit[p.team][p.airship], <int>TURNS) * unit
    f[AIRSHIP_PRIZE] = top_level_gain(b, p.airship, t.actions, b.airship_price, b.airship_points)
    f[TRAIN_PRIZE] = top_level_gain(b, p.train, t.actions, b.train_price, b.train_points)
    for i in range(p.train - 1):
        f[TRAIN_LEVELS + i] = unit
    f[FORFEITS], f[SPARE_DIAMONDS] = t.forfeits * unit, t.spare_diamonds * unit
    if p.character != NO_CHARACTER:
        f[CHARACTERS + p.character] = unit
        i = 0 if p.character == AURELIA else 1 if p.character == ISAAC else 2 if p.character == EVA else 3
        f[TOKENS_LEFT + i] = p.tokens * unit


cdef inline void describe_depots(
    const MapTables* j, const Player* p, const MarketAccess* o, const MomentInfo* t, int* unclaimed, float* f
) noexcept nogil:
    """`unclaimed` is the room in reach for each good, and loses what the depots will fill."""
    cdef const Board* b = j.board
    cdef const Depot* depot
    cdef float last = b.money.final_delivery * b.dollar_points, toll = toll_rate(b, p) * b.dollar_points, sale
    cdef int i, good, sold, stuck
    for i in range(p.depot_count if p.stored else 0):
        depot = &p.depots[i]
        for good in range(GOODS if depot.total else 0):
            if depot.goods[good] == 0:
                continue
            sold = min(<int>depot.goods[good], <int>o.room[i][good], unclaimed[good])
            unclaimed[good] -= sold
            sale = sold * (t.price[good] - (o.tolled[i] >> good & 1) * toll)
            f[FOR_SALE] += sale
            f[SALES] += (sold > 0) * j.unit
            f[SECOND_SALE] = max(f[SECOND_SALE], min(f[BEST_SALE], sale))
            f[BEST_SALE] = max(f[BEST_SALE], sale)
            f[RISING] += sold * t.rise[good]
            stuck = depot.goods[good] - sold
            f[STUCK] += min(stuck, 2 * j.lot) * t.price[good]
            if stuck and one_link_on(o.reach[i], j.joined) & ~o.reach[i] & o.wanting[good]:
                f[STUCK_NEARLY] += min(stuck, j.lot) * t.price[good]
            if o.shown[i] >> good & 1:
                f[LAST_DELIVERY] += depot.goods[good] * last
                f[STUCK_LAST_DELIVERY] += stuck * last


cdef inline void describe_cargo(
    const MapTables* j, const Player* p, const MarketAccess* o, const MomentInfo* t, Holdings* h
) noexcept nogil:
    cdef float* f = h.features
    cdef int good, held
    cdef float sale
    h.full = f[FULL_HOLD] = p.aboard * j.unit * j.lot / max(1, capacity(j.board, p))
    for good in range(GOODS if p.aboard else 0):
        held = p.hold[good]
        sale = min(held, <int>o.most_room[good], h.unclaimed[good]) * t.price[good]
        f[CARGO_FOR_SALE] += sale
        f[BEST_CARGO] = max(f[BEST_CARGO], sale)
        f[CARGO_WANTED] += min(held, <int>o.open_room[good]) * t.price[good]
        f[CARGO] += held * t.price[good]
        f[CARGO_KINDS] += j.unit * (held > 0)
        f[RISING] += held * t.rise[good]


cdef inline void describe_factories(
    const MapTables* j, const State* s, int hold, const MarketAccess* o, const MomentInfo* t, Holdings* h
) noexcept nogil:
    cdef const Board* b = j.board
    cdef int made[GOODS]
    cdef int factory, good, stock
    cdef float lot, total = 0, served = 0
    for good in range(GOODS):
        made[good] = (1 + s.face_up[good]) * t.producing
    for factory in range(b.factories):
        good = b.makes[factory]
        stock = min(hold, s.stock[factory] + made[good])
        lot = min(stock, <int>o.open_room[good]) * t.price[good]
        h.stock[factory], h.lot[factory] = stock, lot
        total += lot
        served += lot * <int>(o.served >> factory & 1)
    h.features[STOCK_SHARE], h.features[STOCK_SERVED] = total / s.seats, served


cdef void describe_holdings(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t, Holdings* h
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[seat]
    cdef float* f = h.features
    cdef int upkeep = (p.aboard + p.stored) * b.money.upkeep, paid = upkeep if t.closing else 0, good
    h.points = score(b, p) - <i64>paid * b.dollar_points
    if s.wager and s.mover == seat:
        h.points += <float>(s.wager * s.winnings * b.dollar_points) / GOODS
    memset(f, 0, sizeof(h.features))
    describe_assets(j, p, t, max(0, p.cash - paid), f)
    f[RIVALS], f[OWNED] = (s.seats - 1) * j.unit, <i64>upkeep * b.dollar_points
    f[CITIES], f[FACTORIES_SERVED] = o.city_count * j.unit, o.served_count * j.unit
    for good in range(GOODS):
        h.unclaimed[good] = o.all_room[good]
        f[BEST_ROOM] += o.most_room[good] * t.price[good]
        f[KINDS_WITH_OUTLETS] += j.unit * (2 * o.most_room[good] > j.lot)
        f[ALL_ROOM] += min(o.all_room[good], 3 * j.lot) * t.price[good]
        f[NEXT_LEVEL_ROOM] += min(o.next_room[good], 2 * j.lot) * t.price[good]
    describe_depots(j, p, o, t, h.unclaimed, f)
    describe_cargo(j, p, o, t, h)
    describe_factories(j, s, capacity(b, p), o, t, h)


cdef enum:
    NEXT_UNLOAD, NEXT_LAST_UNLOAD, LATER_UNLOAD, IDLE_HOLD, RETURN_HAUL
    NEXT_LOAD, NEXT_WANTED_LOAD, SPARE_LOAD, NEXT_LAST_LOAD, HAUL, CONTESTED
    LATER_LOAD, STOCK_AROUND, NEXT_DOOR, NEXT_ERRAND, NO_ERRAND

PLACE_NAMES = (
    "next_unload", "next_last_unload", "later_unload", "idle_hold", "return_haul",
    "next_load", "next_wanted_load", "spare_load", "next_last_load", "haul", "contested",
    "later_load", "stock_around", "next_door", "next_errand", "no_errand",
)


cdef inline u64 factories_by(const FactoryProximity* around, u32 courses) noexcept nogil:
    cdef u64 factories = 0
    while courses:
        factories |= around.reached[lowest(courses)]
        courses &= courses - 1
    return factories


cdef inline void describe_unloading(
    const MapTables* j, const Player* p, const MarketAccess* o, const MomentInfo* t, const Holdings* h,
    int at, float* f,
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const u32* flights = flights_from(j, at)
    cdef int best = NO_HEX, good, held, i, depot, away
    cdef float last = b.money.final_delivery * b.dollar_points, sale
    cdef u64 others
    for good in range(GOODS):
        held, others = p.hold[good], o.showing[good] if p.hold[good] else 0
        while others:
            i = lowest(others)
            others &= others - 1
            depot = p.depots[i].hex
            away = hex_distance(b, at, depot)
            sale = min(held, <int>o.room[i][good], h.unclaimed[good]) * t.price[good]
            if flights[depot] & t.next:
                f[NEXT_LAST_UNLOAD] = max(f[NEXT_LAST_UNLOAD], held * last)
                if sale > f[NEXT_UNLOAD]:
                    f[NEXT_UNLOAD], best = sale, depot
            f[LATER_UNLOAD] = max(f[LATER_UNLOAD], sale * (away <= t.span))
            if away == 1:
                f[NEXT_DOOR] = max(f[NEXT_DOOR], sale, held * last)
    others = 0 if best == NO_HEX else factories_by(&j.around[best], t.second)
    while others:
        f[RETURN_HAUL] = max(f[RETURN_HAUL], h.lot[lowest(others)])
        others &= others - 1
    f[IDLE_HOLD] = h.full * (best == NO_HEX)


cdef inline bint is_contested(const MapTables* j, const State* s, int seat, int factory) noexcept nogil:
    cdef int rival
    for rival in range(s.seats):
        if rival != seat and s.players[rival].ship != NO_HEX:
            if 0 < j.around[s.players[rival].ship].away[factory] <= NEARBY:
                return True
    return False


cdef inline int sellable(const Player* p, const MarketAccess* o, const Holdings* h, int good) noexcept nogil:
    return max(0, min(<int>o.most_room[good], h.unclaimed[good]) - p.hold[good])


cdef inline void describe_loading(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t,
    const Holdings* h, int at, int space, float* f,
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[seat]
    cdef u64 factories = factories_by(&j.around[at], t.next), outlets
    cdef int best = NONE, most = 0, factory, good, taken, depot
    cdef float sale = 0, first = 0, second = 0, haul = 0, price, lot
    while factories:
        factory = lowest(factories)
        factories &= factories - 1
        good, taken = b.makes[factory], min(h.stock[factory], space)
        price, most = t.price[good], max(most, taken)
        sale = max(sale, min(taken, sellable(p, o, h, good)) * price)
        lot = min(taken, <int>o.open_room[good]) * price
        best = factory if lot > first else best
        second, first = max(second, min(first, lot)), max(first, lot)
        outlets = o.outlets[good] if taken and (taken + p.hold[good]) * price > haul else 0
        while outlets:
            depot = lowest(outlets)
            outlets &= outlets - 1
            if flights_from(j, b.factory_hex[factory])[p.depots[depot].hex] & t.second:
                haul = max(haul, min(taken + p.hold[good], <int>o.room[depot][good]) * price)
    f[NEXT_LOAD], f[NEXT_WANTED_LOAD], f[SPARE_LOAD], f[HAUL] = sale, first, second, haul
    f[NEXT_LAST_LOAD] = most * b.money.final_delivery * b.dollar_points
    if best != NONE and is_contested(j, s, seat, best):
        f[CONTESTED] = first


cdef void describe_place(
    const MapTables* j, const State* s, int seat, const MarketAccess* o, const MomentInfo* t,
    const Holdings* h, int at, float* f,
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[seat]
    cdef int space = capacity(b, p) - p.aboard, factory, away, good
    cdef float later = 0, around = 0
    cdef u64 next_door = 0
    memset(f, 0, (FEATURES - HOLDING_FEATURES) * sizeof(float))
    if at == NO_HEX:
        return
    if p.aboard:
        describe_unloading(j, p, o, t, h, at, f)
    if space:
        describe_loading(j, s, seat, o, t, h, at, space, f)
        next_door = j.around[at].next_door
    for factory in range(b.factories):
        away = j.around[at].away[factory]
        later = max(later, h.lot[factory] * (away <= t.span))
        around += h.lot[factory] * max(0, 2 * NEARBY + 1 - away)
    f[LATER_LOAD], f[STOCK_AROUND] = later, around / (2 * NEARBY)
    while next_door:
        factory = lowest(next_door)
        next_door &= next_door - 1
        good = b.makes[factory]
        later = min(h.stock[factory], space, sellable(p, o, h, good)) * t.price[good] / 2
        f[NEXT_DOOR] = max(f[NEXT_DOOR], later)
    f[NEXT_ERRAND] = max(f[NEXT_UNLOAD], f[NEXT_LOAD])
    f[NO_ERRAND] = j.unit * (f[NEXT_UNLOAD] + f[NEXT_WANTED_LOAD] == 0)
