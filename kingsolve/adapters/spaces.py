"""The numbers of actions and the layout of observations, which OpenSpiel and PettingZoo share."""

import math

import numpy as np
from numpy.typing import NDArray

from kingsolve._kernels.rules.environment import Observer
from kingsolve._kernels.rules.game import CODES, Game
from kingsolve.game.arguments import as_int
from kingsolve.game.errors import BadInput
from kingsolve.game.names import CHARACTERS, GOODS, SEAT_NAMES, TEAMS
from kingsolve.game.state import State, board_of, kernel_of
from kingsolve.game.text import plain, show

VERSION = 1  # any change to the numbers or the layout needs a new one
FORMAT = f"kingsolve-actions/{VERSION}"  # of a pickled game
FIRST_CARD = CODES["card"]

_COUNTS = CODES["city"] - CODES["count"]
_SIMPLE = (
    *("pass", "yes", "funds", "build", "upgrade airship", "upgrade train", "ship", "adjust", "transform"),
    *("track", "refly", "steal", "hold", f"{_COUNTS} more"),
)


def check_format(format: str) -> None:
    if format != FORMAT:
        raise BadInput(f"format: this game was stored as {show(format)}, and this version reads {FORMAT!r}")


def action_number(action: object) -> int:
    """An action as the kernels take it. Whether it is legal is for them to say."""
    number = as_int(action)
    if number is None or not -(2**63) <= number < 2**63:
        raise BadInput(f"action: {show(action)} is not the number of an action")
    return number


def rewards(scores: NDArray[np.int64]) -> NDArray[np.float64]:
    """Zero-sum rewards from final scores (last axis: seats). A sole winner gets 1; tied winners share."""
    seats, won = scores.shape[-1], scores == scores.max(axis=-1, keepdims=True)
    shares: NDArray[np.float64] = won / won.sum(axis=-1, keepdims=True)
    return np.asarray((seats * shares - 1) / (seats - 1))


class Spaces:
    """The actions and observations of all games with one state's map, edition and number of seats.

    Attributes:
        version: Changes with any change to the actions' numbers or the observations' layout.
        actions: A name for each action.
        size: An observation's length.
        shapes: The names and shapes of an observation's parts, in order.
    """

    version = VERSION

    def __init__(self, state: State) -> None:
        self._state, self._observer = state.copy(), Observer(kernel_of(state))
        self.size = self._observer.size
        self.shapes = dict(self._observer.parts)
        self.actions = _action_names(state)

    def __reduce__(self) -> tuple[object, ...]:
        return Spaces, (self._state,)

    def split(self, observation: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        """The named parts of ``observation``, which may be a batch, as NumPy views."""
        if observation.shape[-1:] != (self.size,):
            raise BadInput(f"observation: its shape is {observation.shape}, and must end in {self.size}")
        parts, first = {}, 0
        for name, shape in self.shapes.items():
            last = first + math.prod(shape)
            parts[name] = observation[..., first:last].reshape(*observation.shape[:-1], *shape)
            first = last
        return parts


def observe(spaces: Spaces, game: Game, seat: int) -> NDArray[np.float32]:
    seen = np.zeros(spaces.size, np.float32)
    spaces._observer.observe(game, seat, seen)
    return seen


def _action_names(state: State) -> tuple[str, ...]:
    board = board_of(state)
    names = [
        *_SIMPLE,
        *(f"{verb} {good}" for verb in ("load", "unload") for good in GOODS),
        *GOODS,
        *(f"seat {seat}" for seat in range(len(SEAT_NAMES))),
        *TEAMS,
        *CHARACTERS,
    ]
    ranges = (
        ([f"card {card}" for card in board.cards], CODES["count"]),
        ([f"count {count + 1}" for count in range(_COUNTS)], CODES["city"]),
        ([f"city {plain(city)}" for city in board.cities], CODES["link"]),
        ([f"link {link}" for link in range(CODES["hex"] - CODES["link"])], CODES["hex"]),
    )
    for used, end in ranges:
        names += used
        names += [f"unused {number}" for number in range(len(names), end)]
    return (*names, *(f"hex {at}" for at in board.hexes))
