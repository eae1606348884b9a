"""``solve_round``: the entry point to both engines."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from kingsolve.best_round.cpsat.assisted import CpSatEngine
from kingsolve.best_round.incumbent import Incumbent, idle_plan, trivial_bound
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.request import read_request
from kingsolve.best_round.results import Progress, Solution
from kingsolve.best_round.shortlist import DIFFERENCES, Idea, idea_of
from kingsolve.best_round.what_if import WhatIf, meets, read_what_if
from kingsolve.formats.read import Source
from kingsolve.game.arguments import check_callback, check_choice, check_count, check_flag, seed_bits
from kingsolve.game.errors import BadInput, NoPlan
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State
from kingsolve.game.text import show
from kingsolve.notation.describe import plan_sheet
from kingsolve.search.budget import MAX_THREADS, Budget

ENGINES = ("cpsat", "search")
MAX_PLANS = 1000


@dataclass(frozen=True)
class Solver:
    """The validated options of a solve."""

    engine: str = "cpsat"
    threads: int = 1
    seed: int = 0
    differ: str = "goods"
    what_if: WhatIf | None = None
    assist: bool = True

    def __post_init__(self) -> None:
        check_choice("engine", self.engine, "an engine", ENGINES)
        check_choice("differ", self.differ, "a way to differ", DIFFERENCES)

    def ranking(
        self, problem: RoundProblem, budget: Budget, on_progress: Callable[[Progress], None] | None = None
    ) -> Iterator[Incumbent]:
        """Yield the best plan, then the best with another idea, and so on, until plans or budget run out."""
        exclude: list[Idea] = []
        incumbent = Incumbent(budget, trivial_bound(problem), on_progress)
        if meets(idle := idle_plan(problem), self.what_if or WhatIf()):
            incumbent.offer(idle, "heuristic")
        while True:
            self._solve(problem, budget, incumbent, exclude)
            yield incumbent
            if incumbent.best is None or not incumbent.proved:
                return
            exclude.append(idea_of(problem, incumbent.best.plan, self.differ))
            incumbent = Incumbent(budget, incumbent.best.value)

    def _solve(
        self, problem: RoundProblem, budget: Budget, incumbent: Incumbent, exclude: list[Idea]
    ) -> None:
        if self.engine == "search":
            with closing(
                KernelSearch(problem, budget, incumbent, exclude, self.what_if, self.threads)
            ) as kernels:
                kernels.prove()
            return
        cpsat = CpSatEngine(problem, budget, incumbent, self.what_if, exclude, self.threads, self.seed)
        if self.assist:
            cpsat.solve_assisted()
        else:
            cpsat.solve_alone()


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
    """Find the best plan for the rest of this round, assuming that rivals do nothing.

    From a decision within a round, the laid cards stay and finished turns have no steps. An open wager
    counts as lost, and a city that waits for its tile as closed. If ``time_limit``, ``work`` or ``stop``
    ends the solve, the result is the best plan so far, with status ``"feasible"``.

    Args:
        state: A ``State``, or a position's file or dict.
        objective: ``"score"``, ``"cash"`` or weights by feature. By default a puzzle's own, else the score.
        engine: ``"cpsat"`` or ``"search"`` (branch and bound: faster, and needs no OR-Tools). Both are exact.
        player: A seat or a name. By default ``state.to_plan``.
        time_limit: Seconds from the call, not counting the first import of OR-Tools.
        work: A limit that reads no clock, so that one thread's result repeats: this many nodes in the
            kernels for each plan, and ``work / 1e6`` of deterministic time for each CP-SAT model.
        threads: Threads for the kernels and for CP-SAT. With several, ties may break differently.
        seed: CP-SAT's random seed.
        best: How many plans to find. Each of the ``alternatives`` is the best that differs from all before.
        differ: How plans must differ: in ``"deliveries"`` (which goods go to which cities), in ``"goods"``
            (that, or the factories loaded at) or in ``"cards"`` (those, or the cards in order).
        what_if: Conditions that the plan must meet.
        assist: False makes CP-SAT work without the kernels' bounds: a slower but independent proof.
        stop: An event that another thread may set to end the solve.
        on_progress: Called in the caller's thread for each better plan or tighter bound.

    Returns:
        The best plan found, with its value, bound and status.

    Raises:
        BadInput: The position or an argument is invalid.
        NoPlan: No plan meets ``what_if``, or a limit came before one was found.
    """
    budget = Budget(time_limit, work, stop)
    best = check_count("best", best, MAX_PLANS)
    threads, assist = check_count("threads", threads, MAX_THREADS), check_flag("assist", assist)
    check_callback("on_progress", on_progress)
    if what_if is not None and not isinstance(what_if, WhatIf):
        raise BadInput(f"what_if: {show(what_if)} is not a WhatIf")
    request = read_request(state, player, objective)
    problem = RoundProblem(request.state, request.seat, request.objective)
    what_if = None if what_if is None else read_what_if(what_if, problem) or None
    solver = Solver(engine, threads, seed_bits(seed), differ, what_if, assist)
    solutions = []
    for _, incumbent in zip(range(best), solver.ranking(problem, budget, on_progress), strict=False):
        if incumbent.best is not None:
            solutions.append(_solution(problem, incumbent, engine, budget.elapsed))
        elif not solutions:
            cause = "no legal plan meets" if incumbent.proved else "the limit came before any plan that meets"
            raise NoPlan(f"{cause} the what-if", impossible=incumbent.proved)
    return replace(solutions[0], alternatives=tuple(solutions[1:]), seconds=budget.elapsed)


def _solution(problem: RoundProblem, incumbent: Incumbent, engine: str, seconds: float) -> Solution:
    outcome = incumbent.best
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
        bound=incumbent.bound,
        status="optimal" if incumbent.proved else "feasible",
        engine=engine,
        seconds=seconds,
    )
