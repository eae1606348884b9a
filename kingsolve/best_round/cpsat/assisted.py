"""The ``cpsat`` engine: the kernels supply an incumbent and shortlists, and CP-SAT solves what remains."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from kingsolve.best_round.cpsat import load_solver
from kingsolve.best_round.incumbent import Incumbent
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.shortlist import Idea, Shortlist, Subproblem, shortlist_of, union
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.round_problem import RoundProblem
from kingsolve.search.budget import Budget

_FIRST_GUESS = (3, 6000)  # width and nodes
# For each gap to the bound, in actions' worth, above which they run: the beam's width, and a further guess.
_LATER_GUESSES = ((2, 32, (4, 15_000)), (9, 256, (4, 60_000)))
_SEPARATE_MODELS = 24  # more subproblems than this are solved as one model
_LAST_STEP = 7  # the gap, in actions' worth, within which the floor falls to the incumbent

# Node limits after which CP-SAT goes on alone. The kernels' bounds help little on a small map, or against
# a what-if's requirements.
_SMALL_MAP = 60  # hexes
_NODES_ON_SMALL_MAPS = 300_000
_NODES_UNDER_WHAT_IFS = 3_000_000


@dataclass(frozen=True)
class CpSatEngine:
    """Finds the best plan that meets ``what_if`` and has none of the ideas in ``exclude``."""

    problem: RoundProblem
    budget: Budget
    incumbent: Incumbent
    what_if: WhatIf | None
    exclude: Sequence[Idea]
    threads: int
    seed: int

    def solve_alone(self) -> None:
        if self._solve(None, self.incumbent.value, self.incumbent.bound):
            self.incumbent.mark_proved()

    def solve_assisted(self) -> None:
        incumbent = self.incumbent
        kernels = KernelSearch(self.problem, self.budget, incumbent, self.exclude, self.what_if, self.threads)
        with closing(kernels):
            if self.what_if or self.exclude:
                # A shortlist cannot say which deliveries a plan must or must not make, so it would be long.
                kernels.prove(self._most_nodes)
            else:
                self._guess(kernels)
                self._search_by_floors(kernels)
        if incumbent.proved:
            self._solve_near_guess()
        elif self.budget.work is None or incumbent.best is None:
            self.solve_alone()

    def _guess(self, kernels: KernelSearch) -> None:
        incumbent = self.incumbent
        kernels.guess(*_FIRST_GUESS)
        for gap, width, guess in _LATER_GUESSES:
            if incumbent.bound - (incumbent.value or 0) > gap * self.problem.action_value:
                kernels.beam(width)
                kernels.guess(*guess)
        if math.isfinite(self.budget.deadline) or self.budget.work is not None:
            self._solve_near_guess()  # now, as the bounds may not finish within the limit

    @property
    def _most_nodes(self) -> int | None:
        if len(self.problem.board.hexes) <= _SMALL_MAP:
            return _NODES_ON_SMALL_MAPS
        return _NODES_UNDER_WHAT_IFS if self.what_if else None

    def _solve_near_guess(self) -> None:
        """Let CP-SAT find the best plan with the stops and purchases of the heuristic's plan."""
        incumbent = self.incumbent
        if incumbent.best and incumbent.found_by != "cpsat":
            shortlist = shortlist_of(self.problem, incumbent.best.plan)
            self._solve(shortlist, incumbent.value, incumbent.bound, others=incumbent.bound)

    def _search_by_floors(self, kernels: KernelSearch) -> None:
        """Search above ever lower floors on the value. A high floor leaves few stops, so it is cheap."""
        incumbent = self.incumbent
        while not incumbent.proved:
            # The work grows steeply as the floor falls, so the last pass costs more than all the others.
            gap = incumbent.bound - self._at_least(0)
            floor = self._at_least(
                incumbent.bound - max(gap * 3 // 5, _LAST_STEP * self.problem.action_value)
            )
            subproblems = kernels.subproblems(floor, self._most_nodes)
            if subproblems is None or not self._search(floor, subproblems):
                return
            if incumbent.bound == incumbent.value:
                incumbent.mark_proved()

    def _at_least(self, floor: int) -> int:
        return floor if self.incumbent.value is None else max(floor, self.incumbent.value)

    def _search(self, floor: int, subproblems: list[Subproblem]) -> bool:
        """Find the best plan above the floor, if there is one. Return whether the search finished."""
        while subproblems and subproblems[0].bound > (floor := self._at_least(floor)):
            self.incumbent.tighten(subproblems[0].bound)
            # A small model for each set of purchases is far quicker than one for all, unless they are many.
            taken = 1 if len(subproblems) <= _SEPARATE_MODELS else len(subproblems)
            shortlist = union([subproblem.above(floor) for subproblem in subproblems[:taken]])
            bound, subproblems = subproblems[0].bound, subproblems[taken:]
            if not self._solve(
                shortlist, floor + 1, bound, max(floor, subproblems[0].bound if subproblems else floor)
            ):
                return False
        self.incumbent.tighten(floor)
        return True

    def _solve(
        self, shortlist: Shortlist | None, at_least: int | None, at_most: int, others: int | None = None
    ) -> bool:
        """Solve one model, and return whether it finished. ``others`` bounds the plans that it leaves out."""
        if self.budget.spent:
            return False
        load_solver(self.budget)
        from kingsolve.best_round.cpsat.solver import solve_model

        incumbent = self.incumbent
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
            on_plan=lambda outcome: incumbent.offer(outcome, "cpsat"),
            on_bound=lambda bound: incumbent.tighten(bound if others is None else max(bound, others)),
        ).complete
