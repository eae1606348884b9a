"""Both searches against a plain expectimax, where the whole tree can be walked."""

from itertools import product

import pytest

from .endgames import solved, worth
from .playing import after, check, expectimax, mcts

SEEDS, NODES = 50, 4000
WHOLE_TREE = {"lines": None, "width": None, "rival_width": None, "cards": None, "policy": "uniform"}


@pytest.fixture(params=[2, 3], ids=["two players", "three players"])
def endgames(request):
    return solved(request.param, SEEDS, NODES)


def test_the_endgames_have_draws_wagers_and_face_down_cards(endgames):
    assert len(endgames) >= 15
    for chance in ("draw", "wager", "reveal"):
        assert any(seen[chance] for _, _, seen in endgames), chance


def test_expectimax_equals_the_plain_one(endgames):
    for (state, best, _), prune, table in product(endgames, (True, False), (True, False)):
        analysis = expectimax(**WHOLE_TREE, prune=prune, table=table).search(state, depth=2)
        assert analysis.value == pytest.approx(best, abs=1e-9)
        assert analysis.selective == ()
        check(state, analysis)
        if prune and table:
            assert worth(after(state, *analysis.steps), state.to_move) == pytest.approx(best, abs=1e-9)


def test_mcts_converges_to_a_choice_of_equal_value_in_most():
    """Not in all of them: it samples, leaves out steps before the last turn, and has its own policy."""
    endgames = solved(2, SEEDS, NODES) + solved(3, SEEDS, NODES)

    def misses(work):
        choices = ((state, best, mcts().search(state, work=work, seed=1)) for state, best, _ in endgames)
        return sum(worth(after(s, *found.steps), s.to_move) < best - 1e-9 for s, best, found in choices)

    short, long = misses(1), misses(50_000)
    assert long <= len(endgames) / 12
    assert long < short
