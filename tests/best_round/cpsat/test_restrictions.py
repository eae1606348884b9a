"""What-ifs and exclusions are met, and lose no plan that meets them."""

import pytest

from kingsolve.best_round.shortlist import idea_of
from kingsolve.best_round.what_if import WhatIf, read_what_if
from kingsolve.game.errors import BadInput

from .model_cases import ANSWERS, prove, round_of, steps_of

NAME = "pocket/basic-2.json"
OPTIMUM = ANSWERS[NAME]["score"]["value"]


@pytest.fixture(scope="module")
def problem():
    return round_of(NAME)


@pytest.fixture(scope="module")
def best(problem):
    return prove(problem)


def stops(outcome):
    return [step.to for step in steps_of(outcome, "fly", "adjust")]


def deliveries(outcome):
    return [(step.to, step.good) for step in steps_of(outcome, "ship")]


@pytest.mark.parametrize(
    ("key", "used"),
    [("cards", lambda outcome: outcome.plan.cards), ("stops", stops), ("deliveries", deliveries)],
)
def test_requiring_keeps_the_optimum_and_forbidding_is_obeyed(problem, best, key, used):
    thing = used(best)[-1]
    required = prove(problem, what_if=WhatIf(**{f"require_{key}": [thing]}))
    assert thing in used(required)
    assert required.value == OPTIMUM
    assert thing not in used(prove(problem, what_if=WhatIf(**{f"forbid_{key}": [thing]})))
    assert prove(problem, what_if=WhatIf(**{f"require_{key}": [thing], f"forbid_{key}": [thing]})) is None


def test_the_best_of_all_first_cards_is_the_optimum(problem):
    values = []
    for card in problem.board.hand(None):
        outcome = prove(problem, what_if=WhatIf(fix_cards={1: card.id}))
        assert outcome.plan.cards[0] == card.id
        values.append(outcome.value)
    assert max(values) == OPTIMUM


def test_an_idle_stop_can_be_required(problem, best):
    cities = {city.at for city in problem.position.map.cities}
    idle = next(at for at in problem.position.map.hexes if at not in {*cities, *stops(best)})
    assert idle in stops(prove(problem, what_if=WhatIf(require_stops=[idle])))


def test_keeping_cash_up_to_the_most_there_can_be(problem):
    most = ANSWERS[NAME]["cash"]["value"]
    assert prove(problem, what_if=WhatIf(keep_cash=most)).cash == most
    assert prove(problem, what_if=WhatIf(keep_cash=most + 1)) is None
    assert prove(problem, what_if=WhatIf(keep_cash=10**30)) is None


def test_no_building_includes_evas_links():
    name = "pocket/eva-3.json"
    outcome = prove(round_of(name), what_if=WhatIf(no_building=True))
    assert not steps_of(outcome, "build", "track")
    assert outcome.value < ANSWERS[name]["score"]["value"]


@pytest.mark.parametrize("differ", ["goods", "cards"])
def test_excluding_ideas_ranks_them(problem, differ):
    ideas, values = [], []
    for _ in range(3):
        outcome = prove(problem, exclude=ideas)
        ideas.append(idea_of(problem, outcome.plan, differ))
        values.append(outcome.value)
    assert len(set(ideas)) == 3
    assert values == sorted(values, reverse=True)
    assert values[0] == OPTIMUM


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"fix_cards": {5: "1a"}}, "5 is not a turn"),
        ({"fix_cards": ["1a"]}, "not a mapping"),
        ({"forbid_cards": ["special"]}, "'special' is not one of the player's cards"),
        ({"require_cards": "1a"}, "not a list"),
        ({"require_deliveries": ["Albny"]}, "did you mean 'Albany'"),
        ({"forbid_deliveries": [("Albany", "gold")]}, "'gold' is not a good"),
        ({"forbid_deliveries": [("Albany",)]}, "not a city and a good"),
        ({"require_stops": ["Z9"]}, "'Z9' is not a hex"),
        ({"keep_cash": -1}, "keep_cash"),
        ({"no_building": "yes"}, "no_building"),
    ],
)
def test_bad_what_ifs(problem, keys, message):
    with pytest.raises(BadInput, match=message):
        read_what_if(WhatIf(**keys), problem)
