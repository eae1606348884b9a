"""Set-up, and the phases of a round."""

import kingsolve
from tests.reference.position import GOODS, TEAMS

from .known_cases import EDITION
from .tables import FUNDS, MAP, MARKET, Table, draw, give_up, hexes, place, planning, round_end

EASY = "1a 1b 2b 2c"


def unset(players, **keywords):
    return Table(kingsolve.new_game(players, seed=0, map=MAP, setup=False, **keywords))


def at_first_market(**keywords):
    return unset(2, **keywords).play({"do": "start", "seat": 0}, place("C2"), place("C8"))


def test_players_start_with_twelve_dollars_level_one_and_twelve_cards():
    table = Table(kingsolve.new_game(3, seed=1))
    assert [(p.cash, p.airship, p.train, p.hold) for p in table.now.players] == [(12, 1, 1, {})] * 3
    assert table.options("plan", "card") == {card["id"] for card in EDITION["cards"]}


def test_factories_start_with_one_good_and_prices_on_the_first_space():
    now = at_first_market().now
    assert now.factories == {"A2": 1, "A4": 1}
    assert now.prices == dict.fromkeys(GOODS, 4)


def test_spare_tiles_start_the_discard_pile():
    now = at_first_market().now
    assert (now.deck, now.discard) == (dict.fromkeys(GOODS, 3), dict.fromkeys(GOODS, 1))


def test_the_start_player_is_drawn_at_random():
    assert unset(3).odds("seat") == dict.fromkeys(range(3), 1 / 3)


def test_opening_depots_are_free_and_placed_in_reverse_turn_order():
    table = unset(3).play({"do": "start", "seat": 1}, place("C2"), place("C5"), place("C8"))
    assert [(p.depots, p.ship, p.cash) for p in table.now.players] == [
        ({at: {}}, at, 12) for at in ("C2", "C8", "C5")
    ]


def test_an_opening_depot_needs_a_link_that_has_none():
    table = unset(2).play({"do": "start", "seat": 0}, place("C2"))
    assert table.options("place", "at") == hexes("D1 D2 D3 C5 C6 C8")
    table.refuses(place("C3"), "bad_opening_depot")


def test_teams_are_dealt_at_random_and_all_differ():
    table = unset(2, standard=True)
    assert table.odds("team") == dict.fromkeys(TEAMS, 1 / 7)
    table.play({"do": "deal", "team": "ace"})
    assert table.odds("team") == {team: 1 / 6 for team in TEAMS if team != "ace"}
    table.refuses({"do": "deal", "team": "ace"}, "bad_deal")


def test_players_pick_one_of_their_teams_characters_in_rank_order():
    table = unset(2, standard=True).play({"do": "deal", "team": "ace"}, {"do": "deal", "team": "sphinx"})
    assert (table.state.to_move, table.options("pick", "character")) == (1, {"victor", "eva"})
    table.refuses({"do": "pick", "character": "corey"}, "bad_character")


def test_team_rank_is_the_turn_order_of_set_up():
    table = unset(3, characters=["corey", "ezekiel", "reginald"]).play(place("C2"), place("C5"), place("C8"))
    assert [p.ship for p in table.now.players] == ["C5", "C2", "C8"]


def test_four_characters_start_with_five_tokens():
    state = kingsolve.new_game(5, seed=0, characters=["aurelia", "eva", "corey", "clint", "flora"])
    assert [p.tokens for p in Table(state).now.players] == [5, 5, 5, 0, 0]
    assert Table(kingsolve.new_game(2, seed=0, characters=["isaac", "eli"])).me.tokens == 5


def test_harvey_places_first_and_last_and_starts_on_the_first():
    table = unset(3, characters=["corey", "harvey", "ezekiel"])
    table.play(place("C2"), place("C5"), place("C8"))
    table.refuses(place("C3"), "bad_opening_depot")
    players = table.play(place("D2")).now.players
    assert [(set(p.depots), p.ship) for p in players] == [
        ({"C8"}, "C8"),
        ({"C2", "D2"}, "C2"),
        ({"C5"}, "C5"),
    ]


def test_reginald_starts_with_twenty_dollars():
    assert Table(kingsolve.new_game(2, seed=0, characters=["eli", "reginald"])).cash == [12, 20]


def test_three_market_tiles_each_raise_a_price():
    now = at_first_market().play(draw("food"), draw("textiles"), draw("food")).now
    assert (now.phase, now.prices, now.face_up) == ("planning", MARKET["prices"], MARKET["face_up"])


def test_market_tiles_are_drawn_without_replacement():
    table = at_first_market().play(draw("food"))
    assert table.odds("good") == dict.fromkeys(GOODS, 3 / 14) | {"food": 2 / 14}


def test_a_tile_that_has_left_the_deck_cannot_be_drawn():
    table = round_end().play(draw("food"))
    table.refuses(draw("food"), "bad_market_tile")


def test_a_price_stops_at_the_top_of_the_track():
    edition = EDITION | {"name": "short", "market": EDITION["market"] | {"track": [4, 9]}}
    assert at_first_market(edition=edition).play(*[draw("food")] * 3).now.prices["food"] == 9


def test_each_player_lays_four_different_cards():
    table = planning().lay("2b 1a 3c")
    table.refuses({"do": "plan", "card": "1a"}, "bad_card")
    assert table.lay("1b").state.to_move == 1
    assert table.me.cards == ["2b", "1a", "3c", "1b"]


def test_only_the_standard_game_has_a_special_card():
    planning().refuses({"do": "plan", "card": "special"}, "bad_card")
    assert len(planning({"character": "eva"}).options("plan", "card")) == 13


def test_only_face_down_cards_are_secret():
    table = planning({}, {"hold": {"food": 1}}).lay(EASY, "3c 3b 2c 2b")
    expected = table.now
    expected.players[1].cards = ["3c", "?", "?", "?"]
    assert Table(table.state.view(0)).now == expected


def test_an_unknown_card_is_any_that_has_not_been_seen():
    table = planning().lay(EASY, "? 3b ? ?")
    assert table.odds("card") == {card["id"]: 1 / 11 for card in EDITION["cards"] if card["id"] != "3b"}
    table.refuses({"do": "reveal", "card": "3b"}, "bad_reveal")


def test_the_lowest_order_plays_first():
    table = planning({}, {}, {}).lay("3b 1a 1b 2b", "2c 3b 1b 2b", "1a 1b 2b 2c")
    assert [table.idle() for _ in range(6)] == [2, 1, 0, 0, 2, 1]


def test_equal_orders_play_from_the_start_player_on():
    table = planning({}, {}, {}, start_player=2).lay(EASY, EASY, EASY)
    assert [table.idle() for _ in range(3)] == [2, 0, 1]


def test_equal_orders_play_by_team_rank_in_the_standard_game():
    table = planning({"character": "corey"}, {"character": "thaddeus"}, {"character": "aurelia"})
    table.lay(EASY, EASY, EASY)
    assert [table.idle() for _ in range(3)] == [2, 0, 1]


def test_upkeep_costs_a_dollar_for_each_good_in_hold_and_depots():
    table = round_end(
        {"hold": {"food": 2}, "depots": {"C2": {"food": 1, "textiles": 2}}}, {"hold": {"food": 1}}
    )
    assert table.cash == [7, 11]


def test_each_missing_dollar_of_upkeep_costs_a_good_of_the_players_choice():
    table = round_end({"cash": 2, "hold": {"food": 2}, "depots": {"C2": {"textiles": 2}}})
    assert (table.me.cash, table.me.owes) == (0, 2)
    table.refuses(give_up("hold", "textiles"), "bad_give_up")
    table.refuses(FUNDS, "awaiting_give_up")
    table.play(give_up("hold", "food"), give_up("C2", "textiles"))
    assert (table.now.phase, table.me.hold, table.me.depots) == (
        "market",
        {"food": 1},
        {"C2": {"textiles": 1}},
    )


def test_cards_return_and_diamonds_clear_at_upkeep():
    me = round_end({"airship": 3, "diamonds": 1}).me
    assert (me.cards, me.diamonds) == ([], 0)


def test_the_next_seat_becomes_start_player():
    assert [round_end({}, {}, {}, start_player=seat).now.start_player for seat in range(3)] == [1, 2, 0]


def test_factories_gain_one_good_and_one_for_each_face_up_tile():
    assert round_end(factories={"A2": 40}).now.factories == {"A2": 43, "A4": 2}


def test_face_up_tiles_are_discarded_after_production():
    now = round_end().now
    assert (now.round, now.face_up) == (2, {})
    assert now.discard == dict.fromkeys(GOODS, 1) | {"food": 3, "textiles": 2}
