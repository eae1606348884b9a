"""The bots ``random``, ``cpsat``, ``mcts``, ``expectimax`` and ``best``."""

import random
from dataclasses import replace
from typing import Any

from kingsolve.advice.planner import TOP_LEVEL, Planner, PlanSearch, Request
from kingsolve.best_round.cpsat import load_solver
from kingsolve.best_round.solve import solve_round
from kingsolve.bots.greedy import Greedy
from kingsolve.bots.protocol import Follower, Limits, follower_of
from kingsolve.formats.values import read_value
from kingsolve.game.errors import IllegalMove
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.value import Value
from kingsolve.search.budget import Budget
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts
from kingsolve.search.params import DEFAULT_PARAMS, SearchParams
from kingsolve.search.results import Analysis, Option


class RandomBot:
    """Every legal whole step is equally likely."""

    def choose(self, view: State, limits: Limits) -> Step:
        return random.Random(limits.seed).choice(view.legal_moves())


class CpSatBot:
    def __init__(self) -> None:
        load_solver()  # before the clock runs
        self._greedy = Greedy()
        self._round = 0
        self._turns: list[Turn] = []  # with the steps that are still to play
        self._score = 0

    def choose(self, view: State, limits: Limits) -> Step:
        position = view.position
        if position.phase not in ("planning", "turn") or position.pending:
            return self._greedy.choose(view, limits)
        if self._round != position.round:
            self._solve(view, limits, None)
        elif position.turn and ((left := self._rescored(view, position.turn)) is None or left < self._score):
            self._solve(view, limits, left)
        if position.turn is None:
            return Step("plan", card=self._turns[len(position.players[view.to_plan].cards)].card)
        turn = self._turns[position.turn - 1]
        self._turns[position.turn - 1] = Turn(turn.card, turn.steps[1:])
        return turn.steps[0] if turn.steps else Step("pass")

    def _solve(self, view: State, limits: Limits, to_beat: int | None) -> None:
        """A short solve may find less than what is left of the old plan, which then stays."""
        best = solve_round(view, time_limit=limits.seconds, work=limits.work, seed=limits.seed)
        if to_beat is None or best.score > to_beat:
            self._turns = list(best.turns)
        self._round, self._score = view.round, max(best.score, to_beat or 0)

    def _rescored(self, view: State, turn: int) -> int | None:
        """What the rest of the plan scores now, or None if it has become illegal."""
        problem = RoundProblem(view, view.to_plan)
        rest = [Turn(past.card) for past in self._turns[: turn - 1]] + self._turns[turn - 1 :]
        try:
            return problem.replay(rest).score
        except IllegalMove:
            return None


def _split(options: dict[str, Any]) -> dict[str, Any]:
    """A search's keywords, with the fields of ``SearchParams`` gathered as ``params``."""
    tuned = {key: options.pop(key) for key in vars(DEFAULT_PARAMS) if key in options}
    return options | {"params": SearchParams(**tuned)}


def mcts(depth: int | None = None, **options: Any) -> Follower:
    return follower_of(Mcts(**_split(options)), depth)


def expectimax(depth: int | None = None, **options: Any) -> Follower:
    return follower_of(Expectimax(**_split(options)), depth)


PARTS = ("cpsat", "search", "value")


def best(
    level: int = TOP_LEVEL,
    threads: int = 1,
    value: Value | None = None,
    without: str | None = None,
    **params: Any,
) -> Follower:
    """``without`` leaves out one of ``PARTS``. Without the value, a position is worth its score."""
    weights = read_value(value)
    if without == "value":
        weights = replace(weights, weights=tuple((0.0,) * len(row) for row in weights.weights))
    planner = Planner(
        level,
        threads,
        weights,
        SearchParams(**params),
        cpsat=without != "cpsat",
        rollouts=without != "search",
    )
    if planner.cpsat and level == TOP_LEVEL:
        load_solver()  # before the clock runs

    earlier = None

    def think(view: State, limits: Limits) -> Analysis:
        nonlocal earlier
        budget = Budget(limits.seconds, limits.work)
        search = planner.run(Request(view, view.to_plan, earlier=earlier), budget, limits.seed)
        earlier = earlier if search.decision.single else search.ranking.estimates[0].line
        return _analysis(search)

    return Follower(think)


def _analysis(search: PlanSearch) -> Analysis:
    """The advice compares moves only at the root, so its tree is one turn deep and has no nodes."""
    decision, best, steps = search.decision, search.ranking.estimates[0], search.steps
    horizon = decision.round_end - decision.kernel.turns_played
    return Analysis(
        engine="best",
        player=decision.seat,
        options=(Option(steps, best.win, best.score, best.lead, best.win, best.simulations),),
        line=tuple((decision.seat, step) for step in steps),
        turns=min(1, horizon),
        horizon=horizon,
        depth=len(steps),
        nodes=0,
        work=search.work,
        selective=()
        if search.ranking.exact
        else ("lines from beams and solvers", "rivals' lines from beams"),
        seconds=search.budget.elapsed,
        simulations=best.simulations,
    )
