"""Playing out the steps of one search, for as long as nothing else happens."""

from collections.abc import Callable, Sequence

from kingsolve.game.state import State, after
from kingsolve.game.step import Step
from kingsolve.lab.bots.protocol import Limits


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
