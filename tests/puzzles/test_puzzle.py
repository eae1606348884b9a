import json
import pickle
from pathlib import Path

import pytest

import kingsolve
from kingsolve.formats.read import read_file
from kingsolve.puzzles import list_puzzles, load_puzzle, prove_puzzles

POSITIONS = Path(__file__).with_name("positions")
FULL_HOLD = POSITIONS / "full-hold.toml"
FIRST = list_puzzles()[0]


def best(middle):
    return (
        f"2b fly A2, unload 3 food, ship 3 food A2 Brill\n{middle}\n4a fly A2, unload all, ship all A2 Ashby"
    )


@pytest.mark.parametrize(("name", "optimum"), [("full-hold", 45), ("missing-link", 72), ("closing-time", 69)])
def test_a_users_own_position_is_solved_on_the_spot(name, optimum):
    position = read_file(POSITIONS / f"{name}.toml")
    del position["optimum"]
    puzzle = load_puzzle(position)
    assert (puzzle.optimum, len(puzzle.hints), puzzle.runner_up) == (optimum, 4, None)
    assert puzzle.check(puzzle.solution).solved
    assert puzzle.check(puzzle.notation).solved


def test_any_plan_that_reaches_the_optimum_is_right():
    puzzle = load_puzzle(FULL_HOLD)
    other = puzzle.check(best("3c fly B4, funds\n1b fly C5, load 3, funds"))
    assert (other.legal, other.solved, other.value) == (True, False, 44)
    assert "1 short" in str(other)
    other = puzzle.check(best("3c fly B4, upgrade airship\n1b fly C5, load 4, funds"))
    assert other.solved
    assert other.plan.cards != puzzle.solution.cards
    illegal = puzzle.check(best("3c fly B4, funds\n1b fly C5, load 9, funds"))
    assert (illegal.legal, illegal.solved, illegal.turn) == (False, False, 3)


def test_hints_give_more_away_step_by_step():
    puzzle = load_puzzle(FULL_HOLD)
    assert ["Ashby" in hint for hint in puzzle.hints] == [False, True, False, False]
    assert ["C5" in hint for hint in puzzle.hints] == [False, False, True, True]
    assert "$12 for 3 food in Brill and $32 for 4 luxuries in Ashby" in puzzle.explanation
    assert "upgrade the airship" in puzzle.explanation


def test_a_hint_counts_the_levels_that_are_bought():
    assert load_puzzle("cxamnb").hints[2].endswith("buys 2 levels for the airship.")


def test_the_solution_draws_itself():
    puzzle = load_puzzle(FIRST.id)
    assert puzzle.solution._repr_svg_() == kingsolve.to_svg(puzzle.state, puzzle.solution)


def test_another_player_or_objective_is_another_question():
    for asked in ({"player": "Blue"}, {"objective": {"cash": 2}}):
        puzzle = load_puzzle(FIRST.id, **asked)
        answer = kingsolve.solve_round(FIRST.path, puzzle.objective, "search", player=puzzle.player)
        assert puzzle.optimum == answer.value != load_puzzle(FIRST.id).optimum
        assert puzzle.state.to_plan == puzzle.player


def test_a_state_in_the_middle_of_a_round_is_a_puzzle_too():
    state = kingsolve.load(FULL_HOLD)
    while state.phase != "turn" or state.position.turn < 3:
        state.apply(state.legal_moves()[0])
    puzzle = load_puzzle(state)
    assert puzzle.optimum == kingsolve.solve_round(state, engine="search").value
    assert puzzle.check(puzzle.solution).solved
    assert puzzle.hints and puzzle.explanation


def test_a_puzzle_draws_itself_pickles_and_keeps_its_state():
    puzzle = load_puzzle(FIRST.id)
    puzzle.state.apply({"do": "plan", "card": "1a"})
    assert puzzle.state == kingsolve.load(FIRST.path)
    assert "<svg" in puzzle._repr_svg_()
    copy = pickle.loads(pickle.dumps(puzzle))
    assert (copy.to_dict(), copy.explanation) == (puzzle.to_dict(), puzzle.explanation)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda keys: keys.update(optimum=1), "optimum: is 1, but the solution reaches"),
        (lambda keys: keys["puzzle"]["solution"][0].update(card="9z"), "puzzle.solution: .*remove the key"),
        (lambda keys: keys["puzzle"].update(difficulty=6), "puzzle.difficulty: must be at most 5"),
    ],
)
def test_a_file_that_contradicts_itself_is_refused(edit, cause):
    keys = json.loads(FIRST.path.read_text())
    edit(keys)
    with pytest.raises(kingsolve.BadInput, match=cause):
        load_puzzle(keys)


def test_proving_finds_a_false_optimum_a_thin_margin_and_a_copy(tmp_path):
    keys = json.loads(FIRST.path.read_text())
    lesser = kingsolve.solve_round(
        keys, keys["objective"], "search", best=2, differ="deliveries"
    ).alternatives[0]
    keys["optimum"], keys["puzzle"]["solution"] = lesser.value, lesser.to_dict()["turns"]
    (tmp_path / "false.json").write_text(json.dumps(keys))
    false, thin, _, twin = prove_puzzles([tmp_path / "false.json", FULL_HOLD, FIRST.id, FIRST.id])
    assert [fault.split()[0] for fault in false.faults[:2]] == ["search", "cpsat"]
    assert "the obvious plan reaches 41, too near the optimum of 45" in thin.faults
    assert f"it is a near copy of {FIRST.id}" in twin.faults
