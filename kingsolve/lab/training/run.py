"""Fitting the evaluation from self-play, in generations: ``fit_value``."""

import os
import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from kingsolve.bots.fingerprint import build_digest, digest
from kingsolve.formats.errors import fault
from kingsolve.formats.read import Source, check_path, open_source
from kingsolve.formats.states import new_game
from kingsolve.formats.values import LARGEST_WEIGHT, read_value
from kingsolve.formats.write import make_folder, write_file
from kingsolve.game.arguments import (
    as_int,
    check_callback,
    check_count,
    check_executor,
    check_flag,
    check_players,
    seed_bits,
)
from kingsolve.game.errors import BadInput
from kingsolve.game.names import TURNS
from kingsolve.game.state import State
from kingsolve.game.value import FEATURES, GAME_TURNS, MOMENTS, FittedOn, Value, rules_digest
from kingsolve.lab.training.games import Floats, Games, play
from kingsolve.lab.training.regression import descend, regress, rounded
from kingsolve.search.params import MAX_BEAM

TABLES = (*[2] * 8, 3, 3, 4, 4, 4, 5, 6, 7)  # numbers of players, as often as they are played
EXTRA_ROUNDS = 2  # of games after the last generation: one for the spreads, one for the errors

_BATCH = 30  # games in one task
_EXPLORE = 120  # exploratory decisions in 1,000
_GENERATIONS_KEPT, _GENERATIONS_KEPT_FOR_ANY_BOARD = 2, 8
_RATES, _FINE_RATES = (
    (0.003, 0.0005),
    (0.001, 0.0003),
)  # Adam's first and last: for a new network, and an old one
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


def fit_value(
    *,
    games: int = 1500,
    generations: int = 8,
    beam: int = 8,
    seed: int = 0,
    players: Sequence[int] = TABLES,
    map: Source | None = None,
    edition: Source | None = None,
    any_board: bool = False,
    start: Source | None = None,
    name: str = "refitted",
    checkpoints: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    on_games: Callable[[int], object] | None = None,
) -> dict[str, Any]:
    """Fit the evaluation's weights by TD(lambda) on games of self-play.

    Args:
        games: Games in each generation.
        generations: Rounds of playing and fitting. Each plays with the weights of the one before.
        beam: The width of the beam that plays. A wider one plays more like the advice, and takes longer.
        seed: The same seed gives the same weights, with any executor.
        players: Numbers of players, each as often as it should be played.
        map: The map to play on. By default, the bundled map for each number of players.
        edition: The edition to play with.
        any_board: Play on random maps and editions, and fit the network that adapts the weights to a board.
            Otherwise the value is refused for other maps, editions and numbers of players than those played.
        start: The value to start from. By default, a rough guess.
        name: The name in the value file.
        checkpoints: A folder that keeps each generation's value. The same call resumes from it.
        executor: Runs batches of games in parallel.
        on_games: Called with the number of games in each finished or skipped batch.

    Returns:
        The contents of a value file. Its ``fit`` has the error on further games.
    """
    games = check_count("games", games, _MOST_GAMES)
    generations, any_board = check_count("generations", generations, 1000), check_flag("any_board", any_board)
    if not (players := [check_players(count) for count in players]):
        raise BadInput("players: give at least one number of players")
    if any_board and not (map is None and edition is None):
        raise BadInput("any_board: it makes its own maps and editions, so give neither")
    beam = check_count("beam", beam, MAX_BEAM)
    check_executor(executor)
    check_callback("on_games", on_games)
    bits, report = seed_bits(seed), on_games or (lambda _: None)
    states = [] if any_board else _tables(players, map, edition)
    tables: Sequence[State | int] = states or players
    given = _first_guess() if start is None else read_value(start)
    named = read_value(given.to_dict() | {"name": name})
    first = replace(named, fitted_on=_fitted_on(states), specialist=None)
    seated = [count for count in players if any_board or any(len(state.players) == count for state in states)]
    how: dict[str, Any] = {"games": games, "generations": generations, "beam": beam, "seed": as_int(seed)}
    how |= {"players": seated, "start": given.name, "any_board": any_board}
    folder = _Checkpoints(checkpoints, digest((build_digest(), how, first.to_dict())))

    def played(value: Value, generation: int) -> Games:
        rng = random.Random(f"{bits} {generation}")
        seeds = [rng.getrandbits(64) for _ in range(games)]
        batches = [seeds[at : at + _BATCH] for at in range(0, games, _BATCH)]
        task, parts = partial(play, tables, value, beam, _EXPLORE * (generation < generations)), []
        for part in executor.map(task, batches) if executor else (task(batch) for batch in batches):
            parts.append(part)
            report(int(part.game[-1]) + 1)
        return Games.joined(parts)

    values, kept = [first, *folder.load(generations)], list[Games]()
    most = _GENERATIONS_KEPT_FOR_ANY_BOARD if any_board else _GENERATIONS_KEPT
    for generation in range(generations):
        # Games repeat exactly, so a resumed fit plays the kept generations again instead of storing them.
        if len(values) > min(generations, generation + most):
            report(games)
            continue
        kept = [*kept, played(values[generation], generation)][-most:]
        if generation + 1 == len(values):
            if any_board:
                high, low = _FINE_RATES if first.network else _RATES
                rate = high + (low - high) * generation / generations
                rng = np.random.default_rng([bits, generation])
                values.append(descend(Games.joined(kept), values[-1], rate, rng))
            else:
                values.append(regress(Games.joined(kept), values[-1]))
            folder.save(generation + 1, values[-1])
    value, fresh = values[-1], played(values[-1], generations)
    scales = fresh.errors / value.error  # by row and turn: a unit, times the network's scale
    value = replace(value, spread=_spreads(fresh, scales), error=_deviations(fresh, scales))
    return value.to_dict() | {"fit": how | _errors(played(value, generations + 1))}


class _Checkpoints:
    """A value file for each generation, marked with a digest of all that decides the fit."""

    def __init__(self, folder: str | os.PathLike[str] | None, key: str) -> None:
        self._folder, self._mark = folder, {"checkpoint": key}
        if folder is not None:
            check_path("checkpoints", folder)
            make_folder(folder)

    def _file(self, generation: int) -> Path:
        return Path(self._folder or "", f"generation-{generation}.json")

    def load(self, generations: int) -> list[Value]:
        values = list[Value]()
        for generation in range(1, generations + 1) if self._folder is not None else ():
            if (file := self._file(generation)).exists():
                if open_source(file, "checkpoints").data.get("fit") != self._mark:
                    raise fault(str(file), "", "is from other settings or other code; use another folder")
                if generation == len(values) + 1:
                    values.append(read_value(file))
        return values

    def save(self, generation: int, value: Value) -> None:
        if self._folder is not None:
            write_file(value.to_dict() | {"fit": self._mark}, self._file(generation))


def _tables(players: Sequence[int], map: Source | None, edition: Source | None) -> list[State]:
    """The basic and the standard game for each number of players, as far as the edition has them."""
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


def _fitted_on(states: Sequence[State]) -> FittedOn | None:
    if not states:
        return None
    maps: dict[str, list[int]] = {}
    for key, seats in sorted({(rules_digest(state.map), len(state.players)) for state in states}):
        maps.setdefault(key, []).append(seats)
    return FittedOn(rules_digest(states[0].edition), maps)


def _first_guess() -> Value:
    row = np.array([_FIRST_GUESS.get(feature, 0.0) for feature in FEATURES])
    fading = np.minimum(1, np.arange(MOMENTS)[::-1] / (2 * TURNS))
    return Value("guess", rounded(np.outer(fading, row)), (2.0,) * GAME_TURNS, (4.0,) * GAME_TURNS)


def _spreads(games: Games, scales: Floats) -> tuple[float, ...]:
    """For each turn, the softmax's scale that gives the real winners the highest likelihood."""
    firsts = np.flatnonzero(np.diff(games.game, prepend=-1))
    won = games.scores == np.maximum.reduceat(games.scores, firsts)[games.game]
    spreads = []
    for turn in range(GAME_TURNS):
        values = games.values[:, 2 * turn]
        all_seen = np.logical_and.reduceat(games.seen[:, 2 * turn], firsts)[games.game]
        leads = (values - np.maximum.reduceat(values, firsts)[games.game]) / scales[:, turn]
        scaled = np.outer(1 / _SPREADS, leads)
        totals = np.log(np.add.reduceat(np.exp(scaled), firsts, axis=1))[:, games.game]
        spreads.append(round(float(_SPREADS[np.argmax((scaled - totals)[:, won & all_seen].sum(axis=1))]), 3))
    return tuple(spreads)


def _residuals(games: Games, turn: int) -> Floats:
    """Final scores less the values before a turn; 0 where the turn before was forfeited."""
    return np.where(games.seen[:, 2 * turn], games.scores - games.values[:, 2 * turn], 0)


def _deviations(games: Games, scales: Floats) -> tuple[float, ...]:
    each = [_root_mean_square(_residuals(games, turn) / scales[:, turn]) for turn in range(GAME_TURNS)]
    return tuple(np.clip(each, 0.01, LARGEST_WEIGHT).round(3).tolist())


def _root_mean_square(residuals: Floats) -> float:
    return float(np.sqrt(np.sum(residuals**2) / max(1, int(np.count_nonzero(residuals)))))


def _errors(games: Games) -> dict[str, Any]:
    """At the start of each round: the root mean square error, and that of the score plus a constant."""
    errors, plain = [], []
    for turn in range(0, GAME_TURNS, TURNS):
        seen = games.seen[:, 2 * turn]
        to_come = (games.scores - games.points[:, 2 * turn])[seen]
        errors.append(round(_root_mean_square(_residuals(games, turn)), 1))
        plain.append(round(float(np.std(to_come)), 1) if seen.any() else 0.0)
    return {"mean_score": round(float(games.scores.mean()), 1), "error": errors, "error_of_score": plain}
