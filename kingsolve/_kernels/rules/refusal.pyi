from typing import Any

from kingsolve._kernels.rules.game import Game

def refusal(game: Game, fields: dict[str, Any]) -> tuple[str, int]: ...
