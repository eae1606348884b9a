from kingsolve._kernels.evaluation.evaluator import Evaluator
from kingsolve._kernels.rules.game import Game

def play(
    evaluator: Evaluator, params: dict[str, float], game: Game, width: int, explore: int, seed: int
) -> tuple[bytearray, list[int]]: ...
