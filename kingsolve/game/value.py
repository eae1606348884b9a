"""The long-run value's weights, and the kernels' tables for them on a board."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from kingsolve._kernels.evaluation import features
from kingsolve._kernels.evaluation.access import SHAPE, Evaluator
from kingsolve.game.board import Board
from kingsolve.game.names import ROUNDS, TURNS

FORMAT = "kingsolve-value/1"
FEATURES = features.NAMES + features.PLACE_NAMES
MOMENTS = SHAPE[0]  # before each turn, before its action, and at the end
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
def valuer_for(board: Board, value: Value) -> Evaluator:
    return Evaluator(board.tables, value.weights, value.spread)
