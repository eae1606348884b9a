"""The manual's examples run, and its tables are complete."""

import json
import re
import shlex
import subprocess
import sys
import tomllib

import pytest

import kingsolve
from kingsolve.adapters.pettingzoo import env
from kingsolve.game.names import CHARACTERS, PHASES, STAGES
from kingsolve.game.value import FEATURES
from tests import reference

from .pages import DOCS, examples, page, section


def run_python(text):
    namespace = {"__name__": "example"}
    for example in examples(text, "python"):
        exec(example, namespace)


@pytest.mark.parametrize(
    ("title", "printed"),
    [
        ("Advice from your own tool", '"win_chance"'),
        ("Puzzles", "6 short"),
        ("The benchmark", "4 games, seed 1"),
    ],
)
def test_a_tutorial_runs(title, printed, tmp_path, capfd):
    text = section(page("tutorials.md"), f"## {title}")
    run_python(text)
    for line in "".join(examples(text, "sh")).splitlines():
        command = [sys.executable, "-m", *shlex.split(line, comments=True)]
        status = subprocess.run(command, cwd=tmp_path).returncode
        assert status == int(line.partition("# exit status ")[2] or 0), line
    assert printed in capfd.readouterr().out


@pytest.mark.parametrize(
    ("name", "heading", "printed"),
    [
        ("../README.md", None, "After upkeep: score"),
        ("advice.md", "## Asking questions", "points lost to"),
        ("arena.md", "### Your own bot", "4 games, seed 1"),
        ("learning.md", "## PettingZoo", "player_2"),
        ("learning.md", "## A batch of games", "games; (64, 4, 5)"),
        ("learning.md", "## OpenSpiel", "[1.0, -1.0]"),
    ],
)
def test_python_examples_run(name, heading, printed, capsys):
    run_python(section(page(name), heading) if heading else page(name))
    assert printed in capsys.readouterr().out


def test_the_formats_examples_load_and_the_plan_is_legal(tmp_path):
    house_rules, map, position = examples(page("formats.md"), "toml")
    edition = kingsolve.new_game().to_dict()["edition"] | tomllib.loads(house_rules)
    assert kingsolve.new_game(edition=edition).edition.money.toll == 2
    (tmp_path / "two-towns.toml").write_text(map)
    (tmp_path / "position.toml").write_text(position)
    state = kingsolve.load(tmp_path / "position.toml")
    plan = json.loads(examples(page("formats.md"), "json")[0])
    cash = 9 + 3 + 2 * 6 - 5 + 3 - 2
    assert kingsolve.check_plan(state, plan).cash == cash
    assert reference.measure_plan(reference.load(state.to_dict()), plan).cash == cash


def test_both_forms_of_the_notations_example_score_the_same():
    full, short = examples(page("notation.md"), "text")
    state = kingsolve.load(DOCS.parent / "tests" / "cases" / "example.toml")
    assert kingsolve.check_plan(state, full).score == kingsolve.check_plan(state, short).score == 56


def test_every_step_phase_and_stage_has_a_row():
    steps = set(re.findall(r'"do": \{[^}]*"const": "(\w+)"', page("schemas/step.json")))
    assert "fly" in steps
    assert [name for name in (*steps, *PHASES, *STAGES) if f"\n| `{name}`" not in page("formats.md")] == []


def test_every_feature_of_the_evaluation_is_listed():
    text = section(page("advice.md"), "## The evaluation")
    within_ranges = {"train_3", "train_4", "train_5", *CHARACTERS[1:-1]}
    assert {name for name in FEATURES if f"`{name}`" not in text} == within_ranges


def test_the_parts_of_an_observation_are_listed_in_order():
    rows = re.findall(r"^\| (`.*?) \|", section(page("learning.md"), "## Observations"), re.MULTILINE)
    assert re.findall(r"`(\w+)`", " ".join(rows)) == list(env().unwrapped.spaces.shapes)


def test_the_asyncio_example_runs():
    # The example gives its first search 0.2 s of a long limit.
    printed = subprocess.check_output([sys.executable, DOCS / "examples" / "advice_async.py"], text=True)
    assert printed.startswith("Cancelled.\n1. ")
