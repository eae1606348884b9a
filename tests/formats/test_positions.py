import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from kingsolve.formats.plans import PlanFile
from kingsolve.formats.positions import PuzzleFile, read_position, read_puzzle
from kingsolve.game.names import GOODS
from kingsolve.game.position import Demand

from .samples import CASES, EDITION, EXAMPLE, GONE, cast, changed, refusal

TRACK = {"cities": ["Albany", "Boston"], "hexes": ["A2", "A3"]}


@pytest.mark.parametrize("path", sorted(CASES.glob("*/*.json")), ids=lambda path: path.stem)
def test_a_known_case_loads_and_its_discard_pile_is_the_default(path):
    position = read_position(path)
    assert read_position(position) == position
    assert read_position(position.to_dict()) == read_position(position) == position
    assert read_position(changed(json.loads(path.read_text()), {"market.discard": GONE})) == position


def test_defaults_are_filled_in():
    changes = {"players.0.name": GONE, "players.1.name": GONE, "to_plan": 1, "start_player": 1}
    changes |= {"cities.Boston": {"tile": "food"}, "factories.A4": GONE}
    position = read_position(changed(EXAMPLE, changes | cast("eva", "eli")))
    assert [(p.name, p.team, p.tokens) for p in position.players] == [
        ("Red", "sphinx", 5),
        ("Blue", "sky-castle", 0),
    ]
    assert position.cities == {"Albany": Demand(4), "Boston": Demand(3, "food"), "Camden": Demand(5)}
    assert position.factories == {"A4": 0, "C2": 3}
    assert (position.to_move, position.start_player) == (1, 0)
    assert position.market.deck == dict.fromkeys(GOODS, 2) | {"food": 1}
    assert position.market.discard == dict.fromkeys(GOODS, 1) | {"chemicals": 2, "machinery": 2}


def test_a_default_name_gives_way_to_a_chosen_one():
    position = read_position(changed(EXAMPLE, {"players.0.name": GONE, "players.1.name": "Red"}))
    assert [player.name for player in position.players] == ["Blue", "Red"]


def test_goods_at_the_top_price_share_the_draws_that_no_price_shows():
    changes = {
        "edition": changed(EDITION, {"market.track": [4, 5]}),
        "market.face_up": {"food": 1, "textiles": 2},
    }
    changes["market.prices"] = dict.fromkeys(GOODS, 4) | {"chemicals": 5, "food": 5, "textiles": 5}
    deck = read_position(changed(EXAMPLE, changes)).market.deck
    assert deck == dict.fromkeys(GOODS, 3) | {"chemicals": 1, "food": 1, "textiles": 1}


def test_goods_come_in_order_without_zeros():
    position = read_position(changed(EXAMPLE, {"players.0.hold": {"textiles": 1, "food": 0, "chemicals": 2}}))
    assert list(position.players[0].hold.items()) == [("chemicals", 2), ("textiles", 1)]


def test_a_dict_made_in_code_may_hold_tuples_and_numpy_integers():
    data = changed(EXAMPLE, {"players.0.cash": np.int64(9), "map.rows.A": (1, 5)})
    assert read_position(data) == read_position(EXAMPLE)


def test_a_depot_may_stand_on_a_track():
    position = read_position(changed(EXAMPLE, {"tracks": [TRACK], "players.0.depots.A2": {}}))
    assert list(position.players[0].depots) == ["B2", "A2"]
    assert "open land" in refusal(read_position, changed(EXAMPLE, {"players.0.depots.A2": {}}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"round": GONE}, "round: is missing"),
        ({"round": 6}, "round: must be at most 5, not 6"),
        ({"rounds": 2}, "rounds: unknown key; did you mean 'round'?"),
        ({"map": 3}, "map: must be a table of keys or a file's path"),
        ({"map.rows": {}}, "map: rows: must list at least 1"),
        ({"to_plan": 2}, "to_plan: there is no seat 2"),
        ({"market.prices.food": GONE}, "market.prices.food: is missing"),
        ({"market.prices.food": 7}, "7 is not on the track: 4, 5, 6, 8"),
        ({"market.face_up.food": 2}, "at most 3 tiles lie face up, not 4"),
        ({"market.deck": {"food": 8}}, "9 tiles are still to be drawn in this game, but the deck has 8"),
        ({"market.discard": {"food": 101}}, "must be at most 100"),
        ({"market.discard": {"food": 100}}, "food tiles in all, and may be at most 100"),
        ({"factories.A1": 1}, "'A1' is not a factory of the map"),
        ({"cities.albany": {}}, "did you mean 'Albany'?"),
        ({"cities.Albany.room": 6}, "more than its printed demand of 5"),
        ({"cities.Albany.tile": "food"}, "more than a tile's demand of 3"),
        ({"tracks": [TRACK, TRACK]}, "tracks[1].hexes: A2 is already rail"),
        ({"players": EXAMPLE["players"][:1]}, "players: must list at least 2"),
        ({"players.1.name": "Red"}, "also the name of seat 0"),
        ({"players.1.name": " "}, "may not be blank"),
        ({"players.0.cash": True}, "players[0].cash: must be a whole number, not true"),
        ({"players.0.cash": 2.5}, "must be a whole number, not 2.5"),
        ({"players.0.cash": "nine"}, "must be a whole number, not 'nine'"),
        ({"players.0.cash": -1}, "must be at least 0"),
        ({"players.0.cash": 10**99}, "must be at most 5,000,000"),
        ({"players.0.cash": 10**5000}, "players[0].cash: has a number of more than 100 digits"),
        ({"players.0.trian": 2}, "players[0].trian: unknown key; did you mean 'train'?"),
        ({"players.0.hold": {"fod": 1}}, "did you mean 'food'?"),
        ({"players.0.hold.food": 4}, "holds 3 at level 1"),
        ({"players.0.ship": GONE}, "players[0].ship: is missing"),
        ({"players.0.ship": "b 2"}, "did you mean 'B2'?"),
        ({"players.0.ship": "E1"}, "E1 is not on the board"),
        ({"players.0.ship": "B1"}, "B1 is the city Albany"),
        ({"players.0.depots.C4": {}}, "Red already has a depot on this hex"),
        ({"players.1.depots.D4": {}}, "Blue already has a depot on this link"),
        ({"players.0.depots": {f"A{n}": {} for n in range(1, 12)}}, "may list at most 10"),
        ({"players.0.depots.B2": {"food": 10_000}}, "has 10,001 goods"),
        ({"players.0.tokens": 1}, "only aurelia, isaac, eva, corey have tokens"),
        ({"players.0.character": "eva"}, "players[1].character: is missing"),
        ({"players.0.team": "ace"}, "players[0].character: is missing"),
        (cast("eva", "victor"), "seat 0 already plays the team 'sphinx'"),
        (cast("ISAC", "victor"), "did you mean 'isaac'?"),
        (cast("eva", "eli") | {"players.0.team": "ace"}, "eva is of the team 'sphinx'"),
        (cast("eva", "eli") | {"players.0.tokens": 6}, "must be at most 5"),
        (cast("eva", "eli") | {"tracks": [TRACK] * 6}, "6 links and Eva's 5 tokens"),
        (
            cast("eva", "eli") | {"edition": changed(EDITION, {"ships.sphinx": GONE})},
            "ships.sphinx: is missing",
        ),
        ({"edition": changed(EDITION, {"ships.basic": GONE})}, "ships.basic: is missing"),
        ({"optimum": 5}, "objective: is missing"),
        ({"objective": "scor"}, "objective: 'scor' is not known here; did you mean 'score'?"),
        ({"objective": {"depot": 1}}, "did you mean 'depots'?"),
        ({"objective": {"cash": -1}}, "objective.cash: must be at least 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(changes, message):
    assert message in refusal(read_position, changed(EXAMPLE, changes))


def test_faults_are_listed_together():
    message = refusal(read_position, changed(EXAMPLE, {"players.0.ship": "B1", "market.prices.food": 7}))
    assert message.startswith("position: 2 faults\n") and message.count("\n") == 2


@pytest.mark.parametrize("changes", [{"\x1b[2J": 1}, {"players.0.name": "\x1b[2J"}, {"map": "\x1b[2J"}])
def test_control_characters_are_escaped(changes):
    message = refusal(read_position, changed(EXAMPLE, changes))
    assert message.isprintable() and "\\x1b[2J" in message


def test_a_puzzle_is_a_position_with_an_objective():
    position = read_position(EXAMPLE)
    assert read_puzzle(EXAMPLE) == (position, None, None)
    puzzle = EXAMPLE | {"objective": "cash", "optimum": 40, "about": {"themes": ["tolls"]}}
    assert read_puzzle(puzzle) == (position, "cash", 40)
    assert read_position(puzzle) == position
    assert read_puzzle(EXAMPLE | {"objective": {"cash": 2}})[1] == {"cash": 2}


def test_a_position_made_in_code_is_checked_as_a_file_is():
    position = read_position(EXAMPLE)
    red, blue = position.players
    for message, wrong in {
        "players[0].cash: must be at least 0": {"players": (replace(red, cash=-1), blue)},
        "has a field of the wrong type": {"players": (red, "Blue")},
        "edition: market.tile_demand": {"edition": replace(position.edition, tile_demand=999)},
        "links[2].hexes: B2 is already rail": {"map": replace(position.map, links=position.map.links * 2)},
    }.items():
        assert message in refusal(read_position, replace(position, **wrong))


def test_the_definitions_give_json_schemas():
    assert {"EditionFile", "MapFile", "PlayerEntry"} <= set(PuzzleFile.model_json_schema()["$defs"])
    steps = PlanFile.model_json_schema()["$defs"]["TurnEntry"]["properties"]["steps"]["items"]["oneOf"]
    assert "from" in {step["properties"]["do"]["const"]: step for step in steps}["ship"]["required"]


def test_reading_a_position_imports_nothing_heavy():
    code = "import sys, kingsolve.formats.positions as f; f.read_position(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, CASES / "example.toml"], text=True).split()
    assert "pydantic" in loaded and not {"networkx", "ortools"} & set(loaded)
