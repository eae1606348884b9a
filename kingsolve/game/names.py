"""The game's fixed vocabulary. The kernels number each list in this order."""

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
