"""Running CP-SAT within a budget, reading its solutions back as plans, and replaying them as a check."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import TypeVar

from ortools.sat.python import cp_model

from kingsolve.best_round.cpsat.builder import Lit, Number, OutOfBudget
from kingsolve.best_round.cpsat.goods import Lot
from kingsolve.best_round.cpsat.model import RoundModel, add_hint, exclude_ideas
from kingsolve.best_round.cpsat.rail import Depot, RailLink
from kingsolve.best_round.cpsat.timeline import Action, CardKind, Move, Theft, Transfer
from kingsolve.best_round.shortlist import Idea, Shortlist
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.errors import IllegalMove, NoPlan
from kingsolve.game.names import HOLD
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.step import Step
from kingsolve.search.budget import Budget

_POLL_SECONDS = 0.005
_WORK_PER_SECOND = 1e6  # units of work in one unit of CP-SAT's deterministic time

_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Answer:
    """The result of a solve.

    If ``complete``, the outcome is optimal, or None proves that no plan reaches the value asked for.
    """

    outcome: Outcome | None
    complete: bool


def solve_model(
    problem: RoundProblem,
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
    on_plan: Callable[[Outcome], None] = lambda outcome: None,
    on_bound: Callable[[int], None] = lambda bound: None,
) -> Answer:
    """Find the best plan within the shortlist that is worth at least ``at_least``.

    ``at_most`` must be a valid upper bound. The callbacks run in the calling thread, for each better plan
    and each upper bound that CP-SAT proves.
    """
    what_if = what_if or WhatIf()
    try:
        model = RoundModel(budget, problem, shortlist, what_if)
        exclude_ideas(model, exclude)
        if hint is not None:
            add_hint(model, hint)
        if at_least is not None:
            model.build.add(model.value >= at_least)
        if at_most is not None:
            model.build.add(model.value <= at_most)
        model.build.model.maximize(model.value)
        model.build.poll()
    except OutOfBudget:
        return Answer(None, False)

    progress = _Progress(model, on_plan, on_bound)
    solver = _make_solver(budget, threads, seed)
    status = _run(solver, model.build.model, budget, progress)
    if status == cp_model.INFEASIBLE:
        return Answer(None, True)
    if status != cp_model.OPTIMAL:
        return Answer(progress.best, False)
    proved = _nearest_int(solver.objective_value)
    if progress.best is None or progress.best.value != proved:
        raise RuntimeError(f"the model's optimum is {proved}, but its plan replays as {progress.best}")
    on_bound(proved)
    return Answer(progress.best, True)


def can_reach(
    problem: RoundProblem,
    value: int,
    without: str,
    shortlist: Shortlist | None = None,
    budget: Budget | None = None,
) -> bool:
    """Whether a plan without this puzzle theme can reach ``value``. Raises ``NoPlan`` at the limit."""
    budget, status = budget or Budget(), cp_model.UNKNOWN
    with suppress(OutOfBudget):
        model = RoundModel(budget, problem, shortlist, WhatIf(), without)
        model.build.add(model.value >= value)
        # No plan is replayed: without its ability, a character does not follow the kernels' rules.
        status = _run(_make_solver(budget, 1, 0), model.build.model, budget)
    if status == cp_model.UNKNOWN:
        raise NoPlan(f"the optimum is {value}, but the limit came before its themes were proved", False)
    return status != cp_model.INFEASIBLE


def _nearest_int(value: float) -> int:
    return math.floor(value + 0.5)


def _make_solver(budget: Budget, threads: int, seed: int) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    parameters = solver.parameters
    parameters.num_workers = threads
    parameters.random_seed = seed % 2**31
    parameters.catch_sigint_signal = False  # True would remove Python's SIGINT handler
    if math.isfinite(budget.deadline):
        parameters.max_time_in_seconds = budget.left
    if budget.work is not None:
        parameters.max_deterministic_time = budget.work / _WORK_PER_SECOND
    # One presolve rule sums coefficients in 32 bits, and past 2**31 can cut off the optimum
    # (google/or-tools#5293). Presolve merges constraints first, so small coefficients in the model would
    # not rule that out. This skips ProcessAtMostOneAndLinear, the only step that applies the rule.
    parameters.presolve_inclusion_work_limit = 0
    # On models this small, plain clause learning is faster than any of these techniques.
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    parameters.max_presolve_iterations = 1
    parameters.linearization_level = 0
    parameters.use_sat_inprocessing = False
    return solver


class _Progress(cp_model.CpSolverSolutionCallback):
    """The best plan so far. CP-SAT's threads queue events, and the calling thread runs them."""

    def __init__(
        self, model: RoundModel, on_plan: Callable[[Outcome], None], on_bound: Callable[[int], None]
    ) -> None:
        super().__init__()
        self._model, self._on_plan, self._on_bound = model, on_plan, on_bound
        self.best: Outcome | None = None
        self.events: SimpleQueue[Callable[[], None] | None] = SimpleQueue()  # None ends the solve

    def on_solution_callback(self) -> None:
        solution, value = list(self.response_proto.solution), _nearest_int(self.objective_value)
        self.events.put(lambda: self.add_solution(solution, value))

    def on_bound_callback(self, bound: float) -> None:
        if math.isfinite(bound):
            self.events.put(lambda: self._on_bound(_nearest_int(bound)))

    def add_solution(self, solution: list[int], value: int) -> None:
        """Replay a solution. A plan that is not optimal may beat its model value, but never fall below it."""
        turns = _PlanReader(self._model, solution).turns()
        try:
            outcome = self._model.problem.replay(turns)
        except IllegalMove as error:
            raise RuntimeError(f"the model's plan breaks a rule: {error}: {turns}") from error
        if outcome.value < value:
            raise RuntimeError(f"the model values a plan at {value}, but it replays as {outcome}")
        if self.best is None or outcome.value > self.best.value:
            self.best = outcome
            self._on_plan(outcome)


def _run(
    solver: cp_model.CpSolver, model: cp_model.CpModel, budget: Budget, progress: _Progress | None = None
) -> cp_model.CpSolverStatus:
    """Solve in a thread, so that this one stays free for Ctrl-C, the budget and the callbacks."""
    events = progress.events if progress else SimpleQueue()
    if progress:
        solver.best_bound_callback = progress.on_bound_callback
    results: list[cp_model.CpSolverStatus | BaseException] = []
    is_over = False

    def solve() -> None:
        if is_over:  # Ctrl-C came while this thread was starting, so nothing would stop it
            return
        try:
            results.append(solver.solve(model, progress))
        except BaseException as error:
            results.append(error)
        events.put(None)

    thread = threading.Thread(target=solve, name="kingsolve-cpsat")
    try:
        thread.start()
        while True:
            if budget.spent:
                solver.stop_search()
            try:
                event = events.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            if event is None:
                break
            event()
    finally:
        is_over = True
        # A stop that comes before the search has started is lost, so it is repeated.
        while thread.is_alive():
            solver.stop_search()
            thread.join(_POLL_SECONDS)
    if isinstance(results[0], BaseException):
        raise results[0]
    if results[0] == cp_model.MODEL_INVALID:
        raise RuntimeError(f"CP-SAT refused the model: {model.validate() or solver.solution_info()}")
    return results[0]


class _PlanReader:
    """Turns a solution (each variable's value, by index) into steps, filling in what the model left open."""

    def __init__(self, model: RoundModel, solution: Sequence[int]) -> None:
        self._model, self._solution = model, solution
        self._at = model.flights.start
        self._train = model.problem.player.train
        self._used: set[str] = set()
        self._cards = [self._take_card(self._only(laid)) for laid in model.timeline.cards.laid]
        self._links = self._place_depots()
        self._hexes = {depot: self._site(depot, link) for depot, link in self._links.items()}
        self._own = {link: self._hexes[depot] for depot, link in self._links.items() if not depot.new}

    def _value(self, number: Number) -> int:
        if isinstance(number, int):
            return number
        index: int = number.index
        return self._solution[index] if index >= 0 else 1 - self._solution[~index]

    def _chosen(self, choices: Mapping[_Key, Lit]) -> _Key | None:
        return next((key for key, lit in choices.items() if self._value(lit)), None)

    def _only(self, choices: Mapping[_Key, Lit]) -> _Key:
        (key,) = (key for key, lit in choices.items() if self._value(lit))
        return key

    def _lot(self, lots: Iterable[Lot]) -> Lot | None:
        return next((lot for lot in lots if self._value(lot.chosen)), None)

    def _take_card(self, kind: CardKind) -> str:
        card = next(card.id for card in kind if card.id not in self._used)
        self._used.add(card)
        return card

    def _place_depots(self) -> dict[Depot, RailLink]:
        existing = [depot for depot in self._model.depots.all if self._value(depot.exists)]
        links = {depot: link for depot in existing if (link := self._chosen(depot.on))}
        for depot in existing:
            if depot not in links:
                shared = self._value(depot.shared)
                free = (link for link in depot.on if not link.layers and link not in links.values())
                links[depot] = next(link for link in free if bool(link.rival) == shared)
        return links

    def _track(self, link: RailLink) -> tuple[str, ...]:
        return tuple(at for at, lit in self._model.depots.tracks[link].items() if self._value(lit))

    def _site(self, depot: Depot, link: RailLink) -> str:
        return self._chosen(depot.sites) or (self._track(link) if link.layers else link.sites)[0]

    def turns(self) -> tuple[Turn, ...]:
        steps: list[list[Step]] = [[] for _ in self._cards]
        for slot in self._model.timeline.slots:
            if isinstance(slot, Move):
                steps[slot.turn] += self._move(slot)
            elif isinstance(slot, Transfer):
                steps[slot.turn] += self._transfer(slot)
            elif isinstance(slot, Theft):
                if good := self._chosen(self._model.goods.thefts[slot]):
                    steps[slot.turn].append(self._model.goods.stealable[self._at][good])
            else:
                steps[slot.turn] += self._action(slot)
        return tuple(Turn(card, tuple(played)) for card, played in zip(self._cards, steps, strict=True))

    def _move(self, move: Move) -> Iterator[Step]:
        if not self._value(move.moves):
            return
        problem, ends = self._model.problem, self._model.flights.at[move]
        if self._value(move.adjusts):
            self._at = self._only(ends)
            yield Step("adjust", to=self._at)
            return
        extra = self._take_card(self._only(move.cards)) if move.do == "refly" else None
        anywhere = problem.board.flights(problem.player.character, extra or self._cards[move.turn], self._at)[
            0
        ]
        self._at = self._chosen(ends) or anywhere
        yield Step(move.do, card=extra, to=self._at)

    def _transfer(self, slot: Transfer) -> Iterator[Step]:
        transfer = self._model.goods.transfers.get(slot)
        if transfer is None:
            return
        if lot := self._lot(transfer.loads):
            dropped = tuple(
                (good, n) for good, count in transfer.jettison.items() if (n := self._value(count))
            )
            yield Step("load", good=lot.good, count=self._value(lot.count), jettison=dropped or None)
        elif lot := self._lot(transfer.unloads):
            yield Step("unload", good=lot.good, count=self._value(lot.count))

    def _action(self, action: Action) -> Iterator[Step]:
        """The action's step. An adjustment or an extra flight is read from the next move instead."""
        choice = self._chosen(action.choices)
        if choice == "funds":
            yield Step("funds")
        elif choice in ("airship", "train"):
            self._train += choice == "train"
            yield Step("upgrade", what=choice)
        elif choice in ("build", "track"):
            depot = self._model.depots.built[action]
            link, at = self._links[depot], self._hexes[depot]
            self._own[link] = at
            if choice == "build":
                yield Step("build", at=at)
            else:
                yield Step("track", cities=link.cities, hexes=self._track(link), at=at)
        elif choice == "transform":
            (place, good), (_, into) = map(self._only, self._model.goods.transformations[action])
            yield Step("transform", at=HOLD if place is None else self._hexes[place], good=good, into=into)
        elif choice == "ship":
            yield self._shipment(action)

    def _shipment(self, action: Action) -> Step:
        shipment = self._model.shipments[action]
        out, arrival = self._lot(shipment.departures), self._lot((*shipment.sales, *shipment.arrivals))
        assert out is not None and arrival is not None and isinstance(out.place, Depot)
        goal, sold = arrival.place, isinstance(arrival.place, str)
        cities = (goal,) if isinstance(goal, str) else self._links[goal].cities
        disguise = self._chosen(shipment.disguises.actual)
        return Step(
            "ship",
            source=self._hexes[out.place],
            good=out.good,
            count=self._value(out.count),
            via=self._model.network.route(self._links[out.place], cities, self._train, self._own),
            to=goal if isinstance(goal, str) else self._hexes[goal],
            disguise=disguise[1] if disguise else None,
            withhold=(sold and self._model.cities.withholds) or None,
            new_demand=self._chosen(shipment.picks),
        )
