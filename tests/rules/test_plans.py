"""How a plan for the best round is measured, by the kernels and by the reference."""

import pytest

import kingsolve
from tests import reference

from .tables import FUNDS, MARKET, adjust, fly, load, position, ship

CARDS = ["1a", "1b", "2b", "2c"]
STOPS = ["F6", "F5", "F7", "F5"]
FILL = ship("C2", "food", 1, "Albany")
NEARLY_FULL = {"Albany": {"room": 1}}


def plan(*actions):
    """Fly to and fro over open land, take these actions, and then funds."""
    actions = [*actions, *[FUNDS] * (4 - len(actions))]
    turns = [
        {"card": card, "steps": [fly(to), action]}
        for card, to, action in zip(CARDS, STOPS, actions, strict=True)
    ]
    return {"player": 0, "turns": turns}


def measure(start, plan):
    """The plan's score and cash, or None if it is illegal."""
    verdict = kingsolve.check_plan(kingsolve.load(start), plan)
    if not verdict.legal:
        assert verdict.reason
        with pytest.raises(reference.Illegal):
            reference.measure_plan(reference.load(start), plan)
        return None
    assert reference.measure_plan(reference.load(start), plan)[:2] == (verdict.score, verdict.cash)
    return verdict.score, verdict.cash


def test_a_plan_is_measured_after_upkeep():
    assert measure(position({"hold": {"food": 1}, "depots": {"C2": {"food": 2}}}), plan()) == (31, 21)


def test_a_plan_has_four_different_cards():
    twice = plan()
    twice["turns"][1]["card"] = "1a"
    assert measure(position(), twice) is None


def test_every_turn_of_a_plan_has_its_action():
    short = plan()
    short["turns"][2]["steps"].pop()
    assert measure(position(), short) is None


def test_a_forfeited_turn_is_legal_and_has_no_steps():
    forfeit = plan()
    forfeit["turns"][2]["card"], forfeit["turns"][3]["card"] = "2a", "3a"
    forfeit["turns"][3]["steps"] = [fly("F4"), FUNDS]
    assert measure(position(), forfeit) is None
    forfeit["turns"][3]["steps"] = []
    assert measure(position(), forfeit) == (21, 21)


def test_optional_steps_are_left_out():
    start = position(
        {"character": "isaac"}, map=position()["map"] | {"factories": {"F6": "food"}}, factories={"F6": 1}
    )
    assert measure(start, plan(FUNDS, FUNDS, FUNDS, adjust("F6"))) == (21, 21)
    loaded = plan(FUNDS, FUNDS, FUNDS, adjust("F6"))
    loaded["turns"][3]["steps"] += [load("food", 1), FUNDS]
    assert measure(start, loaded) == (23, 23)


def test_rivals_stay_where_they_are():
    assert measure(position({"character": "ezekiel"}, {"ship": "F5", "cash": 0}), plan()) == (30, 30)


@pytest.mark.parametrize("rival", ["harvey", "flora"])
def test_a_city_that_draws_a_tile_takes_nothing_more_even_from_a_pile_of_one_kind(rival):
    me = {"character": "victor", "depots": {"C2": {"food": 2}}}
    start = position(me, {"character": rival}, cities=NEARLY_FULL, market=MARKET | {"discard": {"food": 1}})
    assert measure(start, plan(FILL)) == (36, 26)
    assert measure(start, plan(FILL, FILL)) is None


def test_a_city_that_draws_a_tile_takes_only_its_printed_good_in_the_final_delivery():
    me = {"depots": {"C2": {"food": 2, "luxuries": 1}}}
    start = position(me, round=5, cities=NEARLY_FULL, market=MARKET | {"discard": {"luxuries": 1}})
    assert measure(start, plan(FILL)) == (39, 12 + 6 + 9 - 2 + 4)


def test_floras_own_pick_counts():
    start = position(
        {"character": "flora", "depots": {"C2": {"food": 1, "luxuries": 2}}}, round=5, cities=NEARLY_FULL
    )
    steps = plan(FILL | {"new_demand": "luxuries"}, ship("C2", "luxuries", 1, "Albany"))
    assert measure(start, steps) == (41, 12 + 6 + 4 + 6 - 1 + 4)


def test_sebastian_does_not_wager():
    start = position({"character": "sebastian", "depots": {"C2": {"food": 1}}})
    assert measure(start, plan(FILL)) == (37, 27)
    assert measure(start, plan(FILL | {"wager": 1})) is None


def test_only_the_players_own_final_delivery_counts():
    start = position({"depots": {"C5": {}}}, {"train": 2, "depots": {"C8": {"textiles": 3}}}, round=5)
    assert measure(start, plan()) == (34, 24)


def test_the_goods_given_up_are_those_whose_loss_costs_least():
    depots = {"C2": {"food": 1, "luxuries": 1, "chemicals": 1}}  # worth $4, $2 and nothing
    me = {"cash": 2, "train": 3, "hold": {"food": 1}, "depots": depots}
    start = position(me, {"depots": {"C5": {}, "C8": {}}}, round=5, money={"funds": 0})
    assert measure(start, plan()) == (16, 6)
    start["players"][0]["cash"] = 1
    assert measure(start, plan()) == (14, 4)
