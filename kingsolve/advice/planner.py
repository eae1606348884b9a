"""The anytime search behind the advice.

It works in cycles of doubling size: forecast the rivals, propose lines, and compare them in rollouts. No job
depends on the limit, so a search that is stopped has what a shorter search would have. Each thread takes the
next job, and then runs the comparison unless another thread is in it.
"""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

from kingsolve._kernels.search.last_turn import LastTurn
from kingsolve._kernels.search.rollouts import Rollouts, Scenarios, Simulator
from kingsolve._kernels.search.root import Line, SearchRoot, SearchWorker
from kingsolve.advice.forecasts import Forecasts, Mixture
from kingsolve.advice.proposals import Solvers
from kingsolve.advice.ranking import Candidate, Estimate, Ranker, Ranking, exact_estimate
from kingsolve.best_round.conditions import Conditions, avoiding, conditions_for
from kingsolve.best_round.cpsat import load_solver
from kingsolve.best_round.what_if import WhatIf, meets
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_count
from kingsolve.game.names import ROUNDS
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State, board_of
from kingsolve.game.step import Step
from kingsolve.game.value import Value
from kingsolve.search.budget import MAX_THREADS, Budget
from kingsolve.search.decision import Decision, outcome_of
from kingsolve.search.params import DEFAULT_PARAMS, MAX_BEAM, MAX_WIDTH, SearchParams

# For each level below the top: the largest error added to a value, in units, and the beam's width.
HANDICAPS = {1: (4.0, 1), 2: (2.0, 2), 3: (0.8, 6)}
TOP_LEVEL = len(HANDICAPS) + 1
MAX_BEST = MAX_WIDTH

_WIDTHS = [2**power for power in range(2, 16)]  # past MAX_BEAM, only the rollouts grow
_WHAT_IF_WIDTHS = (1, 8, 64)  # that are tried before CP-SAT has to find a first plan
_LAST_TURN_WORK = 2000  # for each unit of width
_UPGRADE_BEAM = 32
_EXACT_BEAM = 32  # finds the alternatives to an exact last turn

_Kernel = TypeVar("_Kernel", bound=SearchWorker)


@dataclass(frozen=True)
class Request:
    """What is asked. ``whole_round`` is a plan for the rest of the round, whoever is to move."""

    state: State
    seat: int
    whole_round: bool = False
    best: int = 1
    what_if: WhatIf | None = None
    only: Sequence[Line] = ()  # if there are any, no other line is proposed
    earlier: Line | None = None  # that the seat has followed so far
    subject: Line | None = None  # to measure against the best; with no moves, the best line with its cards


@dataclass(frozen=True)
class Planner:
    """How to search. ``cpsat`` and ``rollouts`` can be switched off, to measure what each is worth."""

    level: int = TOP_LEVEL
    threads: int = 1
    value: Value = field(default_factory=lambda: read_value(None))
    params: SearchParams = DEFAULT_PARAMS
    cpsat: bool = True
    rollouts: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "level", check_count("level", self.level, TOP_LEVEL))
        object.__setattr__(self, "threads", check_count("threads", self.threads, MAX_THREADS))

    def run(
        self,
        request: Request,
        budget: Budget,
        seed: int,
        on_ranking: Callable[["PlanSearch"], None] | None = None,
    ) -> "PlanSearch":
        """``on_ranking`` is called in this thread, whenever there is a new ranking."""
        search = PlanSearch(self, request, budget, seed)
        search.run(on_ranking)
        return search


class _Worker:
    """One thread's kernels."""

    def __init__(self, decision: Decision, conditions: Conditions) -> None:
        self.kernel = decision.new_kernel()
        self.simulator = Simulator(self.kernel, decision.round_end, conditions)


_Job = Callable[[_Worker], None]


class PlanSearch:
    """One search. After ``run``, and during ``on_ranking``, ``ranking`` has the answer."""

    ranking: Ranking
    mixtures: list[Mixture]  # the forecasts behind it

    def __init__(self, planner: Planner, request: Request, budget: Budget, seed: int) -> None:
        self.request, self.budget, self._planner, self._seed = request, budget, planner, seed
        self.decision = Decision(
            request.state, request.seat, planner.value, budget, request.whole_round, planner.params
        )
        self.engines = ["beam"]
        self._conditions = conditions_for(request.what_if or WhatIf(), board_of(request.state))
        self._steering = self._conditions if request.what_if else None
        self._later: list[Line] = []
        self._workers = [_Worker(self.decision, self._conditions) for _ in range(planner.threads)]
        self._forecasts = Forecasts(self.decision)
        self._ranker = Ranker(self.decision, request.best, self._is_subject)
        self._last_turn = (
            self.decision.last_turn(request.whole_round, self._steering) if not request.only else None
        )
        self._last_turn_lock = threading.Lock()
        self._proposed: deque[tuple[Line, tuple[Any, ...], str]] = deque()
        self._scenarios: tuple[Scenarios, list[Mixture], int] | None = None  # with the rollouts to play
        self._compared: object = None
        self._job_lock, self._ranker_lock = threading.Lock(), threading.Lock()
        self._other_work = self._solves = 0
        self._over = False
        self._is_unlimited = True

    @cached_property
    def problem(self) -> RoundProblem:
        return RoundProblem(self.request.state, self.request.seat)

    @cached_property
    def _solvers(self) -> Solvers:
        return Solvers(self.decision, self.request.what_if, self._seed)

    @property
    def work(self) -> int:
        kernels = sum(worker.kernel.work + worker.simulator.work for worker in self._workers)
        return kernels + self._other_work

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those to play in a row now: the cards, the rest of the turn, or one step."""
        return self.decision.steps(self.ranking.estimates[0].line)

    def trace(self, rollouts: Rollouts, number: int) -> list[tuple[int | None, int, dict[str, Any]]]:
        """The steps of one rollout. It has its own simulator, so that asking does not change the search."""
        return _Worker(self.decision, self._conditions).simulator.trace(rollouts, number)

    def measure(self, lines: Sequence[Line]) -> list[Estimate]:
        """After the search and beyond its budget: these lines' figures in the ranking's own rollouts."""
        self._is_unlimited, worker = True, self._workers[0]
        width = self.decision.params.repair_beam
        prepared = [worker.kernel.prepare(line, width, False, True) for line in lines]
        candidates = {line.key: Candidate(line, worker.kernel.idea(line)) for line in prepared}
        best = self.ranking.estimates[0]
        if best.rollouts is None:
            solver = self.decision.last_turn()
            assert solver is not None
            estimates = [exact_estimate(each, self._bound(solver), each.line) for each in candidates.values()]
        else:
            simulator, scenarios = self._bound(worker.simulator), best.rollouts.scenarios
            estimates = (
                self._ranker.measure(simulator, [*candidates.values()], scenarios, best.simulations) or []
            )
        by_key = {each.line.key: each for each in estimates}
        return [by_key[line.key] for line in prepared]

    def lead_against(self, line: Line, mixtures: list[Mixture], count: int) -> float:
        """Likewise: the line's mean lead in so many rollouts against other forecasts."""
        self._is_unlimited, rollouts = True, Rollouts(line, Scenarios(mixtures, self._seed))
        self._bound(self._workers[0].simulator).extend(rollouts, count)
        return rollouts.lead(count)

    def run(self, on_ranking: Callable[["PlanSearch"], None] | None) -> None:
        first, *others = self._workers
        self._first_ranking(first)
        self._is_unlimited = False
        if self._planner.level < TOP_LEVEL:
            return
        jobs = self._jobs()
        with ThreadPoolExecutor(max(1, len(others)), "kingsolve-advice") as pool:
            futures = [pool.submit(self._work, worker, jobs, None) for worker in others]
            self._work(first, jobs, on_ranking)
        for future in futures:
            future.result()
        self._compare(first)  # what the last jobs found, if they all ran

    def _work(
        self, worker: _Worker, jobs: Iterator[_Job], on_ranking: Callable[["PlanSearch"], None] | None
    ) -> None:
        reported = None
        try:
            while not self._must_stop():
                if on_ranking and reported is not self.ranking:
                    reported = self.ranking
                    on_ranking(self)
                with self._job_lock:
                    job = next(jobs, None)
                if job is None:
                    return
                job(worker)
                self._compare(worker)
        except BaseException:
            self._over = True
            raise

    def _must_stop(self) -> bool:
        return self._over or self.budget.spent or self._work_left() == 0

    def _work_left(self) -> int | None:
        return None if self.budget.work is None else max(0, self.budget.work - self.work)

    def _bound(self, kernel: _Kernel, most: int | None = None) -> _Kernel:
        """The kernel, limited to the rest of the budget."""
        if self._is_unlimited:
            kernel.limit(math.inf, None, bool)
            return kernel
        left = self._work_left()
        limits = [work for work in (most, left and -(-left // len(self._workers))) if work is not None]
        kernel.limit(self.budget.left, min(limits, default=None), lambda: self._over or self.budget.spent)
        return kernel

    def _first_ranking(self, worker: _Worker) -> None:
        """Runs whatever the limit, so that there is always an answer."""
        request, decision, kernel = self.request, self.decision, worker.kernel
        noise, width = HANDICAPS.get(self._planner.level, (0, 1))
        for line in request.only:
            self._add(kernel, line, "beam", keep_cards=True)
        for seat in () if decision.single else self._forecasts.rivals:
            self._forecast(seat, width, False, worker)
        self._ranker.contested = self._forecasts.contested()
        for wider in () if request.only else _WHAT_IF_WIDTHS:
            kernel.set_noise(noise, self._seed)
            most = 1 if noise else MAX_BEST if decision.single else request.best
            lines = kernel.find_lines(request.seat, width * wider, most, None, self._steering)
            kernel.set_noise(0, 0)
            # The rest of the single steps wait for the first cycle, since their rollouts are long.
            self._later = lines[request.best :]
            for line in lines[: request.best]:
                self._add(kernel, line, "beam")
            if self._proposed:
                break
        if not self._proposed:
            self._add(kernel, self._solvers.any_line(self.budget), "cpsat", keep_cards=True)
            self.engines.append("cpsat")
        if rest := decision.rest_of(request.earlier):
            self._add(kernel, rest, "beam")
        if request.subject and request.subject.moves:
            self._add(kernel, request.subject, "given", keep_cards=True)
        elif request.subject:
            self._propose_subject(1, worker)
        self._resample(1 if decision.single or not noise else decision.params.first_rollouts, worker)
        self._compare(worker)

    def _jobs(self) -> Iterator[_Job]:
        request, decision, params = self.request, self.decision, self.decision.params
        planning = request.state.phase == "planning"
        rivals = self._forecasts.rivals if self._planner.rollouts else []
        for cycle, width in enumerate(_WIDTHS):
            if self._last_turn:
                yield partial(self._solve_last_turn, width * _LAST_TURN_WORK)
            searches = width <= MAX_BEAM and not decision.single
            proposes = searches and not request.only
            if proposes:
                yield partial(self._propose_alone, width)
            if searches:
                # Rivals respond to the player's best line alone, whatever the what-if.
                own = [request.seat] if planning and (request.what_if or request.only) else []
                yield from (partial(self._forecast, seat, width, False) for seat in own + rivals)
                yield from (partial(self._forecast, seat, width, True) for seat in rivals if planning)
            size = width if decision.single else width * params.rollouts_per_width
            yield partial(self._resample, size if self._planner.rollouts else 1)
            if not proposes:
                continue
            for responds in (False, True)[: bool(rivals) + bool(rivals and planning)]:
                yield partial(self._propose_response, width, responds)
            if decision.turns_left > 2 and decision.round_end - decision.kernel.turns_played > 1:
                yield partial(self._propose_upgrades, min(width, _UPGRADE_BEAM), cycle)
            if self._only_cards:
                yield partial(self._propose_subject, width)
            others = max(1, request.best - 1)
            for count in range(1, others + 1):
                yield partial(self._propose_different, max(1, width // others), count, cycle)
            if decision.turns_left > 1:
                yield from self._solver_jobs(width)

    def _solver_jobs(self, width: int) -> Iterator[_Job]:
        params = self.decision.params
        if self.request.state.round == ROUNDS and width >= params.round_search_width:
            yield partial(self._solve_round, width * params.round_search_nodes)
        while (
            self._planner.cpsat and (self._solves + 1) * params.cpsat_work <= params.cpsat_share * self.work
        ):
            self._solves += 1
            yield self._solve_cpsat

    def _add(self, kernel: SearchRoot, line: Line, proposer: str, keep_cards: bool = False) -> None:
        """Queue a line for the next comparison, if it meets the what-if. A plan has no wagers."""
        request, what_if = self.request, self.request.what_if
        if what_if and (what_if.fix_cards or what_if.require_cards or what_if.forbid_cards):
            keep_cards = True
        wagers = not request.whole_round or proposer == "given"
        line = kernel.prepare(line, self.decision.params.repair_beam, not keep_cards, wagers)
        if not what_if or meets(outcome_of(self.problem, line), what_if):
            self._proposed.append((line, kernel.idea(line), proposer))

    def _beam(
        self,
        worker: _Worker,
        width: int,
        rivals: list[Line] | None,
        conditions: Conditions | None = None,
        keep_cards: bool = False,
    ) -> list[Line]:
        kernel, most = self._bound(worker.kernel), self.decision.params.proposed_lines
        lines = kernel.find_lines(self.request.seat, width, most, rivals, conditions or self._steering)
        for line in lines:
            self._add(kernel, line, "beam", keep_cards)
        return lines

    def _forecast(self, seat: int, width: int, responds: bool, worker: _Worker) -> None:
        self._forecasts.search(self._bound(worker.kernel), seat, width, responds)

    def _propose_alone(self, width: int, worker: _Worker) -> None:
        lines = self._beam(worker, width, None)
        if not self.request.what_if:
            self._forecasts.add(worker.kernel, lines[:1], False)

    def _propose_response(self, width: int, responds: bool, worker: _Worker) -> None:
        self._beam(worker, width, self._forecasts.best_lines(self.request.seat, responds))

    def _propose_upgrades(self, width: int, cycle: int, worker: _Worker) -> None:
        """Upgrades of the airship often pay only together, and a plain beam prunes the first."""
        conditions = self._conditions._replace(airship_bonus=self.decision.params.airship_bonus)
        rivals = self._forecasts.best_lines(self.request.seat, True) if cycle % 2 else None
        self._beam(worker, width, rivals, conditions)

    def _propose_subject(self, width: int, worker: _Worker) -> None:
        assert self.request.subject is not None
        fixed = self._conditions._replace(cards=self.request.subject.cards)
        for rivals in (None, self._forecasts.best_lines(self.request.seat, True)):
            self._beam(worker, width, rivals, fixed, keep_cards=True)
        upgrading = fixed._replace(airship_bonus=self.decision.params.airship_bonus)
        self._beam(worker, min(width, _UPGRADE_BEAM), None, upgrading, keep_cards=True)

    def _propose_different(self, width: int, count: int, cycle: int, worker: _Worker) -> None:
        """A beam that is kept from one factory or sale of each of the best plans; another in each cycle."""
        ideas = (each.candidate.idea for each in self.ranking.estimates[:count])
        avoided = [avoiding(idea[0], idea[1], cycle + count) for idea in ideas]
        conditions = self._conditions._replace(items=self._conditions.items + avoided)
        self._beam(worker, width, self._forecasts.best_lines(self.request.seat, cycle % 2 == 1), conditions)

    def _solver_budget(self, work: int) -> Budget:
        return Budget(self.budget.left, work, self.budget.stop)

    def _solve_round(self, nodes: int, worker: _Worker) -> None:
        cost = self.decision.params.node_work
        left = self._work_left()
        budget = self._solver_budget(nodes if left is None else max(1, min(nodes, left // cost)))
        lines, used = self._solvers.round_search(self.ranking, budget)
        self._other_work += used * cost
        self._add_solved(worker, lines, "search")

    def _solve_cpsat(self, worker: _Worker) -> None:
        work, left = self.decision.params.cpsat_work, self._work_left()
        if left is not None and left < work:
            self._other_work += left
        elif plan := self._solvers.next_idea(self.ranking):
            load_solver(self.budget)
            self._other_work += work
            self._add_solved(
                worker, self._solvers.cpsat(worker.kernel, plan, self._solver_budget(work)), "cpsat"
            )

    def _add_solved(self, worker: _Worker, lines: Sequence[Line], proposer: str) -> None:
        for line in lines:
            self._add(worker.kernel, line, proposer)
        if lines and proposer not in self.engines:
            self.engines.append(proposer)

    def _solve_last_turn(self, work: int, worker: _Worker) -> None:
        with self._last_turn_lock:
            if (solver := self._last_turn) is None:
                return
            before = solver.work
            line = self._bound(solver, work).best_line()
            self._other_work += solver.work - before
            if line is None:
                return
            self._last_turn = None
        kernel, what_if = worker.kernel, self.request.what_if
        line = kernel.prepare(line, self.decision.params.repair_beam, False, True)
        if solver.to_the_end and (not what_if or meets(outcome_of(self.problem, line), what_if)):
            self._finish_exactly(solver, line, worker)
        else:
            self._add_solved(worker, [line], "search")

    def _finish_exactly(self, solver: LastTurn, best: Line, worker: _Worker) -> None:
        """Rank the proved line first, and the other candidates by their own exact figures."""
        with self._ranker_lock:
            self._over = self._is_unlimited = True
            kernel, ranker = self._bound(worker.kernel), self._ranker
            wanted = MAX_BEST if self.request.best > 1 else 0
            for line in (
                kernel.find_lines(self.request.seat, _EXACT_BEAM, wanted, None, self._steering)
                if wanted
                else ()
            ):
                self._add(kernel, line, "beam")
            self._proposed.append((best, kernel.idea(best), "search"))
            self._take_proposals()
            self._bound(solver)
            proved = ranker.candidates[best.key]
            first = exact_estimate(proved, solver, None)
            others = [
                exact_estimate(each, solver, each.line)
                for each in ranker.candidates.values()
                if each is not proved
            ]
            others.sort(key=lambda each: (-round(each.win, 9), -each.lead))
            others = [each._replace(win=min(each.win, first.win)) for each in others]  # for rounding
            self.ranking = ranker.ranking([first, *others])._replace(exact=solver.exact)
            self.engines = ["beam", "search"]

    def _resample(self, size: int, worker: _Worker) -> None:
        """Use the newest forecasts, and more rollouts. If the forecasts are the same, the rollouts stay."""
        while self._later and not self._is_unlimited:
            self._add(worker.kernel, self._later.pop(0), "beam")
        mixtures, before = self._forecasts.mixtures(), self._scenarios
        is_same = before is not None and _keys(before[1]) == _keys(mixtures)
        self._scenarios = before[0] if before and is_same else Scenarios(mixtures, self._seed), mixtures, size

    def _take_proposals(self) -> bool:
        known = len(self._ranker.candidates)
        while self._proposed:
            self._ranker.add(*self._proposed.popleft())
        return len(self._ranker.candidates) > known

    def _compare(self, worker: _Worker) -> None:
        if not self._ranker_lock.acquire(blocking=False):
            return
        try:
            scenarios = self._scenarios
            if self._over or scenarios is None:
                return
            if not self._take_proposals() and scenarios is self._compared:
                return
            if not self._planner.rollouts:
                key, best = max(self._ranker.candidates.items(), key=lambda item: item[1].line.value)
                self._ranker.candidates = {key: best}
            ranking = self._ranker.compare(self._bound(worker.simulator), scenarios[0], scenarios[2])
            self._compared = ranking and scenarios
            if ranking:
                self.ranking, self.mixtures = ranking, scenarios[1]
        finally:
            self._ranker_lock.release()

    def _is_subject(self, line: Line) -> bool:
        subject = self.request.subject
        return subject is not None and (
            line.key == subject.key or (self._only_cards and line.cards == subject.cards)
        )

    @cached_property
    def _only_cards(self) -> bool:
        return self.request.subject is not None and not self.request.subject.moves


def _keys(mixtures: list[Mixture]) -> list[list[tuple[float, int]]]:
    return [[(round(chance, 6), line.key) for chance, line in mixture] for mixture in mixtures]
