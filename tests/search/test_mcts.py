import threading

import pytest

import kingsolve
from tests.game.games import lay

from .playing import check, mcts


@pytest.fixture
def state():
    return lay(kingsolve.new_game(seed=1), "1a 2a 2b 3b", "1b 2b 2c 3c")


def test_the_tree_is_kept_for_one_player_and_round(state):
    engine = mcts(memory=8)
    first = engine.search(state, work=50_000, seed=1)
    for step in first.steps:
        state.apply(step)
    while state.to_move != first.player:
        state.apply(state.legal_moves()[0])
    second = engine.search(state, work=5000, seed=1)
    assert (first.reused, second.reused) == (0, first.nodes)
    assert first.nodes > 0
    check(state, second)
    assert engine.search(kingsolve.new_game(seed=1), player=1 - first.player, work=5000, seed=1).reused == 0


def test_a_full_tree_stops_growing_and_the_search_goes_on():
    state = kingsolve.new_game(4, seed=1)
    # Each of 64 threads has 16 KiB, which holds fewer than 64 moves.
    engine = mcts(memory=1, threads=64)
    small = engine.search(state, work=1_500_000, seed=1)
    roomy = mcts(memory=64, threads=64).search(state, work=1_500_000, seed=1)
    assert small.nodes < 64 * 64 < roomy.nodes
    assert small.simulations > roomy.simulations / 2
    check(state, small)
    assert engine.search(state, work=1000, seed=1).reused == 0


def test_threads_share_the_work_and_repeat(state):
    before = threading.active_count()
    one, two = (mcts(threads=3).search(state, work=90_000, seed=1) for _ in range(2))
    assert one == two
    assert 90_000 <= one.work < 99_000
    assert one.simulations == sum(option.visits for option in one.options)
    assert threading.active_count() == before
    check(state, one)


def test_the_seed_matters(state):
    assert mcts().search(state, work=30_000, seed=1) != mcts().search(state, work=30_000, seed=2)


def test_depth_ends_the_simulations(state):
    for depth in (1, 3):
        line = mcts().search(state, work=10_000, depth=depth, seed=1).line
        assert sum(step.do == "fly" for _, step in line) == 2 * depth


@pytest.mark.parametrize("options", [{"threads": 0}, {"threads": 257}, {"memory": 0}, {"memory": 1.5}])
def test_bad_options(options):
    with pytest.raises(kingsolve.BadInput, match=f"^{next(iter(options))}: "):
        kingsolve.Mcts(**options)
