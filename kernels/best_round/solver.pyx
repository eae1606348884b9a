# The round search's interface to Python. It lists the purchase plans, and searches them in order of bound.

from libc.stdlib cimport calloc, free, qsort, realloc
from libc.string cimport memset

from kingsolve._kernels.best_round.amounts cimport NO_HORIZON, itinerary_key, search_amounts
from kingsolve._kernels.best_round.bound cimport BoundCache
from kingsolve._kernels.best_round.context cimport (
    CLOCK_EVERY, PICK_LOAD, PICK_STEAL, POLLS_A_SECOND, SEEN_SLOTS, Ban, Search, count_node,
)
from kingsolve._kernels.best_round.flights cimport (
    LAYER_FORFEIT, LAYER_VISIT, MAX_WORDS, FlightPath, Layer, PathQuery, add_hex, find_flight_path,
    free_flights, init_flights,
)
from kingsolve._kernels.best_round.itinerary cimport OnItinerary, Traversal, each_itinerary, root_bound
from kingsolve._kernels.best_round.problem cimport (
    MAX_TIMELINES, NEG_INF, SITE_KINDS, TRACK, Problem, PurchasePlan, Purchases, Timeline, init_problem,
    list_timelines, next_purchases, same_counts,
)
from kingsolve._kernels.best_round.sale_bounds cimport TOLL_TABLES, TollTable
from kingsolve._kernels.core.bits cimport bit, i64, mix64, u32, u64
from kingsolve._kernels.core.board cimport MAX_HEXES, TURNS
from kingsolve._kernels.core.stop cimport Polled, never_stop, start_polling
from kingsolve._kernels.rules.game cimport Game, step_to_dict
from kingsolve._kernels.rules.scoring cimport Weights, read_weights

cdef enum:
    FULL_WIDTH = 2147483647
    RELAXED_ACTIONS = 2     # a shortlist leaves the last actions to the bound, so it never completes a plan

cdef u64 NO_LIMIT = bit(60)

# For CP-SAT: by turn and hex, the highest bound of one purchase plan's itineraries that use the hex.
ctypedef struct Shortlist:
    i64 bound
    i64 stop[TURNS][MAX_HEXES]      # for a transfer or a theft
    i64 place[TURNS][MAX_HEXES]     # to land on
    u64 used[TURNS][MAX_WORDS]      # the places as sets; flights reuse them, to keep the list short


cdef void clear_shortlist(Shortlist* shortlist, int hexes) noexcept nogil:
    cdef int turn, at
    shortlist.bound = NEG_INF
    memset(shortlist.used, 0, sizeof(shortlist.used))
    for turn in range(TURNS):
        for at in range(hexes):
            shortlist.stop[turn][at] = shortlist.place[turn][at] = NEG_INF


cdef void shortlist_itinerary(Search* s, i64 bound) noexcept nogil:
    cdef Shortlist* shortlist = <Shortlist*>s.output
    cdef const Layer* layer
    cdef FlightPath path
    cdef int horizon = 0, i, turn, at
    while s.timeline.slot[horizon].action + RELAXED_ACTIONS < s.timeline.actions:
        horizon += 1
    # The given bound assumes one set of loads, but this visit must cover the itinerary with any loads.
    bound = min(s.purchases.bound, search_amounts(s, horizon))
    if bound <= s.cutoff:
        return
    shortlist.bound = max(shortlist.bound, bound)
    for i in range(s.timeline.slots):
        turn, at = s.timeline.slot[i].turn, s.picks[i].hex
        if PICK_LOAD <= s.picks[i].kind <= PICK_STEAL:
            shortlist.stop[turn][at] = max(shortlist.stop[turn][at], bound)
    find_flight_path(&s.flights, PathQuery(banned=NULL, bans=0, preferred=&shortlist.used[0][0]), &path)
    for i in range(1, s.flights.depth + 1):
        layer, at = &s.flights.layer[i], path.hex[i]
        if layer.kind != LAYER_VISIT and layer.kind != LAYER_FORFEIT:
            shortlist.place[layer.turn][at] = max(shortlist.place[layer.turn][at], bound)
            add_hex(shortlist.used[layer.turn], at)


cdef dict above_cutoff(const i64* bounds, const Search* s):
    return {at: bounds[at] for at in range(s.problem.board.hexes) if bounds[at] > s.cutoff}


cdef dict shortlist_to_dict(const Shortlist* shortlist, const Search* s):
    cdef const Purchases* buys = &s.purchases.buys
    builds = [buys.builds[kind] for kind in range(SITE_KINDS)]
    return {
        "bound": shortlist.bound,
        "stops": [above_cutoff(shortlist.stop[turn], s) for turn in range(TURNS)],
        "places": [above_cutoff(shortlist.place[turn], s) for turn in range(TURNS)],
        "purchases": {
            "build": sum(builds[:TRACK]), "track": sum(builds[TRACK:]), "airship": buys.airships,
            "train": buys.trains, "transform": buys.transforms, "relay": buys.relays,
        },
    }


cdef int by_bound(const void* one, const void* other) noexcept nogil:
    cdef const PurchasePlan* a = <const PurchasePlan*>one
    cdef const PurchasePlan* b = <const PurchasePlan*>other
    if a.bound != b.bound:
        return -1 if a.bound > b.bound else 1
    return a.timeline - b.timeline if a.timeline != b.timeline else a.number - b.number


cdef void solve_itinerary(Search* s, i64 bound) noexcept nogil:
    search_amounts(s, NO_HORIZON)


cdef void audit_itinerary(Search* s, i64 bound) noexcept nogil:
    cdef i64 value = search_amounts(s, NO_HORIZON)
    cdef u64 key = itinerary_key(s)
    with gil:
        itineraries = <dict>s.output
        itineraries[key] = (value, max(bound, itineraries.get(key, (value, bound))[1]))


cdef void apply_what_if(Problem* p, barred) except *:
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
    """The search for one best-round problem, for plans whose value is above `floor`.

    `poll` is called often, and stops the search by returning True. `work` limits the nodes of all calls.
    """

    cdef Search search
    cdef Game game
    cdef Timeline timelines[MAX_TIMELINES]
    cdef int timeline_count, plan_count
    cdef int proved         # so many purchase plans have been searched to the end
    cdef bint listed
    cdef PurchasePlan* plans
    cdef i64 unsearched     # no plan that the search has yet to rule out is worth more

    def __init__(self, Game game not None, objective, floor, bans, poll, work, barred=None):
        cdef Search* s = &self.search
        cdef Weights weights = read_weights(objective)
        self.game, self.poll = game, poll
        init_problem(&s.problem, &game.state, game.board, &weights)
        if barred is not None:
            apply_what_if(&s.problem, barred)
        s.toll_cache = <TollTable*>calloc(TOLL_TABLES, sizeof(TollTable))
        s.bound_cache = <BoundCache*>calloc(1, sizeof(BoundCache))
        s.seen = <u64*>calloc(SEEN_SLOTS, sizeof(u64))
        s.bans = <Ban*>calloc(len(bans) + 1, sizeof(Ban))
        s.banned_cards = <u32*>calloc(len(bans) + 1, sizeof(u32))
        cdef bint allocated = s.toll_cache and s.bound_cache and s.seen and s.bans and s.banned_cards
        if not (allocated and init_flights(&s.flights, &s.problem)):
            raise MemoryError
        for factories, deliveries, cards in bans:
            self.add_ban(factories, deliveries, cards)
        for turn, card in barred["fixed_cards"] if barred else ():
            s.problem.barred_in_turn[turn] = ~bit(s.flights.kind_of[card])
        s.stop = never_stop()
        start_polling(&s.stop, <void*>self, CLOCK_EVERY, 1.0 / POLLS_A_SECOND)
        s.stop.work_limit = ~(<u64>0) if work is None else work
        s.cutoff, s.best = NEG_INF if floor is None else floor, NEG_INF
        self.unsearched = -NEG_INF
        self.timeline_count = list_timelines(&s.problem, self.timelines)

    def __dealloc__(self):
        free_flights(&self.search.flights)
        free(self.search.toll_cache)
        free(self.search.bound_cache)
        free(self.search.seen)
        free(self.search.bans)
        free(self.search.banned_cards)
        free(self.plans)

    cdef void add_ban(self, factories, deliveries, cards) except *:
        cdef Ban* ban = &self.search.bans[self.search.ban_count]
        ban.any_factories, ban.any_cards = factories is None, cards is None
        for factory in factories or ():
            ban.traits.factories |= bit(factory)
        for city, good in deliveries:
            ban.traits.deliveries[good] |= bit(city)
        for turn, card in enumerate(cards or ()):
            ban.cards |= self.search.flights.kind_of[card] << 8 * turn
        self.search.ban_count += 1

    cdef bint finished(self) except -1:
        self.raise_any_error()
        return not (self.search.stop.stopped or self.search.flights.out_of_memory)

    cdef void list_purchase_plans(self) noexcept nogil:
        """Lists the purchase plans that could beat the cutoff, highest bound first."""
        cdef Search* s = &self.search
        cdef PurchasePlan plan
        cdef PurchasePlan* grown
        cdef int i, first
        if self.listed:
            return
        self.plan_count = 0
        for i in range(self.timeline_count):
            first = 0
            while not same_counts(&self.timelines[first], &self.timelines[i]):
                first += 1
            if first < i:
                continue
            memset(&plan, 0, sizeof(PurchasePlan))
            plan.timeline, s.timeline, s.purchases = i, &self.timelines[i], &plan
            while True:
                if self.plan_count % 256 == 0:
                    grown = <PurchasePlan*>realloc(self.plans, (self.plan_count + 256) * sizeof(PurchasePlan))
                    if grown == NULL:
                        s.flights.out_of_memory = True
                        return
                    self.plans = grown
                if not count_node(s):
                    return
                plan.bound = root_bound(s, &plan.no_cash_bound)
                plan.number += 1
                plan.key = mix64(<u64>i << 32 | plan.number)
                self.plans[self.plan_count] = plan
                self.plan_count += plan.bound > s.cutoff or s.exhaustive
                if not next_purchases(&s.problem, s.timeline, &plan.buys):
                    break
        qsort(self.plans, self.plan_count, sizeof(PurchasePlan), by_bound)
        self.listed = True
        self.unsearched = self.plans[0].bound if self.plan_count else s.cutoff

    cdef void search_plan(self, int index, OnItinerary callback, int width, u64 nodes) noexcept nogil:
        """Searches one purchase plan on each of its timelines, for about `nodes` nodes on each."""
        cdef Search* s = &self.search
        cdef const PurchasePlan* plan = &self.plans[index]
        cdef Traversal how
        cdef int i
        how.callback, how.width, how.keep_idle_loads = callback, width, s.exhaustive
        for i in range(s.ban_count):
            how.keep_idle_loads |= not s.bans[i].any_factories
        for i in range(plan.timeline, self.timeline_count):
            if same_counts(&self.timelines[plan.timeline], &self.timelines[i]):
                if not s.stop.stopped and (plan.bound > s.cutoff or s.exhaustive):
                    how.last_node, s.timeline, s.purchases = s.stop.work + nodes, &self.timelines[i], plan
                    each_itinerary(s, &how)

    def guess(self, int width, u64 nodes):
        """Try only the `width` best picks in each slot, for about `nodes` nodes. Proves nothing."""
        cdef Search* s = &self.search
        cdef u64 last = nodes
        cdef int i
        with nogil:
            self.list_purchase_plans()
            last += s.stop.work
            for i in range(self.proved, self.plan_count):
                if s.stop.stopped or s.stop.work > last:
                    break
                self.search_plan(i, solve_itinerary, width, nodes // 16)
        return self.finished()

    cdef int search_plans(self, OnItinerary callback, int first, u64 nodes) noexcept nogil:
        """Searches the purchase plans from `first` on for about `nodes`; returns the first unfinished."""
        cdef Search* s = &self.search
        cdef u64 last = s.stop.work + nodes
        cdef int i
        self.list_purchase_plans()
        if not self.listed:
            return first
        for i in range(first, self.plan_count):
            self.unsearched = self.plans[i].bound
            self.search_plan(i, callback, FULL_WIDTH, last - s.stop.work)
            if s.stop.stopped or s.flights.out_of_memory or s.stop.work > last:
                return i
        self.unsearched = NEG_INF
        return self.plan_count

    def prove(self, u64 nodes):
        """Continue the exact search for about `nodes` nodes. Returns True when it is complete."""
        with nogil:
            self.proved = self.search_plans(solve_itinerary, self.proved, nodes)
        return self.finished() and self.unsearched == NEG_INF

    def shortlist(self, i64 floor, nodes):
        """List the hexes of all itineraries whose bound is above `floor`, without solving any.

        Returns one shortlist for each purchase plan, or None if it was stopped or took `nodes` nodes.
        """
        cdef Search* s = &self.search
        cdef Shortlist* shortlist = <Shortlist*>calloc(1, sizeof(Shortlist))
        cdef int i
        if shortlist == NULL:
            raise MemoryError
        self.listed &= floor >= s.cutoff
        s.cutoff, s.output = floor, shortlist
        s.shortlists += 1
        work = s.stop.work_limit
        s.stop.work_limit = work if nodes is None else min(work, s.stop.work + nodes)
        found = []
        try:
            with nogil:
                self.list_purchase_plans()
                for i in range(self.plan_count if self.listed else 0):
                    if s.stop.stopped or self.plans[i].bound <= s.cutoff:
                        break
                    clear_shortlist(shortlist, s.problem.board.hexes)
                    self.search_plan(i, shortlist_itinerary, FULL_WIDTH, NO_LIMIT)
                    if shortlist.bound > s.cutoff:
                        with gil:
                            found.append(shortlist_to_dict(shortlist, s))
        finally:
            free(shortlist)
            s.stop.work_limit = work
        return found if self.finished() else None

    def audit(self):
        """Search with no pruning. Returns how many bounds were below a value that was found under them."""
        itineraries = {}
        self.search.exhaustive, self.search.output = True, <void*>itineraries
        self.search_plans(audit_itinerary, 0, NO_LIMIT)
        self.finished()
        return self.search.unsound + sum(value > bound for value, bound in itineraries.values())

    @property
    def bound(self):
        """No unsearched plan has a value above both this and the cutoff. None before the first bound."""
        return None if self.unsearched == -NEG_INF else self.unsearched

    @property
    def nodes(self):
        return self.search.stop.work

    @property
    def value(self):
        return None if self.search.best == NEG_INF else self.search.best

    def plan(self):
        """The best plan's cards, and its steps with their turns."""
        plan = &self.search.best_plan
        steps = [(plan.turn[i], step_to_dict(&plan.step[i])) for i in range(plan.steps)]
        return [plan.cards[turn] for turn in range(TURNS)], steps
