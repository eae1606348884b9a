"""Rollouts: the rest of a round, played from a line against forecasts of the rivals' lines.

Every player keeps to its line while that is legal, and otherwise plans again with the same cards. The nth
rollout of every line meets the same forecasts and draws: common random numbers.
"""

from libc.math cimport fmod, sqrt
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy

from kingsolve._kernels.core.bits cimport mix64, u32, u64
from kingsolve._kernels.core.board cimport MAX_PLAYERS, Board
from kingsolve._kernels.core.codes cimport C_CARD
from kingsolve._kernels.core.state cimport (
    ASK_CARD, ASK_REVEAL, ASK_STEP, State, Step, copy_state, hash_state, is_chance,
)
from kingsolve._kernels.core.stop cimport must_stop
from kingsolve._kernels.rules.apply cimport resume
from kingsolve._kernels.rules.step cimport choose, hide_from
from kingsolve._kernels.search.beam cimport (
    BeamQuery, RoundPlan, beam_query, beam_search, first_illegal, hash_plan,
)
from kingsolve._kernels.search.conditions cimport Conditions
from kingsolve._kernels.search.context cimport SearchContext, unlimited
from kingsolve._kernels.search.root cimport Line, SearchRoot, SearchWorker, read_conditions, trace_to_list
from kingsolve._kernels.search.tree cimport (
    UNIFORM, Outcomes, Root, Trace, at_horizon, list_outcomes, play_chance, play_move, play_step, sample,
    uniform,
)
from kingsolve._kernels.search.turn_moves cimport MOVE_STEPS, Move, best_moves, pass_step
from kingsolve._kernels.search.utility cimport evaluate_seats, lead_of, softmax

cdef enum:
    MAX_FORECASTS = 32
    CACHE_SLOTS = 4093

# By seat, the step of a Kronecker sequence: any run of rollouts then covers the forecasts evenly.
cdef double[MAX_PLAYERS] STRIDES = [0.618034, 0.414214, 0.732051, 0.6457513, 0.3166248, 0.6055513, 0.1231056]

ctypedef struct Rollout:
    double values[MAX_PLAYERS]      # at the end of the round
    int spoiled                     # turn * MOVE_STEPS + step of the line's first illegal step, or -1
    int changed                     # the turn in which the root's seat then left its line
    bint disturbed                  # some player had to plan again

ctypedef struct CachedPlan:
    u64 key
    RoundPlan plan

# One player in one rollout.
ctypedef struct Follower:
    bint has_plan
    int turn, played                # the steps of that turn's move that are done
    RoundPlan plan


cdef class Scenarios:
    """`forecasts` has, by seat, a list of (probability, line). A rival with none plans when it has to."""

    cdef list forecasts
    cdef int counts[MAX_PLAYERS]
    cdef double chances[MAX_PLAYERS][MAX_FORECASTS]
    cdef const RoundPlan* plans[MAX_PLAYERS][MAX_FORECASTS]
    cdef u64 seed

    def __init__(self, list forecasts not None, u64 seed):
        cdef Line line
        self.forecasts, self.seed = [tuple(each[:MAX_FORECASTS]) for each in forecasts[:MAX_PLAYERS]], seed
        for seat, each in enumerate(self.forecasts):
            self.counts[seat] = len(each)
            for i, (chance, line) in enumerate(each):
                self.chances[seat][i], self.plans[seat][i] = chance, &line.plan

    cdef const RoundPlan* forecast(self, int seat, int number) noexcept nogil:
        cdef double left = fmod(uniform(mix64(~self.seed + seat)) + number * STRIDES[seat], 1)
        cdef int i
        for i in range(self.counts[seat]):
            left -= self.chances[seat][i]
            if left < 0 or i == self.counts[seat] - 1:
                return self.plans[seat][i]
        return NULL


cdef class Rollouts:
    """One line's results in the first `count` scenarios. A method's `count` is from 1 to that."""

    cdef readonly Line line
    cdef readonly Scenarios scenarios
    cdef readonly int count
    cdef Rollout* results
    cdef int seats

    def __init__(self, Line line not None, Scenarios scenarios not None):
        self.line, self.scenarios, self.seats = line, scenarios, len(scenarios.forecasts)

    def __dealloc__(self):
        free(self.results)

    cdef int checked(self, int count) except -1:
        if not 1 <= count <= self.count:
            raise IndexError(count)
        return count

    cdef inline double lead_in(self, int number) noexcept:
        return lead_of(self.results[number].values, self.seats, self.line.seat)

    def lead(self, int count):
        cdef double total = 0
        cdef int i
        for i in range(self.checked(count)):
            total += self.lead_in(i)
        return total / count

    def disturbed(self, int count):
        """The share of the rollouts in which some player had to plan again."""
        cdef int total = 0, i
        for i in range(self.checked(count)):
            total += self.results[i].disturbed
        return total / <double>count

    def summary(self, int count, double shift, double spread):
        """Every seat's chance of winning with `shift` points added to the line's seat, the variance of that
        seat's chance, and the mean and variance of its value without the shift."""
        cdef double values[MAX_PLAYERS]
        cdef double wins[MAX_PLAYERS]
        cdef double totals[MAX_PLAYERS]
        cdef double win_squared = 0, value = 0, value_squared = 0
        cdef int own = self.line.seat, seat, i
        for seat in range(self.seats):
            totals[seat] = 0
        for i in range(self.checked(count)):
            memcpy(values, self.results[i].values, sizeof(values))
            value += values[own]
            value_squared += values[own] * values[own]
            values[own] += shift
            softmax(values, self.seats, spread, wins)
            win_squared += wins[own] * wins[own]
            for seat in range(self.seats):
                totals[seat] += wins[seat]
        return (
            [totals[seat] / count for seat in range(self.seats)],
            max(0.0, win_squared / count - (totals[own] / count) ** 2),
            value / count,
            max(0.0, value_squared / count - (value / count) ** 2),
        )

    def paired_error(self, Rollouts other not None, int count):
        """The standard error of the difference between two lines' mean leads."""
        cdef double total = 0, squares = 0, difference
        cdef int i
        for i in range(self.checked(other.checked(count))):
            difference = self.lead_in(i) - other.lead_in(i)
            total += difference
            squares += difference * difference
        return sqrt(max(0.0, squares - total * total / count) / max(1, count - 1) / count)

    def spoilings(self, int count):
        """For each rollout that spoiled the line: its number, the turn and number of the illegal step, the
        turn in which the player left the line, and its lead."""
        cdef Rollout* result
        found = []
        for i in range(self.checked(count)):
            result = &self.results[i]
            if result.spoiled >= 0:
                turn, number = result.spoiled // MOVE_STEPS, result.spoiled % MOVE_STEPS
                found.append((i, turn, number, result.changed, self.lead_in(i)))
        return found


cdef class Simulator(SearchWorker):
    """Plays rollouts up to `horizon` turns of the game. The root's seat replans under `conditions`."""

    cdef SearchRoot search_root
    cdef const Root* root
    cdef CachedPlan* cache
    cdef Conditions conditions
    cdef int horizon
    cdef bint out_of_memory

    def __init__(self, SearchRoot search_root not None, int horizon, conditions):
        SearchWorker.__init__(self, search_root.evaluator, search_root.ctx.params)
        self.search_root, self.root, self.horizon = search_root, &search_root.root, horizon
        self.conditions = read_conditions(conditions)
        self.cache = <CachedPlan*>calloc(CACHE_SLOTS, sizeof(CachedPlan))
        if self.cache == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.cache)

    cdef void replan(self, SearchContext* ctx, const State* s, int seat, Follower* player) noexcept nogil:
        """The better of the old line repaired and a new one, from what the seat can see."""
        cdef BeamQuery query = beam_query(seat, ctx.params.replan_beam)
        cdef State view
        cdef RoundPlan repaired
        cdef bint repairs = player.has_plan and not player.played
        cdef u64 key
        copy_state(&view, s)
        hide_from(&view, seat)
        key = mix64(hash_state(&view) + seat + (hash_plan(&player.plan, s.turn) if repairs else 0)) | 1
        cdef CachedPlan* cached = &self.cache[key % CACHE_SLOTS]
        if cached.key != key:
            if seat == self.root.seat and self.conditions.count:
                query.conditions, query.met = &self.conditions, ~(<u32>0)
            self.out_of_memory |= beam_search(ctx, &view, query, 1, &cached.plan) < 0
            if repairs:
                query.start, query.width = &player.plan, 1
                self.out_of_memory |= beam_search(ctx, &view, query, 1, &repaired) < 0
                if repaired.value > cached.plan.value:
                    cached.plan = repaired
            cached.key = key
        player.plan, player.has_plan, player.played = cached.plan, True, 0

    cdef void play_turn(
        self, SearchContext* ctx, State* s, Follower* player, Rollout* result, Trace* trace
    ) noexcept nogil:
        """The mover's steps, up to the end of its turn or to a draw."""
        cdef int seat = s.mover, turn = s.turn, place = s.place, illegal
        cdef const Move* move = &player.plan.moves[turn]
        cdef Step step
        if player.turn != turn:
            player.turn, player.played = turn, 0
        illegal = first_illegal(ctx, s, seat, &player.plan, player.played, NULL)
        if illegal >= 0:
            if seat == self.root.seat and not self.root.single and result.spoiled < 0:
                result.spoiled, result.changed = illegal, turn
            result.disturbed = True
            self.replan(ctx, s, seat, player)
        while not self.out_of_memory and s.ask == ASK_STEP and s.turn == turn and s.place == place:
            step = move.steps[player.played] if player.played < move.count else pass_step()
            player.played += 1
            play_step(s, ctx.map.board, &step, trace)

    cdef void roll_out(
        self, const RoundPlan* line, Scenarios scenarios, int number, Rollout* result, Trace* trace
    ) noexcept nogil:
        cdef SearchContext ctx = unlimited(&self.ctx)
        cdef const Board* b = ctx.map.board
        cdef Follower players[MAX_PLAYERS]
        cdef Follower* player
        cdef const RoundPlan* plan
        cdef Outcomes outcomes
        cdef State s
        cdef Move move
        cdef int seat
        copy_state(&s, &self.root.state)
        result.spoiled, result.changed, result.disturbed = -1, -1, False
        for seat in range(s.seats):
            plan = line if seat == self.root.seat else scenarios.forecast(seat, number)
            player = &players[seat]
            player.has_plan, player.turn, player.played = plan != NULL and not self.root.single, -1, 0
            if player.has_plan:
                player.plan = plan[0]
        if self.root.single:
            play_move(&s, b, line.moves, trace)
        while not at_horizon(&s, self.horizon) and not self.out_of_memory:
            if s.ask not in (ASK_CARD, ASK_REVEAL, ASK_STEP):
                if is_chance(&s):
                    list_outcomes(&ctx, &s, UNIFORM, &outcomes)
                    play_chance(&s, b, sample(&outcomes, &s, mix64(scenarios.seed + number)), trace)
                else:
                    best_moves(&ctx, &s, 1, &move)
                    play_move(&s, b, &move, trace)
                continue
            player = &players[s.mover]
            if not player.has_plan:
                self.replan(&ctx, &s, s.mover, player)
            memcpy(s.players[s.mover].cards, player.plan.cards, s.players[s.mover].laid)
            if self.out_of_memory:
                break
            if s.ask == ASK_CARD:
                choose(&s, b, C_CARD + player.plan.cards[s.players[s.mover].laid])
            elif s.ask == ASK_REVEAL:
                resume(&s, b)
            else:
                self.play_turn(&ctx, &s, player, result, trace)
        evaluate_seats(&ctx, &s, result.values)
        self.ctx.stop.work += ctx.stop.work + s.seats

    def extend(self, Rollouts rollouts not None, int count):
        """Play a line's missing rollouts of the first `count`. False if it was stopped before the last."""
        cdef const RoundPlan* line = &rollouts.line.plan
        cdef Scenarios scenarios = rollouts.scenarios
        cdef Rollout* results
        if count > rollouts.count:
            results = <Rollout*>realloc(rollouts.results, count * sizeof(Rollout))
            if results == NULL:
                raise MemoryError
            rollouts.results = results
            with nogil:
                while rollouts.count < count and not must_stop(&self.ctx.stop):
                    self.roll_out(line, scenarios, rollouts.count, &results[rollouts.count], NULL)
                    rollouts.count += 1
        self.raise_any_error()
        if self.out_of_memory:
            raise MemoryError
        return rollouts.count >= count

    def trace(self, Rollouts rollouts not None, int number):
        """The steps of one rollout, as (seat, turn, step)."""
        cdef Rollout result
        cdef Trace trace
        trace.count = 0
        self.roll_out(&rollouts.line.plan, rollouts.scenarios, number, &result, &trace)
        return [(seat, trace.turns[i], step) for i, (seat, step) in enumerate(trace_to_list(&trace))]
