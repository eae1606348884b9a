"""Games of self-play, recorded as the features of each player at each moment."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kingsolve._kernels.search import self_play
from kingsolve.game.descriptors import describe
from kingsolve.game.names import CHARACTERS
from kingsolve.game.state import State, board_of, kernel_of
from kingsolve.game.value import FEATURES, MOMENTS, Value, evaluator_for
from kingsolve.lab.training.boards import random_table
from kingsolve.search.params import DEFAULT_PARAMS

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_LAMBDA = 0.7  # of TD(lambda)
_GAMES_A_TABLE = 3  # building a board takes as long as a game
_CHARACTER_FEATURES = [FEATURES.index(character) for character in CHARACTERS]


@dataclass(frozen=True)
class Games:
    """One row for each player of each game. The first five are by row and moment."""

    seen: Flags  # false after a forfeited turn
    explored: Flags  # an exploratory move led here
    points: Floats  # that are certain
    features: NDArray[np.float32]
    values: Floats  # by the value that played
    errors: Floats  # that it stated, in points, by row and turn
    scores: Floats
    game: NDArray[np.int64]
    units: Floats
    inputs: NDArray[np.float32]  # of the network

    @staticmethod
    def joined(parts: Sequence["Games"]) -> "Games":
        columns = {
            each.name: np.concatenate([getattr(p, each.name) for p in parts]) for each in fields(Games)
        }
        firsts = np.cumsum([0] + [part.game[-1] + 1 for part in parts])
        columns["game"] += np.repeat(firsts[:-1], [len(part.game) for part in parts])
        return Games(**columns)


class Target(NamedTuple):
    """What each row's value should be at one moment, and the rows for which that is known."""

    values: Floats
    known: Flags

    @staticmethod
    def at_end(games: Games) -> "Target":
        return Target(games.scores, np.ones(len(games.scores), bool))

    def before(self, games: Games, moment: int, expected: Floats) -> "Target":
        """The TD(lambda) target of the moment before, given the values at this one."""
        seen = games.seen[:, moment]
        blended = np.where(self.known, _LAMBDA * self.values + (1 - _LAMBDA) * expected, expected)
        # What follows an exploratory move says nothing about the moment before it.
        return Target(
            np.where(seen, blended, self.values), np.where(seen, ~games.explored[:, moment], self.known)
        )


def play(tables: Sequence[State | int], value: Value, beam: int, explore: int, seeds: Sequence[int]) -> Games:
    """A game for each seed, at one of the tables. A number is that many players on a random board."""
    parts = []
    for first in range(0, len(seeds), _GAMES_A_TABLE):
        rng = random.Random(seeds[first])
        table = rng.choice(tables)
        state = random_table(rng, table) if isinstance(table, int) else table
        parts += [
            _play_one(state, value, beam, explore, seed) for seed in seeds[first : first + _GAMES_A_TABLE]
        ]
    return Games.joined(parts)


def _play_one(state: State, value: Value, beam: int, explore: int, seed: int) -> Games:
    evaluator, seats = evaluator_for(state, value), len(state.players)
    recorded, scores = self_play.play(evaluator, vars(DEFAULT_PARAMS), kernel_of(state), beam, explore, seed)
    rows = np.frombuffer(recorded, np.float32).reshape(seats, MOMENTS, -1)
    features, board = rows[..., 4:], np.tile(describe(board_of(state), seats), (seats, 1))
    return Games(
        seen=rows[..., 0] > 0,
        explored=rows[..., 1] > 0,
        points=rows[..., 2].astype(np.float64),
        values=rows[..., 3].astype(np.float64),
        features=features,
        errors=np.tile(np.array(evaluator.error) * evaluator.unit, (seats, 1)),
        scores=np.array(scores, np.float64),
        game=np.zeros(seats, np.int64),
        units=np.full(seats, evaluator.unit),
        inputs=np.hstack([board, features[:, 0, _CHARACTER_FEATURES] > 0], dtype=np.float32),
    )
