"""Each sum of money and points that an edition may change."""

import kingsolve

from .known_cases import EDITION
from .tables import FUNDS, Table, build, fly, planning, round_end, ship, turn

FOOD = {"C2": {"food": 3}}


def test_starting_cash():
    edition = EDITION | {"name": "house", "money": {"start": 7, "reginald_start": 31}}
    assert Table(kingsolve.new_game(2, seed=0, characters=["eli", "reginald"], edition=edition)).cash == [
        7,
        31,
    ]


def test_depot_prices():
    def cash(at):
        return (
            turn("action", {}, {"depots": {"C2": {}}}, money={"depot": 1, "shared_depot": 10})
            .play(build(at))
            .me.cash
        )

    assert (cash("C8"), cash("C3")) == (11, 2)


def test_victors_discount_never_makes_a_price_negative():
    def cash(at):
        table = turn("action", {"character": "victor"}, {"depots": {"C2": {}}}, money={"victor_discount": 5})
        return table.play(build(at)).me.cash

    assert (cash("C8"), cash("C3")) == (12, 10)


def test_funds():
    assert turn("action", money={"funds": 8}).play(FUNDS).me.cash == 20


def test_a_toll_above_the_price_is_paid_from_cash():
    table = turn("action", {"cash": 4, "train": 2, "depots": FOOD}, {"depots": {"C5": {}}}, money={"toll": 8})
    table.refuses(ship("C2", "food", 3, "Camden", "C5"), "ship_count")
    assert table.play(ship("C2", "food", 2, "Camden", "C5")).cash == [0, 28]


def test_goods_given_up_are_the_missing_upkeep_rounded_up():
    players = round_end({"cash": 5, "depots": FOOD}, {"hold": {"food": 3}}, money={"upkeep": 3}).now.players
    assert [(player.cash, player.owes) for player in players] == [(0, 2), (3, 0)]


def test_free_upkeep():
    table = round_end({"cash": 0, "depots": FOOD}, money={"upkeep": 0})
    assert (table.now.phase, table.me.depots) == ("market", FOOD)


def test_the_final_deliverys_price():
    assert round_end({"depots": FOOD}, round=5, money={"final_delivery": 7}).me.cash == 12 - 3 + 21


def test_the_price_of_evas_hexes():
    step = {"do": "track", "cities": ["Camden", "Easton"], "hexes": ["D6", "E6", "E5"], "at": "D6"}
    me = turn("action", {"character": "eva"}, money={"track_hex": 4}).play(step).me
    assert (me.cash, me.tokens) == (0, 2)


def test_sebastians_stake_and_bonus():
    table = turn(
        "action", {"character": "sebastian", "cash": 0, "depots": FOOD}, money={"wager": 5, "wager_bonus": 9}
    )
    table.refuses(ship("C2", "food", 2, "Albany", wager=3), "wager")
    assert table.play(ship("C2", "food", 2, "Albany", wager=2), {"do": "wager", "won": True}).me.cash == 20


def test_ezekiels_take():
    assert turn("flight", {"character": "ezekiel", "ship": "G8"}, money={"ezekiel": 5}).play(
        fly("G9")
    ).cash == [17, 7]


def test_points():
    points = {"dollar": 2, "depot": 7, "airship": [0, 1, 2, 3, 4, 5], "train": [0, 100, 200, 300, 400, 500]}
    table = planning({"airship": 4, "train": 2, "depots": FOOD}, points=points)
    assert list(table.state.scores()) == [24 + 7 + 3 + 100, 24]
