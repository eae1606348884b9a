from typing import Any

from kingsolve._kernels.evaluation.access import Evaluator
from kingsolve._kernels.rules.game import Game

def objective_slopes(valuer: Evaluator, game: Game, seat: int) -> dict[str, Any]: ...
