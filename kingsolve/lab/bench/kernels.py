"""The speed of the kernels."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from kingsolve._kernels.rules import speed
from kingsolve._kernels.rules.game import Game
from kingsolve.formats.read import Source
from kingsolve.formats.states import new_game
from kingsolve.game.errors import BadInput
from kingsolve.game.state import kernel_of
from kingsolve.lab.hearts import Hearts, has_hearts

Result = TypeVar("Result")


@dataclass(frozen=True)
class Lap:
    seconds: float
    repeats: int
    moves: int = 0

    @property
    def nanoseconds(self) -> float:
        return self.seconds * 1e9 / self.repeats

    @property
    def repeats_per_s(self) -> float:
        return self.repeats / self.seconds

    @property
    def moves_per_s(self) -> float:
        return self.moves / self.seconds


Loop = Callable[[int], Lap]  # does its work this many times


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def best_laps(loops: Mapping[str, Loop], laps: int, lap_seconds: float) -> dict[str, Lap]:
    """Each loop's fastest lap. The loops take turns, so that a slow spell falls on them all alike."""
    repeats = {name: _repeats_for(loop, lap_seconds) for name, loop in loops.items()}
    rounds = [{name: loop(repeats[name]) for name, loop in loops.items()} for _ in range(laps)]
    return {name: min((round[name] for round in rounds), key=lambda lap: lap.seconds) for name in loops}


def _repeats_for(loop: Loop, seconds: float) -> int:
    repeats = 1
    while (taken := min(loop(repeats).seconds for _ in range(3))) < seconds / 4:
        repeats *= 4
    return max(1, round(repeats * seconds / taken))


SEED = 1


def measure_kernels(
    players: int = 4,
    map: Source | None = None,
    edition: Source | None = None,
    *,
    laps: int = 30,
    lap_seconds: float = 0.015,
) -> dict[str, Any]:
    """The figures of ``kingsolve bench``, by their keys in its JSON."""
    table = partial(new_game, players, SEED, map=map, edition=edition)
    state = table()
    game = kernel_of(state)
    loops = {
        "copy": _repeating(partial(speed.copy_states, game)),
        "memcpy": _repeating(partial(speed.copy_bytes, game.size)),
        "hash": _repeating(partial(speed.hash_states, game)),
        "playout": _playing(kernel_of(table(setup=False))),
    }
    with suppress(BadInput):  # an edition need not have the teams' airships
        loops["standard_playout"] = _playing(kernel_of(table(standard=True, setup=False)))
    if has_hearts():
        loops["hearts"] = _playing_hearts(Hearts())
    setting = {"players": len(state.players), "map": state.map.name, "hexes": len(state.map.hexes)}
    return setting | {"state_bytes": game.size} | _figures(best_laps(loops, laps, lap_seconds))


def _figures(best: dict[str, Lap]) -> dict[str, Any]:
    figures = {f"{name}_ns": round(best[name].nanoseconds, 2) for name in ("copy", "memcpy", "hash")}
    figures["copy_vs_memcpy"] = round(best["copy"].nanoseconds / best["memcpy"].nanoseconds, 2)
    for name in ("playout", "standard_playout"):
        if name in best:
            figures[f"{name}_moves_per_s"] = round(best[name].moves_per_s)
            figures[f"{name}_games_per_s"] = round(best[name].repeats_per_s)
            if "hearts" in best:
                figures[f"{name}_vs_hearts"] = round(best[name].moves_per_s / best["hearts"].moves_per_s, 2)
    if "hearts" in best:
        figures["hearts_moves_per_s"] = round(best["hearts"].moves_per_s)
    return figures


def _repeating(kernel: Callable[[int], object]) -> Loop:
    return lambda repeats: Lap(timed(lambda: kernel(repeats))[0], repeats)


def _playing(start: Game) -> Loop:
    def loop(games: int) -> Lap:
        seconds, (moves, _) = timed(lambda: speed.playouts(start, games, SEED))
        return Lap(seconds, games, moves)

    return loop


def _playing_hearts(hearts: Hearts) -> Loop:
    def loop(count: int) -> Lap:
        games = hearts.new_games(count)
        seconds, _ = timed(lambda: hearts.play(games))
        return Lap(seconds, count, hearts.moves(games))

    return loop
