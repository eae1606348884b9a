import pickle

import numpy as np
import pytest

import kingsolve
from kingsolve import BadInput, IllegalMove, Step
from kingsolve.formats.plans import read_step
from kingsolve.game.step_keys import STEPS

from .games import EXAMPLE, lay

SHIP = {"do": "ship", "from": "B2", "good": "food", "count": 2, "via": [], "to": "Albany"}
WORDS = {
    "fly to C5": {"do": "fly", "to": "C5"},
    "load 2 food": {"do": "load", "good": "food", "count": 2},
    "load 3 food, jettisoning 1 chemicals and 2 textiles": (
        {"do": "load", "good": "food", "count": 3, "jettison": {"textiles": 2, "chemicals": 1}}
    ),
    "unload 1 food": {"do": "unload", "good": "food", "count": 1},
    "build a depot at D4": {"do": "build", "at": "D4"},
    "upgrade the train": {"do": "upgrade", "what": "train"},
    "ship 2 food from B2 to Albany": SHIP,
    "ship 2 food from B2 via C4 E1 to Albany, withholding 1": SHIP | {"via": ["C4", "E1"], "withhold": True},
    "ship 2 food from B2 to Albany, passing off 1 textiles": SHIP | {"disguise": "textiles"},
    "ship 2 food from B2 to Albany, picking food as its new demand": SHIP | {"new_demand": "food"},
    "ship 2 food from B2 to Albany, wagering 3": SHIP | {"wager": 3},
    "adjust the route to C2": {"do": "adjust", "to": "C2"},
    "solicit funds": {"do": "funds"},
    "steal 1 food from the hold of seat 0": {"do": "steal", "good": "food", "rival": 0, "from": "hold"},
    "turn 1 food in the hold into 2 textiles": (
        {"do": "transform", "at": "hold", "good": "food", "into": "textiles"}
    ),
    "lay a link from Albany to Boston over A2 A3, with a depot at A3": (
        {"do": "track", "cities": ["Albany", "Boston"], "hexes": ["A2", "A3"], "at": "A3"}
    ),
    "play card 2b and fly to C5": {"do": "refly", "card": "2b", "to": "C5"},
    "end the turn": {"do": "pass"},
    "seat 0 is the start player": {"do": "start", "seat": 0},
    "the team ace is dealt": {"do": "deal", "team": "ace"},
    "pick eva": {"do": "pick", "character": "eva"},
    "place the opening depot at B2": {"do": "place", "at": "B2"},
    "a food tile is drawn": {"do": "draw", "good": "food"},
    "lay card 1a": {"do": "plan", "card": "1a"},
    "card 1a is revealed": {"do": "reveal", "card": "1a"},
    "the wager is lost": {"do": "wager", "won": False},
    "keep the food tile": {"do": "keep", "good": "food"},
    "give up 1 food from B2": {"do": "give_up", "at": "B2", "good": "food"},
}


@pytest.fixture
def at_the_factory():
    state = lay(kingsolve.load(EXAMPLE), "1a 1b 2b 2c", "3b 1a 1b 2b")
    state.apply({"do": "fly", "to": "C2"})
    return state


@pytest.mark.parametrize("words", WORDS)
def test_a_step_prints_as_words_and_keeps_its_keys(words):
    step = Step.from_dict(WORDS[words])
    assert (str(step), repr(step)) == (words, f"<Step: {words}>")
    assert step.to_dict() == WORDS[words]
    assert len({step, read_step(WORDS[words]), pickle.loads(pickle.dumps(step))}) == 1


def test_every_kind_of_step_has_its_words():
    assert {step["do"] for step in WORDS.values()} == set(STEPS)


def test_a_name_cannot_send_an_escape_code():
    assert str(Step("fly", to="\x1b[2J")) == r"fly to \x1b[2J"


def test_a_dict_may_hold_numpy_integers(at_the_factory):
    at_the_factory.apply({"do": "load", "good": "food", "count": np.int64(2)})
    assert at_the_factory.players[0].hold == {"food": 3}


@pytest.mark.parametrize(
    "move",
    [
        "funds",
        {},
        {"do": "lode"},
        {"do": "load", "good": "food"},
        {"do": "load", "good": "fod", "count": 1},
        {"do": "load", "good": "food", "count": True},
        {"do": "load", "good": "food", "count": 1, "jettison": {"food": "1"}},
        {"do": "funds", "count": 1},
        {"do": "upgrade", "what": "depot"},
        Step("load", good="food", count=1.5),
        Step("load", good="food", count=1, jettison={"food": 1}),
        Step("load", good="food", count=1, jettison=(1, 2)),
        Step("build"),
    ],
)
def test_a_malformed_move_is_bad_input(at_the_factory, move):
    with pytest.raises(BadInput):
        at_the_factory.apply(move)


@pytest.mark.parametrize(
    "move",
    [
        *({"do": "load", "good": "food", "count": count} for count in (0, -1, 3, 2**16 + 1, 2**70)),
        {"do": "load", "good": "food", "count": 1, "jettison": {"textiles": -1}},
        {"do": "load", "good": "food", "count": 1, "jettison": {"textiles": 256}},
        {"do": "build", "at": "Z9"},
        {"do": "build", "at": "nowhere"},
        {"do": "steal", "good": "food", "rival": 257, "from": "hold"},
        {"do": "track", "cities": ["Albany", "Camden"], "hexes": [], "at": "A2"},
        SHIP | {"to": "Atlantis"},
        SHIP | {"via": ["C4"] * 99},
    ],
    ids=lambda move: ascii(move)[:80],
)
def test_a_well_formed_move_that_breaks_a_rule_is_illegal(at_the_factory, move):
    before = at_the_factory.copy()
    with pytest.raises(IllegalMove):
        at_the_factory.apply(move)
    assert at_the_factory == before
