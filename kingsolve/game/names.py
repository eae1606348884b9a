"""The game's fixed names and numbers. Tuples of names are indexed by the kernels' numbers."""

from typing import NamedTuple

from kingsolve._kernels.core import constants

GOODS = ("chemicals", "food", "luxuries", "machinery", "textiles")
TEAMS = constants.TEAMS  # in rank order
CHARACTERS = constants.CHARACTERS  # two for each team
TEAM_OF = {character: TEAMS[index // 2] for index, character in enumerate(CHARACTERS)}
TOKEN_HOLDERS = constants.TOKEN_HOLDERS

PHASES, STAGES = constants.PHASES, constants.STAGES
SET_UP = PHASES[: PHASES.index("market")]
IN_ROUND = ("planning", "reveal", "turn")
FLIGHTS = ("fly", "refly", "adjust")  # the steps that move the airship

SEAT_NAMES = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange", "White")

SPECIAL = "special"
UNKNOWN = "?"
HOLD = "hold"

ROUNDS, TURNS, LEVELS = constants.ROUNDS, constants.TURNS, constants.LEVELS
DEPOTS, TOKENS, TILES_A_ROUND = constants.DEPOTS, constants.TOKENS, constants.TILES_A_ROUND


class Special(NamedTuple):
    effect: str
    speed: str | None = None  # as text, if it is not a single number


SPECIALS = {
    "imperial": Special("speed 0, the transfer, then two actions"),
    "da-vinci": Special("speed 7 without turning", "7 straight"),
    "sphinx": Special("speed 2, and one shipment that does not use the action"),
    "rose-throne": Special("two flights of speed 2, each with its transfer, then one action", "2 and 2"),
    "ace": Special("any speed from 0 to 3", "0 to 3"),
    "sky-castle": Special("speed 6"),
    "godfather": Special("any speed from 0 to 2, and may steal a good from a rival where it ends", "0 to 2"),
}
