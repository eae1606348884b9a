from kingsolve._kernels.evaluation.access import Evaluator
from kingsolve._kernels.rules.game import Game

def play(
    valuer: Evaluator, game: Game, width: int, explore: int, seed: int
) -> tuple[bytearray, list[int]]: ...
