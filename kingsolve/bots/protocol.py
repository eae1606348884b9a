"""The interface between a bot and whatever runs it."""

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


class Follower:
    """A bot that plays the steps from ``search``, and searches again if the game departs from them."""

    def __init__(self, search: Callable[[State, Limits], Sequence[Step]]) -> None:
        self._search = search
        self._steps: list[Step] = []
        self._expected: State | None = None

    def choose(self, view: State, limits: Limits) -> Step:
        if not (self._steps and view == self._expected and after(view, self._steps[0])):
            self._steps = list(self._search(view, limits))
        step = self._steps.pop(0)
        self._expected = after(view, step)
        return step
