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
from kingsolve.search.shortlist import Shortlist
from kingsolve.search.standing import Standing

_GUESS_WIDTH = 4
_GUESS_NODES = 40_000
_LOWERINGS = 4  # of the floor, when there is no plan to beat
_LOWERING_NODES = 1_000_000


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
        if self._solve(None, beyond=None):
            self.standing.close()

    def assisted(self) -> None:
        # The kernels know nothing of what-ifs, so then their plan only says where to begin looking.
        guessed = Standing(self.budget, self.standing.bound) if self.what_if else self.standing
        with closing(KernelSearch(self.problem, self.budget, guessed, self.exclude)) as kernels:
            kernels.guess(_GUESS_WIDTH, _GUESS_NODES)
            if kernels.root_bound is None:
                return
            if self.standing.best:
                self._beat_first_plan(kernels)
            else:
                self.standing.limit(guessed.bound)
                self._lower_the_floor(kernels, kernels.root_bound if guessed.floor is None else guessed.floor)

    def _beat_first_plan(self, kernels: KernelSearch) -> None:
        standing = self.standing
        if math.isfinite(self.budget.deadline) or self.budget.work is not None:
            # The bounds may not finish within the limit, so CP-SAT first gets the guesses' own stops.
            shortlist = Shortlist.empty()
            for outcome in standing.history[-3:]:
                shortlist = shortlist.with_plan(self.problem, outcome.plan)
            self._solve(shortlist, beyond=standing.bound)
        # The plan in hand may be far from the best, so first only the most promising stops are tried.
        for margin in (self._step + 1, None):
            assert standing.best is not None
            prospects = kernels.prospects(standing.best.value, margin=margin)
            if prospects is None:
                return
            standing.limit(prospects.bound)
            shortlist = prospects.shortlist.with_plan(self.problem, standing.best.plan)
            confirmed = standing.found_by == "cpsat" and standing.bound == standing.best.value
            if not confirmed and not self._solve(shortlist, beyond=prospects.floor):
                return
            if standing.best.value >= prospects.floor:
                standing.close()
                return

    def _lower_the_floor(self, kernels: KernelSearch, floor: int) -> None:
        standing = self.standing
        for lowering in range(_LOWERINGS):
            floor = floor - self._step * 2**lowering if standing.floor is None else standing.floor
            prospects = kernels.prospects(floor, thorough=True, nodes=_LOWERING_NODES)
            if prospects is None:
                break
            standing.limit(prospects.bound)
            # A what-if can ask for other cards and hexes than those that the kernels would fly by.
            shortlist = replace(prospects.shortlist, places=None)
            if standing.best:
                shortlist = shortlist.with_plan(self.problem, standing.best.plan)
            if not self._solve(shortlist, beyond=floor):
                return
            if standing.floor is not None and standing.floor >= floor:
                standing.close()
                return
        self.alone()

    @property
    def _step(self) -> int:
        """About what one action is worth at the least."""
        return max(1, self.problem.objective.cash * self.problem.position.edition.money.funds)

    def _solve(self, shortlist: Shortlist | None, beyond: int | None) -> bool:
        """Search the shortlist; no plan outside it is worth more than ``beyond``. True if it finishes."""
        if self.budget.spent:
            return False
        started = time.monotonic()
        from kingsolve.planner.solver import solve_model

        self.budget.excuse(time.monotonic() - started)
        standing = self.standing

        def limit(bound: int) -> None:
            standing.limit(bound if beyond is None else max(bound, beyond))

        answer = solve_model(
            self.problem,
            self.budget,
            shortlist=shortlist,
            at_least=standing.floor,
            at_most=standing.bound,
            what_if=self.what_if,
            exclude=self.exclude,
            threads=self.threads,
            seed=self.seed,
            on_plan=lambda outcome: standing.offer(outcome, "cpsat"),
            on_bound=limit,
        )
        if answer.complete and answer.outcome is None and beyond is not None:
            standing.limit(beyond)
        return answer.complete
