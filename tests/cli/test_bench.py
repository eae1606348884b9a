import importlib
from functools import partial

import pytest

from kingsolve.lab.kernel_speed import measure_kernels


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    module = importlib.import_module("kingsolve.cli.bench")
    monkeypatch.setattr(module, "measure_kernels", partial(measure_kernels, laps=2, lap_seconds=0.001))


def test_bench_prints_its_figures_as_json(run):
    result = run("bench", "--json")
    figures = result.json
    assert (result.status, figures["players"], figures["map"]) == (0, 4, "continent-medium-1")
    assert figures["copy_vs_memcpy"] == pytest.approx(figures["copy_ns"] / figures["memcpy_ns"], rel=0.05)
    # In a basic game each player lays 20 cards, and a turn has at most four steps.
    assert 4 * 20 < figures["playout_moves_per_s"] / figures["playout_games_per_s"] < 4 * 20 * 5


def test_bench_prints_a_table_for_the_map_that_is_asked_for(run):
    result = run("bench", "--players", 2, "--map", "continent-large-1", "--edition", "reconstructed-1")
    assert result.out.startswith("2 players on continent-large-1")
    assert all(words in result.out for words in ("bytes", "x memcpy", "Hash", "standard game", "games/s"))
