"""Games of the long-run value against itself, recorded for the fit."""

from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport random_below, u16, u64
from kingsolve._kernels.core.board cimport MAX_PLAYERS, TURNS, Board
from kingsolve._kernels.core.codes cimport C_CARD, MAX_CHOICES
from kingsolve._kernels.core.state cimport (
    ACTION, ASK_CARD, ASK_CHARACTER, ASK_STEP, DO_BUILD, MARKET, OPENING, OVER, State, copy_state, is_chance,
    score, tiles_in,
)
from kingsolve._kernels.evaluation.access cimport MapTables, MarketAccess, find_access
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.evaluation.features cimport (
    FEATURES, MOMENTS, Features, Moment, MomentInfo, describe_holdings, describe_moment, turns_played,
)
from kingsolve._kernels.evaluation.places cimport Flight, describe_place
from kingsolve._kernels.rules.apply cimport play_alone, seat_to_move
from kingsolve._kernels.rules.game cimport Game
from kingsolve._kernels.rules.movegen cimport legal_choices
from kingsolve._kernels.rules.step cimport choose, random_choice
from kingsolve._kernels.search.beam cimport BeamQuery, RoundPlan, beam_query, beam_search
from kingsolve._kernels.search.context cimport Params, SearchContext, new_context
from kingsolve._kernels.search.tree cimport play_move
from kingsolve._kernels.search.turn_moves cimport Move, best_moves

# One player at one moment, as floats.
ctypedef struct Row:
    float seen          # 0 if the turn was forfeited
    float explored      # 1 after an exploratory move; cuts the TD(lambda) trace
    float points, value
    float features[FEATURES]

ctypedef struct SelfPlay:
    SearchContext ctx
    Row* rows
    int width, explore  # explore: exploratory decisions in 1,000
    bint explored[MAX_PLAYERS]


cdef void record(SelfPlay* run, const State* s, int seat, int turns, bint acting) noexcept nogil:
    cdef Row* row = &run.rows[seat * MOMENTS + 2 * turns + acting]
    cdef MarketAccess access
    cdef MomentInfo info
    cdef Features found
    cdef MapTables map = run.ctx.map[0]
    map.all_features = True
    find_access(&map, s, seat, &access)
    describe_moment(&map, s, seat, Moment(turns=turns, acting=acting, begun=False), &info)
    describe_holdings(&map, s, seat, &access, &info, &found)
    cdef Flight flight = Flight(map=&map, s=s, seat=seat, access=&access, info=&info, found=&found)
    describe_place(&flight, found.values)
    memcpy(row.features, found.values, sizeof(found.values))
    row.points, row.value = found.points, (<Evaluator>run.ctx.evaluator).evaluate(s, seat, &access, &info)
    row.seen, row.explored = 1, max(row.explored, <float>run.explored[seat])


cdef void record_turn(SelfPlay* run, const State* s, const Move* move) noexcept nogil:
    cdef State after
    cdef int i
    copy_state(&after, s)
    for i in range(move.count):
        if move.steps[i].kind >= DO_BUILD and after.stage <= ACTION:
            record(run, &after, s.mover, turns_played(s), True)
        play_alone(&after, run.ctx.map.board, &move.steps[i])
    record(run, &after, s.mover, turns_played(s) + 1, False)
    run.explored[s.mover] = False


cdef bint decide(SelfPlay* run, State* s) noexcept nogil:
    """False if memory ran out."""
    cdef SearchContext* ctx = &run.ctx
    cdef const Board* b = ctx.map.board
    cdef int seat = seat_to_move(s), i
    cdef bint explores = <int>random_below(&ctx.stream, 1000) < run.explore
    cdef BeamQuery query = beam_query(seat, run.width)
    cdef RoundPlan line
    cdef Move* move = &line.moves[s.turn]
    run.explored[seat] |= explores and s.phase > OPENING
    ctx.noise = ctx.map.unit * (2 + random_below(&ctx.stream, 4)) if explores else 0
    if s.ask == ASK_CHARACTER:
        ctx.noise = 100 * ctx.map.unit    # so that every character is played
    if s.ask == ASK_CARD:
        if beam_search(ctx, s, query, 1, &line) < 0:
            return False
        for i in range(s.players[seat].laid, TURNS):
            choose(s, b, C_CARD + line.cards[i])
        return True
    if s.ask != ASK_STEP or explores:
        best_moves(ctx, s, 1, move)
    elif beam_search(ctx, s, query, 1, &line) < 0:
        return False
    if s.ask == ASK_STEP:
        record_turn(run, s, move)
    play_move(s, b, move, NULL)
    return True


def play(Evaluator evaluator not None, Params params, Game game not None, int width, int explore, u64 seed):
    """Plays a game from its set-up. Returns the rows by seat and moment, as float32, and the scores."""
    cdef State s = game.state
    cdef u16 choices[MAX_CHOICES]
    cdef SelfPlay run
    cdef bint going = True
    cdef int seat
    rows = bytearray(s.seats * MOMENTS * sizeof(Row))
    memset(&run, 0, sizeof(SelfPlay))
    run.ctx, run.rows = new_context(evaluator, params, seed), <Row*><char*>rows
    run.width, run.explore = width, explore
    with nogil:
        while going and s.phase != OVER:
            if s.phase == MARKET and s.round == 1 and tiles_in(s.face_up) == 0:
                for seat in range(s.seats):
                    record(&run, &s, seat, 0, False)
            if is_chance(&s):
                seat = random_choice(&s, choices, legal_choices(&s, game.board, choices), &run.ctx.stream)
                choose(&s, game.board, seat)
            else:
                going = decide(&run, &s)
    if not going:
        raise MemoryError
    return rows, [score(game.board, &s.players[seat]) for seat in range(s.seats)]
