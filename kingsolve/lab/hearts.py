"""OpenSpiel's C++ hearts, the yardstick for playouts."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any


def has_hearts() -> bool:
    return find_spec("pyspiel") is not None


class Hearts:
    """Random games that run wholly in C++, in three parts so that only ``play`` need be timed."""

    def __init__(self) -> None:
        import pyspiel

        self._evaluate = pyspiel.evaluate_bots
        self._game = pyspiel.load_game("hearts")
        self._bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(self._game.num_players())]

    def new_games(self, games: int) -> list[Any]:
        return [self._game.new_initial_state() for _ in range(games)]

    def play(self, games: Sequence[Any]) -> None:
        evaluate, bots = self._evaluate, self._bots
        for seed, game in enumerate(games):
            evaluate(game, bots, seed)

    @staticmethod
    def moves(games: Sequence[Any]) -> int:
        """Every action, each card dealt included. That favours hearts: our own count leaves chance out."""
        return sum(len(game.history()) for game in games)
