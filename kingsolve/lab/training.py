"""Fitting the long-run value from self-play: ``fit_value``."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kingsolve._kernels.search import self_play
from kingsolve.formats.read import Source
from kingsolve.formats.states import new_game
from kingsolve.formats.values import LARGEST_WEIGHT, read_value
from kingsolve.game.arguments import (
    as_int,
    check_callback,
    check_count,
    check_executor,
    check_players,
    seed_bits,
)
from kingsolve.game.errors import BadInput
from kingsolve.game.names import TURNS
from kingsolve.game.state import State, board_of, kernel_of
from kingsolve.game.value import FEATURES, GAME_TURNS, MOMENTS, Value, evaluator_for
from kingsolve.search.params import DEFAULT_PARAMS

Floats = NDArray[np.float64]

TABLES = (2, 2, 2, 2, 3, 4, 4, 5, 6, 7)  # numbers of players, as often as they are played
EXTRA_ROUNDS = 2  # of games after the last generation: one for the spreads, one for the errors

_BATCH = 50  # games in one task
_BEAM = 6
_EXPLORE = 120  # exploratory decisions in 1,000
_LAMBDA = 0.7  # of TD(lambda)
_RIDGE = 300.0  # the penalty for moving from the last generation's weights, in squared points
_GENERATIONS_KEPT = 2
_SPREADS = np.geomspace(0.1, 20, 120)
_MOST_GAMES = 100_000

# Enough for a first generation that fetches and delivers goods.
_FIRST_GUESS = {
    "for_sale": 0.7,
    "cargo_for_sale": 0.25,
    "cargo_wanted": 0.2,
    "next_unload": 0.15,
    "next_wanted_load": 0.15,
    "haul": 0.1,
    "useful_hold": 0.6,
    "best_room": 0.03,
    "forfeits": -1.5,
}


@dataclass(frozen=True)
class Games:
    """One row for each player of each game."""

    moments: NDArray[np.float32]  # by moment: seen, explored, certain points, and the features
    scores: Floats
    game: NDArray[np.int64]
    units: Floats

    @staticmethod
    def joined(parts: Sequence["Games"]) -> "Games":
        firsts = np.cumsum([0] + [part.game[-1] + 1 for part in parts])
        return Games(
            np.concatenate([part.moments for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.game + first for part, first in zip(parts, firsts, strict=False)]),
            np.concatenate([part.units for part in parts]),
        )

    def expected(self, weights: Floats, moment: int) -> Floats:
        rows = self.moments[:, moment].astype(np.float64)
        # Not a matrix product, whose rounding depends on the number of threads.
        return np.asarray(rows[:, 2] + np.einsum("ij,j->i", rows[:, 3:], weights))


def fit_value(
    *,
    games: int = 1500,
    generations: int = 8,
    seed: int = 0,
    players: Sequence[int] = TABLES,
    map: Source | None = None,
    edition: Source | None = None,
    start: Source | None = None,
    name: str = "refitted",
    executor: Executor | None = None,
    on_games: Callable[[int], object] | None = None,
) -> dict[str, Any]:
    """Fit the evaluation's weights by TD(lambda) on games of self-play.

    Args:
        games: Games in each generation.
        generations: Rounds of playing and fitting. Each plays with the weights of the one before.
        seed: The same seed gives the same weights, with any executor.
        players: Numbers of players, each as often as it should be played.
        map: The map to play on. By default, the bundled map for each number of players.
        edition: The edition to play with.
        start: The value to start from. By default, a rough guess.
        name: The name in the value file.
        executor: Runs batches of games in parallel.
        on_games: Called with the number of games in each finished batch.

    Returns:
        The contents of a value file. Its ``fit`` has the error on further games.
    """
    games = check_count("games", games, _MOST_GAMES)
    generations = check_count("generations", generations, 1000)
    players = [check_players(count) for count in players]
    check_executor(executor)
    check_callback("on_games", on_games)
    chance = random.Random(seed_bits(seed))
    tables = _tables(players, map, edition)
    value = _first_guess(name) if start is None else read_value(start)
    read_value(value.to_dict() | {"name": name})

    def play(value: Value, explore: int) -> Games:
        deals = [(chance.randrange(len(tables)), chance.getrandbits(64)) for _ in range(games)]
        batches = [deals[first : first + _BATCH] for first in range(0, games, _BATCH)]
        task, parts = partial(_play, tables, value, explore), []
        for part in executor.map(task, batches) if executor else (task(batch) for batch in batches):
            parts.append(part)
            if on_games:
                on_games(int(part.game[-1]) + 1)
        return Games.joined(parts)

    played: list[Games] = []
    for _ in range(generations):
        played = [*played, play(value, _EXPLORE)][-_GENERATIONS_KEPT:]
        value = replace(value, weights=_rounded(_regress(Games.joined(played), np.array(value.weights))))
    fresh, weights = play(value, 0), np.array(value.weights)
    value = Value(name, value.weights, _spreads(fresh, weights), _deviations(fresh, weights))
    seated = [count for count in players if any(len(table.players) == count for table in tables)]
    how = {"games": games, "generations": generations, "seed": as_int(seed), "players": seated}
    return value.to_dict() | {"fit": how | _errors(play(value, 0), weights)}


def _tables(players: Sequence[int], map: Source | None, edition: Source | None) -> list[State]:
    """The basic and the standard game for each number of players, as far as the edition has them."""
    if not players:
        raise BadInput("players: give at least one number of players")
    tables, refusal = [], None
    for count in players:
        for standard in (False, True):
            try:
                tables.append(new_game(count, standard=standard, map=map, edition=edition, setup=False))
            except BadInput as error:
                refusal = refusal or error
    if refusal and not tables:
        raise refusal
    return tables


def _first_guess(name: str) -> Value:
    row = np.array([_FIRST_GUESS.get(feature, 0.0) for feature in FEATURES])
    fading = np.minimum(1, np.arange(MOMENTS)[::-1] / (2 * TURNS))
    return Value(name, _rounded(np.outer(fading, row)), (2.0,) * GAME_TURNS, (4.0,) * GAME_TURNS)


def _rounded(weights: Floats) -> tuple[tuple[float, ...], ...]:
    rows = np.clip(weights, -LARGEST_WEIGHT, LARGEST_WEIGHT).round(4) + 0.0
    return tuple(tuple(row) for row in rows.tolist())


def _play(tables: Sequence[State], value: Value, explore: int, deals: Sequence[tuple[int, int]]) -> Games:
    parts = []
    for table, seed in deals:
        evaluator = evaluator_for(board_of(tables[table]), value)
        rows, scores = self_play.play(
            evaluator, vars(DEFAULT_PARAMS), kernel_of(tables[table]), _BEAM, explore, seed
        )
        moments = np.frombuffer(rows, np.float32).reshape(len(scores), MOMENTS, -1)
        game, units = np.zeros(len(scores), np.int64), np.full(len(scores), evaluator.unit)
        parts.append(Games(moments, np.array(scores, np.float64), game, units))
    return Games.joined(parts)


def _regress(games: Games, before: Floats) -> Floats:
    """Ridge regression for each moment from the last to the first, on TD(lambda) targets."""
    weights = before.copy()
    target, usable = games.scores, np.ones(len(games.scores), bool)
    for moment in reversed(range(MOMENTS)):
        seen, explored = games.moments[:, moment, 0] > 0, games.moments[:, moment, 1] > 0
        rows = seen & usable
        features = games.moments[rows, moment, 3:].astype(np.float64)
        residuals = (target - games.expected(before[moment], moment))[rows]
        normal = np.einsum("ij,ik->jk", features, features) + _RIDGE * np.eye(len(FEATURES))
        weights[moment] += np.linalg.solve(normal, np.einsum("ij,i->j", features, residuals))
        expected = games.expected(weights[moment], moment)
        blended = np.where(usable, _LAMBDA * target + (1 - _LAMBDA) * expected, expected)
        # What follows an exploring move says nothing about the moment before it.
        target, usable = np.where(seen, blended, target), np.where(seen, ~explored, usable)
    return weights


def _before_turn(games: Games, weights: Floats, turn: int) -> tuple[Floats, NDArray[np.bool_]]:
    """Each player's value before a turn, and which rows are of games in which all were seen then."""
    unseen = np.bincount(games.game, games.moments[:, 2 * turn, 0] == 0)
    return games.expected(weights[2 * turn], 2 * turn), unseen[games.game] == 0


def _spreads(games: Games, weights: Floats) -> tuple[float, ...]:
    """For each turn, the softmax's scale that gives the real winners the highest likelihood."""
    firsts = np.flatnonzero(np.diff(games.game, prepend=-1))
    won = games.scores == np.maximum.reduceat(games.scores, firsts)[games.game]
    spreads = []
    for turn in range(GAME_TURNS):
        values, whole = _before_turn(games, weights, turn)
        leads = (values - np.maximum.reduceat(values, firsts)[games.game]) / games.units
        scaled = np.outer(1 / _SPREADS, leads)
        totals = np.log(np.add.reduceat(np.exp(scaled), firsts, axis=1))[:, games.game]
        spreads.append(round(float(_SPREADS[np.argmax((scaled - totals)[:, won & whole].sum(axis=1))]), 3))
    return tuple(spreads)


def _residuals(games: Games, weights: Floats, turn: int) -> Floats:
    """Final scores less the values before a turn; 0 where the turn before was forfeited."""
    seen = games.moments[:, 2 * turn, 0] > 0
    return np.where(seen, games.scores - games.expected(weights[2 * turn], 2 * turn), 0)


def _deviations(games: Games, weights: Floats) -> tuple[float, ...]:
    each = [_root_mean_square(_residuals(games, weights, turn) / games.units) for turn in range(GAME_TURNS)]
    return tuple(np.clip(each, 0.01, LARGEST_WEIGHT).round(3).tolist())


def _root_mean_square(residuals: Floats) -> float:
    return float(np.sqrt(np.sum(residuals**2) / max(1, int(np.count_nonzero(residuals)))))


def _errors(games: Games, weights: Floats) -> dict[str, Any]:
    """At the start of each round: the root mean square error, and that of the score plus a constant."""
    errors, plain = [], []
    for turn in range(0, GAME_TURNS, TURNS):
        seen = games.moments[:, 2 * turn, 0] > 0
        to_come = (games.scores - games.moments[:, 2 * turn, 2])[seen]
        errors.append(round(_root_mean_square(_residuals(games, weights, turn)), 1))
        plain.append(round(float(np.std(to_come)), 1) if seen.any() else 0.0)
    return {"mean_score": round(float(games.scores.mean()), 1), "error": errors, "error_of_score": plain}
