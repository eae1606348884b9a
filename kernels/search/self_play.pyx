"""Games of the long-run value against itself, recorded for the fit."""

from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport random_below, u16, u64
from kingsolve._kernels.core.board cimport MAX_PLAYERS, TURNS, Board
from kingsolve._kernels.core.codes cimport C_CARD, MAX_CHOICES
from kingsolve._kernels.core.state cimport (
    ACTION, ASK_CARD, ASK_CHARACTER, ASK_STEP, DO_BUILD, MARKET, OPENING, OVER, State, copy_state, is_chance,
    score, tiles_in,
)
from kingsolve._kernels.evaluation.access cimport (
    FEATURES, HOLDING_FEATURES, MOMENTS, Evaluator, MarketAccess, find_access,
)
from kingsolve._kernels.evaluation.evaluator cimport turns_played
from kingsolve._kernels.evaluation.features cimport (
    Holdings, Moment, MomentInfo, describe_holdings, describe_moment, describe_place,
)
from kingsolve._kernels.rules.apply cimport play_alone, seat_to_move
from kingsolve._kernels.rules.game cimport Game
from kingsolve._kernels.rules.movegen cimport legal_choices
from kingsolve._kernels.rules.step cimport choose, random_choice
from kingsolve._kernels.search.beam cimport BeamQuery, RoundPlan, beam_search
from kingsolve._kernels.search.context cimport SearchContext, unlimited
from kingsolve._kernels.search.tree cimport play_move
from kingsolve._kernels.search.turn_moves cimport Move, best_moves

# One player at one moment, as floats.
ctypedef struct Row:
    float seen          # 0 if the turn was forfeited
    float strayed       # 1 if the player got here by exploring, which the moment before is not to blame for
    float points
    float features[FEATURES]

ctypedef struct SelfPlay:
    SearchContext mind
    Row* rows
    int width, explore  # explore: in so many of 1,000 decisions
    bint strayed[MAX_PLAYERS]


cdef void record(SelfPlay* t, const State* s, int seat, int turns, bint acting) noexcept nogil:
    cdef Row* row = &t.rows[seat * MOMENTS + 2 * turns + acting]
    cdef MarketAccess outlook
    cdef MomentInfo setting
    cdef Holdings holdings
    find_access(t.mind.judge, s, seat, &outlook)
    describe_moment(t.mind.judge, s, seat, Moment(turns=turns, acting=acting, begun=False), &setting)
    describe_holdings(t.mind.judge, s, seat, &outlook, &setting, &holdings)
    memcpy(row.features, holdings.features, sizeof(holdings.features))
    describe_place(
        t.mind.judge, s, seat, &outlook, &setting, &holdings, s.players[seat].ship,
        &row.features[HOLDING_FEATURES],
    )
    row.points = holdings.points
    row.seen, row.strayed = 1, max(row.strayed, <float>t.strayed[seat])


cdef void record_turn(SelfPlay* t, const State* s, const Move* move) noexcept nogil:
    cdef State after
    cdef int i
    copy_state(&after, s)
    for i in range(move.count):
        if move.steps[i].kind >= DO_BUILD and after.stage <= ACTION:
            record(t, &after, s.mover, turns_played(s), True)
        play_alone(&after, t.mind.judge.board, &move.steps[i])
    record(t, &after, s.mover, turns_played(s) + 1, False)
    t.strayed[s.mover] = False


cdef bint decide(SelfPlay* t, State* s) noexcept nogil:
    """False if memory ran out."""
    cdef SearchContext* m = &t.mind
    cdef const Board* b = m.judge.board
    cdef int seat = seat_to_move(s), i
    cdef bint explores = <int>random_below(&m.stream, 1000) < t.explore
    cdef BeamQuery brief = BeamQuery(seat=seat, width=t.width, start=NULL, raids=NULL)
    cdef RoundPlan line
    cdef Move* move = &line.moves[s.turn]
    t.strayed[seat] |= explores and s.phase > OPENING
    m.noise = m.judge.unit * (2 + random_below(&m.stream, 4)) if explores else 0
    if s.ask == ASK_CHARACTER:
        m.noise = 100 * m.judge.unit    # so that every character is played
    if s.ask == ASK_CARD:
        if beam_search(m, s, brief, 1, &line) < 0:
            return False
        for i in range(s.players[seat].laid, TURNS):
            choose(s, b, C_CARD + line.cards[i])
        return True
    if s.ask != ASK_STEP or explores:
        best_moves(m, s, 1, move)
    elif beam_search(m, s, brief, 1, &line) < 0:
        return False
    if s.ask == ASK_STEP:
        record_turn(t, s, move)
    play_move(s, b, move, NULL)
    return True


def play(Evaluator valuer not None, Game game not None, int width, int explore, u64 seed):
    """Plays a game from its set-up. Returns the rows by seat and moment, as float32, and the scores."""
    cdef State s = game.state
    cdef u16 choices[MAX_CHOICES]
    cdef SelfPlay table
    cdef bint going = True
    cdef int seat
    rows = bytearray(s.seats * MOMENTS * sizeof(Row))
    memset(&table, 0, sizeof(SelfPlay))
    table.mind, table.rows = unlimited(&valuer.judge, seed), <Row*><char*>rows
    table.width, table.explore = width, explore
    with nogil:
        while going and s.phase != OVER:
            if s.phase == MARKET and s.round == 1 and tiles_in(s.face_up) == 0:
                for seat in range(s.seats):
                    record(&table, &s, seat, 0, False)
            if is_chance(&s):
                seat = random_choice(&s, choices, legal_choices(&s, game.board, choices), &table.mind.stream)
                choose(&s, game.board, seat)
            else:
                going = decide(&table, &s)
    if not going:
        raise MemoryError
    return rows, [score(game.board, &s.players[seat]) for seat in range(s.seats)]
