# The round search's interface to Python. It lists the purchase plans, and searches their branches best first.

from libc.stdlib cimport calloc, free, malloc, qsort, realloc
from libc.string cimport memset

from kingsolve._kernels.best_round.amounts cimport NO_HORIZON, itinerary_key, search_amounts
from kingsolve._kernels.best_round.bound cimport new_bound_cache
from kingsolve._kernels.best_round.context cimport (
    CLOCK_EVERY, POLLS_A_SECOND, SEEN_SLOTS, Ban, OnItinerary, PlanSteps, Search, count_node,
)
from kingsolve._kernels.best_round.flights cimport free_flights, init_flights
from kingsolve._kernels.best_round.frontier cimport (
    MAX_THREADS, NO_BRANCH, NOT_YET, TO_SPLIT, Branch, Frontier, add_branch, clear_frontier, copy_best_plan,
    finish_branch, free_frontier, frontier_bound, frontier_cutoff, init_frontier, offer_plan, take_branch,
)
from kingsolve._kernels.best_round.itinerary cimport Traversal, each_itinerary, root_bound
from kingsolve._kernels.best_round.problem cimport (
    MAX_TIMELINES, NEG_INF, PurchasePlan, Timeline, apply_what_if, init_problem, least_value, list_timelines,
    next_purchases, same_counts,
)
from kingsolve._kernels.best_round.sale_bounds cimport TOLL_TABLES, TollTable
from kingsolve._kernels.best_round.shortlist cimport Shortlist, shortlist_itinerary, shortlist_to_dict
from kingsolve._kernels.core.bits cimport bit, i64, mix64, u32, u64
from kingsolve._kernels.core.board cimport TURNS
from kingsolve._kernels.core.stop cimport Polled, must_stop, never_stop, start_polling
from kingsolve._kernels.rules.game cimport Game, step_to_dict
from kingsolve._kernels.rules.scoring cimport Weights, read_weights

cdef enum:
    FULL_WIDTH = 2147483647

cdef u64 NO_LIMIT = bit(60)


cdef int by_bound(const void* one, const void* other) noexcept nogil:
    cdef const PurchasePlan* a = <const PurchasePlan*>one
    cdef const PurchasePlan* b = <const PurchasePlan*>other
    if a.bound != b.bound:
        return -1 if a.bound > b.bound else 1
    return a.timeline - b.timeline if a.timeline != b.timeline else a.number - b.number


cdef void solve_itinerary(Search* s, i64 bound) noexcept nogil:
    cdef i64 before = s.cutoff
    search_amounts(s, NO_HORIZON)
    if s.cutoff > before:
        offer_plan(<Frontier*>s.output, s.cutoff, &s.best_plan)


cdef void audit_itinerary(Search* s, i64 bound) noexcept nogil:
    cdef i64 value = search_amounts(s, NO_HORIZON)
    cdef u64 key = itinerary_key(s)
    with gil:
        itineraries = <dict>s.output
        itineraries[key] = (value, max(bound, itineraries.get(key, (value, bound))[1]))


cdef class Tree:
    """What the threads of a search share. It looks for plans whose value is above `floor`."""

    cdef Frontier frontier
    cdef PurchasePlan* plans    # those that could beat the floor, highest bound first
    cdef int plan_count
    cdef u64 restarts
    cdef bint is_open           # the plans are listed, and their branches are in the frontier

    def __cinit__(self, floor):
        if not init_frontier(&self.frontier, NEG_INF if floor is None else floor):
            raise MemoryError

    def __dealloc__(self):
        free_frontier(&self.frontier)
        free(self.plans)

    def restart(self, i64 floor):
        """Forget what has been searched. No thread may be running."""
        clear_frontier(&self.frontier, floor)
        self.is_open = False
        self.restarts += 1

    def raise_floor(self, i64 floor):
        offer_plan(&self.frontier, floor, NULL)

    @property
    def bound(self):
        """No plan that the search has not ruled out has a higher value. None before the first bound."""
        return frontier_bound(&self.frontier) if self.is_open else None

    @property
    def is_searched(self):
        return self.is_open and frontier_bound(&self.frontier) <= frontier_cutoff(&self.frontier)

    def best_plan(self, known):
        """The best plan's value, its cards, and its steps with their turns; None if its value is `known`."""
        cdef PlanSteps plan
        cdef i64 value = copy_best_plan(&self.frontier, &plan)
        if value == NEG_INF or value == known:
            return None
        steps = [(plan.turn[i], step_to_dict(&plan.step[i])) for i in range(plan.steps)]
        return value, [plan.cards[turn] for turn in range(TURNS)], steps


cdef class RoundSearch(Polled):
    """One thread's search of a tree. All of a tree's searches must have the same problem.

    `poll` is called often, and stops the search by returning True. `work` limits the nodes of all calls.
    """

    cdef Search search
    cdef Tree tree
    cdef Game game
    cdef Timeline timelines[MAX_TIMELINES]
    cdef int timeline_count, thread

    def __init__(
        self, Tree tree not None, int thread, Game game not None, objective, bans, what_if, poll, work
    ):
        cdef Search* s = &self.search
        cdef Weights weights = read_weights(objective)
        if not 0 <= thread < MAX_THREADS:
            raise ValueError("no such thread")
        self.tree, self.thread, self.game, self.poll = tree, thread, game, poll
        init_problem(&s.problem, &game.state, game.board, &weights)
        if what_if is not None:
            apply_what_if(&s.problem, what_if)
        s.toll_cache = <TollTable*>calloc(TOLL_TABLES, sizeof(TollTable))
        s.bound_cache = new_bound_cache()
        s.seen = <u64*>malloc(SEEN_SLOTS * sizeof(u64))
        s.bans = <Ban*>calloc(len(bans) + 1, sizeof(Ban))
        s.banned_cards = <u32*>calloc(len(bans) + 1, sizeof(u32))
        cdef bint allocated = s.toll_cache and s.bound_cache and s.seen and s.bans and s.banned_cards
        if not (allocated and init_flights(&s.flights, &s.problem)):
            raise MemoryError
        for factories, deliveries, cards in bans:
            self.add_ban(factories, deliveries, cards)
        s.stop = never_stop()
        start_polling(&s.stop, <void*>self, CLOCK_EVERY, 1.0 / POLLS_A_SECOND)
        s.stop.work_limit = ~(<u64>0) if work is None else work
        self.timeline_count = list_timelines(&s.problem, self.timelines)

    def __dealloc__(self):
        free_flights(&self.search.flights)
        free(self.search.toll_cache)
        free(self.search.bound_cache)
        free(self.search.seen)
        free(self.search.bans)
        free(self.search.banned_cards)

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
        self.tree.frontier.out_of_memory |= self.search.flights.out_of_memory
        if self.tree.frontier.out_of_memory:
            self.tree.is_open = False   # branches were lost, so its bound no longer holds
        return self.tree.is_open and not self.search.stop.stopped

    cdef bint list_purchase_plans(self) noexcept nogil:
        cdef Search* s = &self.search
        cdef PurchasePlan plan
        cdef PurchasePlan* grown
        cdef int count = 0, i, first
        for i in range(self.timeline_count):
            first = 0
            while not same_counts(&self.timelines[first], &self.timelines[i]):
                first += 1
            if first < i:
                continue
            memset(&plan, 0, sizeof(PurchasePlan))
            plan.timeline, s.timeline, s.purchases = i, &self.timelines[i], &plan
            while True:
                if count % 256 == 0:
                    grown = <PurchasePlan*>realloc(self.tree.plans, (count + 256) * sizeof(PurchasePlan))
                    if grown == NULL:
                        return False
                    self.tree.plans = grown
                if not count_node(s):
                    return False
                plan.floor = least_value(&s.problem, s.timeline, &plan.buys) - 1
                plan.bound = root_bound(s, &plan.no_cash_bound)
                plan.number += 1
                plan.key = mix64(<u64>i << 32 | plan.number)
                self.tree.plans[count] = plan
                count += plan.bound > max(s.cutoff, plan.floor) or s.exhaustive
                if not next_purchases(&s.problem, s.timeline, &plan.buys):
                    break
        qsort(self.tree.plans, count, sizeof(PurchasePlan), by_bound)
        self.tree.plan_count = count
        return True

    cdef bint first_branch(self, int rank, int timeline, Branch* branch) noexcept nogil:
        """The branch with all of a purchase plan on one timeline. False if the timeline does not suit it."""
        cdef const PurchasePlan* plan = &self.tree.plans[rank]
        memset(branch, 0, sizeof(Branch))
        branch.bound, branch.purchases, branch.timeline = plan.bound, plan, timeline
        return same_counts(&self.timelines[plan.timeline], &self.timelines[timeline])

    def open(self):
        """List the tree's first branches, unless that is done. Call it before any other thread runs."""
        cdef Branch branch
        cdef int rank, timeline
        self.search.cutoff = self.tree.frontier.cutoff
        with nogil:
            if not (self.tree.is_open or self.tree.frontier.out_of_memory) and self.list_purchase_plans():
                for rank in range(self.tree.plan_count - 1, -1, -1):
                    self.tree.plans[rank].rank = rank
                    for timeline in range(self.timeline_count - 1, -1, -1):
                        if self.first_branch(rank, timeline, &branch):
                            add_branch(&self.tree.frontier, &branch)
                self.tree.is_open = True
        return self.finished()

    cdef Traversal traversal(self, OnItinerary callback, Branch* branch) noexcept nogil:
        cdef Search* s = &self.search
        cdef Traversal how = Traversal(
            callback=callback, branch=branch, frontier=NULL, keep_idle_loads=s.exhaustive, width=FULL_WIDTH,
            last_node=NO_LIMIT,
        )
        cdef int i
        for i in range(s.ban_count):
            how.keep_idle_loads |= not s.bans[i].any_factories
        return how

    cdef void search_branch(self, const Traversal* how) noexcept nogil:
        cdef Search* s = &self.search
        s.timeline, s.purchases = &self.timelines[how.branch.timeline], how.branch.purchases
        if not s.exhaustive:
            s.cutoff = max(s.cutoff, s.purchases.floor)
        each_itinerary(s, how)

    cdef void search_plans(self, OnItinerary callback, int width, u64 nodes) noexcept nogil:
        """Depth first, and without the frontier. No purchase plan gets more than a part of the nodes."""
        cdef Search* s = &self.search
        cdef Branch branch
        cdef Traversal how = self.traversal(callback, &branch)
        cdef u64 last = s.stop.work + nodes
        cdef int rank, timeline
        how.width = width
        for rank in range(self.tree.plan_count if self.tree.is_open else 0):
            for timeline in range(self.timeline_count if s.stop.work <= last else 0):
                if self.first_branch(rank, timeline, &branch) and not s.stop.stopped:
                    s.cutoff, how.last_node = frontier_cutoff(&self.tree.frontier), s.stop.work + nodes // 16
                    self.search_branch(&how)

    def guess(self, int width, u64 nodes):
        """Try only the `width` best picks in each slot, for about `nodes` nodes. Proves nothing."""
        self.search.output = &self.tree.frontier
        with nogil:
            self.search_plans(solve_itinerary, width, nodes)
        return self.finished()

    cdef void search_frontier(self, OnItinerary callback, u64 nodes) noexcept nogil:
        cdef Search* s = &self.search
        cdef Frontier* frontier = &self.tree.frontier
        cdef Branch branch
        cdef Traversal how = self.traversal(callback, &branch)
        cdef u64 last = s.stop.work + nodes
        cdef int answer
        while self.tree.is_open and s.stop.work < last and not must_stop(&s.stop):
            answer = take_branch(frontier, self.thread, &branch, &s.cutoff)
            if answer == NO_BRANCH:
                return
            if answer == NOT_YET:
                s.stop.next_check = 0   # waiting is no work, but it must poll
                continue
            how.frontier = frontier if answer == TO_SPLIT else NULL
            self.search_branch(&how)
            if s.stop.stopped or s.flights.out_of_memory:
                add_branch(frontier, &branch)
                last = 0
            finish_branch(frontier, self.thread, answer)

    def prove(self, u64 nodes):
        """Continue the exact search for about `nodes` nodes, or until no branch is left to take."""
        self.search.output = &self.tree.frontier
        with nogil:
            self.search_frontier(solve_itinerary, nodes)
        return self.finished()

    def shortlist(self, u64 nodes):
        """As `prove`, but list the hexes of the itineraries instead of solving them, by purchase plan."""
        cdef Search* s = &self.search
        cdef int count = self.tree.plan_count, hexes = s.problem.board.hexes, rank
        cdef Shortlist** lists = <Shortlist**>calloc(count + 1, sizeof(Shortlist*))
        if lists == NULL:
            raise MemoryError
        s.output, s.restarts = lists, self.tree.restarts
        try:
            with nogil:
                self.search_frontier(shortlist_itinerary, nodes)
            self.finished()
            return {
                rank: shortlist_to_dict(lists[rank], &self.tree.plans[rank].buys, hexes)
                for rank in range(count) if lists[rank] != NULL
            }
        finally:
            for rank in range(count):
                free(lists[rank])
            free(lists)

    def audit(self):
        """Search with no pruning. Returns the optimum, and how many bounds were below a value under them."""
        itineraries = {}
        self.search.exhaustive, self.search.output = True, <void*>itineraries
        self.open()
        self.search_plans(audit_itinerary, FULL_WIDTH, NO_LIMIT)
        self.finished()
        best = max((value for value, _ in itineraries.values()), default=NEG_INF)
        too_low = self.search.unsound + sum(value > bound for value, bound in itineraries.values())
        return None if best == NEG_INF else best, too_low

    @property
    def nodes(self):
        return self.search.stop.work
