from libc.math cimport exp, log
from libc.string cimport memset

from kingsolve._kernels.core.bits cimport hash_words, lowest, mix64, u16, u32, u64
from kingsolve._kernels.core.board cimport GOODS, MAX_COURSES, TURNS, UNKNOWN, Board
from kingsolve._kernels.core.codes cimport C_CARD, MAX_CHOICES
from kingsolve._kernels.core.state cimport (
    ASK_CARD, ASK_REVEAL, ASK_STEP, DO_BUILD, Player, State, Step, capacity, copy_state, hash_state, price,
)
from kingsolve._kernels.evaluation.access cimport MapTables, MarketAccess, find_access, flights_from
from kingsolve._kernels.rules.apply cimport perform, seat_to_move
from kingsolve._kernels.rules.movegen cimport legal_choices
from kingsolve._kernels.rules.step cimport chance_weight, choose, record_choice
from kingsolve._kernels.search.beam cimport RoundPlan
from kingsolve._kernels.search.context cimport Params, SearchContext
from kingsolve._kernels.search.turn_moves cimport Move, best_moves, finish_move, play_if_legal, same_steps


cdef void play_step(State* s, const Board* b, const Step* step, Trace* trace) noexcept nogil:
    if trace != NULL and trace.count < MAX_TRACE:
        trace.seats[trace.count], trace.steps[trace.count] = seat_to_move(s), step[0]
        trace.turns[trace.count] = s.turn
        trace.count += 1
    perform(s, b, step)


cdef int play_move(State* s, const Board* b, const Move* move, Trace* trace) noexcept nogil:
    cdef int turn = s.turn, place = s.place, i
    for i in range(move.count):
        # A planned pass is left over if a rival has emptied the factory, so that the turn ends by itself.
        if i and (s.ask != ASK_STEP or s.turn != turn or s.place != place):
            return i
        play_step(s, b, &move.steps[i], trace)
    return move.count


cdef int play_chance(State* s, const Board* b, int choice, Trace* trace) noexcept nogil:
    cdef int ask = s.ask
    record_choice(s, b, choice)
    s.ask = ask
    play_step(s, b, &s.draft, trace)
    return 1


cdef void lay_unknown(State* s, const Board* b) noexcept nogil:
    while s.ask == ASK_CARD:
        choose(s, b, C_CARD + UNKNOWN)


cdef int start_plan(
    State* s, const Board* b, const Root* root, int line, PlanCursor* cursor, Trace* trace
) noexcept nogil:
    cdef const RoundPlan* chosen = &root.lines[line]
    cdef const Player* p = &s.players[root.seat]
    cdef const Move* move
    cdef int steps = 0
    copy_state(s, &root.state)
    cursor[0] = cursor_for(root.seat, chosen)
    if root.single:
        cursor.line = NULL
        return play_move(s, b, chosen.moves, trace)
    if s.ask == ASK_CARD:
        while s.ask == ASK_CARD and p.laid < TURNS:
            if s.mover == root.seat:
                record_choice(s, b, C_CARD + chosen.cards[p.laid])
                play_step(s, b, &s.draft, trace)
                steps += 1
            else:
                choose(s, b, C_CARD + UNKNOWN)
        return steps
    move = planned_move(s, b, root, cursor)
    return 0 if move == NULL else play_move(s, b, move, trace)


cdef inline void raise_gain(float* gains, u32 courses, float points) noexcept nogil:
    while courses and points > 0:
        gains[lowest(courses)] = max(gains[lowest(courses)], points)
        courses &= courses - 1


cdef void best_gain_by_course(const MapTables* map, const State* s, float* gains) noexcept nogil:
    """For each course, the points in the best load or unloading that the mover could fly to."""
    cdef const Board* b = map.board
    cdef const Player* p = &s.players[s.mover]
    cdef const u32* flights = flights_from(map, p.ship)
    cdef MarketAccess access
    cdef int i, good, goods
    find_access(map, s, s.mover, &access)
    memset(gains, 0, MAX_COURSES * sizeof(float))
    for i in range(b.factories):
        good, goods = b.makes[i], min(<int>s.stock[i], capacity(b, p) - p.aboard)
        goods += min(goods, <int>access.most_room[good])
        raise_gain(gains, flights[b.factory_hex[i]], goods * price(s, b, good) * b.dollar_points / <float>2)
    for i in range(p.depot_count if p.aboard else 0):
        for good in range(GOODS):
            goods = min(p.hold[good], access.room[i][good])
            goods += p.hold[good] if access.shown[i] >> good & 1 else 0
            goods *= price(s, b, good) * b.dollar_points
            raise_gain(gains, flights[p.depots[i].hex], goods / <float>2)


cdef void weigh_cards(const SearchContext* ctx, const State* s, Outcomes* outcomes) noexcept nogil:
    """The policy for a face-down card: a softmax over what its flight could gain, in units."""
    cdef const MapTables* map = ctx.map
    cdef const Params* params = &ctx.params
    cdef const Board* b = map.board
    cdef const Player* p = &s.players[s.mover]
    cdef float gains[MAX_COURSES]
    cdef double top = -1e300
    cdef int i, k, card, course
    best_gain_by_course(map, s, gains)
    for i in range(outcomes.count):
        card = outcomes.choices[i] - C_CARD
        outcomes.chances[i] = gains[b.course_of[p.character][card]] / map.unit
        outcomes.chances[i] += (
            params.card_special * (card == b.cards) - params.card_diamond * b.diamonds[p.team][card]
        )
        if p.diamonds + b.diamonds[p.team][card] > b.diamond_limit[p.team][p.airship]:
            outcomes.chances[i] = params.card_temperature * log(params.card_forfeit)
        top = max(top, outcomes.chances[i])
    for i in range(outcomes.count):
        outcomes.chances[i] = exp(max(-30.0, (outcomes.chances[i] - top) / params.card_temperature))
    sort_outcomes(outcomes)
    for i in range(outcomes.count):
        course = b.course_of[p.character][outcomes.choices[i] - C_CARD]
        for k in range(i):
            if b.course_of[p.character][outcomes.choices[k] - C_CARD] == course:
                outcomes.chances[i] *= params.card_same_speed


cdef void sort_outcomes(Outcomes* outcomes) noexcept nogil:
    cdef int i, k
    for i in range(1, outcomes.count):
        k = i
        while k and outcomes.chances[k] > outcomes.chances[k - 1]:
            outcomes.chances[k], outcomes.chances[k - 1] = outcomes.chances[k - 1], outcomes.chances[k]
            outcomes.choices[k], outcomes.choices[k - 1] = outcomes.choices[k - 1], outcomes.choices[k]
            k -= 1


cdef void list_outcomes(SearchContext* ctx, const State* s, int cards, Outcomes* outcomes) noexcept nogil:
    cdef u16 choices[MAX_CHOICES]
    cdef double total = 0
    cdef int i
    ctx.stop.work += 1
    outcomes.count = legal_choices(s, ctx.map.board, choices)
    for i in range(outcomes.count):
        outcomes.choices[i], outcomes.chances[i] = choices[i], chance_weight(s, choices[i])
    if s.ask == ASK_REVEAL and cards != UNIFORM:
        weigh_cards(ctx, s, outcomes)
    sort_outcomes(outcomes)
    if s.ask == ASK_REVEAL and cards > 0:
        outcomes.count = min(outcomes.count, cards)
    for i in range(outcomes.count):
        total += outcomes.chances[i]
    for i in range(outcomes.count):
        outcomes.chances[i] /= total


cdef int legal_steps(const State* s, const Board* b, const Move* move) noexcept nogil:
    cdef State after
    cdef int count = 0
    copy_state(&after, s)
    while count < move.count and play_if_legal(&after, b, &move.steps[count]):
        count += 1
    return count


cdef const Move* planned_move(
    const State* s, const Board* b, const Root* root, PlanCursor* cursor
) noexcept nogil:
    cdef const Move* move
    cdef int legal
    if cursor.line == NULL or s.ask != ASK_STEP or s.mover != cursor.seat:
        return NULL
    if s.round == root.state.round and s.turn < cursor.turn:
        return NULL
    move = &cursor.line.moves[s.turn]
    cursor.turn = s.turn + 1
    if s.round == root.state.round and s.turn < cursor.line.last and move.count:
        legal = legal_steps(s, b, move)
        if legal == move.count or move.steps[legal].kind >= DO_BUILD:
            return move
    cursor.line = NULL
    return NULL


cdef int list_moves(
    SearchContext* ctx, const State* s, const Move* planned, int width, Move* out
) noexcept nogil:
    cdef int count = 1, i
    if planned == NULL:
        return best_moves(ctx, s, width, out)
    out[0] = planned[0]
    out[0].count = legal_steps(s, ctx.map.board, planned)
    if out[0].count < planned.count:
        finish_move(ctx, s, out)
    for i in range(1, 1 + (best_moves(ctx, s, width, out + 1) if width > 1 else 0)):
        if i == 1:
            out[0].value = out[1].value
        out[count] = out[i]
        count += count < width and not same_steps(&out[i], out)
    return count


cdef u64 node_key(const State* s, const PlanCursor* cursor) noexcept nogil:
    cdef u64 key = hash_state(s)
    cdef Move move
    cdef int turn
    for turn in range(cursor.turn, 0 if cursor.line == NULL else cursor.line.last):
        move = cursor.line.moves[turn]
        key = mix64(key ^ hash_words(move.steps, move.count * sizeof(Step) >> 3))
    return key | 1
