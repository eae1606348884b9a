"""Valid inputs to start from, and a way to change one thing in them."""

import copy
import tomllib
from pathlib import Path

import pytest

from kingsolve.formats.editions import read_edition
from kingsolve.game.errors import BadInput
from kingsolve.game.names import GOODS

CASES = Path(__file__).parent.parent / "cases"
EXAMPLE = tomllib.loads((CASES / "example.toml").read_text())
EDITION = read_edition("reconstructed-1").to_dict()
MAP = EXAMPLE["map"]
GONE = object()
PLAIN = ["1a", "1b", "2b", "2c"]
SPECIAL_FIRST = ["special", *PLAIN[1:]]


def changed(data, changes):
    """A copy with new values at dotted paths, such as ``players.0.cash``."""
    data = copy.deepcopy(data)
    for path, value in changes.items():
        *outer, last = (int(key) if key.isdigit() else key for key in path.split("."))
        part = data
        for key in outer:
            part = part[key]
        if value is GONE:
            del part[last]
        else:
            part[last] = copy.deepcopy(value)
    return data


def refusal(read, *source):
    with pytest.raises(BadInput) as error:
        read(*source)
    return str(error.value)


def cast(first, second):
    return {"players.0.character": first, "players.1.character": second}


# Red is about to fly the round's first card.
TURN = changed(
    EXAMPLE,
    {"phase": "turn", "turn": 1, "to_move": 0, "stage": "flight"}
    | {"players.0.cards": PLAIN, "players.1.cards": ["3b", "?", "?", "?"]},
)

SET_UP = changed(
    EXAMPLE,
    {"phase": "opening", "round": 1, "market": {"prices": dict.fromkeys(GOODS, 4)}, "cities": {}}
    | {"factories": {"A4": 1, "C2": 1}, "players": [{"cash": 12}, {"cash": 12}]}
    | {"map.links": [*MAP["links"], {"cities": ["Albany", "Boston"], "hexes": ["A2", "A3"]}]},
)

FUNDS = {"do": "funds"}
PLAN = {
    "player": 0,
    "turns": [
        {
            "card": "1a",
            "steps": [{"do": "fly", "to": "C2"}, {"do": "load", "good": "food", "count": 2}, FUNDS],
        },
        {"card": "2b", "steps": [{"do": "fly", "to": "C4"}, FUNDS]},
        {"card": "2c", "steps": [{"do": "fly", "to": "C2"}, FUNDS]},
        {"card": "1b", "steps": [{"do": "fly", "to": "B2"}, FUNDS]},
    ],
}
