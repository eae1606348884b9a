"""Diamonds, flights and transfers."""

import pytest

import kingsolve

from .tables import FUNDS, MAP, fly, hexes, load, planning, turn, unload, upgrade

LATE = "3c 3b 2c 2b"
CORRIDOR = {
    "name": "Corridor",
    "rows": {"A": [1, 6]},
    "cities": {
        "Albany": {"at": "A1", "wants": "food", "demand": 5},
        "Boston": {"at": "A6", "wants": "food", "demand": 5},
    },
    "factories": {"A3": "food"},
    "links": [],
}


def test_a_card_over_the_diamond_limit_forfeits_the_turn():
    table = planning().lay("2a 3a 1a 1b", LATE)
    assert [table.idle() for _ in range(5)] == [0, 1, 1, 0, 1]
    assert table.cash == [18, 21]


def test_a_forfeited_cards_diamonds_do_not_count_later():
    table = planning().lay("2a 3a 1a 1b", LATE)
    for _ in range(3):
        table.idle()
    assert (table.now.turn, table.state.to_move, table.me.diamonds) == (3, 0, 1)


def test_an_airship_upgrade_raises_the_diamond_limit_at_once():
    table = planning({"airship": 2}).lay("2a 3a 1a 1b", LATE).play(fly("F3"), upgrade("airship"))
    table.idle()
    assert (table.now.turn, table.state.to_move, table.me.diamonds) == (2, 0, 2)


def test_a_flight_is_exactly_as_long_as_the_cards_speed():
    table = turn("flight", {"ship": "G1"}, card="2b")
    assert table.options("fly", "to") == hexes("E1 E2 F2 G3")
    table.refuses(fly("G2"), "out_of_range")
    table.refuses(fly("G4"), "out_of_range")


def test_a_flight_bends_by_sixty_degrees_at_most():
    table = turn("flight", {"ship": "G1"}, card="3b")
    with pytest.raises(kingsolve.IllegalMove, match="the path 'G2 F1 E2' is not a flight"):
        table.play(fly("E2", path=["G2", "F1", "E2"]))
    assert table.play(fly("E2", path=["G2", "F2", "E2"])).me.ship == "E2"


def test_a_flight_starts_in_any_direction_whatever_the_last_one():
    table = planning({"ship": "F7"}).lay("1a 1b 2b 2c", LATE).play(fly("F8"), FUNDS)
    table.idle()
    assert table.options("fly", "to") == hexes("F7 F9 E8 E9 G8 G9")


def test_a_flight_may_pass_over_a_city_but_not_end_on_one():
    assert turn("flight", {"ship": "C3"}, card="2b").play(fly("C5", path=["C4", "C5"])).me.ship == "C5"
    turn("flight", {"ship": "C3"}).refuses(fly("C4"), "flight_to_city")


def test_a_flight_stays_on_the_board_and_cannot_cross_a_hole():
    table = turn("flight", {"ship": "G1"}, card="2b", map=MAP | {"holes": ["G2"]})
    assert table.options("fly", "to") == hexes("E1 E2 F2")
    table.refuses(fly("G3"), "out_of_range")


def test_airships_may_share_a_hex():
    assert [p.ship for p in turn("flight", {"ship": "G8"}).play(fly("G9")).now.players] == ["G9", "G9"]


def test_with_no_possible_flight_the_airship_stays_and_the_turn_goes_on():
    table = turn("flight", {"ship": "A3"}, {"ship": "A2"}, card="3b", map=CORRIDOR, factories={"A3": 1})
    assert table.options("fly", "to") == {"A3"}
    assert table.play(fly("A3"), load("food", 1), FUNDS).me.hold == {"food": 1}


def test_the_flight_comes_first_and_cannot_be_skipped():
    table = turn("flight", {"ship": "A2"}, factories={"A2": 1})
    table.refuses(FUNDS, "flight_due")
    table.refuses(load("food", 1), "no_transfer_due")


def test_a_factory_gives_up_to_all_of_its_goods():
    table = turn("transfer", {"ship": "A2"}, factories={"A2": 2})
    table.refuses(load("food", 3), "load_count", "at most 2")
    table.refuses(load("textiles", 1), "nothing_to_load")
    table.play(load("food", 2))
    assert (table.me.hold, table.now.factories["A2"]) == ({"food": 2}, 0)


def test_goods_are_loaded_from_an_own_depot():
    me = turn("transfer", {"ship": "C2", "depots": {"C2": {"food": 3}}}).play(load("food", 2)).me
    assert (me.hold, me.depots) == ({"food": 2}, {"C2": {"food": 1}})


def test_a_depot_takes_any_number_of_goods_of_any_kinds():
    table = turn("transfer", {"ship": "C2", "hold": {"food": 3}, "depots": {"C2": {"textiles": 30}}})
    me = table.play(unload("food", 2)).me
    assert (me.hold, me.depots) == ({"food": 1}, {"C2": {"food": 2, "textiles": 30}})


def test_a_rivals_depot_allows_no_transfer():
    table = turn("transfer", {"ship": "C2", "hold": {"food": 1}}, {"depots": {"C2": {"food": 1}}})
    table.refuses(load("food", 1), "load_without_source")
    table.refuses(unload("food", 1), "unload_without_depot")


def test_goods_cannot_be_unloaded_at_a_factory():
    turn("transfer", {"ship": "A2", "hold": {"food": 1}}).refuses(unload("food", 1), "unload_without_depot")


def test_a_turn_has_one_transfer_of_one_kind():
    table = turn("transfer", {"ship": "C2", "hold": {"food": 1, "textiles": 1}, "depots": {"C2": {}}})
    table.play(unload("food", 1)).refuses(unload("textiles", 1), "no_transfer_due")


def test_the_transfer_is_optional_and_the_action_is_not():
    table = turn("transfer", {"ship": "A2"}, factories={"A2": 2})
    table.refuses({"do": "pass"}, "action_due")
    assert table.play(FUNDS).turn_is_over


def test_an_overfull_hold_jettisons_exactly_the_excess_of_other_kinds():
    table = turn(
        "transfer", {"ship": "A2", "hold": {"food": 1, "textiles": 1, "luxuries": 1}}, factories={"A2": 5}
    )
    table.refuses(load("food", 1), "jettison")
    table.refuses(load("food", 1, textiles=1, luxuries=1), "jettison")
    table.refuses(load("food", 1, food=1), "jettison")
    table.play(load("food", 1, luxuries=1))
    assert (table.me.hold, table.now.factories) == ({"food": 2, "textiles": 1}, {"A2": 4, "A4": 0})


def test_a_load_that_jettison_cannot_make_fit_is_refused():
    table = turn("transfer", {"ship": "A2", "hold": {"food": 2, "textiles": 1}}, factories={"A2": 5})
    assert table.steps("load") == [load("food", 1, textiles=1)]
    table.refuses(load("food", 2, textiles=1), "load_count")


def test_each_team_has_its_own_hold():
    def most(character):
        return max(
            turn("transfer", {"ship": "A2", "character": character}, factories={"A2": 9}).options(
                "load", "count"
            )
        )

    assert [most(character) for character in ("eli", "victor", "thaddeus", "bishop")] == [2, 3, 4, 5]


def test_each_team_has_its_own_diamond_limit():
    def flies(character):
        return planning({"character": character}).lay("2a 1a 1b 2b", LATE).state.to_move == 0

    assert (flies("victor"), flies("bishop")) == (True, False)
