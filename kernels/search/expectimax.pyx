"""Expectimax over one player's view: max^n at decisions, an expectation at draws and revealed cards.

With two players the utilities sum to 1, so alpha-beta and its form for chance (Star1) prune soundly.
"""

from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from kingsolve._kernels.core.bits cimport u64
from kingsolve._kernels.core.board cimport MAX_STEPS, Board
from kingsolve._kernels.core.state cimport ASK_MARKET, OPENING, State, Step, copy_state, is_chance
from kingsolve._kernels.core.stop cimport must_stop
from kingsolve._kernels.rules.apply cimport seat_to_move
from kingsolve._kernels.rules.step cimport whole_steps
from kingsolve._kernels.search.root cimport SearchRoot, SearchWorker, trace_to_list
from kingsolve._kernels.search.tree cimport (
    Outcomes, PlanCursor, Root, Trace, at_horizon, lay_unknown, list_moves, list_outcomes, node_key,
    planned_move, play_chance, play_move, start_plan,
)
from kingsolve._kernels.search.turn_moves cimport MAX_WIDTH, Move
from kingsolve._kernels.search.utility cimport Result, evaluate_game

cdef enum:
    EXACT, AT_LEAST, AT_MOST

ctypedef struct Entry:
    u64 key
    Result result
    int horizon, bound, best

# The moves at a decision: the best few turns, or every legal step.
ctypedef struct Choices:
    int count
    bint planned        # the first move is the planned one
    Step* steps         # NULL unless they are every legal step
    Move moves[MAX_WIDTH + 1]


cdef inline const Move* move_at(Choices* choices, int i) noexcept nogil:
    if choices.steps == NULL:
        return &choices.moves[i]
    choices.moves[0].count, choices.moves[0].steps[0] = 1, choices.steps[i]
    return choices.moves


cdef inline void add_share(Result* total, const Result* part, double chance, int seats) noexcept nogil:
    cdef int seat
    for seat in range(seats):
        total.utility[seat] += chance * part.utility[seat]
    total.score += chance * part.score
    total.lead += chance * part.lead
    total.win += chance * part.win


cdef dict figures(const Result* result, int seat):
    return {"utility": result.utility[seat], "score": result.score, "lead": result.lead, "win": result.win}


cdef class Expectimax(SearchWorker):
    """A width of 0 is every legal step, 0 `tiles` all, and 0 `slots` no table. `cards`: see list_outcomes."""

    cdef SearchRoot search_root
    cdef const Root* root
    cdef Entry* table
    cdef size_t slots
    cdef int width, rival_width, cards, tiles, horizon
    cdef bint prune, out_of_memory, too_many
    cdef readonly u64 nodes
    cdef readonly int depth

    def __init__(
        self, SearchRoot search_root not None, int width, int rival_width, int cards, bint prune,
        size_t slots, int tiles,
    ):
        SearchWorker.__init__(self, search_root.evaluator, search_root.ctx.params)
        self.search_root, self.root = search_root, &search_root.root
        self.width, self.rival_width, self.cards = width, rival_width, cards
        self.tiles = tiles
        self.prune, self.slots = prune and self.root.state.seats == 2, slots
        self.table = <Entry*>calloc(slots + 1, sizeof(Entry))
        if self.table == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.table)

    cdef void list_choices(self, const State* s, PlanCursor* cursor, Choices* choices) noexcept nogil:
        cdef const Board* b = self.ctx.map.board
        cdef int width = self.width if seat_to_move(s) == self.root.seat else self.rival_width
        cdef const Move* planned = planned_move(s, b, self.root, cursor)
        choices.steps, choices.planned = NULL, planned != NULL
        if width:
            width = 1 if s.phase <= OPENING else width  # or set-up alone would outgrow the first turn
            choices.count = list_moves(&self.ctx, s, planned, width, choices.moves)
            return
        if choices.planned:
            cursor.line, choices.planned = NULL, False
        choices.count = whole_steps(s, b, NULL, 0, MAX_STEPS)
        self.too_many |= choices.count > MAX_STEPS
        choices.steps = NULL if self.too_many else <Step*>malloc(choices.count * sizeof(Step))
        if choices.steps == NULL:
            self.out_of_memory = self.ctx.stop.stopped = True
            choices.count = 0
        else:
            whole_steps(s, b, choices.steps, 0, choices.count)

    cdef void likeliest(self, const State* s, Outcomes* outcomes) noexcept nogil:
        cdef double total = 0
        cdef int i
        list_outcomes(&self.ctx, s, self.cards, outcomes)
        if s.ask == ASK_MARKET and 0 < self.tiles < outcomes.count:
            outcomes.count = self.tiles
            for i in range(outcomes.count):
                total += outcomes.chances[i]
            for i in range(outcomes.count):
                outcomes.chances[i] /= total

    cdef void expect(
        self, const State* s, PlanCursor cursor, int steps, double alpha, double beta, Result* result
    ) noexcept nogil:
        cdef int seat = self.root.seat, i
        cdef double rest = 1, low, high, chance
        cdef State after
        cdef Outcomes outcomes
        cdef Result part
        self.likeliest(s, &outcomes)
        memset(result, 0, sizeof(Result))
        for i in range(outcomes.count):
            chance = outcomes.chances[i]
            rest = max(0.0, rest - chance)
            low, high = (alpha - result.utility[seat] - rest) / chance, (beta - result.utility[seat]) / chance
            copy_state(&after, s)
            play_chance(&after, self.ctx.map.board, outcomes.choices[i], NULL)
            self.search(&after, cursor, steps + 1, low, high, &part)
            add_share(result, &part, chance, s.seats)
            if self.ctx.stop.stopped:
                return
            # The outcomes that are left count as the best or the worst that they could be.
            if self.prune and (part.utility[seat] <= low or part.utility[seat] >= high):
                if part.utility[seat] <= low:
                    result.utility[seat] = min(alpha, result.utility[seat] + rest)
                else:
                    result.utility[seat] = max(beta, result.utility[seat])
                result.utility[1 - seat] = 1 - result.utility[seat]
                return

    cdef bint prefers(self, int mover, const Result* one, const Result* other, bint earlier) noexcept nogil:
        """Breaks ties so that neither pruning nor the table changes the result."""
        cdef int seat = self.root.seat
        if self.root.state.seats == 2 and mover != seat:
            return one.utility[seat] < other.utility[seat]
        if one.utility[mover] == other.utility[mover]:
            return earlier and not self.prune
        return one.utility[mover] > other.utility[mover]

    cdef int decide(
        self, const State* s, PlanCursor cursor, int steps, double alpha, double beta, int first,
        Result* result,
    ) noexcept nogil:
        """Returns the best move's number. `first` is tried first."""
        cdef int mover = seat_to_move(s), seat = self.root.seat, best = -1, i, k, played
        cdef Choices choices
        cdef PlanCursor onward
        cdef State after
        cdef Result part
        self.list_choices(s, &cursor, &choices)
        first = first if first < choices.count else 0
        for k in range(choices.count):
            i = first if k == 0 else k - (k <= first)
            onward = cursor
            if choices.planned and i:
                onward.line = NULL
            copy_state(&after, s)
            played = play_move(&after, self.ctx.map.board, move_at(&choices, i), NULL)
            self.search(&after, onward, steps + played, alpha, beta, &part)
            if self.ctx.stop.stopped:
                break
            if best < 0 or self.prefers(mover, &part, result, i < best):
                best, result[0] = i, part
            if self.prune:
                if mover == seat:
                    alpha = max(alpha, part.utility[seat])
                else:
                    beta = min(beta, part.utility[seat])
                if alpha >= beta:
                    break
        free(choices.steps)
        return best

    cdef void search(
        self, State* s, PlanCursor cursor, int steps, double alpha, double beta, Result* result
    ) noexcept nogil:
        """Outside the window the asker's utility is only a bound. When stopped, the result means nothing."""
        cdef int seat = self.root.seat, best = 0
        cdef Entry* entry = self.table
        cdef u64 key = 0
        cdef double value
        self.nodes += 1
        self.ctx.stop.work += 1
        self.depth = max(self.depth, steps)
        if at_horizon(s, self.horizon) or must_stop(&self.ctx.stop):
            self.ctx.stop.work += s.seats
            evaluate_game(&self.ctx, s, seat, result)
            return
        lay_unknown(s, self.ctx.map.board)
        if self.slots:
            key = node_key(s, &cursor)
            entry = &self.table[(key >> 1) % self.slots]
        if key and entry.key == key:
            best, value = entry.best, entry.result.utility[seat]
            if entry.horizon == self.horizon and (
                entry.bound == EXACT or (value >= beta if entry.bound == AT_LEAST else value <= alpha)
            ):
                result[0] = entry.result
                return
        if is_chance(s):
            self.expect(s, cursor, steps, alpha, beta, result)
        else:
            best = self.decide(s, cursor, steps, alpha, beta, best, result)
        if key and not self.ctx.stop.stopped:
            value = result.utility[seat]
            entry.key, entry.horizon, entry.bound, entry.best = key, self.horizon, EXACT, best
            entry.result = result[0]
            if self.prune and not alpha < value < beta:
                entry.bound = AT_MOST if value <= alpha else AT_LEAST

    def deepen(self, int horizon, list order not None):
        """Search the lines in this order up to so many turns of the game.

        Returns the best with its result and whether all were searched, or None if not even one was.
        Raises OverflowError at a decision with too many legal steps to list.
        """
        cdef int seat = self.root.seat, best = -1, line, steps
        cdef State s
        cdef PlanCursor cursor
        cdef Result result, part
        self.horizon, self.depth = horizon, 0
        memset(&result, 0, sizeof(Result))
        result.utility[seat] = -1
        for line in order:
            with nogil:
                steps = start_plan(&s, self.ctx.map.board, self.root, line, &cursor, NULL)
                self.search(&s, cursor, steps, result.utility[seat], 2, &part)
            if self.ctx.stop.stopped:
                break
            if part.utility[seat] > result.utility[seat]:
                best = line
                result = part
        self.raise_any_error()
        if self.out_of_memory:
            raise OverflowError if self.too_many else MemoryError
        return None if best < 0 else (best, figures(&result, seat), not self.ctx.stop.stopped)

    def static_result(self, int line):
        """A line's result by the long-run value alone."""
        cdef State s
        cdef PlanCursor cursor
        cdef Result result
        start_plan(&s, self.ctx.map.board, self.root, line, &cursor, NULL)
        evaluate_game(&self.ctx, &s, self.root.seat, &result)
        return figures(&result, self.root.seat)

    def principal_line(self, int line):
        """The best moves and the likeliest outcomes, as far as the table has kept them."""
        cdef const Board* b = self.ctx.map.board
        cdef const Entry* entry
        cdef State s
        cdef PlanCursor cursor
        cdef Trace trace
        cdef Outcomes outcomes
        cdef Choices choices
        trace.count = 0
        start_plan(&s, b, self.root, line, &cursor, &trace)
        while self.slots and not at_horizon(&s, self.horizon):
            lay_unknown(&s, b)
            if is_chance(&s):
                self.likeliest(&s, &outcomes)
                play_chance(&s, b, outcomes.choices[0], &trace)
                continue
            entry = &self.table[(node_key(&s, &cursor) >> 1) % self.slots]
            if entry.key != node_key(&s, &cursor):
                break
            self.list_choices(&s, &cursor, &choices)
            if entry.best < choices.count:
                play_move(&s, b, move_at(&choices, entry.best), &trace)
            free(choices.steps)
            if entry.best >= choices.count:
                break
            if choices.planned and entry.best:
                cursor.line = NULL
        return trace_to_list(&trace)
