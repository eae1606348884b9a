"""The characters' abilities in play. Harvey's and Reginald's belong to set-up, in test_round.py."""

import pytest

from .tables import (
    FUNDS,
    MAP,
    MARKET,
    PASS,
    adjust,
    build,
    draw,
    fly,
    hexes,
    ladder,
    load,
    planning,
    round_end,
    ship,
    turn,
    unload,
)

FOOD = {"C2": {"food": 3}}
NEARLY_FULL = {"Albany": {"room": 3}}
FILL = ship("C2", "food", 3, "Albany")


def acting(character, me=None, *rivals, **keys):
    return turn("action", {"character": character} | (me or {}), *rivals, **keys)


def transform(at, good, into):
    return {"do": "transform", "at": at, "good": good, "into": into}


def track(cities, names, at):
    return {"do": "track", "cities": cities.split(), "hexes": names.split(), "at": at}


def refly(card, to):
    return {"do": "refly", "card": card, "to": to}


def keep(good):
    return {"do": "keep", "good": good}


@pytest.mark.parametrize(
    ("step", "code", "owner"),
    [
        (transform("C2", "food", "textiles"), "wrong_character", "Aurelia"),
        (track("Boston Easton", "D4", "D4"), "wrong_character", "Eva"),
        (refly("3c", "F8"), "wrong_character", "Eli"),
        (FILL | {"new_demand": "food"}, "no_new_demand", "Flora"),
        (FILL | {"withhold": True}, "not_bishop", "Bishop"),
        (FILL | {"wager": 1}, "not_sebastian", "Sebastian"),
        (FILL | {"disguise": "textiles"}, "not_corey", "Corey"),
    ],
)
def test_an_ability_belongs_to_its_character(step, code, owner):
    acting("isaac", {"depots": {"C2": {"food": 3, "textiles": 1}}}, cities=NEARLY_FULL).refuses(
        step, code, owner
    )


def test_tokens_last_the_whole_game():
    assert round_end({"character": "aurelia", "tokens": 2}).me.tokens == 2


@pytest.mark.parametrize("at", ["hold", "C2"])
def test_aurelia_turns_one_good_into_two_of_another_kind_in_place(at):
    table = acting("aurelia", {"hold": {"food": 2}, "depots": {"C2": {"food": 2}}})
    table.refuses(transform(at, "food", "food"), "same_good")
    me = table.play(transform(at, "food", "luxuries")).me
    assert (me.store(at), me.tokens, table.turn_is_over) == ({"food": 1, "luxuries": 2}, 4, True)


def test_aurelias_goods_must_fit_in_the_hold():
    acting("aurelia", {"hold": {"food": 3}}).refuses(transform("hold", "food", "luxuries"), "no_good_or_room")


def test_aurelia_needs_a_token():
    acting("aurelia", {"tokens": 0, "depots": FOOD}).refuses(transform("C2", "food", "luxuries"), "no_token")


def test_isaac_spends_a_token_on_one_more_action_a_turn():
    table = acting("isaac").play(FUNDS, FUNDS)
    assert (table.me.cash, table.me.tokens, table.turn_is_over) == (18, 4, True)


def test_isaac_keeps_the_token_if_he_passes():
    table = acting("isaac").play(FUNDS, PASS)
    assert (table.me.tokens, table.turn_is_over) == (5, True)


def test_isaac_needs_a_token():
    assert acting("isaac", {"tokens": 0}).play(FUNDS).turn_is_over


def test_isaacs_second_action_comes_after_an_adjustments_transfer():
    table = acting("isaac", {"ship": "C3", "hold": {"food": 3}, "depots": {"C2": {}}})
    me = table.play(adjust("C2"), unload("food", 3), FILL).me
    assert (me.cash, me.tokens) == (30, 4)


@pytest.mark.parametrize(("at", "cash"), [("C8", 9), ("C3", 6)])
def test_victors_depots_cost_a_dollar_less(at, cash):
    assert acting("victor", {}, {"depots": {"C2": {}}}).play(build(at)).me.cash == cash


def test_eva_lays_a_link_for_a_token_and_a_dollar_a_hex_with_a_free_depot():
    table = acting("eva").play(track("Camden Easton", "D6 E6 E5", "E6"))
    assert (table.me.cash, table.me.tokens, table.me.depots) == (9, 2, {"E6": {}})
    assert table.now.tracks == ((("Camden", "Easton"), ("D6", "E6", "E5")),)


def test_eva_needs_the_tokens_and_the_money():
    step = track("Camden Easton", "D6 E6 E5", "E6")
    acting("eva", {"tokens": 2}).refuses(step, "track_tokens")
    acting("eva", {"cash": 2}).refuses(step, "track_cost")


def test_eva_joins_only_cities_that_no_link_joins():
    table = acting("eva", map=MAP | {"links": [{"cities": ["Camden", "Dayton"], "hexes": ["B7", "B8"]}]})
    table.refuses(track("Camden Dayton", "C8", "C8"), "already_joined")


def test_evas_link_lies_on_open_land():
    acting("eva").refuses(track("Boston Easton", "D3", "D3"), "track_path")
    acting("eva", map=MAP | {"factories": {"D4": "food"}}).refuses(
        track("Boston Easton", "D4", "D4"), "track_path"
    )


def test_evas_link_is_a_shortest_path():
    acting("eva").refuses(track("Boston Easton", "D4 E5", "D4"), "track_path")


def test_evas_depot_stands_on_the_new_link():
    acting("eva").refuses(track("Boston Easton", "D4", "C8"), "track_depot")


def test_evas_depot_is_one_of_her_ten():
    board = ladder(11)
    board["links"].pop()
    table = acting("eva", {"depots": {f"A{2 * n}": {} for n in range(1, 11)}}, map=board)
    table.refuses(
        {"do": "track", "cities": ["Town 10", "Town 11"], "hexes": ["A22"], "at": "A22"},
        "track_without_depot",
    )


def test_evas_link_is_a_link_like_any_other():
    tracks = [{"cities": ["Camden", "Easton"], "hexes": ["D6", "E6", "E5"]}]
    eva = {"character": "eva", "tokens": 2, "depots": {"E6": {}}}
    me = {"train": 2, "depots": {"C8": {"machinery": 1}}}
    assert acting("reginald", me, eva, tracks=tracks).play(build("E5")).cash == [5, 12]
    assert acting("reginald", me, eva, tracks=tracks).play(
        ship("C8", "machinery", 1, "Easton", "E6")
    ).cash == [15, 13]


def test_flora_picks_the_tile_when_she_fills_a_printed_demand():
    table = acting(
        "flora", {"depots": FOOD}, cities=NEARLY_FULL, market=MARKET | {"discard": {"food": 1, "luxuries": 1}}
    )
    table.refuses(FILL, "new_demand")
    table.refuses(FILL | {"new_demand": "textiles"}, "new_demand")
    table.refuses(FILL | {"count": 2, "new_demand": "food"}, "no_new_demand")
    now = table.play(FILL | {"new_demand": "luxuries"}).now
    assert (now.tiles, now.room["Albany"], now.discard) == ({"Albany": "luxuries"}, 3, {"food": 1})


def test_flora_keeps_one_of_two_tiles_when_a_rival_fills_a_printed_demand():
    table = acting("victor", {"depots": FOOD}, {"character": "flora"}, cities=NEARLY_FULL)
    table.play(FILL, draw("textiles"))
    assert table.odds("good") == dict.fromkeys(["chemicals", "food", "luxuries", "machinery"], 1 / 4)
    table.play(draw("food"))
    assert (table.state.to_move, table.options("keep", "good")) == (1, {"food", "textiles"})
    table.refuses(keep("luxuries"), "bad_keep")
    now = table.play(keep("textiles")).now
    assert (now.tiles, set(now.discard)) == (
        {"Albany": "textiles"},
        {"chemicals", "food", "luxuries", "machinery"},
    )


def test_flora_gets_one_tile_when_the_pile_has_only_one():
    market = MARKET | {"discard": {"luxuries": 1}}
    table = acting("victor", {"depots": FOOD}, {"character": "flora"}, cities=NEARLY_FULL, market=market)
    assert table.play(FILL, draw("luxuries")).steps("keep") == [keep("luxuries")]


def test_bishops_withheld_good_is_paid_for_and_takes_no_room():
    table = acting("bishop", {"depots": FOOD}, cities=NEARLY_FULL).play(FILL | {"withhold": True})
    assert (table.me.cash, table.me.depots, table.now.room["Albany"]) == (30, {"C2": {}}, 1)


def test_bishop_still_ships_no_more_than_there_is_room_for():
    acting("bishop", {"depots": FOOD}, cities={"Albany": {"room": 2}}).refuses(
        FILL | {"withhold": True}, "ship_count"
    )


@pytest.mark.parametrize(
    ("character", "ability"),
    [("bishop", {"withhold": True}), ("sebastian", {"wager": 1}), ("corey", {"disguise": "textiles"})],
)
def test_selling_abilities_work_only_towards_a_city(character, ability):
    table = acting(character, {"depots": {"C2": {"food": 2, "textiles": 1}, "C5": {}}})
    table.refuses(ship("C2", "food", 2, "C5", **ability), "ability_needs_city")


@pytest.mark.parametrize("wager", [1, 2, 3])
@pytest.mark.parametrize("won", [False, True])
def test_sebastian_wagers_out_of_the_sale_for_two_dollars_a_good(wager, won):
    table = acting("sebastian", {"cash": 0, "depots": FOOD}).play(FILL | {"wager": wager})
    assert table.odds("won") == {True: wager / 5, False: 1 - wager / 5}
    assert table.play({"do": "wager", "won": won}).me.cash == 18 - wager + 6 * won


def test_sebastian_wagers_three_dollars_at_most():
    assert acting("sebastian", {"depots": FOOD}).options("ship", "wager") == {None, 1, 2, 3}


def test_sebastians_wager_is_settled_before_the_tile_is_drawn():
    table = acting("sebastian", {"depots": FOOD}, cities=NEARLY_FULL).play(FILL | {"wager": 2})
    assert table.kinds() == {"wager"}
    assert table.play({"do": "wager", "won": False}).kinds() == {"draw"}


def test_corey_spends_a_token_to_sell_one_good_as_another():
    table = acting("corey", {"depots": {"C2": {"food": 2, "luxuries": 2}}})
    table.refuses(FILL | {"count": 4, "disguise": "luxuries"}, "ship_count")
    table.refuses(FILL | {"disguise": "machinery"}, "disguise")
    me = table.play(FILL | {"disguise": "luxuries"}).me
    assert (me.cash, me.tokens, me.depots, table.now.room["Albany"]) == (30, 4, {"C2": {"luxuries": 1}}, 2)


def test_coreys_disguised_good_may_travel_alone():
    table = acting("corey", {"depots": {"C2": {"luxuries": 1}}})
    assert table.play(FILL | {"count": 1, "disguise": "luxuries"}).me.cash == 18


def test_corey_needs_a_token():
    table = acting("corey", {"tokens": 0, "depots": {"C2": {"food": 2, "luxuries": 1}}})
    table.refuses(FILL | {"disguise": "luxuries"}, "not_corey")


def test_clint_may_bend_by_120_degrees_but_not_turn_back():
    table = turn("takeoff", {"character": "clint", "ship": "G1"}, card="2b")
    assert table.options("fly", "to") == hexes("E1 E2 F2 G3 F1 G2")


def test_clint_may_transfer_before_the_flight_as_well_as_after():
    table = planning({"character": "clint", "ship": "A2", "depots": {"C2": {}}}, factories={"A2": 2})
    table.lay("2b 1a 1b 2c", "3c 3b 2c 2b").play(load("food", 1)).refuses(load("food", 1), "no_transfer_due")
    assert table.play(fly("C2"), unload("food", 1)).me.depots == {"C2": {"food": 1}}


def test_eli_flies_by_a_spare_card_and_may_transfer_but_not_act_again():
    table = acting("eli", {"ship": "A5"}, factories={"A2": 1}).play(refly("3a", "A2"))
    table.refuses(FUNDS, "already_acted")
    me = table.play(load("food", 1)).me
    assert (me.hold, me.diamonds, me.extra_cards, table.turn_is_over) == ({"food": 1}, 1, ["3a"], True)


def test_elis_card_is_neither_planned_nor_used():
    table = acting("eli", {"cards": ["1b", "1a", "2b", "2c"], "extra_cards": ["3c"]}, turn=2)
    table.refuses(refly("2b", "F7"), "extra_card")
    table.refuses(refly("3c", "F8"), "extra_card")


def test_elis_card_must_be_within_the_diamond_limit():
    table = acting("eli", {"diamonds": 1, "ship": "G1"}, card="2a")
    assert "3a" in table.options("refly", "card")
    table.refuses(refly("special", "G7"), "extra_card")


def test_elis_card_is_shown_to_all():
    table = acting("eli").play(refly("3c", "F8"))
    assert table.state.view(1).to_dict()["players"][0]["extra_cards"] == ["3c"]


def test_elis_card_comes_back_at_upkeep():
    assert round_end({"character": "eli", "extra_cards": ["3b"]}).me.extra_cards == []


def test_thaddeus_pays_no_tolls_and_their_owners_get_none():
    table = acting("thaddeus", {"train": 2, "depots": FOOD}, {"depots": {"C5": {}}})
    assert table.play(ship("C2", "food", 3, "Camden", "C5")).cash == [30, 12]


def test_ezekiel_takes_three_dollars_from_each_rival_and_the_bank_makes_up_the_rest():
    table = turn("flight", {"character": "ezekiel", "ship": "G8"}, {}, {"character": "eva", "cash": 1})
    assert table.play(fly("G9")).cash == [18, 9, 0]


def test_ezekiel_takes_money_after_an_adjustment():
    assert acting("ezekiel", {"ship": "G8"}).play(adjust("G9")).cash == [15, 9]


def test_ezekiel_takes_money_at_speed_zero():
    table = turn("flight", {"character": "ezekiel", "ship": "G9", "diamonds": 1}, card="special")
    assert table.play(fly("G9")).cash == [15, 9]


def test_ezekiel_takes_nothing_when_a_rival_comes_to_him():
    table = turn("flight", {"character": "victor", "ship": "G8"}, {"character": "ezekiel"})
    assert table.play(fly("G9")).cash == [12, 12]
