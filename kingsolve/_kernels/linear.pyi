from typing import Any

from kingsolve._kernels.judge import Valuer
from kingsolve._kernels.native import Game

def slopes(valuer: Valuer, game: Game, seat: int) -> dict[str, Any]: ...
