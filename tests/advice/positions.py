"""Small positions of round 5 whose answers are known."""

_SMALL = {
    "edition": "reconstructed-1",
    "map": {
        "rows": {row: [1, 5] for row in "ABCD"},
        "factories": {"A4": "textiles", "C2": "food"},
        "links": [
            {"cities": ["Albany", "Boston"], "hexes": ["B2"]},
            {"cities": ["Boston", "Camden"], "hexes": ["C4", "D4"]},
        ],
        "cities": {
            "Albany": {"at": "B1", "wants": "textiles", "demand": 5},
            "Boston": {"at": "B3", "wants": "luxuries", "demand": 5},
            "Camden": {"at": "D5", "wants": "food", "demand": 5},
        },
    },
    "round": 5,
    "market": {"prices": {"chemicals": 5, "food": 6, "luxuries": 8, "machinery": 5, "textiles": 5}},
}
_LAST_TURN = _SMALL | {"phase": "turn", "turn": 4, "to_move": 0, "stage": "flight"}
_BLUE = {"cash": 76, "ship": "A4", "cards": ["2c", "2b", "1b", "1a"]}
_RED = {"cash": 20, "train": 2, "ship": "B2", "cards": ["1a", "1b", "2b", "2c"]}

# No goods, no free rail and top levels: only funds score, and Red wins 97 to 96.
FORCED = _SMALL | {
    "players": [
        {"cash": 20, "ship": "B2", "depots": ["B2", "D4"], "airship": 6, "train": 6},
        {"cash": 29, "ship": "A4", "depots": ["C4"], "airship": 6, "train": 6},
    ]
}

# Selling the 2 luxuries wins 77 to 76. The larger sale of textiles loses.
LAST_SALE = _LAST_TURN | {
    "players": [_RED | {"depots": {"B2": {"textiles": 3, "luxuries": 2}, "C4": {"textiles": 4}}}, _BLUE]
}

# Two luxuries bring Sebastian to 55 against 56. Only a wager that is won puts him ahead.
WAGER = _LAST_TURN | {
    "stage": "action",
    "players": [
        _RED | {"character": "sebastian", "cash": 19, "depots": {"B2": {"luxuries": 2}, "C4": {}}},
        _BLUE | {"character": "victor", "cash": 56},
    ],
}


def race(blue_at):
    """Red sells food only by loading it first at B3, which Blue wants too if it is near."""
    links = [
        {"cities": ["West", "Mid"], "hexes": ["A2", "A3"]},
        {"cities": ["Mid", "East"], "hexes": ["A5", "A6"]},
    ]
    cities = {"West": ("A1", "food"), "Mid": ("A4", "textiles"), "East": ("A7", "food")}
    return {
        "edition": "reconstructed-1",
        "map": {
            "rows": {row: [1, 40] for row in "ABC"},
            "cities": {name: {"at": at, "wants": good, "demand": 5} for name, (at, good) in cities.items()},
            "factories": {"B3": "food"},
            "links": links,
        },
        "round": 5,
        "market": {
            "prices": dict.fromkeys(["chemicals", "food", "luxuries", "machinery", "textiles"], 8),
            "face_up": {"food": 3},
        },
        "factories": {"B3": 3},
        "players": [
            {"name": "Red", "cash": 0, "ship": "B5", "depots": {"A2": {}}},
            {"name": "Blue", "cash": 0, "ship": blue_at, "depots": {"A6": {}}},
        ],
    }
