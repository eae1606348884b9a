import pickle

import pytest

import kingsolve


def test_random_playouts_end_in_the_scores_of_random_play():
    state, engine = kingsolve.new_game(seed=1), pickle.loads(pickle.dumps(kingsolve.Mcts(playouts="random")))
    found = engine.search(state, work=200_000, seed=1)
    assert found == kingsolve.Mcts(playouts="random").search(state, work=200_000, seed=1)
    assert found.work > 100 * found.simulations > 10_000  # a whole game's choices in each
    assert (
        found.best.expected_score
        < kingsolve.Mcts().search(state, work=20_000, seed=1).best.expected_score / 2
    )


def test_other_playouts_are_refused():
    with pytest.raises(kingsolve.BadInput, match="playouts"):
        kingsolve.Mcts(playouts="clever")
