"""The seven teams' thirteenth cards."""

import pytest

from .tables import FUNDS, PASS, adjust, build, fly, hexes, load, planning, ship, turn, unload, upgrade

SALE = ship("C2", "food", 1, "Albany")


def special(character, stage="flight", me=None, *rivals, **keys):
    return turn(
        stage,
        {"character": character, "diamonds": 1, "airship": 2} | (me or {}),
        *rivals,
        card="special",
        **keys,
    )


def steal(good, place):
    return {"do": "steal", "good": good, "rival": 1, "from": place}


def test_imperial_stays_put_and_must_take_two_actions():
    table = special("reginald")
    assert table.options("fly", "to") == {"F5"}
    table.play(fly("F5"), FUNDS).refuses(PASS, "action_due")
    assert (table.play(FUNDS).turn_is_over, table.me.cash) == (True, 18)


def test_imperial_has_no_transfer_between_its_actions():
    table = special("reginald", "transfer", {"ship": "C2", "hold": {"food": 1}})
    table.play(build("C2")).refuses(unload("food", 1), "no_transfer_due")


def test_imperial_may_transfer_after_each_adjustment():
    table = special("reginald", "action", {"ship": "C3", "hold": {"food": 2}, "depots": {"C2": {}, "D2": {}}})
    table.play(adjust("C2"), unload("food", 1), adjust("D2"), unload("food", 1))
    assert (table.turn_is_over, table.me.depots) == (True, {"C2": {"food": 1}, "D2": {"food": 1}})


def test_an_airship_upgrade_raises_the_hold_at_once():
    table = special("reginald", "action", {"ship": "A3"}, factories={"A2": 9})
    assert table.play(upgrade("airship"), adjust("A2")).options("load", "count") == {1, 2, 3, 4, 5}


def test_da_vinci_flies_seven_in_a_straight_line():
    table = special("aurelia", "flight", {"ship": "F1"}, {"character": "eli"})
    assert table.options("fly", "to") == {"F8"}
    table.refuses(fly("E8"), "out_of_range")


def test_da_vinci_stays_where_no_straight_line_fits():
    assert special("aurelia", "flight", {}, {"character": "eli"}).options("fly", "to") == {"F5"}


def test_sphinx_flies_two_and_ships_for_free_after_the_transfer():
    table = special("victor", "flight", {"ship": "A1", "hold": {"food": 1}, "depots": {"C2": {}}})
    table.play(fly("C2"), unload("food", 1), SALE)
    assert (table.play(FUNDS).turn_is_over, table.me.cash) == (True, 21)


def test_sphinx_may_ship_twice_or_let_one_shipment_be_the_action():
    me = {"depots": {"C2": {"food": 3}}}
    assert special("victor", "action", me).play(SALE, SALE).turn_is_over
    assert special("victor", "action", me).play(SALE, PASS).turn_is_over


def test_sphinx_has_no_free_shipment_after_the_action():
    assert special("victor", "action", {"depots": {"C2": {"food": 1}}}).play(FUNDS).turn_is_over


def test_rose_throne_flies_two_twice_with_a_transfer_after_each():
    table = special("bishop", "flight", {"ship": "C3", "depots": {"C3": {}}}, factories={"A2": 2})
    table.play(fly("A2"), load("food", 2)).refuses(FUNDS, "flight_due")
    table.play(fly("C3"), unload("food", 2), FUNDS)
    assert (table.turn_is_over, table.me.depots) == (True, {"C3": {"food": 2}})


def test_rose_throne_may_skip_the_first_transfer():
    assert special("bishop").play(fly("F7"), fly("F9"), FUNDS).turn_is_over


def test_ace_flies_zero_to_three():
    row = {at for at in special("corey", "flight", {"ship": "G1"}).options("fly", "to") if at[0] == "G"}
    assert row == hexes("G1 G2 G3 G4")


def test_sky_castle_flies_six_for_two_diamonds():
    table = planning({"character": "eli", "ship": "G1"}).lay("special 1a 1b 2b", "1a 1b 2b 2c")
    table.idle()
    assert table.me.diamonds == 2
    assert "G7" in table.options("fly", "to")
    table.refuses(fly("G8"), "out_of_range")


def test_godfather_flies_zero_to_two():
    assert special("thaddeus", "flight", {"ship": "G1"}).options("fly", "to") == hexes("G1 G2 F1 G3 F2 E1 E2")


@pytest.mark.parametrize(("good", "place"), [("food", "hold"), ("textiles", "depot")])
def test_godfather_steals_one_good_from_a_rival_on_its_hex(good, place):
    rival = {"ship": "C2", "hold": {"food": 2}, "depots": {"C2": {"textiles": 2}}}
    table = special("thaddeus", "flight", {"ship": "C3"}, rival).play(fly("C2"), steal(good, place))
    assert table.me.hold == {good: 1}
    assert table.now.players[1].store("hold" if place == "hold" else "C2") == {good: 1}
    table.refuses(steal(good, place), "no_theft_due")


def test_godfather_cannot_steal_from_another_hex():
    table = special("thaddeus", "theft", {}, {"hold": {"food": 1}, "depots": {"C2": {"food": 1}}})
    table.refuses(steal("food", "hold"), "no_victim_or_room")
    table.refuses(steal("food", "depot"), "no_victim_or_room")


def test_godfather_steals_only_with_room_in_the_hold():
    table = special("thaddeus", "theft", {"ship": "G9", "hold": {"textiles": 5}}, {"hold": {"food": 1}})
    table.refuses(steal("food", "hold"), "no_victim_or_room")


def test_godfather_steals_before_the_transfer():
    def at_own_depot():
        me = {"ship": "C2", "hold": {"textiles": 1}, "depots": {"C2": {}}}
        return special("thaddeus", "theft", me, {"ship": "C2", "hold": {"food": 1}})

    assert at_own_depot().play(steal("food", "hold"), unload("food", 1)).me.depots == {"C2": {"food": 1}}
    at_own_depot().play(unload("textiles", 1)).refuses(steal("food", "hold"), "no_theft_due")
