# Walking the game's tree from a player's view: what both game searches do between two decisions.

from kingsolve._kernels.core.bits cimport u16, u64, u8
from kingsolve._kernels.core.board cimport MAX_CARDS, MAX_PLAYERS, Board
from kingsolve._kernels.core.state cimport OVER, UPKEEP, State, Step
from kingsolve._kernels.evaluation.evaluator cimport turns_played
from kingsolve._kernels.search.beam cimport RoundPlan
from kingsolve._kernels.search.context cimport SearchContext
from kingsolve._kernels.search.turn_moves cimport Move

cdef enum:
    MAX_PLANS = 48
    FORECASTS = 6
    MAX_TRACE = 512
    MOST_OWED = 32      # goods: giving up more, one at a time, would outlast the clock and the stack
    UNIFORM = -1        # as a number of cards: every card that is possible, all equally likely

# What is asked: whose decision, in which view, and the lines to choose from.
ctypedef struct Root:
    State state
    int seat
    bint single         # the decision is one step outside a turn, and each line is that step
    int count
    RoundPlan* lines
    # What each rival may have planned, the likeliest first. A line's value is its chance.
    int forecast_count[MAX_PLAYERS]
    RoundPlan forecasts[MAX_PLAYERS][FORECASTS]

# A player's line, for as long as the game has kept to it.
ctypedef struct PlanCursor:
    const RoundPlan* line    # NULL once it is left
    int seat
    int turn            # the first that has not been played
    int spoiled         # the first step made illegal, sites aside: turn * MOVE_STEPS + its number, or -1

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

# Each of the next three returns the number of steps that it played. `trace` may be NULL.

# Plays a move up to its end, or to a draw, after which the turn is thought out anew.
cdef int play_move(State* s, const Board* b, const Move* move, Trace* trace) noexcept nogil

# Commits the asker to a line: lays its cards, or plays its first move if that is due now.
cdef int start_plan(
    State* s, const Board* b, const Root* root, int line, PlanCursor* guide, Trace* trace
) noexcept nogil

cdef int play_chance(State* s, const Board* b, int choice, Trace* trace) noexcept nogil

# Lays all the cards that are due face down and unknown. Each is drawn when it is revealed.
cdef void lay_unknown(State* s, const Board* b) noexcept nogil

# Chance's outcomes, the likeliest first. Of the cards to reveal only so many are kept, or with 0 all.
cdef void list_outcomes(SearchContext* m, const State* s, int cards, Outcomes* odds) noexcept nogil

# The guide's move for this decision, if it has one that is legal up to an action. It then moves on or ends.
cdef const Move* planned_move(
    const State* s, const Board* b, const Root* root, PlanCursor* guide
) noexcept nogil

# The best moves with the guide's first, mended if need be. `out` has room for one more than `width`.
cdef int list_moves(
    SearchContext* m, const State* s, const Move* advised, int width, Move* out
) noexcept nogil

# Tells apart the positions, and what is still to come of a guide.
cdef u64 node_key(const State* s, const PlanCursor* guide) noexcept nogil


cdef inline PlanCursor cursor_for(int seat, const RoundPlan* line) noexcept nogil:
    return PlanCursor(line=line, seat=seat, turn=0 if line == NULL else line.first, spoiled=-1)


cdef inline bint at_horizon(const State* s, int turns) noexcept nogil:
    if s.phase == UPKEEP:
        return s.players[s.mover].owes > MOST_OWED
    return s.phase == OVER or turns_played(s) >= turns
