"""The colours and letters that stand for goods and players."""

from typing import NamedTuple

from kingsolve.game.names import SEAT_NAMES
from kingsolve.game.state import State

INK, FAINT, PAPER, WHITE = "#26303b", "#6f6a5c", "#fbf8f0", "#fff"
LAND, BORDER, RAIL, FLIGHT = "#efe8d2", "#d9cfb2", "#8a7b66", "#16357a"


class Look(NamedTuple):
    fill: str
    second: str  # a good's pale tint, or the ink that reads on a player's colour
    terminal: int  # of the 256 colours; each reads on a dark and on a light ground


GOOD_LOOKS = {
    "chemicals": Look("#00889b", "#c9e8ea", 37),
    "food": Look("#3f8f29", "#d6ebc0", 70),
    "luxuries": Look("#a63ba0", "#efd5ec", 170),
    "machinery": Look("#4d5d78", "#d5dbe6", 103),
    "textiles": Look("#d2620a", "#fadbb8", 172),
}

_SEAT_LOOKS = (
    Look("#cf2f2f", WHITE, 196),
    Look("#2468d4", WHITE, 33),
    Look("#1d8043", WHITE, 34),
    Look("#f4cf2c", INK, 178),
    Look("#7744b8", WHITE, 135),
    Look("#f7922e", INK, 208),
    Look(WHITE, INK, 246),
)


def seat_looks(state: State) -> list[Look]:
    """A player who is named after a colour has that colour, at any seat."""
    free = dict(zip(SEAT_NAMES, _SEAT_LOOKS, strict=True))
    named = [free.pop(player.name.title(), None) for player in state.players]
    return [look or free.pop(next(iter(free))) for look in named]


def seat_letters(state: State) -> list[str]:
    """The players' initials or, unless those tell them apart, their seats."""
    initials = [player.name[:1].upper() for player in state.players]
    if len(set(initials)) == len(initials) and all(len(i) == 1 and "A" <= i <= "Z" for i in initials):
        return initials
    return [str(seat) for seat in range(len(initials))]
