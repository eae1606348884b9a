import pytest

import kingsolve
from kingsolve import Step
from kingsolve.advice.risk import blame

STATE = kingsolve.new_game(2, 1, characters=["corey", "ezekiel"])
RED, BLUE = 0, 1
BUILD, FUNDS, UPGRADE = Step("build", at="D8"), Step("funds"), Step("upgrade", what="train")


def fly(to):
    return Step("fly", to=to)


@pytest.mark.parametrize(
    "spoiled",
    [fly("C6"), Step("ship", good="food", count=1, source="C9", via=("D8",), to="Milwaukee")],
    ids=str,
)
def test_a_lost_site_is_blamed_for_what_fails_after_it(spoiled):
    planned = [(0, fly("C5")), (0, BUILD), (1, spoiled)]
    played = [(BLUE, 0, fly("E9")), (BLUE, 0, BUILD), (RED, 0, fly("C5")), (RED, 0, Step("adjust", to="C4"))]
    assert blame(STATE, RED, planned, played) == ("Blue can build on D8 first", 0)


def test_a_site_that_the_plan_never_wanted_is_not_blamed():
    played = [(BLUE, 0, BUILD), (RED, 0, fly("D8")), (RED, 0, FUNDS)]
    words, _ = blame(STATE, RED, [(0, fly("D8")), (0, UPGRADE)], played)
    assert words == "Rivals can make it impossible to upgrade the train"


def test_ezekiel_is_blamed_for_missing_money():
    planned = [(0, fly("C5")), (0, FUNDS), (1, fly("C6")), (1, UPGRADE)]
    played = [(RED, 0, fly("C5")), (RED, 0, FUNDS), (BLUE, 0, fly("C5")), (RED, 1, fly("C6"))]
    words = "Blue can land on C5 and take the money that the plan needs"
    assert blame(STATE, RED, planned, played) == (words, 1)


def test_a_theft_that_fails_names_its_victim():
    planned = [(0, fly("C5")), (0, Step("steal", rival=BLUE, good="food", at="hold"))]
    words, _ = blame(STATE, RED, planned, [(BLUE, 0, fly("E9")), (RED, 0, fly("C5"))])
    assert words == "Blue may have no food to steal on C5"
