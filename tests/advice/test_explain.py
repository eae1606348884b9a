import kingsolve
from kingsolve import Step
from kingsolve.advice.explain import blame

STATE = kingsolve.new_game(2, 1, characters=["corey", "ezekiel"])
RED, BLUE = 0, 1
BUILD, FUNDS, UPGRADE = Step("build", at="D8"), Step("funds"), Step("upgrade", what="train")


def fly(to):
    return Step("fly", to=to)


def test_a_lost_site_is_blamed_on_its_builder():
    before = [(BLUE, 0, fly("E9")), (BLUE, 0, BUILD)]
    assert blame(STATE, RED, [fly("C5"), BUILD], before) == "Blue can build on D8 first"


def test_a_site_that_the_plan_never_wanted_is_not_blamed():
    words = blame(STATE, RED, [fly("D8"), UPGRADE], [(BLUE, 0, BUILD)])
    assert words == "Rivals can make it impossible to upgrade the train"


def test_ezekiel_is_blamed_for_missing_money():
    before = [(RED, 0, fly("C5")), (RED, 0, FUNDS), (BLUE, 0, fly("C5"))]
    words = blame(STATE, RED, [fly("C5"), FUNDS, fly("C6"), UPGRADE], before)
    assert words == "Blue can land on C5 and take the money that the plan needs"


def test_a_theft_that_fails_names_its_victim():
    planned = [fly("C5"), Step("steal", rival=BLUE, good="food", at="hold")]
    assert blame(STATE, RED, planned, [(BLUE, 0, fly("E9"))]) == "Blue may have no food to steal on C5"
