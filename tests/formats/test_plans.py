import json

import pytest

import kingsolve
from kingsolve.formats.plans import read_plan, read_step
from kingsolve.formats.write import write_file
from kingsolve.game.step import Step

from .samples import CASES, EXAMPLE, GONE, changed, refusal

ANSWERS = json.loads((CASES / "answers.json").read_text())
PLAN = ANSWERS["example.toml"]["score"]["plan"]
SHIP = {"do": "ship", "from": "B2", "good": "food", "count": 1, "to": "Albany"}


def test_every_known_plan_is_written_back_as_it_was_read():
    plans = [answer["plan"] for case in ANSWERS.values() for answer in case.values()]
    assert len(plans) > 60
    for plan in plans:
        assert read_plan(plan).to_dict() == plan
        assert read_plan(read_plan(plan)) == read_plan(plan)


def test_a_solver_may_print_more_beside_the_plan(tmp_path):
    write_file(changed(PLAN, {"player": GONE, "value": 56, "alternatives": [PLAN]}), tmp_path / "plan.toml")
    assert read_plan(tmp_path / "plan.toml") == read_plan(PLAN)


def test_a_plan_without_a_seat_is_for_the_one_that_is_asking():
    asking = EXAMPLE | {"to_plan": 1}
    turns = kingsolve.solve_round(asking, engine="search").to_dict()["turns"]
    assert kingsolve.check_plan(asking, {"turns": turns}).plan.player == 1


def test_a_misspelt_city_is_illegal_with_the_nearest_name():
    plan = json.loads(json.dumps(PLAN).replace("Albany", "Albny"))
    assert "did you mean 'Albany'?" in kingsolve.check_plan(EXAMPLE, plan).reason


def test_what_a_step_leaves_unused_is_none():
    assert read_step(SHIP | {"withhold": False, "wager": 0}).to_dict() == SHIP | {"via": []}
    load = {"do": "load", "good": "food", "count": 2}
    assert read_step(load | {"jettison": {"textiles": 0}}) == Step("load", good="food", count=2)
    assert read_step(load | {"jettison": []}) == read_step(load)
    jettison = read_step(load | {"jettison": {"textiles": 1, "chemicals": 1}}).jettison
    assert jettison == (("chemicals", 1), ("textiles", 1))
    assert read_step({"do": "wager", "won": False}).won is False


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"player": GONE, "playr": 1}, "did you mean 'player'?"),
        ({"player": GONE, "seat": 1}, "seat: unknown key"),
        ({"steps": []}, "steps: unknown key here (it belongs in turns[N])"),
        ({"format": "kingsolve-plan/2"}, "that is a newer version"),
        ({"player": True}, "player: must be a whole number, not true"),
        ({"turns.3": GONE}, "turns: must list at least 4, not 3"),
        ({"turns.0.step": []}, "turns[0].step: unknown key; did you mean 'steps'?"),
        ({"turns.0.steps.0": "fly"}, "turns[0].steps[0]: must be a table of keys"),
        ({"turns.0.steps.0": {"do": "pass"}}, "'pass' is never written in a plan"),
        ({"turns.0.steps.1.count": 2.5}, "turns[0].steps[1].count: must be a whole number"),
    ],
)
def test_a_fault_in_a_plan_is_named(changes, message):
    assert message in refusal(read_plan, changed(PLAN, changes))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({}, "step: do: is missing"),
        ({"do": "biuld"}, "did you mean 'build'?"),
        ({"do": ["fly"]}, "a list is not a step"),
        ({"do": "fly"}, "to: is missing"),
        ({"do": "funds", "count": 3}, "count: unknown key"),
        ({"do": "upgrade", "what": "trian"}, "did you mean 'train'?"),
        (SHIP | {"good": "fod"}, "good: 'fod' is not a good"),
        (SHIP | {"via": "B2"}, "via: must be a list"),
        (SHIP | {"count": 10**5000}, "count: cannot be a number this large"),
        ({"do": "track", "cities": ["Albany"], "hexes": [], "at": "A2"}, "cities: must list 2, not 1"),
        (changed(SHIP, {"from": GONE, "source": "B2"}), "from: is missing"),
        (Step("unload", good="food", count=True), "count: must be a whole number"),
    ],
)
def test_a_fault_in_a_step_is_named(step, message):
    assert message in refusal(read_step, step)
