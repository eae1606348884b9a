"""What users stored with a release opens, whole, in every later one. Add samples; never change one."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import kingsolve
from kingsolve.cli import main
from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan
from kingsolve.formats.read import read_file
from kingsolve.formats.values import read_value
from kingsolve.lab import benchmark
from kingsolve.puzzles import load_puzzle
from kingsolve.puzzles.collection import stated_puzzle
from kingsolve.session.game import GameSession

SAMPLES = Path(__file__).with_name("samples")


def lost(stored, read, path=""):
    """The places of stored values that were not read as they stand. A later release may add keys."""
    if isinstance(stored, dict) and isinstance(read, dict):
        return [place for key in stored for place in lost(stored[key], read.get(key), f"{path}.{key}")]
    if isinstance(stored, list) and isinstance(read, list) and len(stored) == len(read):
        return [place for n, item in enumerate(stored) for place in lost(item, read[n], f"{path}[{n}]")]
    return [] if stored == read else [path]


def digest(data):
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:10]


def test_a_lost_value_is_noticed():
    assert lost({"a": [{"b": 1, "c": 2}], "d": [1]}, {"a": [{"b": 1}], "d": [], "e": 1}) == [".a[0].c", ".d"]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("position.json", kingsolve.load),
        ("edition.toml", read_edition),
        ("map.json", read_map),
        ("value.json", read_value),
    ],
)
def test_a_file_opens_whole(name, read):
    assert lost(read_file(SAMPLES / name), read(SAMPLES / name).to_dict()) == []


def test_a_saved_game_opens_whole_as_a_record():
    record = GameSession.resume(SAMPLES / "game.json").record
    assert lost(read_file(SAMPLES / "game.json"), record.to_dict()) == [".format"]


def test_a_position_that_names_its_files():
    parts = {"map": read_file(SAMPLES / "map.json"), "edition": read_file(SAMPLES / "edition.toml")}
    assert (
        lost(
            read_file(SAMPLES / "position.toml") | parts, kingsolve.load(SAMPLES / "position.toml").to_dict()
        )
        == []
    )


@pytest.mark.parametrize("name", ["plan.json", "plan.txt"])
def test_a_plan(name):
    verdict = kingsolve.check_plan(SAMPLES / "position.toml", SAMPLES / name)
    assert (verdict.score, verdict.cash) == (71, 59)
    assert verdict.plan == read_plan(SAMPLES / "plan.json")


def test_a_puzzle():
    puzzle, stored = load_puzzle(SAMPLES / "puzzle.json"), read_file(SAMPLES / "puzzle.json")
    study = stored["puzzle"]
    assert (puzzle.id, puzzle.objective, puzzle.optimum) == (study["id"], "cash", stored["optimum"])
    assert list(puzzle.themes) == study["themes"]
    assert stated_puzzle(SAMPLES / "puzzle.json").difficulty == study["difficulty"]  # loading rates it again
    assert lost(study["solution"], puzzle.solution.to_dict()["turns"]) == []


def test_a_record():
    stored, states = read_file(SAMPLES / "record.json"), kingsolve.replay(SAMPLES / "record.json")
    assert len(states) == len(stored["steps"]) + 1
    assert states[-1].is_over and states[-1].scores() == stored["scores"]


def test_a_journal_resumes(tmp_path):
    journal = shutil.copy(SAMPLES / "journal.jsonl", tmp_path)
    match = kingsolve.arena(["greedy", "random"], 1, map=SAMPLES / "map.json", standard=True, journal=journal)
    assert [bot.mean_score for bot in match.bots] == read_file(SAMPLES / "record.json")["scores"]
    assert Path(journal).read_bytes() == (SAMPLES / "journal.jsonl").read_bytes()


def test_a_benchmark_is_compared():
    run = benchmark(["2p-planning"], only=["search"], seconds=60, compare=SAMPLES / "bench.json")
    assert "2p-planning" in json.dumps(run["comparison"])


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.*")), ids=lambda sample: sample.name)
def test_validate_knows_each_kind(sample, capsys):
    kind = {"layout": "map"}.get(sample.stem, sample.stem)
    if sample.name in ("plan.txt", "journal.jsonl"):
        assert main(["validate", str(sample)]) == 2
        assert ("kingsolve check" if kind == "plan" else "--journal") in capsys.readouterr().err
    else:
        assert main(["validate", str(sample)]) == 0
        assert capsys.readouterr().out.endswith(f"a valid {kind}.\n")


def test_names_and_layouts_keep_their_meaning():
    value = read_value("fitted-1").to_dict()
    value["weights"] = {name: row for name, row in value["weights"].items() if any(row)}  # 0 is the default
    things = [read_map(SAMPLES / "layout.toml").to_dict(), read_edition("reconstructed-1").to_dict(), value]
    assert list(map(digest, things)) == ["5eed2af193", "1296033b73", "1370c62c16"]
