"""What a bot is: an object, made anew for each game, that answers a view with a step."""

from dataclasses import dataclass
from typing import Protocol

from kingsolve.game.errors import IllegalMove
from kingsolve.game.names import UNKNOWN
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import show


@dataclass(frozen=True)
class Limits:
    """``seconds`` is what is left for this round's planning, or for this turn. None is no limit."""

    seconds: float | None = None
    work: int | None = None
    seed: int = 0  # a new one for each step


class Bot(Protocol):
    def choose(self, view: State, limits: Limits) -> Step:
        """One legal step for the seat ``view.to_move``."""


def playable(answer: object) -> Step:
    """A state takes an unknown card, which a bot may not lay."""
    if not isinstance(answer, Step) or answer.card == UNKNOWN:
        raise IllegalMove(f"{show(answer)} is not a Step that can be played")
    return answer
