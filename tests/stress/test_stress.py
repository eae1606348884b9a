"""Samples of the long runs."""

import gc
import tracemalloc

import pytest

import kingsolve

from . import games, memory, searches
from .extremes import extreme_position, maps


def test_the_extreme_positions_are_accepted_and_use_every_odd_map():
    positions = [extreme_position(seed) for seed in range(30)]
    assert all(any(position["map"] is map for position in positions) for map in maps())
    for position in positions:
        state = kingsolve.load(position)
        assert kingsolve.load(state.to_dict()) == state


def test_random_games_of_every_kind():
    played, steps, _ = games.play(60, share=0.02)
    assert set(played) == set(games.KINDS)
    assert steps > 60 * 40


@pytest.mark.parametrize("seed", [2, 4, 5, 8])
def test_every_search_at_the_limits(seed):
    assert searches.search_from(seed, 0.01) in ("extreme", "largest")


def test_advice_leaves_no_objects_behind():
    asked = memory.positions()[:3]

    def kept(calls):
        assert all("mcts" in engines for engines in memory.ask(calls, asked))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    kept(3)
    tracemalloc.start()
    try:
        before = kept(12)
        # In bytes. Python's own caches vary by 50,000, and keeping the answers would take 250,000.
        assert kept(24) - before < 100_000
    finally:
        tracemalloc.stop()
