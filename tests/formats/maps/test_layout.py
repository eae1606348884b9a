"""Boards typed as grids, and layouts of them."""

import json
import random
import re
from itertools import pairwise
from pathlib import Path

import pytest

from kingsolve.formats.maps.layout import assemble, read_layout
from kingsolve.formats.read import read_file
from kingsolve.game.errors import BadInput
from kingsolve.game.map import City, Factory, Link, distance


def board(grid, *names):
    cities = {str(key): {"name": name, "wants": "food"} for key, name in enumerate(names, 1)}
    return {"grid": grid, "cities": cities}


def lay(*entries, folder=None):
    boards = [dict(zip(("board", "at", "rotation"), entry, strict=False)) for entry in entries]
    return assemble({"boards": boards}, folder, "map.toml")


def refusal(data, folder=None):
    with pytest.raises(BadInput) as caught:
        read_layout(data, folder, "map.toml")
    return str(caught.value)


def test_a_grid_gives_rows_holes_cities_factories_and_links():
    map_ = lay((board("- 1 w-e w-se \n FOOD - tex 2", "X", "Y"), "A2"))
    assert map_.rows == (("A", 2, 4), ("B", 1, 4))
    assert map_.holes == ("B2",)
    assert map_.cities == (City("X", "A2", "food", 5), City("Y", "B4", "food", 5))
    assert map_.factories == (Factory("B1", "food"), Factory("B3", "textiles"))
    assert map_.links == (Link(("X", "Y"), ("A3", "A4")),)


def test_spacing_and_the_form_of_the_grid_mean_nothing():
    tidy = lay((board(["1 w-e 2", ". . ."], "X", "Y"), "A1"))
    assert lay((board("\n\n      1\te-w   2\r\n\n. . .", "X", "Y"), "A1")) == tidy


def test_tracks_side_by_side_stay_apart():
    map_ = lay((board(["1 w-e w-e 2", "3 w-e w-e 4"], *"WXYZ"), "A1"))
    assert map_.links == (Link(("W", "X"), ("A2", "A3")), Link(("Y", "Z"), ("B2", "B3")))


def test_rail_joins_across_boards():
    map_ = lay((board("1 w-e", "X"), "A1"), (board("w-e"), "A3"), (board("w-e 1", "Y"), "A4"))
    assert map_.links == (Link(("X", "Y"), ("A2", "A3", "A4")),)


def test_rail_runs_into_a_city_on_the_next_board():
    map_ = lay((board("1 w-e", "X"), "A1"), (board("1", "Y"), "A3"))
    assert map_.links == (Link(("X", "Y"), ("A2",)),)


@pytest.mark.parametrize("beyond", [". 1", "food 1", "nw-e 1"])
def test_rail_that_leads_nowhere_is_open_land(beyond):
    map_ = lay((board("1 w-e", "X"), "A1"), (board(beyond, "Y"), "A3"))
    assert (map_.links, map_.hexes) == ((), ("A1", "A2", "A3", "A4"))


@pytest.mark.parametrize("grid", [["1 w-sw", "nw-ne"], ["e-se w-sw 1", "nw-ne"]])
def test_a_ring_of_rail_is_no_link(grid):
    assert lay((board(grid, "X"), "A1")).links == ()


@pytest.mark.parametrize(
    ("rotation", "x", "rail", "y"),
    [
        (0, "C5", "C6", "C7"),
        (60, "C5", "D5", "E6"),
        (120, "C5", "D4", "E4"),
        (180, "C7", "C6", "C5"),
        (240, "E6", "D5", "C5"),
        (300, "E4", "D4", "C5"),
    ],
)
def test_a_board_turns_clockwise_and_its_first_hex_goes_to_the_place(rotation, x, rail, y):
    map_ = lay((board("1 w-e 2", "X", "Y"), "C5", rotation))
    assert {city.name: city.at for city in map_.cities} == {"X": x, "Y": y}
    assert [link.hexes for link in map_.links] == [(rail,)]


@pytest.mark.parametrize("rotation", range(0, 360, 60))
@pytest.mark.parametrize("at", ["A9", "B9", "Z9"])
def test_turning_and_moving_keep_distances_and_links(rotation, at):
    def shape(map_):
        spans = {(c.name, f.good): distance(c.at, f.at) for c in map_.cities for f in map_.factories}
        return len(map_.hexes), spans, {frozenset(link.cities): len(link.hexes) for link in map_.links}

    assert shape(lay(("lakes-1", at, rotation))) == shape(lay(("lakes-1", "A3")))


def test_a_path_starts_from_the_folder_and_names_the_board(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(board(["1 w-e 2"], "X", "Y")))
    map_ = lay(("mine.json", "A1"), folder=tmp_path)
    assert (map_.name, len(map_.links)) == ("mine", 1)


def test_a_fault_in_a_board_names_the_boards_file(tmp_path):
    (tmp_path / "mine.toml").write_text('grid = ". ?"')
    message = refusal({"boards": ["mine.toml"]}, tmp_path)
    assert message.startswith(f"{tmp_path / 'mine.toml'}: grid, row 1, column 2 (A2): '?' is not")


def test_the_examples_in_the_manual_work(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "maps.md").read_text()
    for name, text in re.findall(r"```toml\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text)
    valleys = read_layout(read_file(tmp_path / "two-valleys.toml"), tmp_path, "two-valleys.toml")
    assert Link(("Brook", "Dover"), ("B5", "B6")) in valleys.links
    assert (len(valleys.cities), len(valleys.links), valleys.holes) == (5, 4, ())
    assert len(read_layout(read_file(tmp_path / "chosen.toml"), tmp_path, "chosen.toml").cities) == 15


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({}, "grid: is missing"),
        ({"grid": [1]}, "grid: must be text or a list of lines of text"),
        (board("- -"), "grid: must have from 1 to 2,048 hexes, not 0"),
        (board([". " * 50] * 50), "grid: must have from 1 to 2,048 hexes, not 2,500"),
        (board(". " * 101), "grid: may have at most 100 rows and 100 columns"),
        (board([".", ". w-w"]), "grid, row 2, column 2 (B2): 'w-w' is not one of"),
        (board("1 w-e .", "X"), "grid, row 1, column 2 (A2): the rail runs e to A3, which is open land"),
        (board("w-e lux"), "grid, row 1, column 1 (A1): the rail runs e to A2, which is a factory"),
        (board("w-e ne-e"), "grid, row 1, column 1 (A1): the rail runs e to A2, which has no rail on its w"),
        (board(".", "X"), "cities.1: must be in the grid once, not 0 times"),
        (board("1 1", "X"), "cities.1: must be in the grid once, not 2 times"),
        (board("1 2", "X", "X"), "cities.2.name: another city is also called 'X'"),
        ({"grid": "Tex", "cities": {"Tex": {"name": "X", "wants": "food"}}}, "cities.Tex: this key means"),
        (
            {"grid": "1", "cities": {"1": {"name": "X", "wants": "fod"}}},
            "cities.1.wants: 'fod' is not a good",
        ),
    ],
)
def test_a_fault_in_a_board_names_field_and_cause(typed, message):
    assert refusal({"boards": [{"board": typed}]}).startswith(f"map.toml: boards[0].board: {message}")


@pytest.mark.parametrize(
    ("boards", "message"),
    [
        ("lakes-1", "boards: must be a list"),
        ([], "boards: must list at least 1"),
        ([7], "boards[0].board: must be a bundled name, a path or a board, not 7"),
        (["lake-1"], "boards[0].board: 'lake-1' is not a bundled board or a .toml or .json file; did you"),
        (["missing.toml"], "missing.toml: cannot be read"),
        ([{"board": "lakes-1", "place": "A3"}], "boards[0].place: unknown key"),
        ([{"board": "lakes-1", "at": "3A"}], "boards[0].at: must be a hex"),
        ([{"board": "lakes-1", "rotation": 90}], "boards[0].rotation: must be 0, 60,"),
        ([{"board": "lakes-1", "rotation": 60}], "boards[0]: 'lakes-1' needs a place"),
        ([{"board": "lakes-1", "at": "A1"}], "boards[0].at: 'lakes-1' reaches left of column 1; move it 2 "),
        ([{"board": "lakes-1", "at": "ZZ9"}], "boards[0].at: 'lakes-1' reaches past row ZZ"),
        ([{"board": "lakes-1", "at": "A3"}, "gulf-1"], "boards[1].at: is missing"),
        (
            [{"board": "lakes-1", "at": "A3"}, {"board": "gulf-1", "at": "A6"}],
            "boards[1].at: 'gulf-1' overlaps boards[0] ('lakes-1') at A6",
        ),
        (["lakes-1", "lakes-1"], "boards[1]: the city 'Chicago' is already on boards[0] ('lakes-1')"),
        (["cape-1"] * 8, "boards: at most 7 can go without a place, not 8"),
        (["lakes-1"] * 43, "boards: have 2,064 hexes, and a map may have at most 2,048"),
        ([{"board": "lakes-1", "at": "A3"}], "boards: no factory makes food"),
        ([{"board": board("1", "X"), "at": "A1"}], "boards: no city wants textiles"),
        (
            [{"board": "lakes-1", "at": "A3"}, {"board": "gulf-1", "at": "A20"}],
            "boards: no rail leads from Buffalo to Atlanta, Jackson, Memphis, Mobile, Savannah",
        ),
    ],
)
def test_a_fault_in_a_layout_names_field_and_cause(boards, message):
    assert message in refusal({"boards": boards})


def test_control_characters_stay_out_of_errors():
    message = refusal({"boards": [{"board": board("1 . 2", "X", "\x1b[2J"), "at": "A1"}]})
    assert r"\x1b[2J" in message
    assert "\x1b" not in message


def test_random_tiles_give_links_that_are_chains_and_share_no_hex():
    rng = random.Random(1)
    links = 0
    for _ in range(100):
        entries = []
        for place in rng.sample([f"{row}{column}" for row in "ABCDEF" for column in range(1, 7)], 34):
            rail = "-".join(rng.sample(["e", "se", "sw", "w", "nw", "ne"], 2))
            tile = board("1", place) if rng.random() < 0.3 else board(rail)
            entries.append((tile, place, rng.randrange(0, 360, 60)))
        map_ = lay(*entries)
        hexes = [label for link in map_.links for label in link.hexes]
        assert len(set(hexes)) == len(hexes)
        for link in map_.links:
            assert link.cities[0] != link.cities[1]
            assert {distance(*step) for step in pairwise([link.cities[0], *link.hexes, link.cities[1]])} == {
                1
            }
        links += len(map_.links)
    assert links > 100


def test_a_default_name_is_cut_to_the_length_that_a_map_allows():
    assert len(lay(*(("cape-1", f"A{5 * place}") for place in range(1, 41))).name) == 200
