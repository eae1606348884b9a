"""Rollouts: the rest of a round, played from a line against forecasts of the rivals' lines.

Every player keeps to its line while that is legal, and otherwise plans again with the same cards. The nth
rollout of every line meets the same forecasts and draws: common random numbers. One that met no draw is
copied whenever its forecasts come again.
"""

from libc.math cimport fmod, hypot, round, sqrt
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport mix64, u32, u64
from kingsolve._kernels.core.board cimport MAX_PLAYERS, Board
from kingsolve._kernels.core.codes cimport C_CARD
from kingsolve._kernels.core.state cimport (
    ASK_CARD, ASK_REVEAL, ASK_STEP, UPKEEP, State, Step, copy_state, hash_state, is_chance,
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
    ORIGINALS = 64          # only the first rollouts are copied
    CHANCE_STEPS = 1000     # chances that agree this far are equal, so a decided game is played for points

# By seat, the step of a Kronecker sequence: any run of rollouts then covers the forecasts evenly.
cdef double[MAX_PLAYERS] STRIDES = [0.618034, 0.414214, 0.732051, 0.6457513, 0.3166248, 0.6055513, 0.1231056]

ctypedef struct Rollout:
    double values[MAX_PLAYERS]      # at the end of the round
    int spoiled                     # turn * MOVE_STEPS + step of the line's first illegal step, or -1
    int changed                     # the turn in which the root's seat then left its line
    bint disturbed                  # some player had to plan again
    bint drew                       # chance had a say
    int original                    # the number of the rollout that this copies, or its own
    u64 forecasts                   # a hash of the rivals' lines

# One player in one rollout.
ctypedef struct Follower:
    bint has_plan
    int turn, played                # the steps of that turn's move that are done
    RoundPlan plan


cdef void play_other(SearchContext* ctx, State* s, u64 seed, Trace* trace) noexcept nogil:
    """A draw, or a step outside the cards and turns."""
    cdef Outcomes outcomes
    cdef Move move
    if is_chance(s):
        list_outcomes(ctx, s, UNIFORM, &outcomes)
        play_chance(s, ctx.map.board, sample(&outcomes, s, seed), trace)
    else:
        best_moves(ctx, s, 1, &move)
        play_move(s, ctx.map.board, &move, trace)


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

    cdef u64 hash_forecasts(self, int number, int seats) noexcept nogil:
        cdef u64 key = 0
        cdef int seat
        for seat in range(seats):
            key = mix64(key + <size_t>self.forecast(seat, number))
        return key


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
        """With `shift` points added to the line's seat: every seat's chance of winning, and the standard
        error of that seat's. Then the mean and the variance of its value without the shift."""
        cdef double values[MAX_PLAYERS]
        cdef double wins[MAX_PLAYERS]
        cdef double totals[MAX_PLAYERS]
        cdef int copies[ORIGINALS]
        cdef double win_squared = 0, value = 0, value_squared = 0, others = 0, share, win
        cdef int own = self.line.seat, seat, i
        memset(totals, 0, sizeof(totals))
        memset(copies, 0, sizeof(copies))
        for i in range(self.checked(count) - 1, -1, -1):
            if self.results[i].original != i:
                copies[self.results[i].original] += 1
                continue
            share = (1 + (copies[i] if i < ORIGINALS else 0)) / <double>count
            memcpy(values, self.results[i].values, sizeof(values))
            value += share * values[own]
            value_squared += share * values[own] * values[own]
            values[own] += shift
            softmax(values, self.seats, spread, wins)
            win_squared += share * wins[own] * wins[own]
            for seat in range(self.seats):
                totals[seat] += share * wins[seat]
                others += share * wins[seat] * (seat != own)
        win = round(totals[own] * CHANCE_STEPS) / CHANCE_STEPS
        share = (1 - win) / others if others else 0
        return (
            [win if seat == own else share * totals[seat] for seat in range(self.seats)],
            # The second term allows for an outcome that no rollout has met yet.
            hypot(sqrt(max(0.0, win_squared - totals[own] * totals[own]) / count), 0.5 / (count + 1)),
            value,
            max(0.0, value_squared - value * value),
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
    cdef RoundPlan* cache
    cdef u64 cache_keys[CACHE_SLOTS]
    cdef Conditions conditions
    cdef int horizon
    cdef bint out_of_memory

    def __init__(self, SearchRoot search_root not None, int horizon, conditions):
        SearchWorker.__init__(self, search_root.evaluator, search_root.ctx.params)
        self.search_root, self.root, self.horizon = search_root, &search_root.root, horizon
        self.conditions = read_conditions(conditions)
        self.cache = <RoundPlan*>malloc(CACHE_SLOTS * sizeof(RoundPlan))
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
        cdef RoundPlan* cached = &self.cache[key % CACHE_SLOTS]
        if self.cache_keys[key % CACHE_SLOTS] != key:
            if seat == self.root.seat and self.conditions.count:
                query.conditions, query.met = &self.conditions, ~(<u32>0)
            self.out_of_memory |= beam_search(ctx, &view, query, 1, cached) < 0
            if repairs:
                query.start, query.width = &player.plan, 1
                self.out_of_memory |= beam_search(ctx, &view, query, 1, &repaired) < 0
                if repaired.value > cached.value:
                    cached[0] = repaired
            self.cache_keys[key % CACHE_SLOTS] = key
        player.plan, player.has_plan, player.played = cached[0], True, 0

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
        self, State* s, const RoundPlan* line, Scenarios scenarios, int number, Rollout* result, Trace* trace
    ) noexcept nogil:
        cdef SearchContext ctx = unlimited(&self.ctx)
        cdef const Board* b = ctx.map.board
        cdef Follower players[MAX_PLAYERS]
        cdef Follower* player
        cdef const RoundPlan* plan
        cdef int seat
        copy_state(s, &self.root.state)
        result.spoiled, result.changed, result.disturbed, result.drew = -1, -1, False, False
        for seat in range(s.seats):
            plan = line if seat == self.root.seat else scenarios.forecast(seat, number)
            player = &players[seat]
            player.has_plan, player.turn, player.played = plan != NULL and not self.root.single, -1, 0
            if player.has_plan:
                player.plan = plan[0]
        if self.root.single:
            play_move(s, b, line.moves, trace)
        while not at_horizon(s, self.horizon) and not self.out_of_memory:
            if s.ask not in (ASK_CARD, ASK_REVEAL, ASK_STEP):
                result.drew |= is_chance(s)
                play_other(&ctx, s, mix64(scenarios.seed + number), trace)
                continue
            player = &players[s.mover]
            if not player.has_plan:
                self.replan(&ctx, s, s.mover, player)
            memcpy(s.players[s.mover].cards, player.plan.cards, s.players[s.mover].laid)
            if self.out_of_memory:
                break
            if s.ask == ASK_CARD:
                choose(s, b, C_CARD + player.plan.cards[s.players[s.mover].laid])
            elif s.ask == ASK_REVEAL:
                resume(s, b)
            else:
                self.play_turn(&ctx, s, player, result, trace)
        evaluate_seats(&ctx, s, result.values)
        self.ctx.stop.work += ctx.stop.work + s.seats

    cdef void add_rollout(self, Rollouts rollouts) noexcept nogil:
        cdef int number = rollouts.count, i
        cdef Rollout* result = &rollouts.results[number]
        cdef u64 forecasts = rollouts.scenarios.hash_forecasts(number, rollouts.seats)
        cdef State end
        rollouts.count += 1
        for i in range(min(number, <int>ORIGINALS)):
            if rollouts.results[i].forecasts == forecasts and not rollouts.results[i].drew:
                result[0] = rollouts.results[i]
                self.ctx.stop.work += rollouts.seats
                return
        self.roll_out(&end, &rollouts.line.plan, rollouts.scenarios, number, result, NULL)
        result.original, result.forecasts = number, forecasts

    def extend(self, Rollouts rollouts not None, int count):
        """Play a line's missing rollouts of the first `count`. False if it was stopped before the last."""
        cdef Rollout* results
        if count > rollouts.count:
            results = <Rollout*>realloc(rollouts.results, count * sizeof(Rollout))
            if results == NULL:
                raise MemoryError
            rollouts.results = results
            with nogil:
                while rollouts.count < count and not must_stop(&self.ctx.stop):
                    self.add_rollout(rollouts)
        self.raise_any_error()
        if self.out_of_memory:
            raise MemoryError
        return rollouts.count >= count

    def look_ahead(self, Line line not None, Scenarios scenarios not None, int number):
        """What the line's lead over the mean rival gains if, after one rollout, every player plans the next
        round alone. The mean is less noisy than the leader's gain. None if it was stopped. The horizon must
        be before the last round."""
        cdef SearchContext* ctx = &self.ctx
        cdef Rollout result
        cdef RoundPlan plan
        cdef State s
        cdef double gain = 0
        cdef bint can_go_on
        cdef int seat, found = not must_stop(&ctx.stop)
        if not found:
            return None
        with nogil:
            self.roll_out(&s, &line.plan, scenarios, number, &result, NULL)
            # A rollout ends in upkeep only if the goods to give up are too many to list.
            can_go_on = not self.out_of_memory and s.phase != UPKEEP
            while can_go_on and s.ask != ASK_CARD:
                play_other(ctx, &s, mix64(scenarios.seed + number), NULL)
            for seat in range(s.seats if can_go_on else 0):
                found = beam_search(ctx, &s, beam_query(seat, ctx.params.lookahead_beam), 1, &plan)
                if found <= 0:
                    break
                gain += (plan.value - result.values[seat]) / (1 if seat == line.seat else 1 - <int>s.seats)
        self.raise_any_error()
        if self.out_of_memory or found < 0:
            raise MemoryError
        return gain if found else None

    def trace(self, Rollouts rollouts not None, int number):
        """The steps of one rollout, as (seat, turn, step)."""
        cdef Rollout result
        cdef Trace trace
        cdef State end
        trace.count = 0
        self.roll_out(&end, &rollouts.line.plan, rollouts.scenarios, number, &result, &trace)
        return [(seat, trace.turns[i], step) for i, (seat, step) in enumerate(trace_to_list(&trace))]
