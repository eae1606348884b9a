import json
from base64 import b64encode

import pytest
import tomli

import kingsolve
from kingsolve.formats.maps.grid import board_keys, bundled_board, read_board
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.read import DATA, EXAMPLE, bundled_names
from kingsolve.formats.templates import map_template
from kingsolve.game.map import distance
from tests.web.client import Refused


@pytest.fixture
def draft(call):
    return call("draft_new", start="example")["id"]


def saved(call, draft, part="position", **more):
    return tomli.loads(call("draft_file", draft=draft, part=part, **more)["text"])


def change(call, draft, path, value, method="set_position"):
    call(method, draft=draft, changes=[{"path": path, "value": value}])


def faults(call, draft):
    return call("draft_view", draft=draft, part="position")["faults"]


@pytest.mark.parametrize("name", bundled_names("board"))
def test_a_board_is_written_as_it_lies(name):
    for sixths in range(6):
        board = bundled_board(name).rotated(sixths)
        again = read_board(board_keys(board), "", "")
        assert again.moved(again.first, board.first) == board


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_position_opens_with_the_files_that_it_names(call, encoding):
    state = kingsolve.new_game(map=tomli.loads(map_template()), seed=1)
    position = json.dumps(state.to_dict() | {"map": "box/Map.toml"})
    files = {"map.toml": map_template().replace("\n", "\r\n").encode(encoding), "p.json": position}
    assert kingsolve.load(saved(call, call.open(files))) == state


def test_a_position_within_a_round_is_saved_whole_but_shown_as_its_player_sees_it(call):
    state = kingsolve.new_game(3, 1, standard=True)
    while state.position.turn != 2:
        state.apply(state.legal_moves()[0])
    draft = call.open({"p.json": json.dumps(state.to_dict() | {"viewer": 1})})
    players = call("analysis_view", draft=draft)["table"]["players"]
    assert [player["cards"].count("?") for player in players] == [2, 0, 2]
    assert kingsolve.load(saved(call, draft)) == state


def test_a_fault_is_kept_and_placed_and_blocks_the_search(call, draft):
    change(call, draft, ["players", 1, "depots", "C5"], {})
    [fault] = faults(call, draft)
    assert fault["hexes"] == ["C5"] and fault["text"].startswith("Blue's depot at C5: a depot stands on rail")
    with pytest.raises(Refused, match="fault to mend first"):
        call("suggest", draft=draft, seconds=1, what_if={})
    again = call.open({"half-done.toml": call("draft_file", draft=draft, part="position")["text"]})
    assert faults(call, again) == [fault]
    with pytest.raises(Refused, match="must be at least 0"):
        change(call, draft, ["players", 1, "cash"], -1)
    call("draft_undo", draft=draft)
    assert kingsolve.load(saved(call, draft)) == kingsolve.load(EXAMPLE)


@pytest.mark.parametrize(("viewer", "seat"), [(False, 0), (2, 2)])
def test_a_position_with_a_fault_keeps_its_objective_and_its_viewer(call, viewer, seat):
    keys = kingsolve.load(EXAMPLE).to_dict() | {"objective": "cash", "viewer": viewer}
    keys["players"][1]["depots"]["C5"] = {}
    draft = call.open({"p.json": json.dumps(keys)})
    again = saved(call, draft)
    assert faults(call, draft) and (again["objective"], again["to_plan"]) == ("cash", seat)


def test_the_piles_follow_a_new_price(call, draft):
    change(call, draft, ["market", "prices", "food"], 5)
    change(call, draft, ["market", "prices", "chemicals"], 5)
    expected = tomli.loads(EXAMPLE.read_text())
    expected["market"]["prices"] |= {"food": 5, "chemicals": 5}
    assert kingsolve.load(saved(call, draft)).market == kingsolve.load(expected).market


def test_an_assumed_number_loses_its_mark_when_it_is_changed(call, draft):
    before = call("draft_view", draft=draft, part="edition")["assumed"]
    assert {"cards[0].speed", "market.tile_demand", "ships.sky-castle.special.order"} <= set(before)
    assert not {"market.track[0]", "money.start", "ships.sky-castle.special.diamonds"} & set(before)
    change(call, draft, ["upgrades", "train", 0], 3, "set_edition")
    after = call("draft_view", draft=draft, part="edition")["assumed"]
    assert set(before) - set(after) == {"upgrades.train[0]"}
    edition = kingsolve.new_game(edition=saved(call, draft, "edition")).edition
    assert (edition.name, edition.train_prices[0]) == ("my-edition", 3)
    change(call, draft, ["ships", "basic", "hold", 1], 1, "set_edition")
    assert [fault["field"] for fault in faults(call, draft)] == ["ships.basic.hold"]


def test_pieces_stay_in_place_when_the_hexes_are_renamed(call, draft):
    before = kingsolve.load(EXAMPLE)
    call("paint", draft=draft, at="9,-1", cell="land")
    after = kingsolve.load(saved(call, draft))
    assert (
        len(after.map.hexes) == len(before.map.hexes) + 1 and after.players[0].ship != before.players[0].ship
    )
    assert [*after.factories.values()] == [*before.factories.values()]

    def distances(state):
        return [
            distance(at, c.at) for p in state.players for at in (p.ship, *p.depots) for c in state.map.cities
        ]

    assert distances(after) == distances(before)


def test_a_renamed_city_keeps_its_room(call, draft):
    before = kingsolve.load(EXAMPLE)
    city = next(city for city in before.map.cities if before.cities[city.name].room != city.demand)
    call("paint", draft=draft, at=city.at, cell="city", good=city.wants, name="Renamed")
    assert kingsolve.load(saved(call, draft)).cities["Renamed"] == before.cities[city.name]


def test_pieces_and_goods_move_with_their_board(call, draft):
    before = kingsolve.load(EXAMPLE)
    for side in (3, 0):
        call("change_board", draft=draft, board=1, nudge=side)
    after = kingsolve.load(saved(call, draft))
    assert [*after.factories.values()] == [*before.factories.values()] and after.scores() == before.scores()
    call("change_board", draft=draft, board=0, turn=1)
    stock = call("draft_view", draft=draft, part="position")["factories"]
    assert stock != after.factories and sorted(stock.values()) == sorted(before.factories.values())


def test_an_edit_from_a_stale_tab_is_refused(call, draft):
    revision = call("draft_view", draft=draft, part="position")["revision"]
    hold = {"path": ["players", 0, "hold"], "value": {"food": 2}}
    call("set_position", draft=draft, changes=[hold], revision=revision)
    with pytest.raises(Refused, match="another tab"):
        call("set_position", draft=draft, changes=[hold | {"value": {}}], revision=revision)


def test_a_refused_request_changes_nothing(call, draft):
    before = saved(call, draft)
    with pytest.raises(Refused, match="nested too deeply"):
        change(call, draft, ["map", *"a" * 3000], 1)
    files = {"map.toml": map_template(), "edition.toml": 'format = "kingsolve-edition/1"'}
    with pytest.raises(Refused, match=r"edition\.toml"):
        call(
            "open_files",
            files={n: b64encode(text.encode()).decode() for n, text in files.items()},
            draft=draft,
        )
    assert saved(call, draft) == before


def test_the_example_is_stored_once_and_again_after_an_edit(call, draft):
    assert call("draft_new", start="example")["id"] == draft
    change(call, draft, ["round"], 4)
    assert kingsolve.load(saved(call, call("draft_new", start="example")["id"])) == kingsolve.load(EXAMPLE)


def test_a_map_of_links_can_be_painted_on(call):
    keys = read_map("continent-small-1").to_dict() | {"name": "mine"}
    draft = call.open({"map.json": json.dumps(keys)})
    call("rename_map", draft=draft, name="mine")
    assert "boards" in saved(call, draft, "map") and read_map(saved(call, draft, "map")) == read_map(keys)


def test_boards_are_joined_turned_and_never_overlap(call):
    draft = call.open({"lakes.toml": (DATA / "boards" / "lakes-1.toml").read_text()})
    assert [fault["text"] for fault in faults(call, draft)] == ["No factory makes food"]
    call("add_board", draft=draft, name="plains-1")
    joined = read_map(saved(call, draft, "map"))
    assert len(joined.hexes) == 96 and len(joined.cities) == 10
    with pytest.raises(Refused, match="has a city called"):
        call("add_board", draft=draft, name="plains-1")
    call("change_board", draft=draft, board=1, turn=1)
    turned, expected = (
        read_board(saved(call, draft, "board", board=1), "", ""),
        bundled_board("plains-1").rotated(1),
    )
    assert turned.moved(turned.first, expected.first) == expected
    with pytest.raises(Refused, match="overlap"):
        for side in (0, 3, 3, 0, 1, 4, 4):
            call("change_board", draft=draft, board=1, nudge=side)


def test_rail_that_ends_on_open_land_is_a_fault_at_its_hex(call):
    draft = call("draft_new", start="board")["id"]
    call("paint", draft=draft, at="E2", cell="city", name="Here")
    call("lay_rail", draft=draft, corners=["E2", "E5"])
    assert [fault["hexes"] for fault in faults(call, draft) if "open land" in fault["text"]] == [["E5"]]
    call("paint", draft=draft, at="E6", cell="city", name="There")
    assert not [fault for fault in faults(call, draft) if fault["hexes"]]
    with pytest.raises(Refused, match="has a city called 'Here'"):
        call("paint", draft=draft, at="E6", cell="city", name="Here")
