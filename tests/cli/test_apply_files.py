"""What ``apply`` keeps of the files that it writes, and which plans it lays."""

import difflib
import json
import os
import shutil
from itertools import product
from pathlib import Path

import pytest

import kingsolve
from kingsolve.formats.read import DATA
from kingsolve.formats.templates import edition_template
from tests.formats.samples import EXAMPLE, changed
from tests.game.games import EXAMPLE as EXAMPLE_FILE

SAMPLES = Path(__file__).parents[1] / "released" / "samples"
LAY = "lay 1a 1b 2b 2c"
WORDS = "1a C2 load 2 food funds / 1b B2 upgrade train / 2b B4 funds / 2c B2 funds"


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(EXAMPLE_FILE, "game.toml"))


def test_in_place_rewrites_only_what_changed(run, game):
    before = game.read_text().splitlines()
    assert run("apply", game, "-i", LAY, "reveal 3b fly C2 load 2 food funds").status == 0
    assert [line for line in difflib.ndiff(before, game.read_text().splitlines()) if line[0] in "+-"] == [
        "+ to_plan = 0",
        *('+ phase = "turn"', "+ turn = 1", "+ to_move = 1", '+ stage = "flight"', "- C2 = 3", "+ C2 = 1"),
        *("- cash = 9", "+ cash = 12", '- ship = "B2"', '+ ship = "C2"'),
        *("- hold = { food = 1 }", "+ hold = { food = 3 }", '+ cards = ["1a", "1b", "2b", "2c"]'),
        '+ cards = ["3b", "?", "?", "?"]',
    ]


def test_laying_ones_first_cards_names_the_seat(run, game):
    assert kingsolve.load(game).viewer is None
    assert run("apply", game, "-i", "lay 1a 1b").status == 0
    assert kingsolve.load(game).viewer == 0
    assert "1a 1b" in run("show", game).out


def test_only_a_seat_that_was_named_is_saved_as_the_users(run, game):
    state = kingsolve.load(game)
    state.apply({"do": "plan", "card": "4a"})
    kingsolve.save(state, game)
    assert run("apply", game, "-i", "lay 1b").status == 0
    assert kingsolve.load(game).viewer is None and "4a" not in run("show", game).out
    assert run("apply", game, "-i", "--player", "Red", "lay 2b").status == 0
    assert kingsolve.load(game).viewer == 0
    game.write_text(game.read_text().replace("to_plan = 0", "to_plan = 'red'"))
    assert run("apply", game, "-i", "--player", 1, "lay 2b").status == 0
    assert "to_plan = 'Blue'" in game.read_text()


def test_own_spellings_and_notes_stay(run, file):
    red = {"Cash": "$9", "SHIP": "b2", "hold": {"Luxury": "1", "food": 0}, "depots": ["b2"], "train": None}
    path = file(changed(EXAMPLE, {"players.0": red, "about": {"where": "club"}}))
    assert run("apply", path, "-i", LAY, "reveal 3b fly C2 funds").status == 0
    stored = json.loads(path.read_text())
    assert stored["about"] == {"where": "club"}
    played = {"Cash": "$12", "SHIP": "C2", "cards": ["1a", "1b", "2b", "2c"]}
    assert stored["players"][0] == red | played


@pytest.mark.parametrize("output", ["next.toml", "later/next.toml", "link/next.toml"])
def test_a_new_file_keeps_comments_and_references(run, output):
    os.makedirs("later/deep")
    os.symlink("later/deep", "link")
    Path("box.toml").write_text(edition_template())
    shutil.copy(DATA / "boards" / "lakes-1.toml", "board.toml")
    Path("map.toml").write_text('boards = ["board.toml", "plains-1"]')
    words = "new --players 2 --seed 1 --edition box.toml --map map.toml --template position"
    named = run(*words.split()).out
    embedded = named.replace('"map.toml"', '{ boards = [{ board = "board.toml" }, "plains-1"] }')
    for text in (named, embedded):
        Path("typed.toml").write_text(f"# mine\n{text}")
        printed = run("apply", "typed.toml", LAY, "--output", output, "--force", "--json").json
        assert kingsolve.load(output) == kingsolve.load(printed)
        assert Path(output).read_text().startswith("# mine\n")
    Path("box.toml").write_text(edition_template().replace("my-edition", "corrected"))
    assert kingsolve.load(output).edition.name == "corrected"


@pytest.mark.parametrize("output", ["game.toml", "./sub/../game.toml", "sub/link.json"])
def test_its_own_file_as_the_output_is_edited_in_place(run, game, output):
    os.mkdir("sub")
    os.symlink("../game.toml", "sub/link.json")
    shutil.copy(game, "copy.toml")
    assert run("apply", "--output", output, game, LAY).status == 0
    assert run("apply", "copy.toml", "-i", LAY).status == 0
    assert game.read_text() == Path("copy.toml").read_text() != EXAMPLE_FILE.read_text()


@pytest.mark.parametrize("output", ["puzzle.json", "./puzzle.json", "soft.json", "hard.json", "game.toml"])
def test_an_existing_file_is_stripped_or_replaced_only_by_force(run, output):
    shutil.copy(SAMPLES / "puzzle.json", "puzzle.json")
    os.symlink("puzzle.json", "soft.json")
    os.link("puzzle.json", "hard.json")
    before = Path(output).read_bytes()
    words = ("apply", "puzzle.json", "--output", output, "lay 1a")
    assert (run(*words).status, Path(output).read_bytes()) == (2, before)
    assert run(*words, "--force").status == 0
    state = kingsolve.load(output)
    assert state.players[state.to_plan].cards == ("1a",) and "optimum" not in Path(output).read_text()


@pytest.fixture(params=list(product(["solve", "suggest", "check"], ["--json", "--notation"])), ids=str)
def plan(request, run, game):
    """A plan for the example, from each command that prints one."""
    command, form = request.param
    words = {"solve": ["--engine", "search"], "suggest": ["--work", 200], "check": [WORDS]}[command]
    Path("plan").write_text(run(command, game, *words, form).out)
    return "plan"


def test_a_plan_of_another_round_is_refused_even_if_it_is_legal(run, game, plan):
    game.write_text(later := game.read_text().replace("round = 2", "round = 3"))
    for words in (["apply", "-i", "--plan"], ["check"], ["show", "--plan"]):
        result = run(words[0], game, *words[1:], plan)
        assert result.status == 1 and "made for round 2, and this is round 3" in result.out + result.err
    assert game.read_text() == later


def test_a_plan_of_another_position_is_laid_only_once_it_is_checked_for_this_one(run, game, plan):
    game.write_text(other := game.read_text().replace("cash = 14", "cash = 15"))
    result = run("apply", game, "-i", "--plan", plan)
    assert result.status == 1 and "another position" in result.err and game.read_text() == other
    Path("checked.json").write_text(run("check", game, plan, "--json").out)
    assert run("apply", game, "-i", "--plan", "checked.json").status == 0


def test_a_plan_holds_through_its_own_round(run, game, plan):
    assert run("apply", game, "-i", "Blue: lay 1a 1b").status == 0
    assert run("apply", game, "-i", "--plan", plan).status == 0
    for words in ("fly A5 funds", "fly A4 funds", "reveal 2b fly A2 funds", "reveal 2c fly A4 funds"):
        assert run("apply", game, "-i", "--plan", plan, words).status == 0
    assert kingsolve.load(game).round == 3
    assert run("apply", game, "-i", "--plan", plan, "market food food food").status == 1


def test_a_solvers_plan_knows_its_round_in_python(game):
    state = kingsolve.load(game)
    solution = kingsolve.solve_round(state, engine="search")
    assert "made for round 2" in kingsolve.check_plan(kingsolve.edit(state, round=3), solution).reason
    assert kingsolve.check_plan(kingsolve.edit(state, round=3), kingsolve.Plan(0, solution.turns))


@pytest.mark.parametrize("name", ["plan.json", "plan.txt"])
def test_a_plan_without_a_round_is_laid_only_if_it_is_legal(run, game, name):
    laid = run("apply", SAMPLES / "position.toml", "--plan", SAMPLES / name, "--json").json
    assert laid["players"][0]["cards"] == ["3b", "4a", "2b", "2c"]
    kingsolve.save(kingsolve.edit_player(SAMPLES / "position.toml", 0, cash=0), game)
    result = run("apply", game, "-i", "--plan", SAMPLES / name)
    assert result.status == 1 and "turn 1 of the plan" in result.err
    assert kingsolve.load(game).players[0].cards == ()


def test_a_plan_may_still_wager(run, file):
    teams = {"players.0.character": "sebastian", "players.1.character": "eva"}
    path = file(changed(EXAMPLE, teams | {"players.0.depots.B2": {"textiles": 1}}))
    words = "1a C2 ship 1 textiles Albany{} / 1b B2 funds / 2b B4 funds / 2c B2 funds"
    keys = kingsolve.check_plan(path, words.format("")).to_dict()
    for plan in (words.format(" wager 1"), file(changed(keys, {"turns.0.steps.1.wager": 1}), "plan.json")):
        assert run("apply", path, "--plan", plan).status == 0


def test_a_plan_that_names_no_player_is_the_askers(run, game, file):
    keys = kingsolve.check_plan(game, "A5 funds / A4 funds / A2 funds / A4 funds", player=1).to_dict()
    laid = run("apply", game, "--player", "Blue", "--plan", file({"turns": keys["turns"]}), "--json").json
    assert [p["cards"] for p in laid["players"]] == [["?"] * 4, [turn["card"] for turn in keys["turns"]]]
