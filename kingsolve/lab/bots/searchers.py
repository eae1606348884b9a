"""The bots ``mcts`` and ``expectimax``. Each keeps one engine, and so its tree or table, for its game."""

from collections.abc import Sequence

from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.value import Value
from kingsolve.lab.bots.following import Follower
from kingsolve.lab.bots.protocol import Limits
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts


def mcts(depth: int | None = None, value: Value | None = None, threads: int = 1) -> Follower:
    return _follower(Mcts(threads=threads, value=value), depth)


def expectimax(depth: int | None = None, value: Value | None = None) -> Follower:
    return _follower(Expectimax(value=value), depth)


def _follower(engine: Mcts | Expectimax, depth: int | None) -> Follower:
    def think(view: State, limits: Limits) -> Sequence[Step]:
        found = engine.search(
            view, time_limit=limits.seconds, work=limits.work, depth=depth, seed=limits.seed
        )
        return found.steps

    return Follower(think)
