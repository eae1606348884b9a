"""The best round: ``solve_round``."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from kingsolve.best_round.cpsat.assisted import CpSat
from kingsolve.best_round.idea import DIFFERENCES, Idea, idea_of
from kingsolve.best_round.incumbent import Incumbent, crude_bound, idle_plan
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.request import read_request
from kingsolve.best_round.results import Progress, Solution
from kingsolve.best_round.what_if import WhatIf, read_what_if
from kingsolve.formats.read import Source
from kingsolve.game.arguments import check_callback, check_count, check_flag, seed_bits
from kingsolve.game.errors import BadInput, NoPlan
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State
from kingsolve.game.text import show, unknown
from kingsolve.notation.describe import plan_sheet
from kingsolve.search.budget import MAX_THREADS, Budget

ENGINES = ("cpsat", "search")
MAX_PLANS = 1000


@dataclass(frozen=True)
class Solver:
    """How to solve a round, with the options checked."""

    engine: str = "cpsat"
    threads: int = 1
    seed: int = 0
    differ: str = "goods"
    what_if: WhatIf | None = None
    assist: bool = True

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise BadInput(f"engine: {unknown(self.engine, 'an engine', ENGINES)}")
        if self.differ not in DIFFERENCES:
            raise BadInput(f"differ: {unknown(self.differ, 'a way to differ', DIFFERENCES)}")
        if self.what_if is not None and self.engine != "cpsat":
            raise BadInput("what_if: only the engine 'cpsat' answers what-ifs")

    def ranking(
        self, problem: RoundProblem, budget: Budget, on_progress: Callable[[Progress], None] | None = None
    ) -> Iterator[Incumbent]:
        """The best plan, then the best with another idea, and so on until they or the budget run out."""
        exclude: list[Idea] = []
        standing = Incumbent(budget, crude_bound(problem), on_progress)
        if self.what_if is None:
            standing.offer(idle_plan(problem), "heuristic")
        while True:
            self._solve(problem, budget, standing, exclude)
            yield standing
            if standing.best is None or not standing.closed:
                return
            exclude.append(idea_of(problem, standing.best.plan, self.differ))
            standing = Incumbent(budget, standing.best.value)

    def _solve(self, problem: RoundProblem, budget: Budget, standing: Incumbent, exclude: list[Idea]) -> None:
        if self.engine == "search":
            with closing(KernelSearch(problem, budget, standing, exclude)) as kernels:
                kernels.prove()
            return
        cpsat = CpSat(problem, budget, standing, self.what_if, exclude, self.threads, self.seed)
        if self.assist:
            cpsat.assisted()
        else:
            cpsat.alone()


def solve_round(
    state: State | Source,
    objective: str | Mapping[str, int] | None = None,
    engine: str = "cpsat",
    *,
    player: int | str | None = None,
    time_limit: float | None = None,
    work: int | None = None,
    threads: int = 1,
    seed: int = 0,
    best: int = 1,
    differ: str = "goods",
    what_if: WhatIf | None = None,
    assist: bool = True,
    stop: threading.Event | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Solution:
    """The best plan for the rest of this round, if rivals do nothing.

    ``objective`` is ``"score"``, ``"cash"`` or weights by feature; by default a puzzle's own, or else
    the score. ``best=K`` adds the next best plans that differ in ``"deliveries"``, in ``"goods"`` (also
    the factories) or in ``"cards"`` (those too).
    ``assist=False`` leaves CP-SAT without the kernels' help. When ``time_limit``, ``work`` or ``stop``
    ends the solve early, the status is ``feasible``. A what-if that no plan meets raises ``NoPlan``.
    """
    budget = Budget(time_limit, work, stop)
    best = check_count("best", best, MAX_PLANS)
    threads, assist = check_count("threads", threads, MAX_THREADS), check_flag("assist", assist)
    check_callback("on_progress", on_progress)
    if what_if is not None and not isinstance(what_if, WhatIf):
        raise BadInput(f"what_if: {show(what_if)} is not a WhatIf")
    asked = read_request(state, player, objective)
    problem = RoundProblem(asked.state, asked.seat, asked.objective)
    what_if = None if what_if is None else read_what_if(what_if, problem) or None
    solver = Solver(engine, threads, seed_bits(seed), differ, what_if, assist)
    solutions = []
    for _, standing in zip(range(best), solver.ranking(problem, budget, on_progress), strict=False):
        if standing.best is not None:
            solutions.append(_solution(problem, standing, engine, budget.elapsed))
        elif not solutions:
            cause = "no legal plan meets" if standing.closed else "the limit came before any plan that meets"
            raise NoPlan(f"{cause} the what-if", impossible=standing.closed)
    return replace(solutions[0], alternatives=tuple(solutions[1:]), seconds=budget.elapsed)


def _solution(problem: RoundProblem, standing: Incumbent, engine: str, seconds: float) -> Solution:
    outcome = standing.best
    assert outcome is not None
    return Solution(
        player=outcome.plan.player,
        turns=outcome.plan.turns,
        score=outcome.score,
        cash=outcome.cash,
        _sheet=plan_sheet(problem, outcome),
        _start=problem.view,
        objective=problem.objective.name,
        value=outcome.value,
        bound=standing.bound,
        status="optimal" if standing.closed else "feasible",
        engine=engine,
        seconds=seconds,
    )
