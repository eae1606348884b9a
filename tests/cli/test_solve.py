import _thread
import os
import signal
import sys
from dataclasses import replace

import pytest

import kingsolve
from kingsolve.best_round.results import Progress, Solution
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.errors import NoPlan
from tests.formats.samples import EXAMPLE, changed
from tests.game.games import CASES
from tests.game.games import EXAMPLE as EXAMPLE_FILE

ANSWER = Solution(0, (), 30, 20, "the sheet", "score", 30, 30, "optimal", "cpsat", 0.25)


@pytest.fixture
def solver(monkeypatch):
    """Puts a function in the place of solve_round, for what a real solve cannot be made to do on cue."""
    return lambda function: monkeypatch.setattr(kingsolve, "solve_round", function, raising=False)


@pytest.mark.parametrize("engine", ["cpsat", "search"])
@pytest.mark.parametrize(("objective", "optimum"), [("score", 56), ("cash", 40)])
def test_solve_proves_the_optimum_and_check_accepts_its_output(run, file, engine, objective, optimum):
    result = run("solve", EXAMPLE_FILE, "--objective", objective, "--engine", engine, "--json")
    assert (result.status, result.err) == (0, "")
    figures = [result.json[key] for key in ("objective", "value", "bound", "status", "engine")]
    assert figures == [objective, optimum, optimum, "optimal", engine] and result.json["seconds"] > 0
    assert run("check", EXAMPLE_FILE, file(result.json), "--json").json[objective] == optimum


def test_solve_prints_the_best_plans_as_lists(run):
    result = run("solve", EXAMPLE_FILE, "--engine", "search", "--best", 2)
    assert result.out.startswith("Plan 1 of 2\nRed, round 2") and "\nPlan 2 of 2\n" in result.out
    assert "Score 56: optimal." in result.out


def test_solve_meets_a_what_if(run):
    plan = run("solve", EXAMPLE_FILE, "--fix-card", "1=3c", "--no-building", "--json").json
    assert plan["turns"][0]["card"] == "3c"
    assert "build" not in [step["do"] for turn in plan["turns"] for step in turn["steps"]]


def test_an_impossible_what_if_is_status_1(run):
    result = run("solve", EXAMPLE_FILE, "--keep-cash", 1000, "--json")
    assert (result.status, result.json["status"]) == (1, "impossible")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--weight", "depot=1"], "did you mean 'depots'"), (["--require-delivery", "Albeny"], "'Albany'")],
)
def test_solve_refuses_names_that_the_game_lacks(run, arguments, message):
    result = run("solve", EXAMPLE_FILE, *arguments)
    assert (result.status, result.out) == (2, "") and message in result.err


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_ends_a_real_solve_with_its_best_plan(run, solver):
    solve_round, position, sent = kingsolve.solve_round, CASES / "table" / "isaac-5p-round4.json", []

    def interrupt_once(_):
        if not sent:
            sent.append(True)
            os.kill(os.getpid(), signal.SIGINT)

    solver(lambda *arguments, **options: solve_round(*arguments, **options | {"on_progress": interrupt_once}))
    result = run("solve", position, "--no-assist", "--json")
    assert (result.status, result.json["status"]) == (130, "feasible")
    assert kingsolve.check_plan(position, result.json).score == result.json["value"] < result.json["bound"]


def test_every_option_reaches_the_library(run, file, solver):
    calls = []
    solver(lambda *arguments, **options: calls.append((arguments[1:], options)) or ANSWER)
    position = changed(EXAMPLE, {"map.cities.Fort: Lee": {"at": "D1", "wants": "food", "demand": 5}})
    flags = """--player Blue --weight cash=2 --weight depots=5 --engine search --time-limit 2.5 --work 7
        --threads 2 --seed 9 --best 3 --differ cards --no-assist --fix-card 2=1a --require-card 2b
        --forbid-card 3a --forbid-card 3b --require-delivery Albany:food --require-stop A4 --forbid-stop C2
        --keep-cash 4 --no-building --forbid-delivery"""
    assert run("solve", file(position), *flags.split(), "Fort: Lee").status == 0
    assert run("solve", EXAMPLE_FILE).status == 0
    (arguments, options), (default_arguments, defaults) = calls
    assert (arguments, default_arguments) == (({"cash": 2, "depots": 5}, "search"), ("score", "cpsat"))
    keys = ("player", "time_limit", "work", "threads", "seed", "best", "differ", "assist")
    assert [options[key] for key in keys] == [1, 2.5, 7, 2, 9, 3, "cards", False]
    assert [defaults[key] for key in keys] == [0, None, None, 1, 0, 1, "goods", True]
    assert not defaults["what_if"]
    assert options["what_if"] == WhatIf(
        fix_cards={2: "1a"},
        require_cards=("2b",),
        forbid_cards=("3a", "3b"),
        require_deliveries=(("Albany", "food"),),
        forbid_deliveries=("Fort: Lee",),
        require_stops=("A4",),
        forbid_stops=("C2",),
        keep_cash=4,
        no_building=True,
    )


@pytest.mark.parametrize(
    ("optimum", "arguments", "status"),
    [(30, [], 0), (31, [], 1), (31, ["--objective", "score"], 0), (31, ["--no-building"], 0)],
)
def test_only_the_puzzles_own_question_is_held_to_its_optimum(run, file, solver, optimum, arguments, status):
    solver(lambda state, objective, *_, **__: replace(ANSWER, objective=objective))
    result = run("solve", file(EXAMPLE | {"objective": "cash", "optimum": optimum}), *arguments, "--json")
    assert (result.status, result.json["objective"]) == (status, "score" if "score" in arguments else "cash")


def test_a_what_if_with_no_plan_yet_is_not_called_impossible(run, solver):
    def give_up(*_, **__):
        raise NoPlan("none was found within the limit", impossible=False)

    solver(give_up)
    assert run("solve", EXAMPLE_FILE, "--no-building") == (
        1,
        "Unknown: none was found within the limit\n",
        "",
    )


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_only_on_a_terminal_and_ctrl_c_asks_for_the_plan(run, solver, monkeypatch, terminal):
    def solve_until_stopped(*_, stop, on_progress, **__):
        on_progress(Progress(ANSWER, 30, 45, 0.0))
        stop.wait(0.5)
        _thread.interrupt_main()
        assert stop.wait(60)
        return replace(ANSWER, status="feasible", bound=45)

    solver(solve_until_stopped)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    result = run("solve", EXAMPLE_FILE)
    assert result.status == 130 and "Score 30: feasible; the best is at most 45." in result.out
    assert "best 30, bound 45" in result.err if terminal else result.err.strip() == "Interrupted."
