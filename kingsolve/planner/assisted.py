"""CP-SAT with the kernels' help: a first plan to beat, and only the stops that bounds cannot rule out."""

import math
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from kingsolve.game.round import Round
from kingsolve.planner.what_if import WhatIf
from kingsolve.search.budget import Budget
from kingsolve.search.idea import Idea
from kingsolve.search.round_search import KernelSearch
from kingsolve.search.shortlist import Prospects, Shortlist
from kingsolve.search.standing import Standing

_GUESS_WIDTH = 4
_GUESS_NODES = 40_000

# Past so many nodes the bounds are plainly no help, and CP-SAT does better alone. That is soon on a
# small map, and under conditions that the bounds cannot see.
_SMALL_MAP = 60
_NODES_ON_SMALL_MAPS = 300_000
_NODES_UNDER_CONDITIONS = 5_000_000
_FRUITLESS_FLOORS = 3


@dataclass(frozen=True)
class CpSat:
    """Finds the best plan that meets ``what_if`` and has none of the ideas in ``exclude``."""

    problem: Round
    budget: Budget
    standing: Standing
    what_if: WhatIf | None
    exclude: Sequence[Idea]
    threads: int
    seed: int

    def alone(self) -> None:
        if self._solve(None, self.standing.floor, self.standing.bound):
            self.standing.close()

    def assisted(self) -> None:
        # The kernels know nothing of what-ifs, so then their plan is no answer.
        guessed = Standing(self.budget, self.standing.bound) if self.what_if else self.standing
        with closing(KernelSearch(self.problem, self.budget, guessed, self.exclude)) as kernels:
            kernels.guess(_GUESS_WIDTH, _GUESS_NODES)
            self.standing.limit(guessed.bound)
            if self.standing.best and (math.isfinite(self.budget.deadline) or self.budget.work is not None):
                self._better_the_guesses()  # now, as the bounds may not finish within the limit
            self._lower_the_floor(kernels)
        if not self.standing.closed and self.budget.work is None:
            self.alone()

    def _better_the_guesses(self) -> None:
        shortlist = Shortlist.empty()
        for outcome in self.standing.history[-3:]:
            shortlist = shortlist.with_plan(self.problem, outcome.plan)
        self._solve(shortlist, self.standing.floor, self.standing.bound, others=self.standing.bound)

    def _lower_the_floor(self, kernels: KernelSearch) -> None:
        """Look for a plan above ever lower floors: the higher the floor, the fewer stops are left."""
        standing, fruitless = self.standing, 0
        action = max(1, self.problem.objective.cash * self.problem.position.edition.money.funds)
        step = max(3 * action, (standing.bound - (standing.floor or 0)) // 8)
        while standing.best or fruitless < _FRUITLESS_FLOORS:
            floor = standing.bound - step * 2**fruitless
            floor = floor if standing.floor is None else max(floor, standing.floor)
            prospects = kernels.prospects(
                floor, margin=step, thorough=self.what_if is not None, nodes=self._most_nodes
            )
            if prospects is None or not self._search(prospects):
                return
            if standing.floor is not None and standing.floor >= prospects.floor:
                self._confirm()
                return
            fruitless += bool(prospects.shortlists) and standing.best is None

    @property
    def _most_nodes(self) -> int | None:
        if len(self.problem.board.hexes) <= _SMALL_MAP:
            return _NODES_ON_SMALL_MAPS
        return _NODES_UNDER_CONDITIONS if self.what_if or self.exclude else None

    def _search(self, prospects: Prospects) -> bool:
        """Find the best plan above the floor, if there is one. True if that finishes."""
        standing = self.standing
        standing.limit(prospects.bound)
        others = [*(bound for bound, _ in prospects.shortlists), prospects.floor][1:]
        for (bound, shortlist), other in zip(prospects.shortlists, others, strict=True):
            floor = prospects.floor if standing.floor is None else max(prospects.floor, standing.floor)
            if self.what_if:
                # It can ask for other cards and hexes than those that the kernels would fly by.
                shortlist = replace(shortlist, places=None)
            if bound > floor and not self._solve(shortlist, floor + 1, bound, max(other, floor)):
                return False
            standing.limit(other)
        return True

    def _confirm(self) -> None:
        """No plan is better than the one in hand. If that is the guess, CP-SAT finds one of its own."""
        standing = self.standing
        assert standing.best is not None
        if standing.found_by != "cpsat":
            shortlist = Shortlist.empty().with_plan(self.problem, standing.best.plan)
            self._solve(shortlist, standing.floor, standing.bound, others=standing.bound)
        standing.close()

    def _solve(
        self, shortlist: Shortlist | None, at_least: int | None, at_most: int, others: int | None = None
    ) -> bool:
        """True if it finishes. ``others`` bounds the plans that this request leaves out."""
        if self.budget.spent:
            return False
        started = time.monotonic()
        from kingsolve.planner.solver import solve_model

        self.budget.excuse(time.monotonic() - started)
        standing = self.standing
        return solve_model(
            self.problem,
            self.budget,
            shortlist=shortlist,
            at_least=at_least,
            at_most=at_most,
            what_if=self.what_if,
            exclude=self.exclude,
            threads=self.threads,
            seed=self.seed,
            on_plan=lambda outcome: standing.offer(outcome, "cpsat"),
            on_bound=lambda bound: standing.limit(bound if others is None else max(bound, others)),
        ).complete
