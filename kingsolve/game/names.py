"""The game's fixed vocabulary."""

from typing import NamedTuple

GOODS = ("chemicals", "food", "luxuries", "machinery", "textiles")

# In rank order.
TEAMS = ("imperial", "da-vinci", "sphinx", "rose-throne", "ace", "sky-castle", "godfather")

# Two for each team.
CHARACTERS = (
    *("harvey", "reginald"),
    *("aurelia", "isaac"),
    *("victor", "eva"),
    *("flora", "bishop"),
    *("sebastian", "corey"),
    *("clint", "eli"),
    *("thaddeus", "ezekiel"),
)
TEAM_OF = {character: TEAMS[index // 2] for index, character in enumerate(CHARACTERS)}
TOKEN_HOLDERS = ("aurelia", "isaac", "eva", "corey")

PHASES = ("start", "teams", "characters", "opening", "market", "planning", "reveal", "turn", "upkeep", "over")
SET_UP = PHASES[: PHASES.index("market")]
STAGES = (
    "takeoff",
    "flight",
    "layover",
    "second_flight",
    "theft",
    "transfer",
    "action",
    "second_transfer",
    "second_action",
    "last_transfer",
    "done",
)

FLIGHTS = ("fly", "refly", "adjust")  # the steps that move the airship

SEAT_NAMES = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange", "White")

SPECIAL = "special"
UNKNOWN = "?"
HOLD = "hold"

ROUNDS = 5
TURNS = 4
LEVELS = 6
DEPOTS = 10
TOKENS = 5
TILES_A_ROUND = 3


class Special(NamedTuple):
    effect: str
    speed: str | None = None  # where one number does not say it


SPECIALS = {
    "imperial": Special("speed 0, the transfer, then two actions"),
    "da-vinci": Special("speed 7 without turning", "7 straight"),
    "sphinx": Special("speed 2, and one shipment that does not use the action"),
    "rose-throne": Special("two flights of speed 2, each with its transfer, then one action", "2 and 2"),
    "ace": Special("any speed from 0 to 3", "0 to 3"),
    "sky-castle": Special("speed 6"),
    "godfather": Special("any speed from 0 to 2, and may steal a good from a rival where it ends", "0 to 2"),
}
