"""A decision to search, with the lines to choose from. Arguments are checked before they get here."""

from libc.math cimport exp
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from kingsolve._kernels.core.bits cimport u64
from kingsolve._kernels.core.board cimport MAX_STEPS, NONE, TURNS, UNKNOWN, Board
from kingsolve._kernels.core.state cimport (
    DO_ADJUST, DO_FLY, DO_LOAD, DO_PLAN, DO_REFLY, DO_SHIP, Player, State, Step,
)
from kingsolve._kernels.core.stop cimport Polled, Stop, seconds, start_polling
from kingsolve._kernels.evaluation.evaluator cimport Evaluator
from kingsolve._kernels.evaluation.features cimport turns_played
from kingsolve._kernels.rules.apply cimport perform
from kingsolve._kernels.rules.game cimport Game, step_from_dict, step_to_dict
from kingsolve._kernels.rules.step cimport hide_from, whole_steps
from kingsolve._kernels.search.beam cimport (
    MAX_BEAM, MAX_EVENTS, BeamQuery, RivalEvent, RivalEvents, RoundPlan, beam_search, time_of,
)
from kingsolve._kernels.search.context cimport Params, SearchContext, evaluate_state, new_context, unlimited
from kingsolve._kernels.search.tree cimport FORECASTS, MAX_PLANS, PlanCursor, Root, Trace, start_plan
from kingsolve._kernels.search.turn_moves cimport MAX_WIDTH, MOVE_STEPS, Move, best_moves

cdef u64 CLOCK_EVERY = 256  # work
cdef double POLL_SECONDS = 0.02

LIMITS = {"beam": MAX_BEAM, "lines": MAX_PLANS, "width": MAX_WIDTH}


cdef list trace_to_list(const Trace* trace):
    return [
        (None if trace.seats[i] == NONE else trace.seats[i], step_to_dict(&trace.steps[i]))
        for i in range(trace.count)
    ]


cdef tuple plan_to_tuple(const RoundPlan* line):
    """Its value, its cards, its first turn, and the steps of each turn from there."""
    moves = [
        [step_to_dict(&line.moves[turn].steps[i]) for i in range(line.moves[turn].count)]
        for turn in range(line.first, line.last)
    ]
    return line.value, [line.cards[turn] for turn in range(TURNS)], line.first, moves


cdef void read_plan(tuple fields, RoundPlan* line) except *:
    cdef Move* move
    memset(line, 0, sizeof(RoundPlan))
    line.value, cards, line.first, moves = fields
    line.cards = cards
    line.last = line.first
    for steps in moves[:TURNS - line.first]:
        move = &line.moves[line.last]
        for step in steps[:MOVE_STEPS]:
            move.steps[move.count] = step_from_dict(step)
            move.count += 1
        line.last += 1


cdef void list_events(const Root* root, const Board* b, RivalEvents* events) noexcept:
    cdef const RoundPlan* line
    cdef const Step* step
    cdef RivalEvent event
    cdef int seat, turn, i, at, when
    events.count = 0
    for seat in range(root.state.seats):
        line = root.forecasts[seat]
        at = root.state.players[seat].ship
        for turn in range(line.first, line.last if root.forecast_count[seat] else 0):
            when = time_of(&root.state, b, seat, turn, line.cards[turn])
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


cdef void make_legal(const SearchContext* ctx, const Root* root, RoundPlan* line) noexcept nogil:
    """Repairs a line that was planned around rivals' events, so that it is legal without them too."""
    cdef SearchContext free_run = unlimited(ctx)
    cdef RoundPlan start = line[0]
    beam_search(
        &free_run, &root.state, BeamQuery(seat=root.seat, width=1, start=&start, events=NULL), 1, line
    )
    line.value = start.value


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

    def propose(self, int width, int most, bint against_rivals=False):
        """Replace the lines by the best of a beam this wide. False, with no change, if it was stopped.

        With `against_rivals`, the beam expects the loads and sales of each rival's likeliest forecast.
        """
        cdef RivalEvents events
        cdef BeamQuery query = BeamQuery(seat=self.root.seat, width=width, start=NULL, events=NULL)
        if against_rivals:
            list_events(&self.root, self.ctx.map.board, &events)
            query.events = &events
        cdef RoundPlan lines[MAX_PLANS]
        cdef Move moves[MAX_WIDTH]
        cdef int count, i
        with nogil:
            if self.root.single:
                count = best_moves(&self.ctx, &self.root.state, min(most, <int>MAX_WIDTH), moves)
                memset(lines, 0, count * sizeof(RoundPlan))
                for i in range(count):
                    lines[i].moves[0], lines[i].value, lines[i].last = moves[i], moves[i].value, 1
            else:
                count = beam_search(&self.ctx, &self.root.state, query, most, lines)
            for i in range(count if against_rivals else 0):
                make_legal(&self.ctx, &self.root, &lines[i])
        self.raise_any_error()
        if count < 0:
            raise MemoryError
        if count:
            self.clear_lines(count)
        for i in range(count):
            self.root.lines[i] = lines[i]
        return count > 0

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

    def forecast(self, int seat, int width, double miss_rate, double spread):
        """Expect a rival to play the best lines of its own beam, but with a chance of `miss_rate` none.

        A line's chance falls by a factor e with each `spread` of units that it is behind the best.
        """
        cdef RoundPlan* lines = self.root.forecasts[seat]
        cdef BeamQuery query = BeamQuery(seat=seat, width=width, start=NULL, events=NULL)
        cdef int count, i
        with nogil:
            count = beam_search(&self.ctx, &self.root.state, query, FORECASTS, lines)
        self.raise_any_error()
        if count < 0:
            raise MemoryError
        weights = [exp((lines[i].value - lines.value) / (spread * self.ctx.map.unit)) for i in range(count)]
        for i in range(count):
            lines[i].value = (1 - miss_rate) * weights[i] / sum(weights)
        self.root.forecast_count[seat] = count or self.root.forecast_count[seat]
        return count > 0

    cdef tuple best_from(self, const RoundPlan* start, int width):
        cdef RoundPlan best
        cdef BeamQuery query = BeamQuery(seat=self.root.seat, width=width, start=start, events=NULL)
        cdef SearchContext free_run = unlimited(&self.ctx)
        cdef int count
        with nogil:
            count = beam_search(&free_run, &self.root.state, query, 1, &best)
        self.ctx.stop.work += free_run.stop.work
        if count < 0:
            raise MemoryError
        return plan_to_tuple(&best)

    def complete(self, tuple line not None, int width):
        """The best line with these cards that begins with these steps, as far as they are legal."""
        cdef RoundPlan start
        read_plan(line, &start)
        return self.best_from(&start, width)

    def begin_with(self, dict fields not None, int width):
        """The best line that begins with a step which is legal for the asker now."""
        cdef State s = self.root.state
        cdef Player* p = &s.players[self.root.seat]
        cdef Step step = step_from_dict(fields)
        cdef RoundPlan start
        if self.root.single:
            perform(&s, self.ctx.map.board, &step)
            return evaluate_state(&self.ctx, &s, self.root.seat), [0] * TURNS, 0, [[fields]]
        cards = [p.cards[turn] for turn in range(p.laid)]
        if step.kind == DO_PLAN:
            read_plan((0, (cards + [step.which] + [UNKNOWN] * TURNS)[:TURNS], 0, []), &start)
        else:
            read_plan((0, cards, s.turn, [[fields]]), &start)
        return self.best_from(&start, width)

    @property
    def lines(self):
        return [plan_to_tuple(&self.root.lines[i]) for i in range(self.root.count)]

    def set_lines(self, list lines not None):
        self.clear_lines(min(len(lines), MAX_PLANS))
        for i in range(self.root.count):
            read_plan(lines[i], &self.root.lines[i])

    def steps_now(self, int line):
        """The steps to which a line commits the asker at once."""
        cdef State s
        cdef PlanCursor cursor
        cdef Trace trace
        trace.count = 0
        start_plan(&s, self.ctx.map.board, &self.root, line, &cursor, &trace)
        return [step for _, step in trace_to_list(&trace)]
