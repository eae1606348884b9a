"""The game's last turn, searched over every legal step for the chance of winning, and then for the lead.

Two equivalences save most of the work, and lose nothing. An action that ends the turn without moving the
airship has the same result wherever the airship is. And the hexes of one link make the same depot, unless
the airship can still land there.
"""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from kingsolve._kernels.core.bits cimport u16, u32, u64
from kingsolve._kernels.core.board cimport ELI, MAX_PLAYERS, NO_HEX, TURNS, Board, hex_distance
from kingsolve._kernels.core.codes cimport (
    C_AIRSHIP, C_BUILD, C_FUNDS, C_HEX, C_PASS, C_SHIP, C_TRACK, C_TRAIN, C_TRANSFORM, MAX_CHOICES,
)
from kingsolve._kernels.core.state cimport (
    ACTION, ASK_SITE, ASK_STEP, DONE, DO_SHIP, OVER, SECOND_ACTION, Player, State, Step, copy_state,
    hash_state, is_chance,
)
from kingsolve._kernels.core.stop cimport must_stop
from kingsolve._kernels.evaluation.features cimport GAME_TURNS
from kingsolve._kernels.rules.apply cimport after_action, may_act, perform, seat_to_move, special_in_play
from kingsolve._kernels.rules.movegen cimport legal_choices
from kingsolve._kernels.rules.step cimport draft_step, record_choice, whole_steps
from kingsolve._kernels.search.beam cimport RoundPlan
from kingsolve._kernels.search.conditions cimport ANY, Conditions, units_for
from kingsolve._kernels.search.root cimport Line, SearchRoot, SearchWorker, new_line, read_conditions
from kingsolve._kernels.search.tree cimport UNIFORM, Outcomes, Root, at_horizon, list_outcomes, play_chance
from kingsolve._kernels.search.turn_moves cimport Move, pass_step
from kingsolve._kernels.search.utility cimport lead_of, weigh

cdef enum:
    TABLE_SLOTS = 65521

cdef double ROUNDING = 1e-9

# Means over the draws. The last four are those of the root's seat.
ctypedef struct Expectation:
    double win[MAX_PLAYERS]
    double lead[MAX_PLAYERS]
    double score, score_squared, utility, wagers

ctypedef struct Best:
    u64 key             # of the position; 0 while no step has been tried
    Step step
    Expectation result


cdef inline bint stays(int choice) noexcept nogil:
    """Whether the step that begins with this choice neither moves the airship nor depends on its hex."""
    return choice in (C_PASS, C_FUNDS, C_BUILD, C_AIRSHIP, C_TRAIN, C_SHIP, C_TRANSFORM, C_TRACK)


cdef inline bint is_last_action(const State* s, const Board* b) noexcept nogil:
    cdef const Player* p = &s.players[s.mover]
    if not may_act(s.stage):
        return False
    return after_action(s.stage, special_in_play(s, b, p), p.character, p.tokens, DO_SHIP) == DONE


cdef inline bint may_land_on(const State* s, const Board* b, int at) noexcept nogil:
    """After the build that is being drafted: only a second action can move the airship."""
    cdef const Player* p = &s.players[s.mover]
    return not is_last_action(s, b) and (p.character == ELI or hex_distance(b, p.ship, at) == 1)


cdef inline void add_share(Expectation* total, const Expectation* part, double chance) noexcept nogil:
    cdef size_t i
    for i in range(sizeof(Expectation) // sizeof(double)):
        (<double*>total)[i] += chance * (<const double*>part)[i]


cdef class LastTurn(SearchWorker):
    """The root's seat is to move. With `few_wagers`, it wagers only to raise its chance of winning.

    It takes a step that `conditions` forbid only if there is no other. A rival's later turn is not searched:
    the evaluation estimates it, and `to_the_end` becomes False. A rival's choice of tile or of goods to give
    up is searched by max^n, which is `exact` only for two players.
    """

    cdef SearchRoot search_root
    cdef Best* table
    cdef int seat
    cdef bint few_wagers
    cdef bint is_whole      # the line being valued ends with its last step
    cdef Conditions conditions
    cdef bint rivals_choose
    cdef readonly bint to_the_end
    cdef readonly u64 nodes

    def __init__(self, SearchRoot search_root not None, bint few_wagers, conditions=None):
        SearchWorker.__init__(self, search_root.evaluator, search_root.ctx.params)
        self.search_root, self.seat = search_root, search_root.root.seat
        self.few_wagers, self.to_the_end = few_wagers, True
        self.conditions = read_conditions(conditions)
        self.table = <Best*>calloc(TABLE_SLOTS, sizeof(Best))
        if self.table == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.table)

    @property
    def exact(self):
        return self.to_the_end and (self.search_root.root.state.seats == 2 or not self.rivals_choose)

    cdef void evaluate_leaf(self, const State* s, Expectation* result) noexcept nogil:
        cdef double values[MAX_PLAYERS]
        cdef double broad[MAX_PLAYERS]
        cdef double weight = self.ctx.params.win_weight
        cdef int seat
        weigh(&self.ctx, s, values, result.win, broad)
        for seat in range(s.seats):
            result.lead[seat] = lead_of(values, s.seats, seat)
        result.score, result.score_squared = values[self.seat], values[self.seat] * values[self.seat]
        result.utility = weight * result.win[self.seat] + (1 - weight) * broad[self.seat]
        self.ctx.stop.work += s.seats
        self.to_the_end &= s.phase == OVER

    cdef bint prefers(self, int seat, const Expectation* one, const Expectation* other) noexcept nogil:
        if abs(one.win[seat] - other.win[seat]) > ROUNDING:
            return one.win[seat] > other.win[seat]
        if self.few_wagers and seat == self.seat and abs(one.wagers - other.wagers) > ROUNDING:
            return one.wagers < other.wagers
        return one.lead[seat] > other.lead[seat] + ROUNDING

    cdef void try_choice(self, const State* s, int mover, int choice, Best* best) noexcept nogil:
        """Searches every step that goes on from the state's draft with this choice."""
        cdef const Board* b = self.ctx.map.board
        cdef u16 choices[MAX_CHOICES]
        cdef State after
        cdef Step step
        cdef Expectation result
        cdef bint tried_link = False
        cdef u32 met = ~(<u32>0)
        cdef int i
        copy_state(&after, s)
        if record_choice(&after, b, choice):
            step = after.draft
            perform(&after, b, &step)
            self.search(&after, NULL, 0, &result)
            result.wagers += step.wager > 0
            if mover == self.seat and units_for(&self.conditions, ANY, &step, 1, &met) < 0:
                result.win[mover] -= 2
            if not best.key or self.prefers(mover, &result, &best.result):
                best[0] = Best(key=1, step=step, result=result)
            return
        for i in range(legal_choices(&after, b, choices)):
            if after.ask == ASK_SITE and not may_land_on(&after, b, choices[i] - C_HEX):
                if tried_link:
                    continue
                tried_link = True
            if not self.ctx.stop.stopped:
                self.try_choice(&after, mover, choices[i], best)

    cdef void decide(self, const State* s, bint staying, Best* best) noexcept nogil:
        """The best step; with `staying`, the best of those that stay and end the turn."""
        cdef const Board* b = self.ctx.map.board
        cdef bint split = s.ask == ASK_STEP and is_last_action(s, b)
        cdef u16 choices[MAX_CHOICES]
        cdef State anywhere
        cdef u64 key
        cdef int i
        if staying:
            copy_state(&anywhere, s)
            anywhere.players[s.mover].ship = NO_HEX
            anywhere.stage = ACTION if s.stage <= ACTION else SECOND_ACTION
        key = (hash_state(&anywhere) if staying else hash_state(s)) | 1
        if self.table[key % TABLE_SLOTS].key == key:
            best[0] = self.table[key % TABLE_SLOTS]
            return
        best.key = 0
        if split and not staying:
            self.decide(s, True, best)
        for i in range(legal_choices(s, b, choices)):
            if not split or stays(choices[i]) == staying:
                self.try_choice(s, seat_to_move(s), choices[i], best)
        best.key = key
        if not self.ctx.stop.stopped:
            self.table[key % TABLE_SLOTS] = best[0]

    cdef void search(self, const State* s, const Move* move, int played, Expectation* result) noexcept nogil:
        """With a `move`, the seat keeps to its steps from `played` on, while they are legal."""
        cdef const Board* b = self.ctx.map.board
        cdef State after
        cdef Outcomes outcomes
        cdef Expectation part
        cdef Best best
        cdef int i
        self.nodes += 1
        self.ctx.stop.work += 1
        memset(result, 0, sizeof(Expectation))
        if must_stop(&self.ctx.stop):
            return
        if at_horizon(s, GAME_TURNS) or (s.ask == ASK_STEP and s.mover != self.seat):
            self.evaluate_leaf(s, result)
            return
        if is_chance(s):
            list_outcomes(&self.ctx, s, UNIFORM, &outcomes)
            for i in range(outcomes.count):
                copy_state(&after, s)
                play_chance(&after, b, outcomes.choices[i], NULL)
                self.search(&after, move, played, &part)
                add_share(result, &part, outcomes.chances[i])
            return
        if move != NULL and seat_to_move(s) == self.seat and (self.is_whole or played < move.count):
            best.step = move.steps[played] if played < move.count else pass_step()
            copy_state(&after, s)
            if draft_step(&after, b, &best.step):
                perform(&after, b, &best.step)
                self.search(&after, move, played + 1, result)
                return
        if seat_to_move(s) != self.seat and not self.rivals_choose:
            self.rivals_choose = whole_steps(s, b, NULL, 0, 1) > 1
        self.decide(s, False, &best)
        result[0] = best.result

    def expectation(self, Line line, bint is_whole=True):
        """The figures of a line, or of the best play for None. None if the search was stopped.

        Unless the line `is_whole`, the best play follows its steps. What was solved stays in the table, so
        a later call goes on from there.
        """
        cdef Root* root = &self.search_root.root
        cdef Move* move = NULL if line is None else &line.plan.moves[line.plan.first]
        cdef Expectation result
        self.is_whole = is_whole
        with nogil:
            self.search(&root.state, move, 0, &result)
        self.raise_any_error()
        if self.ctx.stop.stopped:
            return None
        return {
            "wins": [result.win[seat] for seat in range(root.state.seats)],
            "win": result.win[self.seat],
            "lead": result.lead[self.seat],
            "score": result.score,
            "score_variance": max(0.0, result.score_squared - result.score * result.score),
            "utility": result.utility,
        }

    def best_line(self):
        """The best steps, up to the end of the turn or to a draw. None if the search was stopped."""
        cdef const Root* root = &self.search_root.root
        cdef State s = root.state
        cdef RoundPlan plan
        cdef Best best
        memset(&plan, 0, sizeof(RoundPlan))
        memcpy(plan.cards, s.players[self.seat].cards, TURNS)
        plan.first = 0 if root.single else s.turn
        plan.last = plan.first + 1
        cdef Move* move = &plan.moves[plan.first]
        with nogil:
            while not move.count or (not root.single and s.ask == ASK_STEP and s.mover == self.seat):
                self.decide(&s, False, &best)
                if self.ctx.stop.stopped:
                    break
                move.steps[move.count] = best.step
                move.count += 1
                perform(&s, self.ctx.map.board, &best.step)
        self.raise_any_error()
        return None if self.ctx.stop.stopped else new_line(self.seat, &plan)
