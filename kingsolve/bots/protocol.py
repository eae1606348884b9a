"""The interface between a bot and whatever runs it."""

import math
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, Protocol

from kingsolve.game.arguments import check_count, check_seconds, seed_bits
from kingsolve.game.errors import IllegalMove
from kingsolve.game.names import UNKNOWN
from kingsolve.game.state import State, after
from kingsolve.game.step import Step
from kingsolve.game.text import show
from kingsolve.search.budget import MAX_WORK


@dataclass(frozen=True)
class Limits:
    """The limits on one call of a bot's ``choose``.

    Attributes:
        seconds: The time left for this round's planning or for this turn, or None for no limit.
        work: The bot's option ``work``, a limit on each search that reads no clock, or None.
        seed: A new number for each step, derived from the match's seed.
    """

    seconds: float | None = None
    work: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.seconds is not None:
            object.__setattr__(self, "seconds", check_seconds("seconds", self.seconds))
        if self.work is not None:
            object.__setattr__(self, "work", check_count("work", self.work, MAX_WORK))
        object.__setattr__(self, "seed", seed_bits(self.seed))


class Bot(Protocol):
    """A player for the arena: a class that is made without arguments, once for each game."""

    def choose(self, view: State, limits: Limits) -> Step:
        """Return one legal step. It is called for every decision of the bot's seat, from set-up on.

        Args:
            view: A copy of the state with rivals' face-down cards as ``"?"``. The seat is ``view.to_move``.
            limits: The time or work that this call may use, and a seed.
        """


def playable(answer: object) -> Step:
    """Return a bot's answer if it is a Step. A state accepts the unknown card, but a bot may not lay it."""
    if not isinstance(answer, Step) or answer.card == UNKNOWN:
        raise IllegalMove(f"{show(answer)} is not a Step that can be played")
    return answer


def describe_crash(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    what = traceback.format_exception_only(error)[-1].strip()
    return f"{what} ({Path(frame.filename).name}, line {frame.lineno})"


class Search(Protocol):
    """A search of your own, which the arena and the benchmark take in place of a bot."""

    def search(self, view: State, /, *, time_limit: float | None, work: int | None, seed: int) -> Any:
        """The steps to play in a row, or an object that has them as ``steps``.

        Such an object may also have the numbers of an ``Analysis``, such as ``turns``, ``horizon`` and
        ``nodes``, which are then reported.

        Args:
            view: The game as the seat to move sees it.
            time_limit: Seconds, or None for no limit.
            work: A limit on the work, or None.
            seed: For any random choices.
        """


class Follower:
    """A bot that plays the steps of one search in a row. ``analysis`` is the last search's answer."""

    def __init__(self, think: Callable[[State, Limits], Any]) -> None:
        self.analysis: Any = None
        self._think = think
        self._steps: list[Step] = []
        self._expected: State | None = None

    def choose(self, view: State, limits: Limits) -> Step:
        if not (self._steps and view == self._expected and after(view, self._steps[0])):
            self.analysis = self._think(view, limits)
            steps = getattr(self.analysis, "steps", self.analysis)
            self._steps = list(steps) if isinstance(steps, list | tuple) and steps else [steps]
        step = self._steps.pop(0)
        self._expected = after(view, step) if isinstance(step, Step) else None
        return step


def follower_of(search: Any, depth: int | None = None) -> Follower:
    deep = {} if depth is None else {"depth": depth}
    return Follower(
        lambda view, limits: search.search(
            view, time_limit=limits.seconds, work=limits.work, seed=limits.seed, **deep
        )
    )


def statistics_of(analysis: object) -> dict[str, Any]:
    """The numbers that a search's answer has, and None for the others."""

    def number(key: str) -> float | None:
        value = getattr(analysis, key, None)
        if not isinstance(value, Real) or not math.isfinite(value):
            return None
        return round(float(value), 4) if key in ("value", "lead") else max(0, int(float(value)))

    keys = ("turns", "depth", "horizon", "nodes", "work", "simulations", "value", "lead")
    return {key: number(key) for key in keys}
