import csv
import json
import sys

import pytest

from tests.bots import own_bots

OWN = "py=tests.bots.own_bots."


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_the_result_as_json_csv_and_a_table(run, tmp_path):
    match = ("arena", "greedy", "random", "--games", 2, "--seed", 1)
    result = run(*match, "--json", "--output", tmp_path / "match.csv")
    assert (result.status, result.err, result.json["games"]) == (0, "", 2)
    greedy, random = result.json["bots"]
    assert (greedy["name"], greedy["win_rate"], greedy["high"], random["low"]) == ("greedy", 1, 1, 0)
    assert greedy["low"] == pytest.approx(1 - random["high"]) and greedy["mean_score"] > random["mean_score"]
    rows = list(csv.DictReader((tmp_path / "match.csv").read_text().splitlines()))
    assert [float(row["mean_score"]) for row in rows] == [greedy["mean_score"], random["mean_score"]]
    assert "greedy  100.0% (34.2% to 100.0%)" in run(*match, "--output", tmp_path / "match.json").out
    assert json.loads((tmp_path / "match.json").read_text())["bots"][0]["mean_score"] == greedy["mean_score"]


def test_an_output_replaces_only_a_result_unless_forced(run, tmp_path):
    (notes := tmp_path / "notes.csv").write_text("my,scores\n")
    match = ("arena", "random", "random", "--games", 1, "--output", notes)
    refused = run(*match, "--journal", tmp_path / "games")
    assert (refused.status, notes.read_text(), list(tmp_path.iterdir())) == (2, "my,scores\n", [notes])
    assert run(*match, "--force").status == run(*match).status == 0


def test_force_also_covers_records(run, tmp_path):
    (tmp_path / "game-1-0000.json").write_text("my notes")
    match = ("arena", "random", "random", "--games", 1, "--seed", 1, "--records", tmp_path)
    assert (run(*match).status, run(*match, "--force").status) == (2, 0)


def test_processes_play_the_same_match_and_a_bots_printing_stays_out_of_it(run):
    match = ("arena", OWN + "Chatty:work=1", "random", "--games", 3, "--seed", 1, "--standard", "--json")
    results = [run(*match), run(*match, "--jobs", 2)]
    alone, spread = ([(bot["wins"], bot["mean_score"]) for bot in each.json["bots"]] for each in results)
    assert alone == spread
    assert all("thinking" in each.err for each in results)


def test_a_bot_that_kills_its_process_is_an_error(run):
    result = run("arena", OWN + "Killer", "random", "--games", 2, "--jobs", 2)
    assert result.status == 2 and "a worker process ended" in result.err


def test_a_bot_is_found_in_the_working_folder(run, tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(
        "class Last:\n  def choose(_, view, __): return view.legal_moves()[-1]"
    )
    monkeypatch.chdir(tmp_path)
    result = run("arena", "py=my_bots.Last", "random", "--games", 1, "--characters", "eva, Eli", "--json")
    assert (result.json["games"], result.json["forfeits"]) == (1, [])


def test_an_interrupted_match_prints_its_games_and_resumes(run, tmp_path, monkeypatch):
    monkeypatch.setattr(own_bots.Interrupted, "made", 0)
    match = ("arena", OWN + "Interrupted", "random", "--games", 4, "--journal", tmp_path / "games", "--json")
    cut = run(*match)
    assert (cut.status, cut.json["games"]) == (130, 2) and "resumes" in cut.err
    rest = run(*match)
    assert (rest.status, rest.json["games"], rest.json["seed"]) == (0, 4, cut.json["seed"])
    assert own_bots.Interrupted.made == 5


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "2 to 7 bots"),
        (["gredy"], "did you mean 'greedy'?"),
        (["cpsat:tim=1"], "did you mean 'time'?"),
        (["greedy:threads=2"], "'threads' is not an option of this bot"),
        (["cpsat:time"], "option=value"),
        (["cpsat:time=nan"], "time: must be a number of seconds"),
        (["cpsat:work=1.5"], "work: must be a whole number"),
        (["cpsat:work=1,work=2"], "work: is given twice"),
        (["mcts:value=missing.json"], "missing.json"),
        (["expectimax:value=missing.json"], "missing.json"),
        (["py=Bot"], "py=module.Class"),
        (["py=no_such_module.Bot"], "no_such_module cannot be imported"),
        ([OWN + "Frist"], "did you mean 'First'?"),
        ([OWN + "Step"], "needs the method choose"),
        (["random", "--sprt", "0.6,0.5"], "two rising win rates"),
        (["random", "--sprt", "half"], "not two win rates"),
        (["random", "--characters", "eva"], "characters: 2 players"),
        (["random", "--output", "match.txt"], ".json or .csv"),
        (["random", "--output", "nowhere/match.csv"], "folder that exists"),
        (["random", "--journal", "nowhere/games"], "cannot be written"),
        (["random", "--journal", "."], "plain file"),
        (["random", "--records", __file__], "cannot be made a folder"),
    ],
)
def test_bad_input_is_refused_before_any_game(run, arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("arena", "random", *arguments)
    assert (result.status, result.out) == (2, "") and words in result.err
    assert list(tmp_path.iterdir()) == []
