"""A decision to search, with the lines to choose from. Arguments are checked before they get here."""

from libc.stdlib cimport calloc, free
from libc.string cimport memchr, memset

from kingsolve._kernels.core.bits cimport u64
from kingsolve._kernels.core.board cimport MAX_PLAYERS, MAX_STEPS, NONE, TURNS, UNKNOWN, Board
from kingsolve._kernels.core.state cimport (
    DO_ADJUST, DO_BUILD, DO_FLY, DO_LOAD, DO_PLAN, DO_REFLY, DO_SHIP, PLANNING, Player, State, Step,
    unseen_cards,
)
from kingsolve._kernels.core.stop cimport Polled, Stop, seconds, start_polling
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.evaluation.features cimport turns_played
from kingsolve._kernels.rules.apply cimport perform
from kingsolve._kernels.rules.game cimport Game, step_from_dict, step_to_dict
from kingsolve._kernels.rules.step cimport hide_from, whole_steps
from kingsolve._kernels.search.beam cimport (
    MAX_BEAM, MAX_EVENTS, BeamQuery, RivalEvent, RivalEvents, RoundPlan, beam_query, beam_search,
    first_illegal, hash_plan, time_of,
)
from kingsolve._kernels.search.conditions cimport (
    ANY, BUILDS, DELIVERS, MAX_CONDITIONS, STOPS_AT, USES_CARD, Condition, Conditions,
)
from kingsolve._kernels.search.context cimport Params, SearchContext, evaluate_state, new_context, unlimited
from kingsolve._kernels.search.tree cimport MAX_PLANS, PlanCursor, Root, Trace, start_plan
from kingsolve._kernels.search.turn_moves cimport MAX_WIDTH, MOVE_STEPS, Move, best_moves

cdef u64 CLOCK_EVERY = 256  # work
cdef double POLL_SECONDS = 0.02

CONDITIONS = {"card": USES_CARD, "stop": STOPS_AT, "delivery": DELIVERS, "build": BUILDS}
LIMITS = {"beam": MAX_BEAM, "lines": MAX_PLANS, "width": MAX_WIDTH}


cdef list trace_to_list(const Trace* trace):
    return [
        (None if trace.seats[i] == NONE else trace.seats[i], step_to_dict(&trace.steps[i]))
        for i in range(trace.count)
    ]


cdef class Line:
    """One seat's cards and the steps of its turns from `first` on; outside a turn, a single step."""

    def __init__(self, int seat, cards, int first, list moves not None, float value=0):
        cdef Move* move
        if not (0 <= seat < MAX_PLAYERS and 0 <= first <= TURNS):
            raise ValueError("no such seat or turn")
        memset(&self.plan, 0, sizeof(RoundPlan))
        self.seat, self.plan.value = seat, value
        self.plan.cards = cards
        self.plan.first = self.plan.last = first
        for steps in moves[:TURNS - first]:
            move = &self.plan.moves[self.plan.last]
            for step in steps[:MOVE_STEPS]:
                move.steps[move.count] = step_from_dict(step)
                move.count += 1
            self.plan.last += 1

    def __reduce__(self):
        return Line, (self.seat, self.cards, self.first, self.moves, self.value)

    @property
    def value(self):
        return self.plan.value

    @property
    def first(self):
        return self.plan.first

    @property
    def cards(self):
        return [self.plan.cards[turn] for turn in range(TURNS)]

    @property
    def moves(self):
        return [
            [step_to_dict(&self.plan.moves[turn].steps[i]) for i in range(self.plan.moves[turn].count)]
            for turn in range(self.plan.first, self.plan.last)
        ]

    @property
    def key(self):
        """Equal for lines that play alike."""
        return hash_plan(&self.plan, self.plan.first)


cdef Line new_line(int seat, const RoundPlan* plan):
    cdef Line line = Line.__new__(Line)
    line.seat, line.plan = seat, plan[0]
    return line


cdef Conditions read_conditions(given) except *:
    """From None, or the fields in the order of kingsolve.best_round.conditions.Conditions."""
    cdef Conditions conditions
    cards, conditions.keep_cash, items, conditions.airship_bonus = given or ([UNKNOWN] * TURNS, 0, [], 0)
    conditions.cards = cards
    conditions.count = min(len(items), MAX_CONDITIONS)
    for i, (kind, which, good, required) in enumerate(items[:MAX_CONDITIONS]):
        conditions.items[i] = Condition(
            kind=kind, which=which, good=ANY if good is None else good, required=required
        )
    return conditions


cdef void add_events(
    const State* s, const Board* b, int seat, const RoundPlan* line, RivalEvents* events
) noexcept:
    """A line's loads at factories and sales to cities."""
    cdef const Step* step
    cdef RivalEvent event
    cdef int at = s.players[seat].ship, turn, i, when
    for turn in range(line.first, line.last):
        when = time_of(s, b, seat, turn, line.cards[turn])
        for i in range(line.moves[turn].count):
            step = &line.moves[turn].steps[i]
            if step.kind == DO_FLY or step.kind == DO_ADJUST or step.kind == DO_REFLY:
                at = step.to
            event = RivalEvent(when=when, count=step.count, factory=b.factory_at[at], city=NONE)
            if step.kind == DO_SHIP and step.city:
                event.factory, event.city = NONE, step.city - 1
            elif step.kind != DO_LOAD or event.factory == NONE:
                continue
            if events.count < MAX_EVENTS:
                events.events[events.count] = event
                events.count += 1


cdef bint races(const Move* move) noexcept nogil:
    cdef int i
    for i in range(move.count):
        if move.steps[i].kind == DO_LOAD or move.steps[i].kind == DO_SHIP:
            return True
    return False


cdef void prefer_earlier_card(
    SearchContext* ctx, const State* s, int seat, RoundPlan* line, int turn
) noexcept nogil:
    """Spends spare diamonds on the earliest card that flies the same way in this turn."""
    cdef const Board* b = ctx.map.board
    cdef const Player* p = &s.players[seat]
    cdef int card, laid
    for card in range(b.cards):
        laid = line.cards[turn]
        if laid == b.cards or b.course_of[p.character][card] != b.course_of[p.character][laid]:
            continue
        if b.order[p.team][card] >= b.order[p.team][laid] or not unseen_cards(b, p) >> card & 1:
            continue
        if memchr(line.cards, card, TURNS) == NULL:
            line.cards[turn] = card
            if first_illegal(ctx, s, seat, line, 0, NULL) >= 0:
                line.cards[turn] = laid


cdef class SearchWorker(Polled):
    def __init__(self, Evaluator evaluator not None, Params params):
        self.evaluator, self.ctx = evaluator, new_context(evaluator, params, 0)

    def limit(self, double time, work, poll):
        """From now on, stop after so many seconds, so much more work, or when `poll` returns True."""
        cdef Stop* stop = &self.ctx.stop
        self.poll = poll
        start_polling(stop, <void*>self, CLOCK_EVERY, POLL_SECONDS)
        stop.deadline, stop.next_poll = seconds() + time, seconds() + POLL_SECONDS
        stop.work_limit = ~(<u64>0) if work is None else stop.work + <u64>work

    def halt(self):
        """Stop soon. Any thread may call it."""
        self.poll = lambda: True

    def set_noise(self, float units, u64 seed):
        self.ctx.noise, self.ctx.stream = units * self.ctx.map.unit, seed

    @property
    def work(self):
        return self.ctx.stop.work


cdef class SearchRoot(SearchWorker):
    def __init__(
        self, Evaluator evaluator not None, Params params, Game game not None, int seat, bint single
    ):
        SearchWorker.__init__(self, evaluator, params)
        self.root.state, self.root.seat, self.root.single = game.state, seat, single
        hide_from(&self.root.state, seat)

    def __dealloc__(self):
        free(self.root.lines)

    cdef void clear_lines(self, int count) except *:
        free(self.root.lines)
        self.root.lines, self.root.count = <RoundPlan*>calloc(count + 1, sizeof(RoundPlan)), 0
        if self.root.lines == NULL:
            raise MemoryError
        self.root.count = count

    @property
    def turns_played(self):
        return turns_played(&self.root.state)

    def find_lines(self, int seat, int width, int most, list rivals=None, conditions=None, Line start=None):
        """A seat's best lines by a beam of this width, the best first; none if the search was stopped.

        The beam expects the loads and sales of the lines in `rivals`. It keeps the cards and steps of
        `start`. Outside a turn, it gives the best single steps.
        """
        cdef BeamQuery query = beam_query(seat, width)
        cdef Conditions steering = read_conditions(conditions)
        cdef RivalEvents events
        cdef RoundPlan lines[MAX_PLANS]
        cdef Move moves[MAX_WIDTH]
        cdef Line rival
        cdef int count, i
        events.count, most = 0, min(most, <int>MAX_PLANS)
        for rival in rivals or ():
            add_events(&self.root.state, self.ctx.map.board, rival.seat, &rival.plan, &events)
            query.events = &events
        if start is not None:
            query.start = &start.plan
        if conditions:
            query.conditions = &steering
        with nogil:
            if self.root.single:
                count = best_moves(&self.ctx, &self.root.state, min(most, <int>MAX_WIDTH), moves)
                memset(lines, 0, count * sizeof(RoundPlan))
                for i in range(count):
                    lines[i].moves[0], lines[i].value, lines[i].last = moves[i], moves[i].value, 1
            else:
                count = beam_search(&self.ctx, &self.root.state, query, most, lines)
        self.raise_any_error()
        if count < 0:
            raise MemoryError
        return [new_line(seat, &lines[i]) for i in range(count)]

    def list_every_step(self):
        """Make each legal step a line of its own. Raises OverflowError if there are too many."""
        cdef const Board* b = self.ctx.map.board
        cdef int count = whole_steps(&self.root.state, b, NULL, 0, MAX_STEPS)
        if count > MAX_STEPS:
            raise OverflowError
        self.clear_lines(count)
        room = bytearray(self.root.count * sizeof(Step))
        cdef Step* steps = <Step*><char*>room
        self.root.single = True
        for i in range(whole_steps(&self.root.state, b, steps, 0, self.root.count)):
            self.root.lines[i].moves[0].steps[0] = steps[i]
            self.root.lines[i].moves[0].count = self.root.lines[i].last = 1

    cdef Line best_from(self, int seat, const RoundPlan* start, int width):
        cdef SearchContext free_run = unlimited(&self.ctx)
        cdef BeamQuery query = beam_query(seat, width)
        cdef RoundPlan best
        cdef int count
        query.start = start
        with nogil:
            count = beam_search(&free_run, &self.root.state, query, 1, &best)
        self.ctx.stop.work += free_run.stop.work
        if count < 0:
            raise MemoryError
        return new_line(seat, &best)

    def complete(self, Line line not None, int width):
        """The best line with these cards that begins with these steps, as far as they are legal."""
        return self.best_from(line.seat, &line.plan, width)

    def prepare(self, Line line not None, int width, bint earlier_cards, bint wagers):
        """The line as it is simulated: legal against idle rivals, with its value against them.

        If it is illegal or ends early, a beam of this width completes it.
        """
        cdef const State* s = &self.root.state
        cdef RoundPlan plan = line.plan
        cdef int seat = line.seat, turn, i
        if self.root.single:
            return line
        if first_illegal(&self.ctx, s, seat, &plan, 0, NULL) >= 0:
            plan = self.best_from(seat, &line.plan, width).plan
        # The turns that load or sell get the spare diamonds first.
        for i in range(2 if earlier_cards and s.phase == PLANNING else 0):
            for turn in range(s.players[seat].laid if seat == self.root.seat else 0, TURNS):
                if races(&plan.moves[turn]) == (i == 0):
                    prefer_earlier_card(&self.ctx, s, seat, &plan, turn)
        for turn in range(plan.first, plan.first if wagers else plan.last):
            for i in range(plan.moves[turn].count):
                plan.moves[turn].steps[i].wager = 0
        first_illegal(&self.ctx, s, seat, &plan, 0, &plan.value)
        return new_line(seat, &plan)

    def idea(self, Line line not None):
        """What tells lines apart: the hexes of the factories that it loads at, its sales as (city, good),
        and its other actions, with the link of each depot."""
        cdef const Board* b = self.ctx.map.board
        cdef const Step* step
        cdef RivalEvents events
        cdef int turn, i
        events.count = 0
        if not self.root.single:
            add_events(&self.root.state, b, line.seat, &line.plan, &events)
        factories, sales, actions = [], [], []
        for i in range(events.count):
            if events.events[i].city == NONE:
                factories.append(b.factory_hex[events.events[i].factory])
        for turn in range(line.plan.first, line.plan.last):
            for i in range(line.plan.moves[turn].count):
                step = &line.plan.moves[turn].steps[i]
                if step.kind == DO_SHIP and step.city:
                    sales.append((step.city - 1, step.good))
                elif step.kind >= DO_BUILD:
                    actions.append((step.kind, b.link_at[step.at] if step.kind == DO_BUILD else 0))
        return tuple(sorted(set(factories))), tuple(sorted(set(sales))), tuple(sorted(actions))

    def begin_with(self, dict fields not None, int width):
        """The best line that begins with a step which is legal for the asker now."""
        cdef State s = self.root.state
        cdef Player* p = &s.players[self.root.seat]
        cdef Step step = step_from_dict(fields)
        cdef int seat = self.root.seat
        cdef Line start
        if self.root.single:
            perform(&s, self.ctx.map.board, &step)
            return Line(seat, [0] * TURNS, 0, [[fields]], evaluate_state(&self.ctx, &s, seat))
        cards = [p.cards[turn] for turn in range(p.laid)]
        if step.kind == DO_PLAN:
            start = Line(seat, (cards + [step.which] + [UNKNOWN] * TURNS)[:TURNS], 0, [])
        else:
            start = Line(seat, cards, s.turn, [[fields]])
        return self.best_from(seat, &start.plan, width)

    @property
    def lines(self):
        """Those that MCTS or expectimax chooses among."""
        return [new_line(self.root.seat, &self.root.lines[i]) for i in range(self.root.count)]

    def set_lines(self, list lines not None):
        self.clear_lines(min(len(lines), MAX_PLANS))
        for i in range(self.root.count):
            self.root.lines[i] = (<Line?>lines[i]).plan

    def steps_now(self, Line line not None):
        """The steps to which a line commits the seat at once."""
        cdef Root root = self.root
        cdef State s
        cdef PlanCursor cursor
        cdef Trace trace
        trace.count, root.lines = 0, &line.plan
        start_plan(&s, self.ctx.map.board, &root, 0, &cursor, &trace)
        return [step for _, step in trace_to_list(&trace)]
