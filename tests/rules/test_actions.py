"""Building, upgrading, shipping, adjusting and funds."""

import pytest

from tests.reference.position import GOODS

from .known_cases import EDITION
from .tables import FUNDS, MARKET, PASS, adjust, build, draw, hexes, ladder, load, ship, turn, upgrade

FOOD = {"C2": {"food": 3}}


def test_a_depot_costs_four_dollars_anywhere_on_an_empty_link():
    table = turn("action")
    assert table.options("build", "at") == hexes("C2 C3 D1 D2 D3 C5 C6 C8")
    assert (table.play(build("C8")).me.cash, table.me.depots) == (8, {"C8": {}})


def test_a_depot_costs_seven_dollars_on_a_link_that_has_one():
    assert turn("action", {}, {"depots": {"C2": {}}}).play(build("C3")).cash == [5, 12]


def test_a_depot_needs_an_empty_rail_hex():
    table = turn("action", {}, {"depots": {"C2": {}}})
    table.refuses(build("B2"), "not_rail")
    table.refuses(build("C2"), "hex_taken")


def test_a_player_has_one_depot_on_a_link():
    turn("action", {"depots": {"C2": {}}}).refuses(build("C3"), "second_depot_on_link")


def test_a_player_has_ten_depots():
    table = turn("action", {"depots": {f"A{2 * n}": {} for n in range(1, 11)}}, map=ladder(11))
    table.refuses(build("A22"), "no_depot_left")


def test_cash_never_goes_below_zero():
    table = turn("action", {"cash": 3})
    table.refuses(build("C2"), "depot_cost")
    table.refuses(upgrade("train"), "upgrade_cost")
    assert turn("action", {"cash": 4}).play(build("C2")).me.cash == 0


@pytest.mark.parametrize("what", ["airship", "train"])
def test_an_upgrade_adds_a_level_for_the_editions_price(what):
    edition = EDITION | {"name": "dear", "upgrades": EDITION["upgrades"] | {what: [1, 2, 11, 13, 14]}}
    me = turn("action", {what: 3}, edition=edition).play(upgrade(what)).me
    assert (getattr(me, what), me.cash) == (4, 1)


@pytest.mark.parametrize("what", ["airship", "train"])
def test_six_is_the_top_level(what):
    turn("action", {what: 6}).refuses(upgrade(what), "top_level")


def test_a_city_pays_the_market_price_and_loses_room():
    table = turn("action", {"depots": FOOD}).play(ship("C2", "food", 2, "Albany"))
    assert (table.me.cash, table.me.depots, table.now.room["Albany"]) == (24, {"C2": {"food": 1}}, 3)


def test_the_train_leaves_its_link_at_either_end():
    table = turn("action", {"depots": {"C2": {"food": 1, "textiles": 1}}})
    assert table.options("ship", "to") == {"Albany", "Boston"}


def test_only_goods_in_an_own_depot_are_shipped():
    table = turn("action", {"hold": {"food": 2}, "depots": {"D1": {"food": 1}}}, {"depots": FOOD})
    table.refuses(ship("C2", "food", 1, "Albany"), "ship_without_depot")
    table.refuses(ship("D1", "food", 2, "Albany"), "ship_count")


def test_a_city_takes_only_the_good_that_it_wants_now():
    table = turn("action", {"depots": FOOD}, cities={"Albany": {"tile": "luxuries"}})
    table.refuses(ship("C2", "food", 1, "Boston"), "not_wanted", "Boston wants textiles")
    table.refuses(ship("C2", "food", 1, "Albany"), "not_wanted")


def test_a_city_takes_no_more_than_it_has_room_for():
    turn("action", {"depots": FOOD}, cities={"Albany": {"room": 2}}).refuses(
        ship("C2", "food", 3, "Albany"), "ship_count"
    )


def test_a_link_with_no_depot_cannot_be_crossed():
    table = turn("action", {"train": 6, "depots": FOOD})
    table.refuses(ship("C2", "food", 1, "Camden", "C5"), "no_route")
    table.refuses(ship("C2", "food", 1, "Camden"), "no_route")


def test_stops_plus_one_may_not_exceed_the_trains_level():
    depots = {"C2": {"luxuries": 1}, "C5": {}, "C8": {}}
    far = ship("C2", "luxuries", 1, "Dayton", "C5", "C8")
    turn("action", {"train": 2, "depots": depots}).refuses(far, "no_route")
    assert turn("action", {"train": 3, "depots": depots}).play(far).me.cash == 16


def test_a_rivals_stop_costs_a_dollar_a_good_paid_to_its_owner():
    table = turn("action", {"train": 2, "depots": FOOD}, {"depots": {"C5": {}}}, {"depots": {"C6": {}}})
    assert table.play(ship("C2", "food", 3, "Camden", "C6")).cash == [27, 12, 15]


def test_an_own_stop_is_free_and_a_rivals_may_be_chosen_instead():
    table = turn("action", {"train": 2, "depots": FOOD | {"C5": {}}}, {"depots": {"C6": {}}})
    assert ship("C2", "food", 3, "Camden", "C6") in table.steps("ship")
    assert table.play(ship("C2", "food", 3, "Camden", "C5")).cash == [30, 12]


def test_tolls_may_be_paid_out_of_the_sale():
    table = turn("action", {"cash": 0, "train": 2, "depots": FOOD}, {"depots": {"C5": {}}})
    assert table.play(ship("C2", "food", 3, "Camden", "C5")).cash == [15, 15]


def test_goods_go_to_an_own_depot_on_a_further_link_which_is_not_a_stop():
    me = turn("action", {"depots": FOOD | {"C6": {}}}).play(ship("C2", "food", 2, "C6")).me
    assert (me.cash, me.depots) == (12, {"C2": {"food": 1}, "C6": {"food": 2}})


def test_goods_do_not_go_to_a_rivals_depot():
    turn("action", {"depots": FOOD}, {"depots": {"C6": {}}}).refuses(
        ship("C2", "food", 1, "C6"), "bad_destination"
    )


def test_tolls_between_depots_are_paid_from_cash():
    table = turn("action", {"cash": 2, "train": 2, "depots": FOOD | {"C8": {}}}, {"depots": {"C5": {}}})
    table.refuses(ship("C2", "food", 3, "C8", "C5"), "ship_count")
    assert table.play(ship("C2", "food", 2, "C8", "C5")).cash == [0, 14]


def test_a_route_uses_no_link_twice():
    table = turn("action", {"train": 6, "depots": FOOD}, {"depots": {"C3": {}, "D2": {}}})
    table.refuses(ship("C2", "food", 1, "Albany", "C3"), "bad_route")
    table.refuses(ship("C2", "food", 1, "C2", "D2"), "bad_destination")


def test_a_route_passes_no_city_twice():
    table = turn("action", {"train": 6, "depots": {"C5": {"textiles": 1}}}, {"depots": {"C2": {}, "D2": {}}})
    table.refuses(ship("C5", "textiles", 1, "Boston", "C2", "D2"), "bad_route")


def test_a_route_may_come_round_to_the_other_end_of_its_own_link():
    table = turn("action", {"train": 2, "depots": FOOD}, {"depots": {"D2": {}}})
    assert table.play(ship("C2", "food", 1, "Albany", "D2")).cash == [17, 13]


def test_a_filled_city_draws_a_tile_from_the_discard_pile():
    market = MARKET | {"discard": {"food": 1, "luxuries": 1, "machinery": 1}}
    table = turn("action", {"depots": FOOD}, cities={"Albany": {"room": 3}}, market=market)
    table.play(ship("C2", "food", 3, "Albany"))
    assert table.odds("good") == dict.fromkeys(market["discard"], 1 / 3)
    table.refuses(draw("textiles"), "bad_city_tile")
    now = table.play(draw("luxuries")).now
    assert (now.wants("Albany"), now.room["Albany"], now.discard) == (
        "luxuries",
        3,
        {"food": 1, "machinery": 1},
    )


def test_a_city_closes_when_its_tile_is_filled():
    table = turn("action", {"depots": FOOD}, cities={"Boston": {"tile": "food"}})
    now = table.play(ship("C2", "food", 3, "Boston")).now
    assert (table.turn_is_over, now.room["Boston"], now.tiles) == (True, 0, {"Boston": "food"})
    assert now.discard == {good: 1 for good in GOODS if good != "food"}


def test_a_city_closes_when_there_is_no_tile_to_draw():
    table = turn("action", {"depots": FOOD}, cities={"Albany": {"room": 3}}, market=MARKET | {"discard": {}})
    now = table.play(ship("C2", "food", 3, "Albany")).now
    assert (table.turn_is_over, now.room["Albany"], now.tiles) == (True, 0, {})


def test_a_closed_city_takes_nothing():
    table = turn("action", {"depots": FOOD}, cities={"Albany": {"room": 0}})
    table.refuses(ship("C2", "food", 1, "Albany"), "city_closed")


def test_an_adjustment_moves_to_a_neighbour_that_is_not_a_city():
    table = turn("action", {"ship": "C5"})
    assert table.options("adjust", "to") == hexes("C6 B4 B5 D4 D5")
    table.refuses(adjust("C4"), "not_a_neighbour")
    table.refuses(adjust("C3"), "not_a_neighbour")
    assert table.play(adjust("B5")).turn_is_over


@pytest.mark.parametrize(("last", "hold"), [(load("food", 2), {"food": 2}), (PASS, {})])
def test_a_transfer_may_follow_an_adjustment(last, hold):
    table = turn("action", {"ship": "A3"}, factories={"A2": 2}).play(adjust("A2"))
    table.refuses(FUNDS, "already_acted")
    assert (table.play(last).turn_is_over, table.me.hold) == (True, hold)


def test_soliciting_funds_takes_three_dollars_and_ends_the_turn():
    table = turn("action").play(FUNDS)
    assert (table.cash, table.turn_is_over) == ([15, 12], True)
