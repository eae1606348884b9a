"""The published schemas are current, take what kingsolve writes, and refuse what its readers refuse."""

import json
import random
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import kingsolve
from kingsolve.adapters.schemas import schema
from kingsolve.advice.suggestion import Risk
from kingsolve.cli import main
from kingsolve.cli.commands.schema import NAMES
from kingsolve.formats.plans import read_plan
from kingsolve.formats.read import read_file
from tests.adapters.engine_client import ask
from tests.game.games import EXAMPLE

ROOT = Path(__file__).parents[2]
POSITION = kingsolve.load(EXAMPLE).to_dict()


@cache
def published(name):
    return Draft202012Validator(read_file(ROOT / "docs" / "schemas" / f"{name}.json"))


@pytest.mark.parametrize("name", NAMES)
def test_the_published_schema_is_what_the_command_prints(name, capsys):
    assert main(["schema", name]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == published(name).schema, f"run: kingsolve schema {name} > docs/schemas/{name}.json"
    Draft202012Validator.check_schema(printed)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("edition", "kingsolve/game/data/editions/*.toml"),
        ("map", "kingsolve/game/data/maps/*.toml"),
        ("position", "kingsolve/game/data/examples/*.toml"),
        ("position", "tests/cases/*.toml"),
        ("position", "tests/cases/table/e*.json"),
        ("position", "puzzles/2*.json"),
    ],
)
def test_real_files_are_valid(name, pattern):
    paths = sorted(ROOT.glob(pattern))[:5]
    assert paths
    for path in paths:
        published(name).validate(read_file(path))


def test_the_positions_and_steps_of_a_game_are_valid():
    state = kingsolve.new_game(2, standard=True, setup=False)
    dice, positions, steps = random.Random(1), {}, {}
    while not state.is_over:
        steps |= {step.do: step for step in state.legal_moves()}
        state.apply(dice.choice(state.legal_moves()))
        positions[state.phase, state.position.stage] = state.view(0).to_dict()
    assert len(positions) > 6 and len(steps) > 10
    for position in positions.values():
        published("position").validate(position)
    for step in steps.values():
        published("step").validate(step.to_dict())
    published("map").validate(state.map.to_dict())
    published("edition").validate(state.edition.to_dict())


def test_results_are_valid_and_have_no_key_that_the_schema_lacks():
    puzzle = POSITION | {"objective": "score", "optimum": 1}
    solved = ask("solve", position=puzzle, engine="search", best=2, notation=True)
    suggested = ask("suggest", position=puzzle, work=5000, notation=True)
    risk = Risk("Blue loads first", 0.5, 2, read_plan(suggested).turns[1:]).to_dict()
    results = [
        ("Solution", solved),
        ("Suggestion", suggested),
        ("Suggestion", suggested | {"risk": risk}),
        ("Verdict", ask("check", position=puzzle, plan=solved)),
        ("Verdict", ask("check", position=puzzle, plan=solved, player=1)),
    ]
    kinds = schema("result")["$defs"]
    for kind, result in results:
        published("result").validate(result)
        assert set(result) <= set(kinds[kind]["properties"])
    published("plan").validate(solved)
    for wrong in ({}, solved | {"status": "good"}, suggested | {"risk": {}}, solved | {"turns": []}):
        assert not published("result").is_valid(wrong)


@pytest.mark.parametrize(
    "change",
    [
        {"round": 6},
        {"rounds": 1},
        {"factories": {"4A": 1}},
        {"players": POSITION["players"][:1]},
        {"players": [player | {"hold": {"gold": 1}} for player in POSITION["players"]]},
        {"map": POSITION["map"] | {"rows": {"1": [1, 5]}}},
        {"map": {"boards": []}},
        {"edition": POSITION["edition"] | {"cards": []}},
        {"objective": {"luck": 1}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_the_schema_and_the_reader_both_refuse(change):
    assert not published("position").is_valid(POSITION | change)
    with pytest.raises(kingsolve.BadInput):
        kingsolve.load(POSITION | change)


@pytest.mark.parametrize("step", [{"do": "fly"}, {"do": "pass"}, {"do": "funds", "count": 1}])
def test_the_plan_schema_and_the_reader_both_refuse(step):
    plan = {"turns": [{"card": "1a", "steps": [step]}] * 4}
    assert not published("plan").is_valid(plan)
    with pytest.raises(kingsolve.BadInput):
        read_plan(plan)
