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
_SMALL_SHORTLIST = 40  # stops and places; a longer one is first tried in part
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
        assert standing.floor is not None
        prospects = kernels.prospects(standing.floor, thorough=False)
        if prospects is None:
            return
        bounds = prospects.bounds
        standing.limit(bounds[0] if bounds else standing.floor)
        if len(bounds) > _SMALL_SHORTLIST and (cut := bounds[_SMALL_SHORTLIST]) < bounds[0]:
            self._solve(prospects.above(cut), beyond=cut)
        assert standing.best is not None
        proved = standing.found_by == "cpsat" and standing.bound == standing.floor
        rest = prospects.above(standing.floor).with_plan(self.problem, standing.best.plan)
        if proved or self._solve(rest, beyond=standing.floor):
            standing.close()

    def _lower_the_floor(self, kernels: KernelSearch, floor: int) -> None:
        step = max(1, self.problem.objective.cash * self.problem.position.edition.money.funds)
        for _ in range(_LOWERINGS):
            floor = floor - step if self.standing.floor is None else self.standing.floor
            prospects = kernels.prospects(floor, thorough=True, nodes=_LOWERING_NODES)
            if prospects is None:
                break
            # A what-if can ask for other cards and hexes than those that the kernels would fly by.
            if not self._solve(replace(prospects.above(floor), places=None), beyond=floor):
                return
            if self.standing.floor is not None and self.standing.floor >= floor:
                self.standing.close()
                return
            step *= 2
        self.alone()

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
