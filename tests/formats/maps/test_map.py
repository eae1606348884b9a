from dataclasses import replace

import pytest

from kingsolve.formats.maps.map import read_map
from kingsolve.game import limits
from tests.formats.samples import MAP, changed, refusal

TOWN = {"at": "A1", "wants": "food", "demand": 5}


def test_rows_are_sorted_and_holes_left_out():
    map = read_map(changed(MAP, {"rows": {"AA": [1, 1], **MAP["rows"]}, "holes": ["A1"]}))
    assert (map.hexes[0], map.hexes[-1], len(map.hexes)) == ("A2", "AA1", 20)
    assert read_map(map.to_dict()) == map


def test_two_links_may_join_the_same_cities():
    parallel = {"cities": ["Boston", "Albany"], "hexes": ["A3", "A2"]}
    assert len(read_map(changed(MAP, {"links": [*MAP["links"], parallel]})).links) == 3


def test_a_bundled_map_goes_by_the_number_of_players():
    assert [len(read_map("continent-1", players).cities) for players in (2, 4, 7)] == [15, 25, 35]
    assert "needs a number of players from 2 to 7" in refusal(read_map, "continent-1", 8)
    assert "did you mean 'continent-1'?" in refusal(read_map, "continent1", 4)


def test_the_limit_on_hexes_counts_those_on_the_board():
    rows = {row: [1, limits.HEXES // 4] for row in "ABCD"}
    assert len(read_map(changed(MAP, {"rows": rows})).hexes) == limits.HEXES
    assert "not 2,049" in refusal(read_map, changed(MAP, {"rows": rows | {"E": [1, 1]}}))
    assert read_map(changed(MAP, {"rows": rows | {"E": [1, 1]}, "holes": ["A1"]})).holes == ("A1",)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rows.A1": [1, 2]}, "rows.A1: 'A1' is not a row"),
        ({"rows.A": [5, 1]}, "rows.A: the first column, 5, is past the last, 1"),
        ({"holes": ["A9"]}, "A9 lies outside the rows"),
        ({"holes": ["A1", "A1"]}, "A1 is listed twice"),
        ({"holes": ["B2"]}, "links[0].hexes: B2 is not on the board"),
        ({"cities.C5": TOWN}, "look like a hex"),
        ({"cities.hold": TOWN}, "may not be 'hold'"),
        ({"cities": {f"Town {n}": TOWN for n in range(65)}}, "cities: may list at most 64"),
        ({"cities.Albany.demand": 0}, "cities.Albany.demand: must be at least 1"),
        ({"factories.B1": "food"}, "factories.B1: B1 is already the city Albany"),
        ({"factories.B2": "food"}, "B2 is already a food factory"),
        ({"links.0.cities": ["Albany", "Bostn"]}, "did you mean 'Boston'?"),
        ({"links.0.cities": ["Albany", "Albany"]}, "two different cities"),
        ({"links.0.hexes": []}, "links[0].hexes: must list at least 1"),
        ({"links.0.hexes": ["A2"]}, "A2 does not touch Boston at B3"),
        ({"links.1.hexes": ["C3", "D4"]}, "C3 does not touch D4"),
        ({"links.1.hexes": ["D4", "C4"]}, "listed backwards"),
        ({"links.1.hexes": ["C4", "C4", "D4"]}, "C4 is already rail between Boston and Camden"),
    ],
)
def test_a_fault_is_named(changes, message):
    assert message in refusal(read_map, changed(MAP, changes))


def test_a_map_made_in_code_is_checked():
    map = read_map(MAP)
    assert read_map(map) == map
    assert "listed twice" in refusal(read_map, replace(map, cities=map.cities * 2))
    assert read_map(replace(map, rows=map.rows[::-1])) == map
    assert "wrong type" in refusal(read_map, replace(map, links=list(map.links)))
