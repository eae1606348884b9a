from libc.string cimport memset

from kingsolve._kernels.core.board cimport (
    EZEKIEL, FLORA, GOODS, HARVEY, ISAAC, MAX_PLAYERS, NONE, NO_CHARACTER, NO_HEX, NO_TEAM, REGINALD, ROUNDS,
    TILES_A_ROUND, TOKENS, TURNS, UNKNOWN, Board, has_tokens,
)
from kingsolve._kernels.core.state cimport (
    ACTION, ASK_CARD, ASK_CHARACTER, ASK_KEEP, ASK_MARKET, ASK_NOTHING, ASK_PLACE, ASK_REVEAL, ASK_SITE_LINK,
    ASK_START, ASK_STEP, ASK_TEAM, ASK_TILE, ASK_WAGER_RESULT, CHARACTERS, DONE, DO_ADJUST, DO_AIRSHIP,
    DO_BUILD, DO_DEAL, DO_DRAW, DO_FLY, DO_FUNDS, DO_GIVE_UP, DO_KEEP, DO_LOAD, DO_PASS, DO_PICK, DO_PLACE,
    DO_PLAN, DO_REFLY, DO_REVEAL, DO_SHIP, DO_START, DO_STEAL, DO_TRACK, DO_TRAIN, DO_TRANSFORM, DO_UNLOAD,
    DO_WAGER, LAST_TRANSFER, MARKET, OPENING, OVER, PLANNING, REVEAL, START, TEAMS, TRANSFER, TURN, UPKEEP,
    Depot, Player, State, Step, depot_price, link_at, owner_at, price, rank, seat_of, tiles_in, toll_rate,
)
from kingsolve._kernels.rules.rail cimport final_delivery


cdef void land(State* s, const Board* b, int at) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    cdef int seat
    p.ship = at
    if p.character == EZEKIEL:
        for seat in range(s.seats):
            if seat != s.mover and s.players[seat].ship == at:
                s.players[seat].cash = max(0, s.players[seat].cash - b.money.ezekiel)
                p.cash += b.money.ezekiel


cdef void load(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    cdef int good
    if b.factory_at[p.ship] != NONE:
        s.stock[b.factory_at[p.ship]] -= step.count
    else:
        add_goods(p, p.ship, step.good, -step.count)
    for good in range(GOODS):
        add_goods(p, NO_HEX, good, -step.jettison[good])
    add_goods(p, NO_HEX, step.good, step.count)


cdef void add_depot(State* s, const Board* b, int seat, int at) noexcept nogil:
    cdef Player* p = &s.players[seat]
    cdef int slot = p.depot_count, link = link_at(s, b, at)
    while slot > 0 and p.depots[slot - 1].hex > at:
        p.depots[slot] = p.depots[slot - 1]
        slot -= 1
    memset(&p.depots[slot], 0, sizeof(Depot))
    p.depots[slot].hex, p.depots[slot].link = at, link
    p.depot_count += 1
    s.owners[link] |= 1 << seat


cdef void lay_tile(State* s, const Board* b, int city, int good) noexcept nogil:
    s.tile[city], s.room[city] = good, b.tile_demand


cdef void lay_track(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    cdef int first = s.track_first[s.tracks], i
    for i in range(step.stops):
        s.track_hex[first + i] = step.via[i]
    s.track_ends[s.tracks][0], s.track_ends[s.tracks][1] = step.which, step.city - 1
    s.tracks += 1
    s.track_first[s.tracks] = first + step.stops
    p.tokens -= step.stops
    p.cash -= step.stops * b.money.track_hex
    add_depot(s, b, s.mover, step.at)


cdef void sell(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef int city = step.city - 1
    s.players[s.mover].cash += step.count * price(s, b, step.good) - step.wager * b.money.wager
    if step.wager:
        s.wager, s.winnings = step.wager, step.count * b.money.wager_bonus
    s.room[city] -= step.count - step.withhold
    if step.new_demand:
        s.discard[step.new_demand - 1] -= 1
        lay_tile(s, b, city, step.new_demand - 1)
    elif s.room[city] == 0 and s.tile[city] == NONE and tiles_in(s.discard) and s.solo == NONE:
        s.filled_city = city


cdef void ship(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    cdef int toll = step.count * toll_rate(b, p), i
    for i in range(step.stops):
        p.cash -= toll
        s.players[owner_at(s, step.via[i])].cash += toll  # a stop at an own depot nets to zero
    if step.other_good:
        p.tokens -= 1
        add_goods(p, step.at, step.other_good - 1, -1)
        add_goods(p, step.at, step.good, 1)
    add_goods(p, step.at, step.good, -step.count)
    if step.city:
        sell(s, b, step)
    else:
        add_goods(p, step.to, step.good, step.count)


cdef void act(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef Player* p = &s.players[s.mover]
    if step.kind == DO_FUNDS:
        p.cash += b.money.funds
    elif step.kind == DO_BUILD:
        p.cash -= depot_price(b, p, s.owners[link_at(s, b, step.at)] != 0)
        add_depot(s, b, s.mover, step.at)
    elif step.kind == DO_AIRSHIP:
        p.airship += 1
        p.cash -= b.airship_price[p.airship]
    elif step.kind == DO_TRAIN:
        p.train += 1
        p.cash -= b.train_price[p.train]
    elif step.kind == DO_SHIP:
        ship(s, b, step)
    elif step.kind == DO_ADJUST:
        land(s, b, step.to)
    elif step.kind == DO_TRANSFORM:
        p.tokens -= 1
        add_goods(p, step.at, step.good, -1)
        add_goods(p, step.at, step.other_good - 1, 2)
    elif step.kind == DO_TRACK:
        lay_track(s, b, step)
    elif step.kind == DO_REFLY:
        p.extra_cards |= 1u << step.which
        p.diamonds += b.diamonds[p.team][step.which]
        land(s, b, step.to)


cdef inline bint is_active(const State* s, int seat) noexcept nogil:
    return s.solo == NONE or s.solo == seat


cdef inline bint ask_seat(State* s, int ask, int mover) noexcept nogil:
    s.ask, s.mover = ask, mover
    return True


# Each `advance_` function makes progress in its phase, and returns True once a choice is due.

cdef bint advance_teams(State* s) noexcept nogil:
    cdef int seat
    for seat in range(s.seats):
        if s.players[seat].team == NO_TEAM:
            return ask_seat(s, ASK_TEAM, seat)
    s.phase = CHARACTERS
    return False


cdef bint advance_characters(State* s) noexcept nogil:
    cdef int first = NONE, seat
    for seat in range(s.seats):
        if s.players[seat].character == NO_CHARACTER and (first == NONE or rank(s, seat) < rank(s, first)):
            first = seat
    if first != NONE:
        return ask_seat(s, ASK_CHARACTER, first)
    s.phase = OPENING
    return False


cdef bint advance_opening(State* s) noexcept nogil:
    cdef int harvey = seat_of(s, HARVEY), last = NONE, seat
    for seat in range(s.seats):
        if s.players[seat].depot_count == 0 and (last == NONE or rank(s, seat) > rank(s, last)):
            last = seat
    if harvey != NONE and s.players[harvey].depot_count < (2 if last == NONE else 1):
        last = harvey
    if last != NONE:
        s.draft.kind = DO_PLACE
        return ask_seat(s, ASK_SITE_LINK, last)
    s.phase = MARKET
    return False


cdef bint advance_market(State* s) noexcept nogil:
    if tiles_in(s.face_up) < TILES_A_ROUND:
        return ask_seat(s, ASK_MARKET, NONE)
    s.phase, s.mover = PLANNING, 0
    return False


cdef inline bint advance_planning(State* s) noexcept nogil:
    cdef int seat = s.mover
    for _ in range(s.seats):
        if s.players[seat].laid < TURNS and is_active(s, seat):
            return ask_seat(s, ASK_CARD, seat)
        seat = seat + 1 if seat + 1 < s.seats else 0
    s.phase = REVEAL
    return False


cdef void sort_by_cards(State* s, const Board* b) noexcept nogil:
    cdef int keys[MAX_PLAYERS]
    cdef int seat, other, place
    for seat in range(s.seats):
        keys[seat] = b.order[s.players[seat].team][s.players[seat].cards[s.turn]] * 8 + rank(s, seat)
    for seat in range(s.seats):
        place = 0
        for other in range(s.seats):
            place += keys[other] < keys[seat]
        s.order[place] = seat


cdef inline void begin_turn(State* s, const Board* b) noexcept nogil:
    s.mover = s.order[s.place]
    cdef Player* p = &s.players[s.mover]
    cdef int diamonds = p.diamonds + b.diamonds[p.team][p.cards[s.turn]]
    if diamonds > b.diamond_limit[p.team][p.airship]:
        s.stage = DONE
    else:
        p.diamonds = diamonds
        s.stage = first_stage(p.character)


cdef bint advance_reveal(State* s, const Board* b) noexcept nogil:
    cdef int seat
    if s.solo == NONE:
        for seat in range(s.seats):
            if s.players[seat].cards[s.turn] == UNKNOWN:
                return ask_seat(s, ASK_REVEAL, seat)
        sort_by_cards(s, b)
    else:
        s.order[0] = s.solo
    s.phase = TURN
    begin_turn(s, b)
    return False


cdef void pay_upkeep(State* s, const Board* b) noexcept nogil:
    cdef Player* p
    cdef int seat
    s.phase, s.turn = UPKEEP, 0
    for seat in range(s.seats):
        p = &s.players[seat]
        if is_active(s, seat):
            p.cash -= (p.aboard + p.stored) * b.money.upkeep
        if p.cash < 0:
            p.owes = (b.money.upkeep - 1 - p.cash) // b.money.upkeep
            p.cash = 0
        p.laid = p.diamonds = p.extra_cards = 0
        memset(p.cards, 0, TURNS)
    if s.players[0].team == NO_TEAM:
        s.start_player = (s.start_player + 1) % s.seats


cdef void end_turn(State* s, const Board* b) noexcept nogil:
    memset(s.order, 0, MAX_PLAYERS)
    s.place = s.stage = 0
    s.turn += 1
    s.phase = REVEAL
    if s.turn == TURNS and s.solo != NONE:
        s.phase = OVER
    elif s.turn == TURNS:
        pay_upkeep(s, b)


cdef inline bint advance_turn(State* s, const Board* b) noexcept nogil:
    if s.wager:
        return ask_seat(s, ASK_WAGER_RESULT, s.mover)
    if s.filled_city != NONE:
        return ask_seat(s, ASK_TILE if s.drawn_count < 2 and tiles_in(s.discard) else ASK_KEEP, s.mover)
    if s.stage < LAST_TRANSFER or (s.stage == LAST_TRANSFER and can_transfer(s, b, &s.players[s.mover])):
        return ask_seat(s, ASK_STEP, s.mover)
    s.place += 1
    if s.place < s.seats and s.solo == NONE:
        begin_turn(s, b)
    else:
        end_turn(s, b)
    return False


cdef bint advance_upkeep(State* s, const Board* b) noexcept nogil:
    cdef int seat, factory, good
    for seat in range(s.seats):
        if s.players[seat].owes:
            s.draft.kind = DO_GIVE_UP
            return ask_seat(s, ASK_PLACE, seat)
    s.phase = OVER
    if s.round == ROUNDS:
        final_delivery(s, b)
    elif s.solo == NONE:
        for factory in range(b.factories):
            s.stock[factory] += 1 + s.face_up[b.makes[factory]]
        for good in range(GOODS):
            s.discard[good] += s.face_up[good]
            s.face_up[good] = 0
        s.round += 1
        s.phase = MARKET
    return False


cdef inline void advance(State* s, const Board* b) noexcept nogil:
    cdef bint asked = False
    memset(&s.draft, 0, sizeof(Step))
    s.passed = s.cursor = s.tolls = 0
    while not asked:
        if s.phase == TURN:
            asked = advance_turn(s, b)
        elif s.phase == PLANNING:
            asked = advance_planning(s)
        elif s.phase == REVEAL:
            asked = advance_reveal(s, b)
        elif s.phase == UPKEEP:
            asked = advance_upkeep(s, b)
        elif s.phase == MARKET:
            asked = advance_market(s)
        elif s.phase == OPENING:
            asked = advance_opening(s)
        elif s.phase == CHARACTERS:
            asked = advance_characters(s)
        elif s.phase == TEAMS:
            asked = advance_teams(s)
        else:
            asked = ask_seat(s, ASK_START if s.phase == START else ASK_NOTHING, NONE)


cdef void forget_draw(State* s) noexcept nogil:
    cdef int i
    for i in range(s.drawn_count):
        s.discard[s.drawn[i]] += 1
    s.filled_city = NONE
    s.drawn_count = s.drawn[0] = s.drawn[1] = 0


cdef void keep_tile(State* s, const Board* b, int good) noexcept nogil:
    lay_tile(s, b, s.filled_city, good)
    forget_draw(s)
    s.discard[good] -= 1


cdef void draw_tile(State* s, const Board* b, int good) noexcept nogil:
    if s.phase == MARKET:
        s.deck[good] -= 1
        s.face_up[good] += 1
        s.price_space[good] = min(s.price_space[good] + 1, b.price_spaces - 1)
        return
    s.discard[good] -= 1
    s.drawn[s.drawn_count] = good
    s.drawn_count += 1
    if s.drawn_count == 2 and s.drawn[0] > good:
        s.drawn[0], s.drawn[1] = good, s.drawn[0]
    if seat_of(s, FLORA) == NONE:
        keep_tile(s, b, good)


cdef void pick_character(const Board* b, Player* p, int character) noexcept nogil:
    p.character = character
    if character == REGINALD:
        p.cash = b.money.reginald_start
    if has_tokens(character):
        p.tokens = TOKENS


cdef inline void play(State* s, const Board* b, Player* p, const Step* step) noexcept nogil:
    """Apply a step's effects on the mover `p`, and set the next stage of the turn."""
    cdef int kind = step.kind
    if kind == DO_PLAN:
        p.cards[p.laid] = step.which
        p.laid += 1
    elif kind == DO_FLY:
        land(s, b, step.to)
        s.stage = after_flight(s.stage, special_in_play(s, b, p))
    elif kind >= DO_BUILD:
        act(s, b, step)
        if s.stage > ACTION and p.character == ISAAC:
            p.tokens -= 1
        s.stage = after_action(s.stage, special_in_play(s, b, p), p.character, p.tokens, kind)
    elif kind == DO_LOAD:
        load(s, b, step)
        s.stage = after_transfer(s.stage)
    elif kind == DO_UNLOAD:
        add_goods(p, NO_HEX, step.good, -step.count)
        add_goods(p, p.ship, step.good, step.count)
        s.stage = after_transfer(s.stage)
    elif kind == DO_STEAL:
        add_goods(&s.players[step.which], step.at, step.good, -1)
        add_goods(p, NO_HEX, step.good, 1)
        s.stage = TRANSFER
    elif kind == DO_PASS:
        s.stage = DONE
    elif kind == DO_GIVE_UP:
        add_goods(p, step.at, step.good, -1)
        p.owes -= 1
    elif kind == DO_WAGER:
        p.cash += step.which * s.winnings
        s.wager = s.winnings = 0
    elif kind == DO_KEEP:
        keep_tile(s, b, step.good)
    elif kind == DO_REVEAL:
        p.cards[s.turn] = step.which
    elif kind == DO_PLACE:
        add_depot(s, b, s.mover, step.at)
        if p.depot_count == 1:
            p.ship = step.at
    elif kind == DO_PICK:
        pick_character(b, p, step.which)
    elif kind == DO_DEAL:
        p.team = step.which


cdef void perform(State* s, const Board* b, const Step* step) noexcept nogil:
    if step.kind == DO_DRAW:
        draw_tile(s, b, step.good)
    elif step.kind == DO_START:
        s.start_player, s.phase = step.which, OPENING
    else:
        play(s, b, &s.players[s.mover], step)
    advance(s, b)


cdef void restore_order(State* s, const Board* b) noexcept nogil:
    if s.phase == TURN:
        sort_by_cards(s, b)
        while s.order[s.place] != s.mover:
            s.place += 1


cdef void resume(State* s, const Board* b) noexcept nogil:
    restore_order(s, b)
    advance(s, b)


cdef void go_solo(State* s, const Board* b, int seat) noexcept nogil:
    cdef int place = 0
    s.solo = seat
    s.wager = s.winnings = 0
    forget_draw(s)
    if s.phase == TURN:
        while s.order[place] != seat:
            place += 1
        if place < s.place:
            s.stage = DONE
        elif place > s.place:
            s.place = place
            begin_turn(s, b)
    advance(s, b)


cdef void end_solo(State* s, const Board* b) noexcept nogil:
    pay_upkeep(s, b)
    advance(s, b)


cdef void begin_alone(State* s, const Board* b, int seat) noexcept nogil:
    s.phase, s.ask, s.place = TURN, ASK_STEP, 0
    s.order[0] = seat
    begin_turn(s, b)


cdef void play_alone(State* s, const Board* b, const Step* step) noexcept nogil:
    play(s, b, &s.players[s.mover], step)
