"""What a pickle carries is checked before the kernels get it."""

import pickle
from dataclasses import replace

import pytest

import kingsolve
from kingsolve import puzzles
from kingsolve.adapters.batch import Batch
from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.map import read_map

from .samples import EXAMPLE, MAP, refusal


@pytest.mark.parametrize(("key", "value"), [("width", 10**6), ("lines", -1), ("policy", "none")])
def test_the_options_of_a_search(key, value):
    object.__setattr__(search := kingsolve.Expectimax(), key, value)
    assert refusal(pickle.loads, pickle.dumps(search)).startswith(key)


def test_the_value_of_a_search():
    search = kingsolve.Expectimax()
    object.__setattr__(search, "value", replace(search.value, spread=search.value.spread * 2))
    assert "spread" in refusal(pickle.loads, pickle.dumps(search))


def test_a_map_works_out_its_hexes_anew():
    vars(map := replace(read_map(MAP), name="odd"))["hexes"] = ("A1",) * 5000
    assert read_map(pickle.loads(pickle.dumps(map))).hexes == read_map(MAP).hexes


def test_the_special_card_of_the_basic_airship():
    edition = read_edition("reconstructed-1")
    ships = (replace(edition.ship(None), special_order=256), *edition.ships[1:])
    assert read_edition(replace(edition, ships=ships)) == edition


def test_the_lesser_plans_of_a_puzzle():
    puzzle = puzzles.load_puzzle("blvgm2")
    odd = replace(puzzle, obvious=puzzle.obvious._replace(deliveries=(("Albany",),)))
    assert "obvious: deliveries[0]" in refusal(pickle.loads, pickle.dumps(odd))


@pytest.mark.parametrize(("luck", "ages"), [([1, 2], [0]), ([1, -1], [0, 0]), ([1, 2], [0, 5])])
def test_the_games_of_a_batch(luck, ages):
    format, start, _, _, log = (batch := Batch(2, seed=1)).__getstate__()
    assert "for each game" in refusal(batch.__setstate__, (format, start, luck, ages, log))


def test_more_memory_than_the_machine_has(monkeypatch):
    def full(*_):
        raise MemoryError

    monkeypatch.setattr("kingsolve.search.mcts.Tree", full)
    search = pickle.loads(pickle.dumps(kingsolve.Mcts(memory=10_000)))
    assert "cannot give 10,000 MiB" in refusal(lambda: search.search(EXAMPLE, work=100))
