from collections.abc import Sequence
from typing import Any

from kingsolve._kernels.native import Game

def list_steps(
    game: Game,
    most: int,
    kinds: Sequence[int] | None = None,
    like: dict[str, int] | None = None,
    few_counts: bool = False,
    one_way: bool = False,
) -> list[dict[str, Any]]: ...
def perft(game: Game, depth: int) -> int: ...
