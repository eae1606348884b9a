from libc.string cimport memset

from kingsolve._kernels.core.bits cimport random_below, u32
from kingsolve._kernels.core.board cimport EZEKIEL, MAX_HEXES, NONE, TURNS, Board, Course, course_for
from kingsolve._kernels.core.state cimport (
    ACTION, ASK_STEP, DONE, DO_AIRSHIP, DO_FLY, DO_PASS, DO_REFLY, LAST_TRANSFER, SECOND_ACTION, THEFT,
    TRANSFER, Player, State, Step, copy_state, depot_at,
)
from kingsolve._kernels.evaluation.access cimport MapTables, MarketAccess, changes_access, find_access
from kingsolve._kernels.evaluation.evaluator cimport evaluate, holdings_worth, place_worth, worth_at
from kingsolve._kernels.evaluation.features cimport Holdings, Moment, MomentInfo, describe_moment
from kingsolve._kernels.rules.apply cimport (
    after_flight, can_transfer, may_act, may_fly, may_pass, may_transfer, perform, play_alone, seat_to_move,
    special_in_play,
)
from kingsolve._kernels.rules.step cimport spell, whole_steps
from kingsolve._kernels.search.candidates cimport (
    MAX_ACTIONS, MAX_THEFTS, MAX_TRANSFERS, candidate_actions, candidate_thefts, candidate_transfers,
)
from kingsolve._kernels.search.context cimport SearchContext

cdef enum:
    FIRST_ACTIONS = 3   # that are followed up, where a second action can follow

# One half of a turn, while its moves are listed.
ctypedef struct MoveGenContext:
    SearchContext* mind
    Move* move
    TopMoves* best
    float bonus
    int sites


cdef inline float add_noise(SearchContext* m, float value) noexcept nogil:
    m.work += 1
    if m.noise:
        value += m.noise * (<float>random_below(&m.stream, 2001) - 1000) / 1000
    return value


cdef inline float evaluate_mover(
    MoveGenContext* h, const State* s, const MarketAccess* o, const MomentInfo* t
) noexcept nogil:
    return add_noise(h.mind, worth_at(h.mind.judge, s, s.mover, o, t) + h.bonus)


cdef inline void push(MoveGenContext* h, State* after, const State* s, const Step* step) noexcept nogil:
    copy_state(after, s)
    play_alone(after, h.mind.judge.board, step)
    h.move.steps[h.move.count] = step[0]
    h.move.count += 1


cdef inline void describe_turn(SearchContext* m, const State* s, bint acting, MomentInfo* t) noexcept nogil:
    cdef Moment when = Moment(turns=TURNS * (s.round - 1) + s.turn + (not acting), acting=acting, begun=False)
    describe_moment(m.judge, s, s.mover, when, t)


cdef void list_flights(
    MoveGenContext* h, const State* s, const MarketAccess* o, const MomentInfo* t
) noexcept nogil:
    cdef const MapTables* j = h.mind.judge
    cdef const Board* b = j.board
    cdef const Player* p = &s.players[s.mover]
    cdef const Course* course = course_for(b, p.character, p.cards[s.turn])
    # Most landings change only where the airship is, and need no state of their own.
    cdef bint plain = after_flight(s.stage, special_in_play(s, b, p)) == TRANSFER and p.character != EZEKIEL
    cdef bint has_goods = p.aboard + p.stored > 0
    cdef Step* step = &h.move.steps[h.move.count]
    cdef Holdings holdings
    cdef State after
    cdef float points = holdings_worth(j, s, s.mover, o, t, &holdings) + h.bonus if plain else 0, value
    cdef u32 end
    memset(step, 0, sizeof(Step))
    step.kind = DO_FLY
    h.move.count += 1
    for end in range(course.first[p.ship], course.first[p.ship + 1]):
        step.to = course.ends[end]
        if plain:
            value = points + place_worth(j, s, s.mover, o, t, &holdings, step.to)
            keep_if_best(h.best, h.move, add_noise(h.mind, value))
        if not plain or b.factory_at[step.to] != NONE or (has_goods and depot_at(p, step.to) != NULL):
            copy_state(&after, s)
            play_alone(&after, b, step)
            list_arrivals(h, &after, o, t, plain)
    h.move.count -= 1


cdef void list_arrivals(
    MoveGenContext* h, const State* s, const MarketAccess* o, const MomentInfo* t, bint rated
) noexcept nogil:
    cdef Step steps[MAX_TRANSFERS + MAX_THEFTS]
    cdef State after
    cdef int count = 0, i
    if may_fly(s.stage):
        list_flights(h, s, o, t)
    elif not rated:
        keep_if_best(h.best, h.move, evaluate_mover(h, s, o, t))
    if s.stage < ACTION and may_transfer(s.stage):
        count = candidate_transfers(h.mind.judge, s, o, steps)
    if s.stage == THEFT:
        count += candidate_thefts(h.mind.judge, s, steps + count)
    for i in range(count):
        push(h, &after, s, &steps[i])
        list_arrivals(h, &after, o, t, False)
        h.move.count -= 1


cdef void best_arrivals(
    SearchContext* m, const State* s, const MarketAccess* o, Move* move, float bonus, TopMoves* best
) noexcept nogil:
    cdef MoveGenContext half = MoveGenContext(mind=m, move=move, best=best, bonus=bonus, sites=0)
    cdef MomentInfo setting
    describe_turn(m, s, s.stage <= ACTION, &setting)
    list_arrivals(&half, s, o, &setting, False)


cdef void try_action(
    MoveGenContext* h, const State* s, const MarketAccess* o, const MomentInfo* t, const Step* step,
    float* value,
) noexcept nogil:
    """Plays an action and ends the turn; given `value`, it leaves out a second action and rates the first."""
    cdef State after
    cdef MarketAccess outlook
    cdef MomentInfo setting
    push(h, &after, s, step)
    if changes_access(step.kind):
        find_access(h.mind.judge, &after, s.mover, &outlook)
        o = &outlook
    if step.kind == DO_AIRSHIP or step.kind == DO_REFLY:
        describe_turn(h.mind, &after, False, &setting)
        t = &setting
    if value != NULL and after.stage == SECOND_ACTION:
        value[0] = evaluate_mover(h, &after, o, t)
    else:
        list_endings(h, &after, o, t)
    h.move.count -= 1


cdef void list_actions(
    MoveGenContext* h, const State* s, const MarketAccess* o, const MomentInfo* t
) noexcept nogil:
    cdef Step steps[MAX_ACTIONS]
    cdef float values[MAX_ACTIONS]
    cdef float ended = -1e30
    cdef int count = candidate_actions(h.mind.judge, s, o, t, h.sites, steps), i, top
    for i in range(count):
        values[i] = ended
        try_action(h, s, o, t, &steps[i], &values[i])
    for _ in range(FIRST_ACTIONS):
        top = 0
        for i in range(count):
            if values[i] > values[top]:
                top = i
        if values[top] == ended:
            break
        values[top] = ended
        try_action(h, s, o, t, &steps[top], NULL)


cdef void list_endings(
    MoveGenContext* h, const State* s, const MarketAccess* o, const MomentInfo* t
) noexcept nogil:
    """All that can follow, once the ordinary transfer has been made or declined."""
    cdef const Board* b = h.mind.judge.board
    cdef const Player* p = &s.players[s.mover]
    cdef Step steps[MAX_TRANSFERS]
    cdef State after
    cdef int i
    if s.stage == DONE or (s.stage == LAST_TRANSFER and not can_transfer(s, b, p)):
        keep_if_best(h.best, h.move, evaluate_mover(h, s, o, t))
        return
    if may_pass(s.stage, special_in_play(s, b, p)):
        memset(steps, 0, sizeof(Step))
        steps[0].kind = DO_PASS
        try_action(h, s, o, t, steps, NULL)
    if s.stage > ACTION and may_transfer(s.stage):
        for i in range(candidate_transfers(h.mind.judge, s, o, steps)):
            push(h, &after, s, &steps[i])
            list_endings(h, &after, o, t)
            h.move.count -= 1
    if may_act(s.stage):
        list_actions(h, s, o, t)


cdef void best_endings(
    SearchContext* m, const State* s, const MarketAccess* o, Move* move, float bonus, int sites,
    TopMoves* best,
) noexcept nogil:
    cdef MoveGenContext half = MoveGenContext(mind=m, move=move, best=best, bonus=bonus, sites=sites)
    cdef MomentInfo setting
    describe_turn(m, s, False, &setting)
    list_endings(&half, s, o, &setting)


cdef void try_move(SearchContext* m, State* into, const State* s, const Move* move) noexcept nogil:
    cdef int i
    copy_state(into, s)
    for i in range(move.count):
        play_alone(into, m.judge.board, &move.steps[i])


cdef bint play_if_legal(State* s, const Board* b, const Step* step) noexcept nogil:
    cdef State draft
    copy_state(&draft, s)
    if s.stage == DONE or not spell(&draft, b, step):
        return False
    play_alone(s, b, step)
    return True


cdef void best_turns(SearchContext* m, const State* s, Move* move, TopMoves* best) noexcept nogil:
    cdef Rank ranks[MAX_WIDTH]
    cdef Move moves[MAX_WIDTH]
    cdef TopMoves first = top_moves(best.most, ranks, moves)
    cdef MarketAccess outlook
    cdef State after
    cdef int i
    try_move(m, &after, s, move)
    find_access(m.judge, &after, s.mover, &outlook)
    best_arrivals(m, &after, &outlook, move, 0, &first)
    for i in range(first.count):
        try_move(m, &after, s, ranked(&first, i))
        best_endings(m, &after, &outlook, ranked(&first, i), 0, 2 if best.most == 1 else 3, best)


cdef void best_steps(SearchContext* m, const State* s, Move* move, TopMoves* best) noexcept nogil:
    cdef Step steps[MAX_HEXES]
    cdef State after
    cdef int i
    move.count = 1
    for i in range(min(<int>MAX_HEXES, whole_steps(s, m.judge.board, steps, 0, MAX_HEXES))):
        move.steps[0] = steps[i]
        copy_state(&after, s)
        perform(&after, m.judge.board, &steps[i])
        keep_if_best(best, move, add_noise(m, evaluate(m.judge, &after, seat_to_move(s))))


cdef void finish_move(SearchContext* m, const State* s, Move* move) noexcept nogil:
    cdef Rank rank
    cdef Move whole
    cdef TopMoves best = top_moves(1, &rank, &whole)
    best_turns(m, s, move, &best)
    move[0] = whole


cdef int best_moves(SearchContext* m, const State* s, int width, Move* out) noexcept nogil:
    cdef Rank ranks[MAX_WIDTH]
    cdef Move moves[MAX_WIDTH]
    cdef TopMoves best = top_moves(width, ranks, moves)
    cdef Move move
    cdef int i
    memset(&move, 0, sizeof(Move))
    if s.ask == ASK_STEP:
        best_turns(m, s, &move, &best)
    else:
        best_steps(m, s, &move, &best)
    for i in range(best.count):
        out[i] = ranked(&best, i)[0]
    return best.count
