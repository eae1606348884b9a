"""The final delivery and the score."""

import pytest

from .tables import FUNDS, MAP, give_up, planning, round_end

LUXURY = {"C2": {"luxuries": 1}}  # two stops from Dayton, the only city that wants it


def ending(me=None, *rivals, **keys):
    return round_end(me, *rivals, round=5, **keys)


def test_the_game_ends_after_round_five():
    table = ending()
    assert table.state.is_over and table.state.legal_moves() == []
    table.refuses(FUNDS, "game_over")
    assert not round_end(round=4).state.is_over


def test_goods_in_depots_are_delivered_for_four_dollars_after_upkeep():
    me = ending({"depots": {"C2": {"food": 2, "textiles": 1}}}).me
    assert (me.cash, me.depots) == (12 - 3 + 12, {"C2": {}})


def test_upkeep_cannot_be_paid_out_of_the_final_delivery():
    assert ending({"cash": 1, "depots": {"C2": {"food": 2}}}).play(give_up("C2", "food")).me.cash == 4


def test_goods_in_a_hold_are_worth_nothing():
    assert ending({"hold": {"food": 3}, "depots": {"C2": {}}}).me.cash == 9


def test_the_final_delivery_pays_tolls():
    assert ending({"train": 3, "depots": LUXURY}, {"depots": {"C5": {}, "C8": {}}}).cash == [13, 14]


def test_the_final_delivery_takes_the_route_with_the_fewest_tolls():
    table = ending({"train": 3, "depots": LUXURY | {"C6": {}}}, {"depots": {"C5": {}, "C8": {}}})
    assert table.cash == [14, 13]


def test_the_final_delivery_keeps_to_the_trains_level():
    me = ending({"train": 2, "depots": LUXURY | {"C5": {}, "C8": {}}}).me
    assert (me.cash, me.depots["C2"]) == (11, {"luxuries": 1})


def test_a_delivery_that_gains_nothing_is_not_made():
    table = ending({"train": 3, "depots": LUXURY}, {"depots": {"C5": {}, "C8": {}}}, money={"toll": 2})
    assert (table.cash, table.me.depots) == ([11, 12], LUXURY)


def test_a_closed_city_takes_any_number_of_its_printed_good_and_its_tiles():
    cities = {"Albany": {"tile": "machinery", "room": 0}}
    assert ending({"depots": {"C2": {"food": 6, "machinery": 4}}}, cities=cities).me.cash == 12 - 10 + 40


@pytest.mark.parametrize(("purses", "after"), [((9, 8), [9, 10]), ((8, 9), [10, 9]), ((8, 8), [10, 8])])
def test_equal_tolls_go_to_the_lowest_score_and_then_the_lowest_seat(purses, after):
    first, second = {"cash": purses[0], "depots": {"C6": {}}}, {"cash": purses[1], "depots": {"C5": {}}}
    table = ending({"train": 2, "depots": {"C8": {"textiles": 2}}}, first, second)
    assert table.cash == [16, *after]


def test_equal_tolls_go_by_the_scores_before_anyones_delivery():
    seller = {"cash": 9, "depots": {"C5": {"food": 3}}}  # 16 points after upkeep, 28 after delivering
    table = ending(seller, {"depots": {"C6": {}}}, {"train": 2, "depots": {"C8": {"textiles": 1}}})
    assert table.cash == [19, 12, 14]


def test_thaddeus_pays_no_tolls_in_the_final_delivery():
    table = ending({"character": "thaddeus", "train": 3, "depots": LUXURY}, {"depots": {"C5": {}, "C8": {}}})
    assert table.cash == [15, 12]


def test_no_other_ability_applies_in_the_final_delivery():
    me = ending({"character": "corey", "depots": {"C2": {"food": 1, "luxuries": 1}}}).me
    assert (me.cash, me.tokens, me.depots) == (14, 5, LUXURY)


def test_the_final_delivery_runs_over_evas_links():
    track = {"cities": ["Boston", "Easton"], "hexes": ["D4"]}
    me = {"character": "eva", "tokens": 4, "train": 2, "depots": {"C2": {"machinery": 1}, "D4": {}}}
    assert ending(me, map=MAP, tracks=[track]).me.cash == 15


def test_a_dollar_scores_one_and_a_depot_ten():
    assert list(planning({"cash": 7, "depots": {"C2": {}, "C8": {}}}).state.scores()) == [27, 12]


@pytest.mark.parametrize(
    ("what", "points"), [("airship", [0, 0, 0, 0, 0, 15]), ("train", [0, 0, 0, 5, 15, 30])]
)
def test_high_levels_score(what, points):
    assert [planning({"cash": 0, what: level}).state.scores()[0] for level in range(1, 7)] == points


def test_equal_top_scores_share_the_win():
    assert list(ending({"cash": 20}, {}, {"cash": 10, "depots": {"C2": {}}}).state.winners()) == [0, 2]
