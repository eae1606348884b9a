import csv
import json
import sys
from pathlib import Path

import pytest

import kingsolve
from kingsolve.lab.bench.positions import SAMPLE
from tests.released.test_samples import SAMPLES

BRIEFLY = ("bench", "--seconds", 0.004, "--jobs", 1)
FIXED_KEYS = {"position", "engine", "depth", "turns", "nodes", "seconds", "value", "complete"}


def test_bench_prints_its_figures_as_json(run):
    result = run(*BRIEFLY, "--json")
    figures = result.json
    assert (result.status, result.err) == (0, "")
    assert (figures["players"], figures["map"]) == (4, "continent-medium-1")
    assert figures["copy_vs_memcpy"] == pytest.approx(figures["copy_ns"] / figures["memcpy_ns"], rel=0.05)
    # In a basic game each player lays 20 cards, and a turn has at most four steps.
    assert 4 * 20 < figures["playout_moves_per_s"] / figures["playout_games_per_s"] < 4 * 20 * 5
    ratio = figures["mcts_2_threads_simulations_per_s"] / figures["mcts_simulations_per_s"]
    assert figures["mcts_2_threads_vs_1"] == pytest.approx(ratio, abs=0.05)
    assert all(set(row) >= FIXED_KEYS for row in figures["depth_vs_time"])
    measured = {
        (row["position"], row["engine"]) for row in figures["depth_vs_time"] + figures["bound_vs_time"]
    }
    engines, names = (
        ("expectimax", "mcts", "best", "search", "cpsat"),
        [p["name"] for p in figures["positions"]],
    )
    assert (measured, len(names)) == ({(name, engine) for name in names for engine in engines}, SAMPLE)
    assert [row["engine"] for row in figures["summary"]] == [e for e in engines[:3] for _ in range(4)]


def test_bench_prints_tables_for_the_map_that_is_asked_for(run, tmp_path):
    components = ("--map", "continent-large-1", "--edition", "reconstructed-1")
    only = ("2p-planning", "--only", "kernels,threads,expectimax,mcts,search")
    out = run(*BRIEFLY, *only, "--players", 2, *components, "--output", tmp_path / "large.json").out
    assert out.startswith("2 players on continent-large-1")
    assert all(words in out for words in ("bytes", "x memcpy", "Hash", "standard game", "games/s"))
    assert all(words in out for words in ("2 threads", "Horizon", "Median gap", "Referee: evaluate_plan"))
    # The suite was on that map too, so a run on the usual one has nothing in common with it.
    assert "nothing was measured alike" in run(*BRIEFLY, *only, "--compare", tmp_path / "large.json").out


def test_bench_writes_files_for_the_users_position_and_compares(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "=$^$.json"  # a formula to a spreadsheet, and bad mathematics to matplotlib
    kingsolve.save(kingsolve.new_game(2, seed=1), name)
    measure = (*BRIEFLY, name, "--only", "mcts,search")
    figures = run(*measure, "--output", "a.json", "--output", "a.csv", "--plots", "plots", "--json").json
    assert json.loads((tmp_path / "a.json").read_text()) == figures
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    measured = figures["depth_vs_time"] + figures["bound_vs_time"]
    assert [float(row["seconds"]) for row in rows] == [row["seconds"] for row in measured]
    assert {(row["position"], row["cpu"], row["python_version"]) for row in rows} == {
        (f"'{name}", figures["machine"]["cpu"], figures["versions"]["python"])
    }
    pictures = {path.stem: path.read_bytes()[:4] for path in (tmp_path / "plots").iterdir()}
    assert pictures == dict.fromkeys(
        ("depth", "quality", "nodes", "round-bounds", "round-quality"), b"\x89PNG"
    )
    assert "mcts points lost" in run(*measure, "--compare", "a.json").out
    typed = json.dumps(json.loads(json.dumps(figures), parse_float=str, parse_int=str))
    (tmp_path / "a.json").write_text(typed.replace('"seconds":', '"Seconds":'))
    assert "mcts points lost" in run(*measure, "--compare", "a.json").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--seconds", "0"], "seconds: 0.0 is not"),
        (["--seconds", "nan"], "seconds: nan is not"),
        (["--engine", "expectimax:prun=false"], "did you mean 'prune'"),
        (["--engine", "best", "--depths", "1"], "takes no depth"),
        (["--times", "1", "--work", "5"], "only one of times, work and depths"),
        (["--decisions", "characters", "--game", "basic"], "only the standard game"),
        (["--rounds", "6"], "rounds: 6 is not"),
        (["--only", "mtcs"], "did you mean 'mcts'"),
        (["2p-planing"], "did you mean '2p-planning'"),
        (["--output", "a.txt"], "must end in .json or .csv"),
        (["--output", "missing/a.csv"], "a folder that exists"),
        (["--compare", "file.json"], "file.json: format: must be 'kingsolve-bench/1'"),
        (["--plots", "file.json"], "cannot be made a folder"),
        (["--map", "missing"], "neither a bundled map nor a file"),
        (["chance.json"], "chance.json: position: no player has a decision"),
    ],
)
def test_bench_refuses_bad_input(run, file, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    file({"format": "kingsolve-match/1"})
    kingsolve.save(kingsolve.new_game(2, setup=False), "chance.json")
    result = run("bench", *arguments)
    assert (result.status, result.out) == (2, "")
    assert words in result.err


def test_each_row_of_the_csv_has_its_own_positions_facts(run, tmp_path):
    own = tmp_path / "own.json"
    kingsolve.save(kingsolve.new_game(3, seed=1, map="continent-large-1"), own)
    parts = ("--only", "kernels,search", "--players", 5)
    run(*BRIEFLY, "2p-turn", own, *parts, "--output", tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert {(row["position"], row["players"], row["map"], row["kernels_players"]) for row in rows} == {
        ("2p-turn", "2", "continent-small-1", "5"),
        (str(own), "3", "continent-large-1", "5"),
    }
    assert rows[-1]["hexes"] == str(len(kingsolve.load(own).map.hexes))


def test_plots_name_their_extra(run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = run("bench", "--plots", tmp_path)
    assert (result.status, "the extra 'plots'" in result.err) == (2, True)


def test_saved_positions_load_as_the_same_and_replace_nothing_else(run, tmp_path):
    measure = ("bench", "--engine", "greedy", "--work", 1, "--jobs", 1, "--json")
    chosen = ("2p-turn", "--sample", 2, "--sample-players", 3, "--rounds", 2, "--save-positions", tmp_path)
    positions = run(*measure, *chosen).json["positions"]
    assert [(each["players"], each["round"]) for each in positions] == [(2, 3), (3, 2), (3, 2)]
    files = [tmp_path / f"{each['name']}.json" for each in positions]
    again = run(*measure, *files).json["positions"]
    assert [each["digest"] for each in again] == [each["digest"] for each in positions]
    assert run(*measure, *chosen).status == 0
    files[1].write_text("mine")
    assert (run(*measure, *chosen).status, files[1].read_text()) == (2, "mine")


@pytest.mark.parametrize(("format", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_a_released_run_is_drawn_again_and_replaces_only_plots(run, tmp_path, format, start):
    draw = ("plot", SAMPLES / "bench.json", "--output", tmp_path, "--format", format, "--json")
    files = run(*draw).json["files"]
    assert {path.read_bytes().startswith(start) for path in tmp_path.iterdir()} == {True}
    assert run(*draw, "--compare", SAMPLES / "bench.json").json["files"] == files
    Path(files[0]).write_text("mine")
    assert (run(*draw).status, Path(files[0]).read_text()) == (2, "mine")


def test_the_ladder_prints_elo_for_each_doubling(run):
    out = run("ladder", "expectimax", "--work", "50,200", "--games", 2, "--seed", 1).out
    assert "Elo for a doubling" in out
    assert "200 against 50" in out
