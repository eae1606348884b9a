from libc.string cimport memset

from kingsolve._kernels.core.bits cimport bit, i32, i64, lowest, u32
from kingsolve._kernels.core.board cimport (
    AURELIA, EVA, GOODS, ISAAC, MAX_DEPOTS, NO_CHARACTER, ROUNDS, TILES_A_ROUND, TOP_LEVEL, TURNS, UNKNOWN,
    Board,
)
from kingsolve._kernels.core.state cimport (
    MARKET, UPKEEP, Depot, Player, State, capacity, depot_price, score, tiles_in, toll_rate, unseen_cards,
)
from kingsolve._kernels.evaluation.access cimport NEARBY, MapTables, MarketAccess, one_link_on

moments = MOMENTS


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
    # A card that is not chosen yet is seldom the fastest one, so count a typical flight.
    span[0] += fastest if courses & (courses - 1) == 0 else min(fastest, <int>NEARBY)
    return courses


cdef void describe_cards(
    const Board* b, const Player* p, int turn, bint begun, MomentInfo* info
) noexcept nogil:
    """`turn` is the turn of the next flight. After the round's last turn every card is in hand again."""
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
            info.next = courses_of(b, p, cards, diamonds, &info.span)
        elif i == turn + 1:
            info.second = courses_of(b, p, cards, diamonds, &info.span)
        if card != UNKNOWN and diamonds + b.diamonds[p.team][card] > b.diamond_limit[p.team][p.airship]:
            info.forfeits += 1
        elif card != UNKNOWN:
            diamonds += b.diamonds[p.team][card]
        if i == TURNS - 1:
            info.spare_diamonds = min(b.diamond_limit[p.team][p.airship] - diamonds, <int>TURNS - turn)


cdef void describe_moment(
    const MapTables* map, const State* s, int seat, Moment when, MomentInfo* info
) noexcept nogil:
    cdef const Board* b = map.board
    cdef int turn = when.turns + when.acting - TURNS * (s.round - 1), draws = 0, good
    memset(info, 0, sizeof(MomentInfo))
    info.moment, info.actions = 2 * when.turns + when.acting, GAME_TURNS - when.turns
    info.producing = turn == TURNS
    info.closing = info.producing and not when.acting and s.phase != UPKEEP
    if when.turns + when.acting < GAME_TURNS:
        describe_cards(b, &s.players[seat], turn, when.begun, info)
    if s.phase <= MARKET:
        draws = TILES_A_ROUND - tiles_in(s.face_up)
    elif info.producing and not when.acting and s.round < ROUNDS:
        draws = TILES_A_ROUND
    for good in range(GOODS):
        info.price[good] = price_after(s, b, good, draws)
        if when.turns < GAME_TURNS - TURNS:
            info.rise[good] = price_after(s, b, good, draws + TILES_A_ROUND) - info.price[good]


cdef inline int top_level_gain(
    const Board* b, int level, int actions, const i32* prices, const i32* points
) noexcept nogil:
    """The points of the top level, less its price, if it can still be reached."""
    cdef int net = points[TOP_LEVEL] - points[level], i
    for i in range(level + 1, TOP_LEVEL + 1):
        net -= prices[i] * b.dollar_points
    return max(0, net) if TOP_LEVEL - level <= actions else 0


cdef inline void describe_assets(
    const MapTables* map, const Player* p, const MomentInfo* info, int cash, float* f
) noexcept nogil:
    cdef const Board* b = map.board
    cdef float unit = map.unit, money = <i64>cash * b.dollar_points
    cdef float cost = depot_price(b, p, False) * b.dollar_points, gain = max(<float>0, b.depot_points - cost)
    cdef int left = MAX_DEPOTS - p.depot_count, hold = capacity(b, p), i
    f[BASE] = unit
    f[CASH_FOR_DEPOT] = min(money, cost)
    f[CASH_FOR_TWO], f[CASH_FOR_FIVE] = min(money, 2 * unit), min(money, 5 * unit)
    f[DEPOTS_LEFT], f[DEPOTS_IN_TIME] = left * gain, min(left, info.actions) * gain
    f[DEPOTS_PRESSING] = max(0, 2 * left - info.actions) * gain / 2
    f[DEPOTS_SQUARED] = left * left * gain / MAX_DEPOTS
    f[HOLD_SIZE], f[USEFUL_HOLD] = min(hold, 3 * map.lot) * unit, min(hold, map.lot) * unit
    f[HOLD_AT_PRICES] = info.price[0] + info.price[1] + info.price[2] + info.price[3] + info.price[4]
    f[HOLD_AT_PRICES] *= min(hold, map.lot)
    f[DIAMOND_LIMIT] = min(<int>b.diamond_limit[p.team][p.airship], <int>TURNS) * unit
    f[AIRSHIP_PRIZE] = top_level_gain(b, p.airship, info.actions, b.airship_price, b.airship_points)
    f[TRAIN_PRIZE] = top_level_gain(b, p.train, info.actions, b.train_price, b.train_points)
    for i in range(p.train - 1):
        f[TRAIN_2 + i] = unit
    f[FORFEITS], f[SPARE_DIAMONDS] = info.forfeits * unit, info.spare_diamonds * unit
    if p.character != NO_CHARACTER:
        f[IS_HARVEY + p.character] = unit
        i = 0 if p.character == AURELIA else 1 if p.character == ISAAC else 2 if p.character == EVA else 3
        f[AURELIA_TOKENS + i] = p.tokens * unit


# The upgrades that gain the most points, after their price and a cost for each action.
ctypedef struct Upgrades:
    float gain, price
    int count


cdef inline Upgrades best_upgrades(
    const Board* b, int level, int actions, const i32* prices, const i32* points, float action_cost
) noexcept nogil:
    cdef Upgrades best = Upgrades(gain=0, price=0, count=0)
    cdef float price = 0, gain
    cdef int count
    for count in range(1, min(TOP_LEVEL - level, actions) + 1):
        price += <float>prices[level + count] * b.dollar_points
        gain = points[level + count] - points[level] - price - count * action_cost
        if gain > best.gain:
            best = Upgrades(gain=gain, price=price, count=count)
    return best


cdef inline void describe_purchases(
    const MapTables* map, const State* s, const Player* p, const MarketAccess* access, int actions, int cash,
    float* f,
) noexcept nogil:
    """The points that depots and upgrades still offer, against the sites, actions and cash for them."""
    cdef const Board* b = map.board
    cdef float unit = map.unit, money = <i64>cash * b.dollar_points
    cdef float cost = depot_price(b, p, False) * b.dollar_points, gain = max(<float>0, b.depot_points - cost)
    cdef float shared = depot_price(b, p, True) * b.dollar_points
    cdef int left = min(MAX_DEPOTS - p.depot_count, access.free_links), due = min(left, actions)
    cdef Upgrades train = best_upgrades(b, p.train, actions, b.train_price, b.train_points, 0)
    cdef Upgrades large = best_upgrades(b, p.train, actions, b.train_price, b.train_points, 0.8 * unit)
    cdef Upgrades ship = best_upgrades(b, p.airship, actions, b.airship_price, b.airship_points, 0)
    f[SITES_LEFT], f[SITES_IN_TIME] = due * unit, due * gain
    f[CHEAP_SITES] = min(<float>due, <float>access.empty_links / s.seats) * (shared - cost)
    f[SHARED_SITES] = due * max(<float>0, b.depot_points - shared)
    f[SCARCE_SITES] = max(<float>0, due - access.link_share) * gain
    f[TRAIN_GAIN], f[LARGE_TRAIN_GAIN], f[AIRSHIP_GAIN] = train.gain, large.gain, ship.gain
    due *= gain > 0
    f[ACTIONS_SHORT] = max(0, 4 * (due + train.count + ship.count) - 3 * actions) * unit / 4
    f[CASH_SHORT] = max(<float>0, due * cost + train.price + ship.price - money) / 4
    if p.train < TOP_LEVEL:
        f[CASH_FOR_TRAIN] = min(money, <float>b.train_price[p.train + 1] * b.dollar_points)
    if p.airship < TOP_LEVEL:
        f[CASH_FOR_AIRSHIP] = min(money, <float>b.airship_price[p.airship + 1] * b.dollar_points)
        f[NEXT_HOLD] = min(<int>b.capacity[p.team][p.airship + 1], 2 * map.lot) * unit


cdef inline void describe_depots(
    const MapTables* map, const Player* p, const MarketAccess* access, const MomentInfo* info, int* unclaimed,
    float* f,
) noexcept nogil:
    """Subtracts what the depots' goods will fill from `unclaimed`, the open demand by good."""
    cdef const Board* b = map.board
    cdef const Depot* depot
    cdef float last = b.money.final_delivery * b.dollar_points, toll = toll_rate(b, p) * b.dollar_points, sale
    cdef int i, good, sold, stuck
    for i in range(p.depot_count if p.stored else 0):
        depot = &p.depots[i]
        for good in range(GOODS if depot.total else 0):
            if depot.goods[good] == 0:
                continue
            sold = min(<int>depot.goods[good], <int>access.room[i][good], unclaimed[good])
            unclaimed[good] -= sold
            sale = sold * (info.price[good] - (access.tolled[i] >> good & 1) * toll)
            f[FOR_SALE] += sale
            f[SALES] += (sold > 0) * map.unit
            f[SECOND_SALE] = max(f[SECOND_SALE], min(f[BEST_SALE], sale))
            f[BEST_SALE] = max(f[BEST_SALE], sale)
            f[RISING] += sold * info.rise[good]
            stuck = depot.goods[good] - sold
            f[STUCK] += min(stuck, 2 * map.lot) * info.price[good]
            if stuck and one_link_on(access.reach[i], map.joined) & ~access.reach[i] & access.wanting[good]:
                f[STUCK_NEARLY] += min(stuck, map.lot) * info.price[good]
            if access.shown[i] >> good & 1:
                f[LAST_DELIVERY] += depot.goods[good] * last
                f[STUCK_LAST_DELIVERY] += stuck * last


cdef inline void describe_cargo(
    const MapTables* map, const Player* p, const MarketAccess* access, const MomentInfo* info,
    Features* found,
) noexcept nogil:
    cdef float* f = found.values
    cdef int good, held
    cdef float sale
    found.full = f[FULL_HOLD] = p.aboard * map.unit * map.lot / max(1, capacity(map.board, p))
    for good in range(GOODS if p.aboard else 0):
        held = p.hold[good]
        sale = min(held, <int>access.most_room[good], found.unclaimed[good]) * info.price[good]
        f[CARGO_FOR_SALE] += sale
        f[BEST_CARGO] = max(f[BEST_CARGO], sale)
        f[CARGO_WANTED] += min(held, <int>access.open_room[good]) * info.price[good]
        f[CARGO] += held * info.price[good]
        f[CARGO_KINDS] += map.unit * (held > 0)
        f[RISING] += held * info.rise[good]


cdef inline void describe_factories(
    const MapTables* map, const State* s, int hold, const MarketAccess* access, const MomentInfo* info,
    Features* found,
) noexcept nogil:
    cdef const Board* b = map.board
    cdef int made[GOODS]
    cdef int supply[GOODS]
    cdef int largest[GOODS]
    cdef int factory, good, stock, near
    cdef float lot, total = 0, served = 0, steps = LOT_STEPS / map.unit
    for good in range(GOODS):
        made[good] = (1 + s.face_up[good]) * info.producing
        supply[good] = largest[good] = 0
    for factory in range(b.factories):
        good = b.makes[factory]
        stock = min(hold, s.stock[factory] + made[good])
        lot = min(stock, <int>access.open_room[good]) * info.price[good]
        found.stock[factory], found.lot[factory] = stock, lot
        supply[good] += s.stock[factory] + made[good]
        largest[good] = max(largest[good], stock)
        total += lot
        served += lot * <int>(access.served >> factory & 1)
    found.values[STOCK_SHARE], found.values[STOCK_SERVED] = total / s.seats, served
    cdef float* f = found.values
    for factory in range(b.factories, padded(b.factories)):
        found.lot[factory] = 0
    for factory in range(padded(b.factories)):
        found.lot_steps[factory] = <short>min(found.lot[factory] * steps, <float>32767)
    for good in range(GOODS if map.all_features else 0):
        f[STOCK_WANTED] += min(supply[good], access.map_room[good]) * info.price[good] / s.seats
        f[STOCK_FOR_SALE] += min(supply[good], found.unclaimed[good], 3 * map.lot) * info.price[good] / 2
        stock = min(<int>access.most_room[good], found.unclaimed[good])
        f[LOTS_FOR_SALE] += min(largest[good], stock) * info.price[good]
        f[LOTS_FOR_SITES] += min(largest[good], max(stock, <int>access.site_room[good])) * info.price[good]
        near = max(0, 3 * NEARBY - max(<int>NEARBY, <int>access.haul[good]))
        lot = min(hold, stock) * info.price[good] * near
        f[SHORT_HAULS] += lot / (2 * NEARBY)
        f[BEST_HAUL] = max(f[BEST_HAUL], lot / (2 * NEARBY))


cdef inline void describe_competition(
    const MapTables* map, const State* s, const Player* p, const MarketAccess* access, const MomentInfo* info,
    Features* found,
) noexcept nogil:
    cdef float* f = found.values
    cdef int good, rival, mine, room
    for good in range(GOODS):
        rival = min(access.rival_goods[good], access.all_room[good] - access.own_room[good])
        mine = access.all_room[good] - found.unclaimed[good] + min(<int>p.hold[good], found.unclaimed[good])
        room = max(min(<int>access.most_room[good], found.unclaimed[good]), <int>access.site_room[good])
        f[DEMAND_LEFT] += min(access.map_room[good], 2 * s.seats * map.lot) * info.price[good] / s.seats
        f[OWN_ROOM] += min(access.own_room[good], 2 * map.lot) * info.price[good]
        f[RIVAL_GOODS] += rival * info.price[good]
        f[CONTESTED_GOODS] += max(0, mine + rival - access.all_room[good]) * info.price[good]
        f[CARGO_FOR_SITES] += min(<int>p.hold[good], room) * info.price[good]


cdef void describe_holdings(
    const MapTables* map, const State* s, int seat, const MarketAccess* access, const MomentInfo* info,
    Features* found,
) noexcept nogil:
    cdef const Board* b = map.board
    cdef const Player* p = &s.players[seat]
    cdef float* f = found.values
    cdef int upkeep = (p.aboard + p.stored) * b.money.upkeep, paid = upkeep if info.closing else 0, good
    found.points = score(b, p) - <i64>paid * b.dollar_points
    if s.wager and s.mover == seat:
        found.points += <float>(s.wager * s.winnings * b.dollar_points) / GOODS
    memset(f, 0, HOLDING_FEATURES * sizeof(float))
    describe_assets(map, p, info, max(0, p.cash - paid), f)
    f[RIVALS], f[OWNED] = (s.seats - 1) * map.unit, <i64>upkeep * b.dollar_points
    f[CITIES], f[FACTORIES_SERVED] = access.city_count * map.unit, access.served_count * map.unit
    for good in range(GOODS):
        found.unclaimed[good] = access.all_room[good]
        f[BEST_ROOM] += access.most_room[good] * info.price[good]
        f[KINDS_WITH_OUTLETS] += map.unit * (2 * access.most_room[good] > map.lot)
        f[ALL_ROOM] += min(access.all_room[good], 3 * map.lot) * info.price[good]
        f[NEXT_LEVEL_ROOM] += min(access.next_room[good], 2 * map.lot) * info.price[good]
    describe_depots(map, p, access, info, found.unclaimed, f)
    describe_cargo(map, p, access, info, found)
    describe_factories(map, s, capacity(b, p), access, info, found)
    if map.all_features:
        describe_purchases(map, s, p, access, info.actions, max(0, p.cash - paid), f)
        describe_competition(map, s, p, access, info, found)
