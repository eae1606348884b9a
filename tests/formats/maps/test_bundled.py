"""The bundled boards, and the maps that are made of them."""

import hashlib
import json
import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise, permutations

import pytest

from kingsolve.formats.maps.grid import CityCell, FactoryCell, Rail, bundled_board
from kingsolve.formats.maps.layout import is_large, join, network_faults
from kingsolve.formats.maps.map import bundled_map, read_map
from kingsolve.formats.read import bundled_names
from kingsolve.game.errors import BadInput
from kingsolve.game.map import distance
from kingsolve.game.names import GOODS

LARGE = ("atlantic-1", "desert-1", "gulf-1", "lakes-1", "pacific-1", "plains-1", "rockies-1")
EDGES = ("cape-1", "delta-1", "harbor-1", "marsh-1", "ridge-1", "shore-1")
FIXED = ("continent-small-1", "continent-medium-1", "continent-large-1")


def cells(name, kind):
    return [cell for cell in bundled_board(name).cells.values() if isinstance(cell, kind)]


def choices(count):
    """Every set of so many large boards, with each of its boards in each place."""
    for chosen in combinations(LARGE, count):
        for shift in range(count):
            yield "+".join(chosen[shift:] + chosen[:shift])


def fingerprint(names):
    text = json.dumps([bundled_map(name, None).to_dict() for name in names])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def assert_good_to_play(map_):
    assert network_faults(map_) == []
    at = {city.name: city.at for city in map_.cities}
    for link in map_.links:
        chain = [at[link.cities[0]], *link.hexes, at[link.cities[1]]]
        assert [distance(*step) for step in pairwise(chain)] == [1] * (len(link.hexes) + 1)
        assert 1 <= len(link.hexes) <= 3
    assert len({frozenset(link.cities) for link in map_.links}) == len(map_.links)
    used = [*at.values(), *(f.at for f in map_.factories), *(h for link in map_.links for h in link.hexes)]
    assert len(set(used)) == len(used)
    assert set(used) <= set(map_.hexes)
    assert all(distance(f.at, c.at) > 1 for f in map_.factories for c in map_.cities if c.wants == f.good)
    assert all(distance(*pair) > 1 for pair in combinations(at.values(), 2))


def test_what_is_bundled():
    assert set(bundled_names("board")) == {*LARGE, *EDGES}
    assert set(bundled_names("map")) == set(FIXED)
    assert all(bundled_board(name).name == name for name in bundled_names("board"))


@pytest.mark.parametrize("name", LARGE)
def test_a_large_board_has_five_connected_cities_and_four_factories(name):
    assert is_large(bundled_board(name))
    assert sorted((city.wants, city.demand) for city in cells(name, CityCell)) == [
        (good, 5) for good in GOODS
    ]
    assert len(cells(name, FactoryCell)) == len(set(cells(name, FactoryCell))) == 4
    [(only_fault, _)] = network_faults(join(name, [bundled_board(name)]))
    assert only_fault.startswith("no factory makes")


@pytest.mark.parametrize("name", EDGES)
def test_an_edge_board_has_a_factory_and_rail(name):
    assert [len(cells(name, kind)) for kind in (CityCell, FactoryCell, Rail)] == [0, 1, 1]


@pytest.mark.parametrize(("players", "boards"), [(2, 3), (3, 5), (4, 5), (5, 7), (6, 7), (7, 7)])
def test_the_number_of_players_sets_the_number_of_boards(players, boards):
    map_ = bundled_map("continent-1", players)
    assert len(map_.cities) == 5 * boards
    assert map_ is bundled_map(map_.name, None)


@pytest.mark.parametrize("players", [None, 1, 8])
def test_the_continent_needs_a_number_of_players(players):
    with pytest.raises(BadInput, match="continent-1: needs a number of players from 2 to 7"):
        bundled_map("continent-1", players)


@pytest.mark.parametrize("name", FIXED)
def test_a_fixed_map_is_compact_even_and_good_to_play(name):
    map_ = bundled_map(name, None)
    assert_good_to_play(map_)
    assert map_.holes == ()
    assert 1.25 <= len(map_.links) / len(map_.cities) <= 1.35
    assert {len(link.hexes) for link in map_.links} == {1, 2, 3}
    made = Counter(factory.good for factory in map_.factories).values()
    assert max(made) - min(made) <= 1


@pytest.mark.parametrize("count", range(1, 8))
def test_every_choice_of_boards_is_good_to_play(count):
    for name in choices(count):
        map_ = bundled_map(name, None)
        assert (map_.name, len(map_.cities)) == (name, 5 * count)
        assert_good_to_play(map_)


def test_any_two_boards_are_linked_directly_and_through_an_edge_board():
    for one, other in permutations(LARGE, 2):
        ends = [link.cities for link in bundled_map(f"{one}+{other}", None).links]
        home = {city.name for city in cells(one, CityCell)}
        assert sum((a in home) != (b in home) for a, b in ends) == 2


def test_bundled_names_never_change_their_meaning():
    """If this fails, put the old data or arrangement back, and give the new one a new name."""
    assert fingerprint(FIXED) == "10e6160e6d6bb7ed"
    assert fingerprint(name for count in range(1, 8) for name in choices(count)) == "ea1dcc8d3c0c042a"


@pytest.mark.parametrize("name", ["", "+", "nowhere", "../maps/continent-small-1", "lakes-1+gulf-1.toml"])
def test_other_names_are_not_bundled(name):
    assert bundled_map(name, 4) is None


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("lakes-1+golf-1", "'golf-1' is not a bundled board.*did you mean 'gulf-1'"),
        ("lakes-1+", "'' is not a bundled board"),
        ("lakes-1+lakes-1", "is already on boards"),
        ("lakes-1+cape-1", "'cape-1' needs a place"),
        ("mine.toml+lakes-1", "only bundled boards can be joined"),
    ],
)
def test_a_bad_choice_of_boards_is_explained(name, message):
    with pytest.raises(BadInput, match=message):
        bundled_map(name, 4)


def test_the_default_map_loads_without_networkx():
    code = (
        "import sys; from kingsolve.formats.maps.map import bundled_map;"
        "print(bundled_map('continent-1', 4).name, 'networkx' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["continent-medium-1", "False"]


@pytest.mark.parametrize("name", [*FIXED, *("+".join(LARGE[:count]) for count in range(1, 8))])
def test_a_bundled_map_passes_the_checks_of_every_map_and_can_be_written_out(name):
    map_ = read_map(name)
    assert read_map(map_.to_dict()) == map_
