import pytest

import kingsolve
from kingsolve.lab import sample_positions
from kingsolve.lab.bench.positions import DECISIONS


@pytest.fixture(scope="module")
def sample():
    return sample_positions(10, decisions=DECISIONS, standard=True, rounds=[2]).values()


def test_moves_are_legal_and_different_at_every_kind_of_decision(sample):
    for view in sample:
        moves = kingsolve.Evaluator().moves(view, 5)
        assert 1 <= len(moves) == len(set(moves)) <= 5
        for move in moves:
            state = view.copy()
            for step in move:
                assert state.to_move == view.to_move
                state.apply(step)


def test_expectimax_deepens_within_little_work_at_every_kind_of_decision(sample):
    for view in sample:
        least, more = (kingsolve.Expectimax().search(view, work=work).turns for work in (30_000, 300_000))
        assert 1 <= least <= more


def test_values_count_cash_and_end_as_the_scores():
    state, evaluator = kingsolve.new_game(2, seed=1), kingsolve.Evaluator()
    richer = kingsolve.edit_player(state, 0, cash=state.players[0].cash + 50)
    assert 50 <= round(evaluator.values(richer)[0] - evaluator.values(state)[0]) < 80
    while not state.is_over:
        state.apply(state.legal_moves()[0])
    assert evaluator.values(state) == list(state.scores())
