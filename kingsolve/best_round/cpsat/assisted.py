"""CP-SAT with the kernels' help: a first plan to beat, and only the stops that bounds cannot rule out."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from kingsolve.best_round.cpsat.loading import load_solver
from kingsolve.best_round.idea import Idea
from kingsolve.best_round.incumbent import Incumbent
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.shortlist import Prospect, Shortlist, around, union
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import RoundProblem
from kingsolve.search.budget import Budget

_FIRST_GUESS = (4, 40_000)  # width and nodes
_SECOND_GUESS = (6, 150_000)
_WIDE_GAP = 9  # actions between the first guess and the bound
_SEPARATE_MODELS = 24
_HEAVY_PASS = 300_000  # nodes; the work grows steeply as the floor falls, so then it falls more slowly

# Past so many nodes the bounds are plainly no help, and CP-SAT does better alone. That is soon on a
# small map, and under conditions that the bounds cannot see.
_SMALL_MAP = 60
_NODES_ON_SMALL_MAPS = 300_000
_NODES_UNDER_CONDITIONS = 5_000_000
_FRUITLESS_FLOORS = 3


@dataclass(frozen=True)
class CpSat:
    """Finds the best plan that meets ``what_if`` and has none of the ideas in ``exclude``."""

    problem: RoundProblem
    budget: Budget
    standing: Incumbent
    what_if: WhatIf | None
    exclude: Sequence[Idea]
    threads: int
    seed: int

    def alone(self) -> None:
        if self._solve(None, self.standing.floor, self.standing.bound):
            self.standing.close()

    def assisted(self) -> None:
        standing = self.standing
        # The kernels heed only part of a what-if, so then their plan is no answer.
        guessed = Incumbent(self.budget, standing.bound) if self.what_if else standing
        with closing(KernelSearch(self.problem, self.budget, guessed, self.exclude, self.what_if)) as kernels:
            kernels.guess(*_FIRST_GUESS)
            standing.limit(guessed.bound)
            if standing.floor is not None and standing.bound - standing.floor > _WIDE_GAP * self._action:
                kernels.guess(*_SECOND_GUESS)
            if self.what_if and guessed.best:
                self._adapt(guessed.best.plan)
            elif math.isfinite(self.budget.deadline) or self.budget.work is not None:
                self._rework_the_guess()  # now, as the bounds may not finish within the limit
            self._lower_the_floor(kernels)
        if standing.closed:
            self._rework_the_guess()
        elif self.budget.work is None:
            self.alone()

    @property
    def _action(self) -> int:
        """About the least that an action is worth."""
        return max(1, self.problem.objective.cash * self.problem.position.edition.money.funds)

    @property
    def _most_nodes(self) -> int | None:
        if len(self.problem.board.hexes) <= _SMALL_MAP:
            return _NODES_ON_SMALL_MAPS
        return _NODES_UNDER_CONDITIONS if self.what_if or self.exclude else None

    def _rework_the_guess(self) -> None:
        """CP-SAT finds its own best plan with the stops and purchases of the heuristic's."""
        standing = self.standing
        if standing.best and standing.found_by != "cpsat":
            shortlist = around(self.problem, standing.best.plan)
            self._solve(shortlist, standing.floor, standing.bound, others=standing.bound)

    def _adapt(self, guess: Plan) -> None:
        """A first plan that meets the what-if, if the guess's stops allow one."""
        shortlist = Shortlist(around(self.problem, guess).stops, None, (("relay", 0),))
        self._solve(shortlist, None, self.standing.bound, others=self.standing.bound)

    def _lower_the_floor(self, kernels: KernelSearch) -> None:
        """Look for a plan above ever lower floors: the higher the floor, the fewer stops are left."""
        standing, fruitless = self.standing, 0
        step = max(3 * self._action, (standing.bound - (standing.floor or 0)) // 8)
        if self.what_if or standing.best is None:
            step //= 3  # the best plan may be far below, and the outlines above it very many
        first_step = step
        while standing.best or (fruitless < _FRUITLESS_FLOORS and standing.bound >= 0):
            floor = self._at_least(standing.bound - step * 2**fruitless)
            before = kernels.nodes
            prospects = kernels.prospects(floor, self._most_nodes)
            if prospects is None or not self._search(floor, prospects):
                return
            if standing.floor is not None and standing.floor >= floor:
                standing.close()
                return
            if kernels.nodes - before > _HEAVY_PASS:
                step = max(self._action, step // 2, first_step // 4)
            fruitless += bool(prospects) and standing.best is None

    def _at_least(self, floor: int) -> int:
        return floor if self.standing.floor is None else max(floor, self.standing.floor)

    def _search(self, floor: int, prospects: list[Prospect]) -> bool:
        """Find the best plan above the floor, if there is one. True if that finishes."""
        while prospects and prospects[0].bound > (floor := self._at_least(floor)):
            self.standing.limit(prospects[0].bound)
            # A small model for each set of purchases is far quicker than one for all, unless they are many.
            taken = 1 if len(prospects) <= _SEPARATE_MODELS else len(prospects)
            shortlist = union([prospect.above(floor) for prospect in prospects[:taken]])
            if self.what_if or any(idea.cards for idea in self.exclude):
                # These can ask for other cards and hexes than those that the kernels would fly by.
                shortlist = replace(shortlist, places=None)
            bound, prospects = prospects[0].bound, prospects[taken:]
            if not self._solve(
                shortlist, floor + 1, bound, max(floor, prospects[0].bound if prospects else floor)
            ):
                return False
        self.standing.limit(floor)
        return True

    def _solve(
        self, shortlist: Shortlist | None, at_least: int | None, at_most: int, others: int | None = None
    ) -> bool:
        """True if it finishes. ``others`` bounds the plans that this request leaves out."""
        if self.budget.spent:
            return False
        load_solver(self.budget)
        from kingsolve.best_round.cpsat.solver import solve_model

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
