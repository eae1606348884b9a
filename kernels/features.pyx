from libc.string cimport memset

from kingsolve._kernels.bits cimport bit, i32, i64, lowest, u32
from kingsolve._kernels.board cimport (
    AURELIA, EVA, GOODS, ISAAC, MAX_DEPOTS, NO_CHARACTER, ROUNDS, TILES_A_ROUND, TOP_LEVEL, TURNS, UNKNOWN,
    Board,
)
from kingsolve._kernels.judge cimport GAME_TURNS, NEARBY, Judge
from kingsolve._kernels.outlook cimport Outlook, spread
from kingsolve._kernels.state cimport (
    MARKET, UPKEEP, Depot, Player, State, capacity, depot_price, score, tiles_in, toll_rate, unseen_cards,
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


cdef void look_at_cards(const Board* b, const Player* p, int turn, bint begun, Setting* t) noexcept nogil:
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


cdef void set_scene(const Judge* j, const State* s, int seat, Moment when, Setting* t) noexcept nogil:
    cdef const Board* b = j.board
    cdef int turn = when.turns + when.acting - TURNS * (s.round - 1), draws = 0, good
    memset(t, 0, sizeof(Setting))
    t.moment, t.actions = 2 * when.turns + when.acting, GAME_TURNS - when.turns
    t.producing = turn == TURNS
    t.closing = t.producing and not when.acting and s.phase != UPKEEP
    if when.turns + when.acting < GAME_TURNS:
        look_at_cards(b, &s.players[seat], turn, when.begun, t)
    if s.phase <= MARKET:
        draws = TILES_A_ROUND - tiles_in(s.face_up)
    elif t.producing and not when.acting and s.round < ROUNDS:
        draws = TILES_A_ROUND
    for good in range(GOODS):
        t.price[good] = price_after(s, b, good, draws)
        if when.turns < GAME_TURNS - TURNS:
            t.rise[good] = price_after(s, b, good, draws + TILES_A_ROUND) - t.price[good]


cdef inline int prize(const Board* b, int level, int actions, const i32* prices, const i32* points
                      ) noexcept nogil:
    """The points of the top level, less its price, if it can still be reached."""
    cdef int net = points[TOP_LEVEL] - points[level], i
    for i in range(level + 1, TOP_LEVEL + 1):
        net -= prices[i] * b.dollar_points
    return max(0, net) if TOP_LEVEL - level <= actions else 0


cdef inline void assets(const Judge* j, const Player* p, const Setting* t, int cash, float* f) noexcept nogil:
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
    f[AIRSHIP_PRIZE] = prize(b, p.airship, t.actions, b.airship_price, b.airship_points)
    f[TRAIN_PRIZE] = prize(b, p.train, t.actions, b.train_price, b.train_points)
    for i in range(p.train - 1):
        f[TRAIN_LEVELS + i] = unit
    f[FORFEITS], f[SPARE_DIAMONDS] = t.forfeits * unit, t.spare_diamonds * unit
    if p.character != NO_CHARACTER:
        f[CHARACTERS + p.character] = unit
        i = 0 if p.character == AURELIA else 1 if p.character == ISAAC else 2 if p.character == EVA else 3
        f[TOKENS_LEFT + i] = p.tokens * unit


cdef inline void stores(
    const Judge* j, const Player* p, const Outlook* o, const Setting* t, int* unclaimed, float* f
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
            if stuck and spread(o.reach[i], j.joined) & ~o.reach[i] & o.wanting[good]:
                f[STUCK_NEARLY] += min(stuck, j.lot) * t.price[good]
            if o.shown[i] >> good & 1:
                f[LAST_DELIVERY] += depot.goods[good] * last
                f[STUCK_LAST_DELIVERY] += stuck * last


cdef inline void cargo(const Judge* j, const Player* p, const Outlook* o, const Setting* t, Holdings* h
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


cdef inline void stocks(
    const Judge* j, const State* s, int hold, const Outlook* o, const Setting* t, Holdings* h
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


cdef void take_stock(
    const Judge* j, const State* s, int seat, const Outlook* o, const Setting* t, Holdings* h
) noexcept nogil:
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[seat]
    cdef float* f = h.features
    cdef int upkeep = (p.aboard + p.stored) * b.money.upkeep, paid = upkeep if t.closing else 0, good
    h.points = score(b, p) - <i64>paid * b.dollar_points
    if s.wager and s.mover == seat:
        h.points += <float>(s.wager * s.winnings * b.dollar_points) / GOODS
    memset(f, 0, sizeof(h.features))
    assets(j, p, t, max(0, p.cash - paid), f)
    f[RIVALS], f[OWNED] = (s.seats - 1) * j.unit, <i64>upkeep * b.dollar_points
    f[CITIES], f[FACTORIES_SERVED] = o.city_count * j.unit, o.served_count * j.unit
    for good in range(GOODS):
        h.unclaimed[good] = o.all_room[good]
        f[BEST_ROOM] += o.most_room[good] * t.price[good]
        f[KINDS_WITH_OUTLETS] += j.unit * (2 * o.most_room[good] > j.lot)
        f[ALL_ROOM] += min(o.all_room[good], 3 * j.lot) * t.price[good]
        f[NEXT_LEVEL_ROOM] += min(o.next_room[good], 2 * j.lot) * t.price[good]
    stores(j, p, o, t, h.unclaimed, f)
    cargo(j, p, o, t, h)
    stocks(j, s, capacity(b, p), o, t, h)
