"""The fitted weights of the evaluation, and the kernels' evaluator for them on a board."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from kingsolve._kernels.evaluation import features
from kingsolve._kernels.evaluation.evaluator import Evaluator
from kingsolve._kernels.evaluation.linear import LinearEvaluator
from kingsolve.game.board import Board
from kingsolve.game.names import ROUNDS, TURNS

FORMAT = "kingsolve-value/1"
# The kernel module exports each member of its enum of features as a constant.
_NAMES = {number: name for name, number in vars(features).items() if name.isupper()}
FEATURES = tuple(_NAMES[number].lower().removeprefix("is_") for number in range(features.FEATURES))
MOMENTS = features.moments
GAME_TURNS = ROUNDS * TURNS


@dataclass(frozen=True, eq=False)
class Value:
    """``weights`` are by moment and feature. The others are in units, by the turns played: ``spread`` turns
    a lead into a chance, and ``error`` is the deviation of the final score from the value."""

    name: str
    weights: tuple[tuple[float, ...], ...] = field(repr=False)
    spread: tuple[float, ...] = field(repr=False)
    error: tuple[float, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        by_feature = {name: [row[i] for row in self.weights] for i, name in enumerate(FEATURES)}
        by_turn = {"spread": list(self.spread), "error": list(self.error)}
        return {"format": FORMAT, "name": self.name, **by_turn, "weights": by_feature}


@lru_cache(maxsize=8)
def evaluator_for(board: Board, value: Value) -> Evaluator:
    return LinearEvaluator(board.tables, value.weights, value.spread)
