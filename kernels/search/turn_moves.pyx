from libc.string cimport memset

from kingsolve._kernels.core.bits cimport random_below, u16, u32
from kingsolve._kernels.core.board cimport EZEKIEL, MAX_HEXES, NONE, TURNS, Board, Course, course_for
from kingsolve._kernels.core.state cimport (
    ACTION, ASK_STEP, DONE, DO_AIRSHIP, DO_FLY, DO_REFLY, LAST_TRANSFER, SECOND_ACTION, THEFT, TRANSFER,
    Player, State, Step, copy_state, depot_at,
)
from kingsolve._kernels.evaluation.access cimport MarketAccess, changes_access, find_access
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.evaluation.features cimport Moment, MomentInfo, describe_moment
from kingsolve._kernels.rules.apply cimport (
    after_flight, can_transfer, may_act, may_fly, may_pass, may_transfer, perform, play_alone, seat_to_move,
    special_in_play,
)
from kingsolve._kernels.rules.step cimport draft_step, whole_steps
from kingsolve._kernels.search.candidates cimport (
    MAX_ACTIONS, MAX_THEFTS, MAX_TRANSFERS, candidate_actions, candidate_thefts, candidate_transfers,
)
from kingsolve._kernels.search.conditions cimport CONDITION_UNITS, units_for
from kingsolve._kernels.search.context cimport SearchContext, evaluate_state

# The arguments that stay the same while the arrivals or the endings of a turn are listed.
ctypedef struct MoveGenContext:
    SearchContext* ctx
    Move* move
    TopMoves* best
    float bonus
    int sites


cdef inline float add_noise(SearchContext* ctx, float value) noexcept nogil:
    ctx.stop.work += 1
    if ctx.noise:
        value += ctx.noise * (<float>random_below(&ctx.stream, 2001) - 1000) / 1000
    return value


cdef inline float evaluate_mover(
    MoveGenContext* gen, const State* s, const MarketAccess* access, const MomentInfo* info
) noexcept nogil:
    return add_noise(gen.ctx, (<Evaluator>gen.ctx.evaluator).evaluate(s, s.mover, access, info) + gen.bonus)


cdef inline void offer(MoveGenContext* gen, float value) noexcept nogil:
    cdef const Move* move = gen.move
    cdef u32 met = gen.ctx.met
    if gen.ctx.conditions != NULL:
        value += gen.ctx.map.unit * units_for(gen.ctx.conditions, move.card, move.steps, move.count, &met)
    keep_if_best(gen.best, move, value)


cdef inline float shortfall(const SearchContext* ctx, const State* s) noexcept nogil:
    """A penalty in points, for ending the round with less cash than the conditions ask for."""
    cdef const Player* p = &s.players[s.mover]
    if ctx.conditions == NULL or not ctx.conditions.keep_cash or s.turn < TURNS - 1:
        return 0
    if p.cash - (p.aboard + p.stored) * ctx.map.board.money.upkeep >= ctx.conditions.keep_cash:
        return 0
    return CONDITION_UNITS * ctx.map.unit


cdef inline void push(MoveGenContext* gen, State* after, const State* s, const Step* step) noexcept nogil:
    copy_state(after, s)
    play_alone(after, gen.ctx.map.board, step)
    gen.move.steps[gen.move.count] = step[0]
    gen.move.count += 1


cdef inline void describe_turn(
    SearchContext* ctx, const State* s, bint acting, MomentInfo* info
) noexcept nogil:
    cdef Moment when = Moment(turns=TURNS * (s.round - 1) + s.turn + (not acting), acting=acting, begun=False)
    describe_moment(ctx.map, s, s.mover, when, info)


cdef void list_flights(
    MoveGenContext* gen, const State* s, const MarketAccess* access, const MomentInfo* info
) noexcept nogil:
    cdef const Board* b = gen.ctx.map.board
    cdef const Player* p = &s.players[s.mover]
    cdef const Course* course = course_for(b, p.character, p.cards[s.turn])
    # Most landings change only where the airship is, and need no state of their own.
    cdef bint plain = after_flight(s.stage, special_in_play(s, b, p)) == TRANSFER and p.character != EZEKIEL
    cdef bint has_goods = p.aboard + p.stored > 0
    cdef Step* step = &gen.move.steps[gen.move.count]
    cdef const u16* ends = course.ends + course.first[p.ship]
    cdef int count = course.first[p.ship + 1] - course.first[p.ship], i
    cdef float values[MAX_HEXES]
    cdef State after
    if plain:
        (<Evaluator>gen.ctx.evaluator).evaluate_landings(s, access, info, gen.bonus, ends, count, values)
    memset(step, 0, sizeof(Step))
    step.kind = DO_FLY
    gen.move.count += 1
    for i in range(count):
        step.to = ends[i]
        if plain:
            offer(gen, add_noise(gen.ctx, values[i]))
        if not plain or b.factory_at[step.to] != NONE or (has_goods and depot_at(p, step.to) != NULL):
            copy_state(&after, s)
            play_alone(&after, b, step)
            list_arrivals(gen, &after, access, info, plain)
    gen.move.count -= 1


cdef void list_arrivals(
    MoveGenContext* gen, const State* s, const MarketAccess* access, const MomentInfo* info, bint valued
) noexcept nogil:
    cdef Step steps[MAX_TRANSFERS + MAX_THEFTS]
    cdef State after
    cdef int count = 0, i
    if may_fly(s.stage):
        list_flights(gen, s, access, info)
    elif not valued:
        offer(gen, evaluate_mover(gen, s, access, info))
    if s.stage < ACTION and may_transfer(s.stage):
        count = candidate_transfers(gen.ctx.map, s, access, steps)
    if s.stage == THEFT:
        count += candidate_thefts(gen.ctx.map, s, steps + count)
    for i in range(count):
        push(gen, &after, s, &steps[i])
        list_arrivals(gen, &after, access, info, False)
        gen.move.count -= 1


cdef void best_arrivals(
    SearchContext* ctx, const State* s, const MarketAccess* access, Move* move, float bonus, TopMoves* best
) noexcept nogil:
    cdef MoveGenContext gen = MoveGenContext(ctx=ctx, move=move, best=best, bonus=bonus, sites=0)
    cdef MomentInfo info
    describe_turn(ctx, s, s.stage <= ACTION, &info)
    list_arrivals(&gen, s, access, &info, False)


cdef void try_action(
    MoveGenContext* gen, const State* s, const MarketAccess* access, const MomentInfo* info, const Step* step,
    float* value,
) noexcept nogil:
    """Lists the endings after an action. If a second can follow and `value` is given, only sets `value`."""
    cdef State after
    cdef MarketAccess new_access
    cdef MomentInfo new_info
    push(gen, &after, s, step)
    if changes_access(step.kind):
        find_access(gen.ctx.map, &after, s.mover, &new_access)
        access = &new_access
    if step.kind == DO_AIRSHIP or step.kind == DO_REFLY:
        describe_turn(gen.ctx, &after, False, &new_info)
        info = &new_info
    if value != NULL and after.stage == SECOND_ACTION:
        value[0] = evaluate_mover(gen, &after, access, info)
    else:
        list_endings(gen, &after, access, info)
    gen.move.count -= 1


cdef void list_actions(
    MoveGenContext* gen, const State* s, const MarketAccess* access, const MomentInfo* info
) noexcept nogil:
    cdef Step steps[MAX_ACTIONS]
    cdef float values[MAX_ACTIONS]
    cdef float ended = -1e30
    cdef int count = candidate_actions(gen.ctx.map, s, access, info, gen.sites, steps), i, top
    for i in range(count):
        values[i] = ended
        try_action(gen, s, access, info, &steps[i], &values[i])
    for _ in range(gen.ctx.params.first_actions):
        top = 0
        for i in range(count):
            if values[i] > values[top]:
                top = i
        if values[top] == ended:
            break
        values[top] = ended
        try_action(gen, s, access, info, &steps[top], NULL)


cdef void list_endings(
    MoveGenContext* gen, const State* s, const MarketAccess* access, const MomentInfo* info
) noexcept nogil:
    """Lists every ending, once the turn's ordinary transfer has been made or declined."""
    cdef const Board* b = gen.ctx.map.board
    cdef const Player* p = &s.players[s.mover]
    cdef Step steps[MAX_TRANSFERS]
    cdef State after
    cdef int i
    if s.stage == DONE or (s.stage == LAST_TRANSFER and not can_transfer(s, b, p)):
        offer(gen, evaluate_mover(gen, s, access, info) - shortfall(gen.ctx, s))
        return
    if may_pass(s.stage, special_in_play(s, b, p)):
        steps[0] = pass_step()
        try_action(gen, s, access, info, steps, NULL)
    if s.stage > ACTION and may_transfer(s.stage):
        for i in range(candidate_transfers(gen.ctx.map, s, access, steps)):
            push(gen, &after, s, &steps[i])
            list_endings(gen, &after, access, info)
            gen.move.count -= 1
    if may_act(s.stage):
        list_actions(gen, s, access, info)


cdef void best_endings(
    SearchContext* ctx, const State* s, const MarketAccess* access, Move* move, float bonus, int sites,
    TopMoves* best,
) noexcept nogil:
    cdef MoveGenContext gen = MoveGenContext(ctx=ctx, move=move, best=best, bonus=bonus, sites=sites)
    cdef MomentInfo info
    describe_turn(ctx, s, False, &info)
    list_endings(&gen, s, access, &info)


cdef void try_move(SearchContext* ctx, State* into, const State* s, const Move* move) noexcept nogil:
    cdef int i
    copy_state(into, s)
    for i in range(move.count):
        play_alone(into, ctx.map.board, &move.steps[i])


cdef bint play_if_legal(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef State draft
    copy_state(&draft, s)
    if s.stage == DONE or not draft_step(&draft, b, step):
        return False
    play_alone(s, b, step)
    return True


cdef void best_turns(SearchContext* ctx, const State* s, Move* move, TopMoves* best) noexcept nogil:
    cdef Rank ranks[MAX_WIDTH]
    cdef Move moves[MAX_WIDTH]
    cdef TopMoves first = top_moves(best.most, ranks, moves)
    cdef MarketAccess access
    cdef State after
    cdef int i
    try_move(ctx, &after, s, move)
    find_access(ctx.map, &after, s.mover, &access)
    best_arrivals(ctx, &after, &access, move, 0, &first)
    for i in range(first.count):
        try_move(ctx, &after, s, ranked(&first, i))
        best_endings(ctx, &after, &access, ranked(&first, i), 0, 2 if best.most == 1 else 3, best)


cdef void best_steps(SearchContext* ctx, const State* s, Move* move, TopMoves* best) noexcept nogil:
    cdef Step steps[MAX_HEXES]
    cdef State after
    cdef int i
    move.count = 1
    for i in range(min(<int>MAX_HEXES, whole_steps(s, ctx.map.board, steps, 0, MAX_HEXES))):
        move.steps[0] = steps[i]
        copy_state(&after, s)
        perform(&after, ctx.map.board, &steps[i])
        keep_if_best(best, move, add_noise(ctx, evaluate_state(ctx, &after, seat_to_move(s))))


cdef void finish_move(SearchContext* ctx, const State* s, Move* move) noexcept nogil:
    cdef Rank rank
    cdef Move whole
    cdef TopMoves best = top_moves(1, &rank, &whole)
    best_turns(ctx, s, move, &best)
    move[0] = whole


cdef int best_moves(SearchContext* ctx, const State* s, int width, Move* out) noexcept nogil:
    cdef Rank ranks[MAX_WIDTH]
    cdef Move moves[MAX_WIDTH]
    cdef TopMoves best = top_moves(width, ranks, moves)
    cdef Move move
    cdef int i
    memset(&move, 0, sizeof(Move))
    if s.ask == ASK_STEP:
        best_turns(ctx, s, &move, &best)
    else:
        best_steps(ctx, s, &move, &best)
    for i in range(best.count):
        out[i] = ranked(&best, i)[0]
    return best.count
