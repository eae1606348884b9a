"""The long-run value's weights, and the kernels' tables for them on a board."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from kingsolve._kernels import features, place
from kingsolve._kernels.judge import SHAPE, Valuer
from kingsolve.game.board import Board
from kingsolve.game.names import ROUNDS, TURNS

FORMAT = "kingsolve-value/1"
FEATURES = features.NAMES + place.NAMES
MOMENTS = SHAPE[0]  # before each turn, before its action, and at the end
GAME_TURNS = ROUNDS * TURNS


@dataclass(frozen=True, eq=False)
class Value:
    """``weights`` are by moment and feature. ``spread`` turns a lead into a chance, by the turns played."""

    name: str
    weights: tuple[tuple[float, ...], ...] = field(repr=False)
    spread: tuple[float, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        by_feature = {name: [row[i] for row in self.weights] for i, name in enumerate(FEATURES)}
        return {"format": FORMAT, "name": self.name, "spread": list(self.spread), "weights": by_feature}


@lru_cache(maxsize=8)
def valuer_for(board: Board, value: Value) -> Valuer:
    return Valuer(board.tables, value.weights, value.spread)
