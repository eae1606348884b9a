from statistics import median

import kingsolve

from .proof_times import Run, disagree, game_positions, seconds


def test_a_capped_solve_is_never_shown_as_a_proof():
    runs = [Run(50, 50, True, 1), Run(50, 50, True, 2), Run(48, 55, False, 60)]
    assert (seconds(runs, median), seconds(runs), seconds(runs, sum)) == ("2.000", "> 60.000", "> 63.000")
    assert seconds(runs[1:], median) == "> 31.000"
    assert not disagree(runs)
    assert disagree([*runs, Run(51, 55, False, 60)])


def test_a_game_gives_valid_positions_of_every_round_and_seat():
    states = [kingsolve.load(position) for position in game_positions(6)]
    assert {(state.round, state.to_plan) for state in states} == {(r, s) for r in range(1, 6) for s in (0, 1)}
