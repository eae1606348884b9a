"""A puzzle's objective stays with its state, and its optimum with its own position."""

import json
import pickle

import pytest

import kingsolve
from kingsolve.best_round.request import read_request
from kingsolve.cli import main
from kingsolve.puzzles import list_puzzles
from tests.adapters.engine_client import ask
from tests.game.games import EXAMPLE

PUZZLES = [json.loads(listing.path.read_text(encoding="utf-8")) for listing in list_puzzles()]
MINED = PUZZLES[0]
SOLUTION = {"turns": MINED["puzzle"]["solution"]}


@pytest.mark.parametrize("objective", ["cash", {"cash": 1}])
def test_a_state_keeps_its_objective(objective, tmp_path):
    state = kingsolve.load(kingsolve.load(EXAMPLE).to_dict() | {"objective": objective, "optimum": 40})
    kingsolve.save(state, tmp_path / "saved.toml")
    for twin in (
        state.copy(),
        state.view(0),
        pickle.loads(pickle.dumps(state)),
        kingsolve.edit(state, to_plan=0),
        kingsolve.edit_player(state, 0, name="Ada"),
        kingsolve.load(tmp_path / "saved.toml"),
        kingsolve.load(ask("view", position=state.to_dict())["position"]),
    ):
        best = kingsolve.solve_round(twin, engine="search")
        assert best.value == best.cash == kingsolve.check_plan(twin, best).value == 40
        assert "optimum" not in twin.to_dict()
    assert kingsolve.solve_round(state, "score", "search").value == 56


def test_every_bundled_optimum_counts_as_proved():
    for keys in PUZZLES:
        asked = read_request(keys)
        assert (asked.optimum, asked.is_proved) == (keys["optimum"], True)


def graded(keys, folder, capsys):
    (file := folder / "puzzle.json").write_text(json.dumps(keys))
    status = main(["check", str(file), json.dumps(SOLUTION)])
    return status, capsys.readouterr().out, ask("check", position=keys, plan=SOLUTION)


def test_notes_do_not_make_a_puzzle_another(tmp_path, capsys):
    status, words, answer = graded(MINED | {"about": {"seen": True}}, tmp_path, capsys)
    assert (status, answer["optimum"], answer["optimum_status"]) == (0, MINED["optimum"], "proved")
    assert "reaches the puzzle's optimum" in words


def test_an_edited_puzzle_has_no_optimum(tmp_path, capsys):
    edited = MINED | {"players": [player | {"cash": player["cash"] + 5} for player in MINED["players"]]}
    status, words, answer = graded(edited | {"optimum": 999}, tmp_path, capsys)
    assert status == 0 and answer["legal"] and "optimum" not in answer and "999" not in words
    assert "optimum" not in ask("solve", position=edited, engine="search", work=1000)


@pytest.mark.parametrize("change", [{"optimum": 1}, {"puzzle": None}])
def test_a_typed_optimum_is_called_stated(change, tmp_path, capsys):
    _, words, answer = graded(MINED | change, tmp_path, capsys)
    assert "stated" in words and "optimum" not in words
    assert (answer["optimum"], answer["optimum_status"]) == ((MINED | change)["optimum"], "stated")
