"""Measuring the kernels' speed, against memcpy and OpenSpiel's C++ hearts."""

import json
import random
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeVar

from kingsolve._kernels.rules import speed
from kingsolve._kernels.rules.game import Game
from kingsolve.formats.read import Source
from kingsolve.formats.states import new_game
from kingsolve.game.errors import BadInput
from kingsolve.game.state import kernel_of

Result = TypeVar("Result")

_SEED = 1
_YARDSTICK_TEXT = bytes(random.Random(_SEED).choices(range(16), k=16_000))
_YARDSTICK_JSON = json.dumps([{"a": number, "b": [1, 2, "xxx"]} for number in range(400)])


class Timing(NamedTuple):
    seconds: float
    repeats: int
    moves: int = 0


Timer = Callable[[int], Timing]  # times this many repeats of some work


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def measure_kernels(
    players: int, map: Source | None, edition: Source | None, seconds: float, trials: int = 30
) -> dict[str, Any]:
    """The kernels' figures, by their keys in the benchmark's JSON. Each trial lasts about ``seconds``."""
    start = partial(new_game, players, _SEED, map=map, edition=edition)
    state = start()
    game = kernel_of(state)
    timers: dict[str, Timer] = {
        "copy": partial(_time_loop, partial(speed.copy_states, game)),
        "memcpy": partial(_time_loop, partial(speed.copy_bytes, game.size)),
        "yardstick": time_yardstick,
        "hash": partial(_time_loop, partial(speed.hash_states, game)),
        "playout": partial(_time_playouts, kernel_of(start(setup=False))),
    }
    with suppress(BadInput):  # an edition need not have the teams' airships
        timers["standard_playout"] = partial(_time_playouts, kernel_of(start(standard=True, setup=False)))
    if find_spec("pyspiel"):
        timers["hearts"] = time_hearts
    setting = {"players": len(state.players), "map": state.map.name, "hexes": len(state.map.hexes)}
    best = best_timings(timers, trials, seconds)
    yardstick = round(best["yardstick"].seconds / best["yardstick"].repeats, 7)
    return setting | {"state_bytes": game.size, "kernels_yardstick": yardstick} | speed_figures(best)


def best_timings(timers: Mapping[str, Timer], trials: int, seconds: float) -> dict[str, Timing]:
    """Each timer's fastest trial. The timers alternate, so that machine load affects them all alike."""
    repeats = {name: _repeats_for(timer, seconds) for name, timer in timers.items()}
    rounds = [{name: timer(repeats[name]) for name, timer in timers.items()} for _ in range(trials)]
    return {name: min(timings[name] for timings in rounds) for name in timers}


def _repeats_for(timer: Timer, seconds: float) -> int:
    repeats = 1
    while (taken := min(timer(repeats).seconds for _ in range(3))) < seconds / 4:
        repeats *= 4
    return max(1, round(repeats * seconds / taken))


def speed_figures(best: Mapping[str, Timing]) -> dict[str, Any]:
    nanoseconds = {name: timing.seconds * 1e9 / timing.repeats for name, timing in best.items()}
    moves_per_s = {name: timing.moves / timing.seconds for name, timing in best.items()}
    figures = {f"{name}_ns": round(nanoseconds[name], 2) for name in ("copy", "memcpy", "hash")}
    figures["copy_vs_memcpy"] = round(nanoseconds["copy"] / nanoseconds["memcpy"], 2)
    for name in ("playout", "standard_playout"):
        if name in best:
            figures[f"{name}_moves_per_s"] = round(moves_per_s[name])
            figures[f"{name}_games_per_s"] = round(1e9 / nanoseconds[name])
            if "hearts" in best:
                figures[f"{name}_vs_hearts"] = round(moves_per_s[name] / moves_per_s["hearts"], 2)
    if "hearts" in best:
        figures["hearts_moves_per_s"] = round(moves_per_s["hearts"])
    return figures


def _time_loop(kernel: Callable[[int], object], repeats: int) -> Timing:
    return Timing(timed(lambda: kernel(repeats))[0], repeats)


def _time_playouts(start: Game, games: int) -> Timing:
    seconds, (moves, _) = timed(lambda: speed.playouts(start, games, _SEED))
    return Timing(seconds, games, moves)


def time_yardstick(repeats: int) -> Timing:
    """A fixed task with none of kingsolve's code, which shows how fast the machine is just now."""

    def task() -> None:
        for _ in range(repeats):
            # A busy core slows zlib less than it slows the searches, and json more.
            zlib.compress(_YARDSTICK_TEXT)
            json.dumps(json.loads(_YARDSTICK_JSON))

    return Timing(timed(task)[0], repeats)


def yardstick_now() -> float:
    """The yardstick's seconds. The better of two trials leaves out a cold cache or an interrupt."""
    return min(time_yardstick(1).seconds for _ in range(2))


def time_hearts(games: int) -> Timing:
    """Time random games of hearts that run wholly in C++."""
    import pyspiel

    hearts, play = pyspiel.load_game("hearts"), pyspiel.evaluate_bots
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(hearts.num_players())]
    states = [hearts.new_initial_state() for _ in range(games)]
    seconds, _ = timed(lambda: [play(state, bots, seed) for seed, state in enumerate(states)])
    # Each card dealt counts as a move. That favours hearts, since our own count leaves chance out.
    return Timing(seconds, games, sum(len(state.history()) for state in states))
