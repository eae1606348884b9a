"""A small map to compose positions on, and short ways to write steps and expectations.

         1     2     3     4     5     6     7     8     9
    A    .     .     .     .     .     .     .     .     .
    B       .     .     .     .     .     .     .     .     .
    C  Albany  =     =   Boston  =     =   Camden  =   Dayton
    D       =     =     =     .     .     .     .     .     .
    E    .     .     .   Easton  .     .     .     .     .
    F       .     .     .     .     .     .     .     .     .
    G    .     .     .     .     .     .     .     .     .

C2-C3 and D1-D2-D3 both join Albany to Boston. No link reaches Easton. A2 makes food and A4 textiles.
"""

import re

import pytest

import kingsolve
from kingsolve.game.refusal import MESSAGES
from tests import reference
from tests.reference.position import GOODS

from .known_cases import EDITION

MAP = {
    "name": "Main line",
    "rows": {row: [1, 9] for row in "ABCDEFG"},
    "cities": {
        "Albany": {"at": "C1", "wants": "food", "demand": 5},
        "Boston": {"at": "C4", "wants": "textiles", "demand": 5},
        "Camden": {"at": "C7", "wants": "food", "demand": 5},
        "Dayton": {"at": "C9", "wants": "luxuries", "demand": 5},
        "Easton": {"at": "E4", "wants": "machinery", "demand": 5},
    },
    "factories": {"A2": "food", "A4": "textiles"},
    "links": [
        {"cities": ["Albany", "Boston"], "hexes": ["C2", "C3"]},
        {"cities": ["Albany", "Boston"], "hexes": ["D1", "D2", "D3"]},
        {"cities": ["Boston", "Camden"], "hexes": ["C5", "C6"]},
        {"cities": ["Camden", "Dayton"], "hexes": ["C8"]},
    ],
}
# Food sells for $6, textiles for $5 and the rest for $4. The discard pile has one tile of each good.
MARKET = {
    "prices": dict.fromkeys(GOODS, 4) | {"food": 6, "textiles": 5},
    "face_up": {"food": 2, "textiles": 1},
}
SLOW_CARDS = ["3c", "3b", "2c", "2b"]
FUNDS = {"do": "funds"}
PASS = {"do": "pass"}
_PATTERNS = {
    code: re.compile(".+".join(map(re.escape, re.split(r"\{.*?\}", template))))
    for code, template in MESSAGES.items()
}


def ladder(links):
    """Cities in a row, each joined to the next by the one hex between them."""
    return {
        "name": "Ladder",
        "rows": {row: [1, 2 * links + 1] for row in "ABCDEFG"},
        "cities": {
            f"Town {n}": {"at": f"A{2 * n + 1}", "wants": "food", "demand": 5} for n in range(links + 1)
        },
        "factories": {"B1": "food"},
        "links": [
            {"cities": [f"Town {n}", f"Town {n + 1}"], "hexes": [f"A{2 * n + 2}"]} for n in range(links)
        ],
    }


def position(me=None, *rivals, **keys):
    """The start of planning. Players have $12, and a rival is added if none is given."""
    me = {"cash": 12, "ship": "F5"} | (me or {})
    rivals = [{"cash": 12, "ship": "G9"} | rival for rival in rivals or [{}]]
    if "character" in me:
        rivals[0].setdefault("character", "victor" if me["character"] in ("harvey", "reginald") else "harvey")
    house = {key: keys.pop(key) for key in ("money", "points") if key in keys}
    return {
        "format": "kingsolve-position/1",
        "edition": EDITION | {"name": "house"} | house if house else EDITION,
        "map": MAP,
        "round": 1,
        "market": MARKET,
        "players": [me, *rivals],
    } | keys


def planning(me=None, *rivals, **keys):
    return Table(position(me, *rivals, **keys))


def turn(stage, me=None, *rivals, card="1a", **keys):
    """Seat 0 at a stage of turn 1, with the rivals still to play."""
    start = position(me, *rivals, **{"phase": "turn", "turn": 1, "to_move": 0, "stage": stage} | keys)
    me, *rivals = start["players"]
    me.setdefault("cards", [card, *[other for other in ["1b", "2b", "2c", "3b"] if other != card][:3]])
    for rival in rivals:
        rival.setdefault("cards", SLOW_CARDS if card != "special" else ["5b", "1a", "1b", "2b"])
    return Table(start)


def round_end(me=None, *rivals, **keys):
    """The table after the round's last action, a move of seat 0's airship to open land."""
    start = position(me, *rivals, phase="turn", turn=4, to_move=0, stage="action", **keys)
    for seat, player in enumerate(start["players"]):
        player["cards"] = ["1a", "1b", "2b", "2c" if seat else "3c"]
    return Table(start).play(adjust("F6"))


class Table:
    """A State, read through its file format."""

    def __init__(self, start):
        self.state = start if isinstance(start, kingsolve.State) else kingsolve.load(start)

    @property
    def now(self):
        return reference.load(self.state.to_dict())

    @property
    def me(self):
        return self.now.players[0]

    @property
    def cash(self):
        return [player.cash for player in self.now.players]

    @property
    def turn_is_over(self):
        return (self.now.turn, self.now.seat) != (1, 0)

    def play(self, *steps):
        for step in steps:
            self.state.apply(step)
        return self

    def lay(self, *hands):
        return self.play(*({"do": "plan", "card": card} for hand in hands for card in hand.split()))

    def idle(self):
        """Play the current turn as any flight and funds, and return whose it was."""
        seat = self.state.to_move
        self.play(self.steps("fly")[0], FUNDS)
        return seat

    def steps(self, do):
        return [step for step in (move.to_dict() for move in self.state.legal_moves()) if step["do"] == do]

    def options(self, do, key):
        return {step.get(key) for step in self.steps(do)}

    def kinds(self):
        return {move.to_dict()["do"] for move in self.state.legal_moves()}

    def odds(self, key):
        return pytest.approx({step.to_dict()[key]: p for step, p in self.state.chances()})

    def refuses(self, step, code, quoting=""):
        """The step changes nothing, and its error is the whole message of this reason code and no other."""
        before = self.state.to_dict()
        with pytest.raises(kingsolve.IllegalMove) as error:
            self.state.apply(step)
        cause = str(error.value).partition(": ")[2]
        assert [other for other, pattern in _PATTERNS.items() if pattern.fullmatch(cause)] == [code], cause
        assert quoting in cause
        assert self.state.to_dict() == before


def hexes(names):
    return set(names.split())


def fly(to, **keys):
    return {"do": "fly", "to": to, **keys}


def adjust(to):
    return {"do": "adjust", "to": to}


def load(good, count, **jettison):
    return {"do": "load", "good": good, "count": count} | ({"jettison": jettison} if jettison else {})


def unload(good, count):
    return {"do": "unload", "good": good, "count": count}


def build(at):
    return {"do": "build", "at": at}


def upgrade(what):
    return {"do": "upgrade", "what": what}


def ship(source, good, count, to, *via, **ability):
    return {"do": "ship", "from": source, "good": good, "count": count, "via": list(via), "to": to, **ability}


def draw(good):
    return {"do": "draw", "good": good}


def place(at):
    return {"do": "place", "at": at}


def give_up(at, good):
    return {"do": "give_up", "at": at, "good": good}
