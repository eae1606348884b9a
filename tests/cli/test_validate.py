"""``validate``, the templates, and files on standard input."""

import io
import json
import os
import re
import shlex
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import kingsolve
from kingsolve.formats.editions import read_edition
from kingsolve.formats.read import DATA
from tests.docs.pages import page
from tests.formats.samples import CASES, EDITION, EXAMPLE, MAP, PLAN, changed

RECORD = {"format": "kingsolve-record/1", "start": EXAMPLE, "steps": [{"do": "plan", "card": "1a"}]}
GAME = RECORD | {"format": "kingsolve-game/1", "player": 0, "opponents": ["greedy"], "seed": 1}
PUZZLE = min((Path(__file__).parents[2] / "puzzles").glob("*.json"))


@pytest.fixture
def pipe(monkeypatch):
    return lambda raw: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(raw)))


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("position", EXAMPLE),
        ("puzzle", PUZZLE),
        ("edition", EDITION),
        ("map", MAP),
        ("map", {"Boards": ["lakes-1"]}),
        ("board", DATA / "boards" / "lakes-1.toml"),
        ("plan", PLAN),
        ("record", RECORD),
        ("game", GAME),
        ("value", DATA / "values" / "fitted-1.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_kind_is_told_and_checked(run, file, kind, data):
    path = data if isinstance(data, Path) else file(data)
    assert run("validate", path, "--json").json == {"valid": True, "kind": kind}
    keys = tomllib.loads(path.read_text()) if path.suffix == ".toml" else json.loads(path.read_text())
    result = run("validate", file(keys | ({"playr": 1, "turns": []} if kind == "plan" else {"oops": 1})))
    assert (result.status, result.out) == (2, "") and "file.json: " in result.err


def test_a_file_of_no_kind_and_a_record_that_breaks_a_rule(run, file):
    assert "give --as" in run("validate", file({"a": 1})).err
    assert "rows: is missing" in run("validate", file({"a": 1}), "--as", "map").err
    result = run("validate", file(changed(RECORD, {"steps.0": {"do": "funds"}})))
    assert result.status == 2 and "steps[0]" in result.err


@pytest.mark.parametrize(
    "line",
    [
        "show {}",
        "apply {} --plan plan.json --json",
        "check {} plan.json",
        "suggest {} --move --work 50 --seed 1",
        "puzzle check {} plan.json",
    ],
)
def test_a_position_on_standard_input(run, file, pipe, monkeypatch, tmp_path, line):
    monkeypatch.chdir(tmp_path)
    file(PLAN, "plan.json")
    pipe((CASES / "example.toml").read_text().encode("utf-16"))
    piped = run(*line.format("-").split())
    assert piped.out and piped == run(*line.format(file(EXAMPLE, "position.json").name).split())


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="pipes have no paths here")
def test_a_pipes_path_is_read_only_once(run):
    reading, writing = os.pipe()
    with open(reading, "rb"):
        with open(writing, "w") as pipe:
            json.dump(EXAMPLE, pipe)
        assert "a valid position" in run("validate", f"/dev/fd/{reading}").out


def test_faults_on_standard_input(run, file, pipe):
    for raw, line, message in [
        (json.dumps(EXAMPLE | {"round": 9}), "solve -", "standard input: round: must be at most 5"),
        ("", "bench -", "standard input: the file is empty"),
        ('{"player": 0, "player": 1}', f"check {file(EXAMPLE)} -", "'player' is repeated"),
        (json.dumps(PLAN), "check - -", "Only one file can be -"),
        ("1. 2b fly A4, funds", "validate -", "a plan in notation, run kingsolve check"),
        ("", "apply - -i", "cannot be changed in place"),
        ("", "puzzle play -", "give a file or an id"),
    ]:
        pipe(raw.encode())
        result = run(*line.split())
        assert result.status == 2 and message in result.err


@pytest.mark.parametrize("standard", [False, True])
def test_a_position_template_is_the_game_that_was_set_up(run, standard):
    text = run("new", "--players", 5, "--seed", 3, "--template", "position", *["--standard"] * standard).out
    assert kingsolve.load(tomllib.loads(text)) == kingsolve.new_game(5, 3, standard=standard)


def test_the_edition_template_has_the_bundled_numbers_and_the_default_house_rules(run):
    text = run("new", "--template", "edition").out
    bundled = replace(read_edition("reconstructed-1"), name="my-edition")
    assert read_edition(tomllib.loads(text)) == bundled
    assert read_edition(tomllib.loads(re.sub(r"(?m)^# (\w+ = )", r"\1", text))) == bundled


def test_a_template_finds_its_map_from_its_own_folder_and_overwrites_nothing(run, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games").mkdir()
    run("new", "--template", "map", "--output", "map.toml")
    run("new", "--players", 2, "--map", "map.toml", "--template", "position", "--output", "games/one.toml")
    assert kingsolve.load("games/one.toml").map.name == "my-map"
    assert "exists already" in run("new", "--template", "edition", "--output", "map.toml").err
    assert run("validate", "map.toml").out == "map.toml: a valid map.\n"


def test_the_walk_from_the_box_ends_in_a_suggestion(run, pipe, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    walk, results = page("formats.md").partition("\n## From the box")[2].partition("\n## ")[0], []
    for line in re.findall(r"(?m)^ *kingsolve (.*)", walk):
        for command in line.split(" | kingsolve "):
            results.append(run(*shlex.split(command)))
            pipe(results[-1].out.encode())
    assert {result.status for result in results} == {0} and "Found by" in results[-1].out


@pytest.mark.parametrize(
    "line",
    [
        "solve {0} --best 2 --notation --engine search",
        "suggest {0} --work 3000 --notation",
        "puzzle solve {0}",
        "check {0} {1}",
        "puzzle check {0} {1}",
    ],
)
def test_every_answer_with_a_plan_is_a_plan(run, file, line):
    solution = file(run("puzzle", "solve", PUZZLE, "--json").json, "solution.json")
    printed = run(*(word.format(PUZZLE, solution) for word in line.split()), "--json").json
    assert run("validate", file(printed)).out.endswith("a valid plan.\n")


def test_a_puzzle_is_not_overwritten_with_a_mere_position(run, file):
    puzzle = file(EXAMPLE | {"objective": "cash", "about": {"by": "me"}})
    before, result = puzzle.read_text(), run("apply", puzzle, "-i", "plan", "1a")
    assert result.status == 2 and "objective: would be lost" in result.err
    assert puzzle.read_text() == before
