"""What a player sees now, and what they remember."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kingsolve.adapters.spaces import Spaces, observe


class Sight:
    def __init__(self, spaces: Spaces) -> None:
        self._spaces = spaces
        self.tensor = np.zeros(spaces.size, np.float32)
        self.dict = spaces.split(self.tensor)

    def set_from(self, state: Any, player: int) -> None:
        self.tensor[:] = observe(self._spaces, state.course.game, player)

    def string_from(self, state: Any, player: int) -> str:
        """The tensor's entries that are not zero, as place:value."""
        seen = observe(self._spaces, state.course.game, player)
        places = np.flatnonzero(seen)
        return " ".join(map("{}:{:.0f}".format, places.tolist(), seen[places].tolist()))


class Memory:
    """Every action so far, with a ``?`` for each rival's card that is still face down. It has no tensor."""

    def __init__(self) -> None:
        self.tensor = None
        self.dict: dict[str, NDArray[np.float32]] = {}

    def set_from(self, state: Any, player: int) -> None:
        """There is no tensor to fill."""

    def string_from(self, state: Any, player: int) -> str:
        return f"seat {player}: {state.course.known_to(player)}"
