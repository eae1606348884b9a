"""Timing several loops against each other on a machine that is busy with other things."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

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
