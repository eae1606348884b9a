from typing import Any

from kingsolve._kernels.rules.game import Game
from kingsolve._kernels.rules.geometry import Tables

class Evaluator:
    tables: Tables
    spread: list[float]
    error: list[float]
    @property
    def unit(self) -> float: ...
    def values(self, game: Game) -> list[float]: ...

def objective_slopes(evaluator: Evaluator, game: Game, seat: int) -> dict[str, Any]: ...
