"""What a bot must provide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from kingsolve.game.arguments import check_count, check_seconds, seed_bits
from kingsolve.game.errors import IllegalMove
from kingsolve.game.names import UNKNOWN
from kingsolve.game.state import State, after
from kingsolve.game.step import Step
from kingsolve.game.text import show
from kingsolve.search.budget import MAX_WORK


@dataclass(frozen=True)
class Limits:
    """``seconds`` is what is left for this round's planning, or for this turn. None is no limit."""

    seconds: float | None = None
    work: int | None = None
    seed: int = 0  # a new one for each step

    def __post_init__(self) -> None:
        if self.seconds is not None:
            object.__setattr__(self, "seconds", check_seconds("seconds", self.seconds))
        if self.work is not None:
            object.__setattr__(self, "work", check_count("work", self.work, MAX_WORK))
        object.__setattr__(self, "seed", seed_bits(self.seed))


class Bot(Protocol):
    def choose(self, view: State, limits: Limits) -> Step:
        """One legal step for the seat ``view.to_move``."""


def playable(answer: object) -> Step:
    """A state takes an unknown card, which a bot may not lay."""
    if not isinstance(answer, Step) or answer.card == UNKNOWN:
        raise IllegalMove(f"{show(answer)} is not a Step that can be played")
    return answer


class Follower:
    """A bot made of a function that gives the steps to play in a row from a view."""

    def __init__(self, think: Callable[[State, Limits], Sequence[Step]]) -> None:
        self._think = think
        self._steps: list[Step] = []
        self._expected: State | None = None

    def choose(self, view: State, limits: Limits) -> Step:
        if not (self._steps and view == self._expected and after(view, self._steps[0])):
            self._steps = list(self._think(view, limits))
        step = self._steps.pop(0)
        self._expected = after(view, step)
        return step
