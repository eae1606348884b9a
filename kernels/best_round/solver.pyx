from libc.stdlib cimport calloc, free, qsort, realloc
from libc.string cimport memset

from kingsolve._kernels.best_round.amounts cimport NO_HORIZON, fill_outline, outline_key
from kingsolve._kernels.best_round.bound cimport Memory, set_tariffs
from kingsolve._kernels.best_round.context cimport CLOCK_EVERY, POLLS_A_SECOND, SEEN_SLOTS, Ban, Search, count_node
from kingsolve._kernels.best_round.flights cimport (
    L_FORFEIT, L_PIN, Layer, Route, close_flights, find_route, open_flights,
)
from kingsolve._kernels.best_round.itinerary cimport OnOutline, Pass, bound_program, each_outline
from kingsolve._kernels.best_round.problem cimport (
    MAX_TIMELINES, NEG_INF, P_LOAD, P_STEAL, SITE_KINDS, TRACK, Problem, Program, Purchases, Timeline,
    list_timelines, next_purchases, pose_problem, same_counts,
)
from kingsolve._kernels.best_round.sale_bounds cimport TOLL_TABLES, Tolls
from kingsolve._kernels.core.bits cimport bit, i64, scramble, u32, u64
from kingsolve._kernels.core.board cimport TURNS
from kingsolve._kernels.core.stop cimport Polled, never_stop, start_polling
from kingsolve._kernels.rules.game cimport Game, step_to_dict
from kingsolve._kernels.rules.scoring cimport Weights, read_weights

cdef enum:
    OPEN_ACTIONS = 2    # the last actions are left to the bound, so no plan is ever made here


cdef void clear_marks(Marks* marks, int hexes) noexcept nogil:
    cdef int turn, at
    marks.top = NEG_INF
    memset(marks.liked, 0, sizeof(marks.liked))
    for turn in range(TURNS):
        for at in range(hexes):
            marks.stop[turn][at] = marks.place[turn][at] = NEG_INF


cdef int horizon(const Timeline* timeline) noexcept nogil:
    cdef int slot = 0
    while timeline.slot[slot].action + OPEN_ACTIONS < timeline.actions:
        slot += 1
    return slot


cdef void mark_outline(Search* s, i64 bound) noexcept nogil:
    cdef Marks* marks = <Marks*>s.notes
    cdef const Layer* layer
    cdef Route route
    cdef int i, turn, at
    # The given bound is for one guess at the loads, and other guesses at this outline get no second look.
    bound = min(s.program.bound, fill_outline(s, horizon(s.timeline)))
    if bound <= s.floor:
        return
    marks.top = max(marks.top, bound)
    for i in range(s.timeline.slots):
        turn, at = s.timeline.slot[i].turn, s.picks[i].hex
        if P_LOAD <= s.picks[i].kind <= P_STEAL:
            marks.stop[turn][at] = max(marks.stop[turn][at], bound)
    find_route(&s.flights, NULL, 0, &marks.liked[0][0], &route)
    for i in range(1, s.flights.depth + 1):
        layer = &s.flights.layer[i]
        turn, at = layer.turn, route.hex[i]
        if layer.kind != L_PIN and layer.kind != L_FORFEIT:
            marks.place[turn][at] = max(marks.place[turn][at], bound)
            marks.liked[turn][at >> 6] |= bit(at & 63)


cdef dict above_floor(const i64* bounds, const Search* s):
    return {at: bounds[at] for at in range(s.problem.board.hexes) if bounds[at] > s.floor}


cdef dict read_marks(const Marks* marks, const Search* s):
    cdef const Purchases* buys = &s.program.buys
    builds = [buys.builds[kind] for kind in range(SITE_KINDS)]
    return {
        "bound": marks.top,
        "stops": [above_floor(marks.stop[turn], s) for turn in range(TURNS)],
        "places": [above_floor(marks.place[turn], s) for turn in range(TURNS)],
        "purchases": {
            "build": sum(builds[:TRACK]), "track": sum(builds[TRACK:]), "airship": buys.airships,
            "train": buys.trains, "transform": buys.transforms, "relay": buys.relays,
        },
    }


# The round search's face to Python.


cdef enum:
    EVERY_PICK = 2147483647

cdef u64 NO_LIMIT = bit(60)


cdef int by_bound(const void* one, const void* other) noexcept nogil:
    cdef const Program* a = <const Program*>one
    cdef const Program* b = <const Program*>other
    if a.bound != b.bound:
        return -1 if a.bound > b.bound else 1
    return a.timeline - b.timeline if a.timeline != b.timeline else a.number - b.number


cdef void solve_outline(Search* s, i64 bound) noexcept nogil:
    fill_outline(s, NO_HORIZON)


cdef void audit_outline(Search* s, i64 bound) noexcept nogil:
    cdef i64 value = fill_outline(s, NO_HORIZON)
    cdef u64 key = outline_key(s)
    with gil:
        outlines = <dict>s.notes
        outlines[key] = (value, max(bound, outlines.get(key, (value, bound))[1]))


cdef void bar(Problem* p, barred) except *:
    """Takes out of the problem what a what-if forbids. What it requires is left to CP-SAT."""
    for card in barred["cards"]:
        p.barred_cards |= bit(card)
    for at in barred["stops"]:
        p.barred_stop[at] = True
    for city, good in barred["deliveries"]:
        p.demand.wants[good] &= ~bit(city)
    if barred["building"]:
        memset(p.sites, 0, sizeof(p.sites))


cdef class RoundSearch(Polled):
    """The search for one best-round problem. `poll` is called often, and stops it by returning True."""

    cdef Search search
    cdef Game game
    cdef Timeline timelines[MAX_TIMELINES]
    cdef int timeline_count, program_count
    cdef int proved         # so many programs have been searched to the end
    cdef bint listed
    cdef Program* programs
    cdef i64 unsearched     # no plan that the search has yet to rule out is worth more

    def __init__(self, Game game not None, objective, floor, bans, poll, work, barred=None):
        cdef Search* s = &self.search
        cdef Weights weights = read_weights(objective)
        self.game, self.poll = game, poll
        pose_problem(&s.problem, &game.state, game.board, &weights)
        if barred is not None:
            bar(&s.problem, barred)
        set_tariffs(&s.problem, &s.tariffs)
        s.tolls = <Tolls*>calloc(TOLL_TABLES, sizeof(Tolls))
        s.memory = <Memory*>calloc(1, sizeof(Memory))
        s.seen = <u64*>calloc(SEEN_SLOTS, sizeof(u64))
        s.bans = <Ban*>calloc(len(bans) + 1, sizeof(Ban))
        s.banned_cards = <u32*>calloc(len(bans) + 1, sizeof(u32))
        if not (s.tolls and s.memory and s.seen and s.bans and s.banned_cards):
            raise MemoryError
        if not open_flights(&s.flights, &s.problem):
            raise MemoryError
        for factories, deliveries, cards in bans:
            self.add_ban(factories, deliveries, cards)
        for turn, card in barred["fixed_cards"] if barred else ():
            s.problem.barred_in_turn[turn] = ~bit(s.flights.kind_of[card])
        s.stop = never_stop()
        start_polling(&s.stop, <void*>self, CLOCK_EVERY, 1.0 / POLLS_A_SECOND)
        s.stop.work_limit = ~(<u64>0) if work is None else work
        s.floor, s.best = NEG_INF if floor is None else floor, NEG_INF
        self.unsearched = -NEG_INF
        self.timeline_count = list_timelines(&s.problem, self.timelines)

    def __dealloc__(self):
        close_flights(&self.search.flights)
        free(self.search.tolls)
        free(self.search.memory)
        free(self.search.seen)
        free(self.search.bans)
        free(self.search.banned_cards)
        free(self.programs)

    cdef void add_ban(self, factories, deliveries, cards) except *:
        cdef Ban* ban = &self.search.bans[self.search.ban_count]
        ban.any_factories, ban.any_cards = factories is None, cards is None
        for factory in factories or ():
            ban.idea.factories |= bit(factory)
        for city, good in deliveries:
            ban.idea.deliveries[good] |= bit(city)
        for turn, card in enumerate(cards or ()):
            ban.cards |= self.search.flights.kind_of[card] << 8 * turn
        self.search.ban_count += 1

    cdef bint finished(self) except -1:
        self.raise_any_error()
        return not (self.search.stop.stopped or self.search.flights.out_of_memory)

    cdef void list_programs(self) noexcept nogil:
        """Lists the programs that could beat the floor, the highest bound first."""
        cdef Program program
        cdef Program* grown
        cdef int i, first
        if self.listed:
            return
        self.program_count = 0
        for i in range(self.timeline_count):
            first = 0
            while not same_counts(&self.timelines[first], &self.timelines[i]):
                first += 1
            if first < i:
                continue
            memset(&program, 0, sizeof(Program))
            program.timeline = i
            while True:
                if self.program_count % 256 == 0:
                    grown = <Program*>realloc(self.programs, (self.program_count + 256) * sizeof(Program))
                    if grown == NULL:
                        self.search.flights.out_of_memory = True
                        return
                    self.programs = grown
                if not count_node(&self.search):
                    return
                bound_program(&self.search, &self.timelines[i], &program)
                program.number += 1
                program.key = scramble(<u64>i << 32 | program.number)
                self.programs[self.program_count] = program
                self.program_count += program.bound > self.search.floor or self.search.exhaustive
                if not next_purchases(&self.search.problem, &self.timelines[i], &program.buys):
                    break
        qsort(self.programs, self.program_count, sizeof(Program), by_bound)
        self.listed = True
        self.unsearched = self.programs[0].bound if self.program_count else self.search.floor

    cdef void run(self, const Program* program, OnOutline call, int width, u64 nodes) noexcept nogil:
        cdef Search* s = &self.search
        cdef Pass how = Pass(call=call, width=width, last_node=0, keep_idle_loads=s.exhaustive)
        cdef int i
        for i in range(s.ban_count):
            how.keep_idle_loads |= not s.bans[i].any_factories
        for i in range(program.timeline, self.timeline_count):
            if same_counts(&self.timelines[program.timeline], &self.timelines[i]):
                if not s.stop.stopped and (program.bound > s.floor or s.exhaustive):
                    how.last_node = s.stop.work + nodes
                    each_outline(s, &self.timelines[i], program, &how)

    def guess(self, int width, u64 nodes):
        """Look for a good plan among the most promising picks, for about so many nodes. Proves nothing."""
        cdef Search* s = &self.search
        cdef u64 last = nodes
        cdef int i
        with nogil:
            self.list_programs()
            last += s.stop.work
            for i in range(self.proved, self.program_count):
                if s.stop.stopped or s.stop.work > last:
                    break
                self.run(&self.programs[i], solve_outline, width, nodes // 16)
        return self.finished()

    cdef int sweep(self, OnOutline call, int first, u64 nodes) noexcept nogil:
        """Searches the programs from `first` on for about so many nodes; returns the first unfinished."""
        cdef Search* s = &self.search
        cdef u64 last = s.stop.work + nodes
        cdef int i
        self.list_programs()
        if not self.listed:
            return first
        for i in range(first, self.program_count):
            self.unsearched = self.programs[i].bound
            self.run(&self.programs[i], call, EVERY_PICK, last - s.stop.work)
            if s.stop.stopped or s.flights.out_of_memory or s.stop.work > last:
                return i
        self.unsearched = NEG_INF
        return self.program_count

    def prove(self, u64 nodes):
        """Go on searching all that could beat the best plan, for about so many nodes. True when done."""
        with nogil:
            self.proved = self.sweep(solve_outline, self.proved, nodes)
        return self.finished() and self.unsearched == NEG_INF

    def shortlist(self, i64 floor, nodes):
        """Marks the stops and places of all outlines whose bound is above `floor`; none is solved.

        Returns each program's marks, or None if it was stopped or has taken so many nodes.
        """
        cdef Search* s = &self.search
        cdef Marks* marks = <Marks*>calloc(1, sizeof(Marks))
        cdef int i
        if marks == NULL:
            raise MemoryError
        self.listed &= floor >= s.floor
        s.floor, s.notes = floor, marks
        s.passes += 1
        work = s.stop.work_limit
        s.stop.work_limit = work if nodes is None else min(work, s.stop.work + nodes)
        found = []
        try:
            with nogil:
                self.list_programs()
                for i in range(self.program_count if self.listed else 0):
                    if s.stop.stopped or self.programs[i].bound <= s.floor:
                        break
                    clear_marks(marks, s.problem.board.hexes)
                    self.run(&self.programs[i], mark_outline, EVERY_PICK, NO_LIMIT)
                    if marks.top > s.floor:
                        with gil:
                            found.append(read_marks(marks, s))
        finally:
            free(marks)
            s.stop.work_limit = work
        return found if self.finished() else None

    def audit(self):
        """Search with no pruning. Returns how many bounds were below a value that was found under them."""
        outlines = {}
        self.search.exhaustive, self.search.notes = True, <void*>outlines
        self.sweep(audit_outline, 0, NO_LIMIT)
        self.finished()
        return self.search.unsound + sum(value > bound for value, bound in outlines.values())

    @property
    def bound(self):
        """No plan that has not been searched is worth more than this, or than the floor. None at first."""
        return None if self.unsearched == -NEG_INF else self.unsearched

    @property
    def nodes(self):
        return self.search.stop.work

    @property
    def value(self):
        return None if self.search.best == NEG_INF else self.search.best

    def plan(self):
        """The best plan's cards, and its steps with their turns."""
        plan = &self.search.plan
        steps = [(plan.turn[i], step_to_dict(&plan.step[i])) for i in range(plan.steps)]
        return [plan.cards[turn] for turn in range(TURNS)], steps
