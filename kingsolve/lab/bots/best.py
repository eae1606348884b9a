"""The bot ``best``: what ``suggest_plan`` and ``suggest_move`` would play."""

from collections.abc import Sequence
from dataclasses import replace

from kingsolve.advice.deliberation import TOP_LEVEL, Deliberation, Method
from kingsolve.formats.fitted import read_value
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.value import Value
from kingsolve.lab.bots.following import Follower
from kingsolve.lab.bots.protocol import Limits
from kingsolve.planner.loading import load_solver
from kingsolve.search.budget import Budget

PARTS = ("cpsat", "search", "value")


def best(
    level: int = TOP_LEVEL, threads: int = 1, value: Value | None = None, without: str | None = None
) -> Follower:
    """``without`` leaves out one of ``PARTS``. Without the value, a position is worth its score."""
    weights = read_value(value)
    if without == "value":
        weights = replace(weights, weights=tuple((0.0,) * len(row) for row in weights.weights))
    method = Method(level, threads, weights, cpsat=without != "cpsat", search=without != "search")
    if method.cpsat and level == TOP_LEVEL:
        load_solver()  # before the clock runs

    earlier = None

    def think(view: State, limits: Limits) -> Sequence[Step]:
        nonlocal earlier
        budget = Budget(limits.seconds, limits.work)
        thought = Deliberation(view, view.to_plan, method, budget, limits.seed, earlier=earlier)
        earlier = earlier if thought.decision.single else thought.best
        return thought.steps

    return Follower(think)
