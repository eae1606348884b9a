from kingsolve._kernels.judge import Valuer
from kingsolve._kernels.native import Game

def play(valuer: Valuer, game: Game, width: int, explore: int, seed: int) -> tuple[bytearray, list[int]]: ...
