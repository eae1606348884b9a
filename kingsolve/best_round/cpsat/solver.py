"""Running CP-SAT on the model of a round, within a budget, and checking what it finds."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from ortools.sat.python import cp_model

from kingsolve.best_round.cpsat.builder import Builder, OutOfBudget
from kingsolve.best_round.cpsat.ledger import add_ledgers
from kingsolve.best_round.cpsat.model import RoundModel
from kingsolve.best_round.cpsat.readback import read_turns
from kingsolve.best_round.cpsat.requests import add_hint, add_what_if, exclude_ideas, exclude_theme
from kingsolve.best_round.idea import Idea
from kingsolve.best_round.shortlist import Shortlist
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.errors import IllegalMove
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.search.budget import Budget

_POLL_SECONDS = 0.005
_WORK_PER_SECOND = 1e6  # of CP-SAT's deterministic time


@dataclass(frozen=True)
class Answer:
    """``bound`` holds for every plan that the request allows, and ``complete`` says that it is a proof.

    A complete answer with no outcome proves that there is no such plan of at least the value asked for.
    """

    outcome: Outcome | None
    bound: int | None
    complete: bool


def solve_model(
    round: RoundProblem,
    budget: Budget,
    *,
    shortlist: Shortlist | None = None,
    at_least: int | None = None,
    at_most: int | None = None,
    hint: Plan | None = None,
    what_if: WhatIf | None = None,
    exclude: Sequence[Idea] = (),
    threads: int = 1,
    seed: int = 0,
    on_plan: Callable[[Outcome], None] | None = None,
    on_bound: Callable[[int], None] | None = None,
) -> Answer:
    """The best plan within the shortlist that is worth ``at_least``; ``at_most`` must be a true bound.

    The callbacks hear of each better plan and each lower bound, in the calling thread.
    """
    what_if = what_if or WhatIf()
    try:
        model = RoundModel(Builder(budget), round, shortlist, what_if)
        add_ledgers(model)
        add_what_if(model, what_if)
        exclude_ideas(model, exclude)
        if hint is not None:
            add_hint(model, hint)
        if at_least is not None:
            model.build.add(model.measure.value >= at_least)
        if at_most is not None:
            model.build.add(model.measure.value <= at_most)
        model.build.model.maximize(model.measure.value)
        model.build.poll()
    except OutOfBudget:
        return Answer(None, at_most, False)

    progress = _Progress(model, at_most, on_plan, on_bound)
    solver = _make_solver(budget, threads, seed)
    status = _run(solver, model.build.model, budget, progress)
    if status == cp_model.INFEASIBLE:
        return Answer(None, None if at_least is None else at_least - 1, True)
    if status != cp_model.OPTIMAL:
        return Answer(progress.best, progress.bound, False)
    proved = _whole(solver.objective_value)
    if progress.best is None or progress.best.value != proved:
        raise RuntimeError(f"the model's optimum is {proved}, but its plan replays as {progress.best}")
    progress.lower_bound(proved)
    return Answer(progress.best, proved, True)


def can_reach(round: RoundProblem, value: int, without: str, shortlist: Shortlist | None = None) -> bool:
    """Whether a plan that does without this puzzle theme is worth ``value`` or more. There is no limit."""
    budget = Budget()
    model = RoundModel(Builder(budget), round, shortlist, WhatIf(), without)
    add_ledgers(model)
    exclude_theme(model, without)
    model.build.add(model.measure.value >= value)
    # No plan is replayed: without its ability, a character does not follow the kernels' rules.
    status = _run(_make_solver(budget, 1, 0), model.build.model, budget)
    if status == cp_model.UNKNOWN:
        raise RuntimeError(f"CP-SAT stopped before it had decided the theme {without}")
    return status != cp_model.INFEASIBLE


def _whole(value: float) -> int:
    return math.floor(value + 0.5)


def _make_solver(budget: Budget, threads: int, seed: int) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    parameters = solver.parameters
    parameters.num_workers = threads
    parameters.random_seed = seed % 2**31
    parameters.catch_sigint_signal = False  # or Python's handler is lost
    if math.isfinite(budget.deadline):
        parameters.max_time_in_seconds = budget.left
    if budget.work is not None:
        parameters.max_deterministic_time = budget.work / _WORK_PER_SECOND
    # One presolve rule sums coefficients in 32 bits, and past 2**31 can cut off the optimum
    # (google/or-tools#5293). Presolve merges constraints first, so small coefficients in the model would
    # not rule that out. This skips ProcessAtMostOneAndLinear, the only step that applies the rule.
    parameters.presolve_inclusion_work_limit = 0
    # Models this small are proved sooner by plain clause learning than with any of these.
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    parameters.max_presolve_iterations = 1
    parameters.linearization_level = 0
    parameters.use_sat_inprocessing = False
    return solver


class _Progress:
    """The best plan and bound so far."""

    def __init__(
        self,
        model: RoundModel,
        bound: int | None,
        on_plan: Callable[[Outcome], None] | None,
        on_bound: Callable[[int], None] | None,
    ) -> None:
        self._model, self._on_plan, self._on_bound = model, on_plan, on_bound
        self.best: Outcome | None = None
        self.bound = bound

    def add_solution(self, solution: list[int], value: int) -> None:
        """Until the optimum, a plan may be worth more than its solution claims, but never less."""
        turns = read_turns(self._model, solution)
        try:
            outcome = self._model.round.replay(turns)
        except IllegalMove as error:
            raise RuntimeError(f"the model's plan breaks a rule: {error}: {turns}") from error
        if outcome.value < value:
            raise RuntimeError(f"the model values a plan at {value}, but it replays as {outcome}")
        if self.best is None or outcome.value > self.best.value:
            self.best = outcome
            if self._on_plan:
                self._on_plan(outcome)

    def lower_bound(self, bound: int) -> None:
        if self.best is not None:
            bound = max(bound, self.best.value)
        if self.bound is None or bound < self.bound:
            self.bound = bound
            if self._on_bound:
                self._on_bound(bound)


class _Listener(cp_model.CpSolverSolutionCallback):
    """Passes what the solver's threads find to the calling thread."""

    def __init__(self, progress: _Progress | None) -> None:
        super().__init__()
        self._progress = progress
        self.news: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

    def on_solution_callback(self) -> None:
        if progress := self._progress:
            solution, value = list(self.response_proto.solution), _whole(self.objective_value)
            self.news.put(lambda: progress.add_solution(solution, value))

    def on_bound(self, bound: float) -> None:
        if (progress := self._progress) and math.isfinite(bound):
            self.news.put(lambda: progress.lower_bound(_whole(bound)))


def _run(
    solver: cp_model.CpSolver, model: cp_model.CpModel, budget: Budget, progress: _Progress | None = None
) -> cp_model.CpSolverStatus:
    """Solve in a thread, so that this one stays free for Ctrl-C, the budget and the callbacks."""
    listener = _Listener(progress)
    solver.best_bound_callback = listener.on_bound
    results: list[cp_model.CpSolverStatus | BaseException] = []

    def solve() -> None:
        try:
            results.append(solver.solve(model, listener))
        except BaseException as error:
            results.append(error)
        listener.news.put(None)

    thread = threading.Thread(target=solve, name="kingsolve-cpsat")
    try:
        thread.start()
        while True:
            if budget.spent:
                solver.stop_search()
            try:
                news = listener.news.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            if news is None:
                break
            news()
    finally:
        # A stop that comes before the search has started is lost, so it is repeated.
        while thread.is_alive():
            solver.stop_search()
            thread.join(_POLL_SECONDS)
    if isinstance(results[0], BaseException):
        raise results[0]
    if results[0] == cp_model.MODEL_INVALID:
        raise RuntimeError(f"CP-SAT refused the model: {model.validate() or solver.solution_info()}")
    return results[0]
