"""What a puzzle's file stores is shown only while it is true. Hidden cards stay hidden."""

import json

import numpy as np
import pytest

import kingsolve
from kingsolve.formats.editions import read_edition
from kingsolve.puzzles import generate_puzzles, list_puzzles, load_puzzle, prove_puzzles
from kingsolve.puzzles.collection import BUNDLED
from kingsolve.puzzles.mining import Trials

NAME = "5tqufd"


@pytest.fixture
def keys():
    return json.loads((BUNDLED / f"{NAME}.json").read_text())


def stored(keys, folder):
    (path := folder / f"{NAME}.json").write_text(json.dumps(keys))
    return path


def assert_fresh(path):
    """The file gives what its bare position gives."""
    bare = json.loads(path.read_text())
    del bare["puzzle"], bare["optimum"]
    (bare_path := path.with_name("bare.json")).write_text(json.dumps(bare))
    puzzle, fresh, [listing] = load_puzzle(path), load_puzzle(bare_path), list_puzzles(folder=path.parent)
    assert puzzle.optimum == kingsolve.solve_round(bare_path, engine="cpsat").value
    assert puzzle.check(puzzle.notation).value == puzzle.optimum
    assert (puzzle.themes, puzzle.obvious) == (fresh.themes, fresh.obvious)
    assert (listing.id, listing.themes, listing.difficulty) == (puzzle.id, puzzle.themes, puzzle.difficulty)
    assert puzzle.id != NAME
    return puzzle


@pytest.mark.parametrize(
    "edit",
    [
        lambda keys: keys["factories"].update(A9=6),
        lambda keys: keys["factories"].update(C5=0),  # the stored solution is now illegal
        lambda keys: keys["players"][0].update(cash=30),
        lambda keys: keys.update(to_plan=1),
        lambda keys: keys.update(objective="cash"),
        lambda keys: keys["map"]["cities"]["Cedar"].update(wants="textiles"),
    ],
)
def test_an_edited_question_is_solved_afresh(keys, edit, tmp_path):
    edit(keys)
    assert_fresh(stored(keys, tmp_path))


def test_a_change_in_a_file_that_it_refers_to_counts(keys, tmp_path):
    edition = read_edition("reconstructed-1").to_dict()
    (rules := tmp_path / "rules.json").write_text(json.dumps(edition))
    path = stored(keys | {"edition": "rules.json"}, tmp_path)
    assert assert_fresh(path).optimum == keys["optimum"]
    edition["money"] = {"funds": 20}
    rules.write_text(json.dumps(edition))
    assert assert_fresh(path).optimum > keys["optimum"]


def test_a_lesser_solution_with_a_matching_optimum_is_refused(keys):
    [lesser] = kingsolve.solve_round(keys, engine="search", best=2, differ="deliveries").alternatives
    keys["optimum"], keys["puzzle"]["solution"] = lesser.value, lesser.to_dict()["turns"]
    with pytest.raises(kingsolve.BadInput, match="reaches 50, but the best plan reaches 54"):
        load_puzzle(keys)


def test_false_themes_and_figures_are_corrected_and_fail_the_proof(keys, tmp_path):
    keys["puzzle"].update(themes=["jettison", "route-adjustment"], difficulty=5)
    keys["puzzle"]["runner_up"]["value"] = 1
    path = stored(keys, tmp_path)
    puzzle, true = load_puzzle(path), load_puzzle(NAME)
    assert (puzzle.to_dict(), puzzle.hints, puzzle.runner_up) == (true.to_dict(), true.hints, true.runner_up)
    assert list_puzzles(folder=tmp_path, themes=["jettison"]) == []
    [proof] = prove_puzzles([path])
    assert "its themes are route-adjustment, not jettison, route-adjustment" in proof.faults
    assert f"its difficulty is {true.difficulty}, not 5" in proof.faults


def test_a_loaded_state_keeps_its_objective():
    listing = next(one for one in list_puzzles() if one.objective == "cash")
    puzzle = load_puzzle(kingsolve.load(listing.path))
    assert (puzzle.objective, puzzle.optimum) == ("cash", load_puzzle(listing.id).optimum)


@pytest.mark.parametrize("content", [{"turns": []}, {"factories": {"C1": 4, "C5": 9}}])
def test_mining_keeps_another_file_of_the_same_name(keys, content, tmp_path, monkeypatch):
    monkeypatch.setattr(Trials, "run", lambda *_: keys)
    path = stored(content if "turns" in content else keys | content, tmp_path)
    before = path.read_text()
    if "turns" in content:
        with pytest.raises(kingsolve.BadInput, match="is in its way"):
            generate_puzzles(1, folder=tmp_path)
    else:
        assert generate_puzzles(1, folder=tmp_path) == []
    assert path.read_text() == before


def test_numpy_numbers_are_taken(keys, monkeypatch):
    assert list_puzzles(difficulty=np.int64(2)) == list_puzzles(difficulty=2.0) == list_puzzles(difficulty=2)
    with pytest.raises(kingsolve.BadInput, match="difficulty"):
        list_puzzles(difficulty=True)
    puzzle = load_puzzle(NAME, objective={"cash": np.int64(2)}, player=np.int32(1))
    assert json.loads(json.dumps(puzzle.to_dict()))["objective"] == {"cash": 2}
    monkeypatch.setattr(
        Trials, "run", lambda trials, _: keys if type(trials.setups[0].seats) is int else None
    )
    assert len(generate_puzzles(np.float64(1), seed=np.uint8(3), players=np.int64(3))) == 1
