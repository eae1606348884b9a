# Walking the game's tree from a player's view: what both game searches do between two decisions.

from kingsolve._kernels.core.bits cimport mix64, random_below, u8, u16, u64
from kingsolve._kernels.core.board cimport MAX_CARDS, Board
from kingsolve._kernels.core.state cimport OVER, UPKEEP, State, Step, tiles_in
from kingsolve._kernels.evaluation.features cimport turns_played
from kingsolve._kernels.search.beam cimport RoundPlan
from kingsolve._kernels.search.context cimport SearchContext
from kingsolve._kernels.search.turn_moves cimport Move

cdef enum:
    MAX_PLANS = 48
    MAX_TRACE = 512
    MOST_OWED = 32      # goods: giving up more, one at a time, would outlast the clock and the stack
    UNIFORM = -1        # as a number of cards: every card that is possible, all equally likely

# The decision at the root: the seat, its view of the game, and the lines to choose from.
ctypedef struct Root:
    State state
    int seat
    bint single         # the decision is one step outside a turn, and each line is that step
    int count
    RoundPlan* lines

# How far a simulated game has followed one player's line.
ctypedef struct PlanCursor:
    const RoundPlan* line    # NULL once the player has left it
    int seat
    int turn            # the first that has not been played

ctypedef struct Outcomes:
    int count
    u16 choices[MAX_CARDS]
    double chances[MAX_CARDS]

# The steps that were played, and by whom: NONE is chance.
ctypedef struct Trace:
    int count
    u8 seats[MAX_TRACE]
    u8 turns[MAX_TRACE]
    Step steps[MAX_TRACE]

cdef void play_step(State* s, const Board* b, const Step* step, Trace* trace) noexcept nogil

# Each of the next three returns the number of steps that it played. `trace` may be NULL.

# Plays a move up to its end, or to a draw, after which the rest of the turn is searched again.
cdef int play_move(State* s, const Board* b, const Move* move, Trace* trace) noexcept nogil

# Commits the root's seat to a line: lays its cards, or plays its first move if that is due now.
cdef int start_plan(
    State* s, const Board* b, const Root* root, int line, PlanCursor* cursor, Trace* trace
) noexcept nogil

cdef int play_chance(State* s, const Board* b, int choice, Trace* trace) noexcept nogil

# Lays all the cards that are due face down and unknown. Each is drawn when it is revealed.
cdef void lay_unknown(State* s, const Board* b) noexcept nogil

# Chance's outcomes, the likeliest first. At a reveal it keeps the first `cards`, or all for 0.
cdef void list_outcomes(SearchContext* ctx, const State* s, int cards, Outcomes* outcomes) noexcept nogil

# The line's move here if it is legal up to its action, else NULL. Advances the cursor.
cdef const Move* planned_move(
    const State* s, const Board* b, const Root* root, PlanCursor* cursor
) noexcept nogil

# The best moves, with `planned` first and repaired if it is illegal. `out` holds `width` + 1 moves.
cdef int list_moves(
    SearchContext* ctx, const State* s, const Move* planned, int width, Move* out
) noexcept nogil

# A hash of the position and of the rest of the cursor's line.
cdef u64 node_key(const State* s, const PlanCursor* cursor) noexcept nogil


cdef inline PlanCursor cursor_for(int seat, const RoundPlan* line) noexcept nogil:
    return PlanCursor(line=line, seat=seat, turn=0 if line == NULL else line.first)


cdef inline bint at_horizon(const State* s, int turns) noexcept nogil:
    if s.phase == UPKEEP:
        return s.players[s.mover].owes > MOST_OWED
    return s.phase == OVER or turns_played(s) >= turns


cdef inline double uniform(u64 seed) noexcept nogil:
    return random_below(&seed, 1 << 30) / <double>(1 << 30)


cdef inline int sample(const Outcomes* outcomes, const State* s, u64 seed) noexcept nogil:
    # Common random numbers: an outcome depends only on the seed and the event.
    cdef u64 event = (((turns_played(s) * 64 + s.ask) * 256 + s.mover) * 16 + s.stage) * 16
    cdef double left = uniform(mix64(seed + event + tiles_in(s.face_up) + 4 * s.drawn_count))
    cdef int i
    for i in range(outcomes.count - 1):
        left -= outcomes.chances[i]
        if left < 0:
            return outcomes.choices[i]
    return outcomes.choices[outcomes.count - 1]
