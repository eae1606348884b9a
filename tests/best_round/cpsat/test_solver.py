"""Limits, callbacks and interruptions."""

import signal
import subprocess
import sys
import threading

import pytest

from kingsolve.best_round.cpsat.solver import Answer, solve_model
from kingsolve.search.budget import Budget

from .model_cases import ANSWERS, prove, round_of

NAME = "pocket/basic-2.json"
OPTIMUM = ANSWERS[NAME]["score"]["value"]
HARD = "table/basic-2p-round3.json"  # with no shortlist


def test_nothing_beats_the_optimum():
    assert solve_model(round_of(NAME), Budget(), at_least=OPTIMUM + 1) == Answer(None, True)


def test_bounds_a_hint_and_threads_keep_the_optimum():
    problem = round_of(NAME)
    plan = prove(problem, threads=2).plan
    assert prove(problem, hint=plan, at_least=OPTIMUM, at_most=OPTIMUM).value == OPTIMUM


def test_callbacks_close_in_on_the_optimum():
    plans, bounds = [], []
    prove(round_of(NAME), on_plan=lambda outcome: plans.append(outcome.value), on_bound=bounds.append)
    assert plans == sorted(set(plans))
    assert bounds == sorted(bounds, reverse=True)
    assert plans[-1] == bounds[-1] == OPTIMUM


def test_a_spent_budget_builds_nothing():
    assert solve_model(round_of(HARD), Budget(0), at_most=500) == Answer(None, False)


def test_a_stop_keeps_the_best_plan_and_an_honest_bound():
    budget, bounds = Budget(), []
    answer = solve_model(round_of(HARD), budget, on_plan=lambda _: budget.stop.set(), on_bound=bounds.append)
    assert not answer.complete
    assert min(bounds) >= max(answer.outcome.value, ANSWERS[HARD]["score"]["value"])


def test_a_work_limit_repeats_exactly():
    first, second = (solve_model(round_of("pocket/isaac-3.json"), Budget(work=100_000)) for _ in range(2))
    assert first.outcome is not None
    assert not first.complete
    assert first == second


def test_an_error_in_a_callback_stops_the_solve():
    with pytest.raises(ZeroDivisionError):
        solve_model(round_of(HARD), Budget(), on_bound=lambda bound: bound / 0)
    assert not any(thread.name == "kingsolve-cpsat" for thread in threading.enumerate())


def test_ctrl_c_stops_the_solve_and_leaves_the_handler():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                solve_model(round_of(HARD), Budget(), on_bound=lambda _: signal.raise_signal(signal.SIGINT))
    finally:
        signal.signal(signal.SIGINT, before)
    assert not any(thread.name == "kingsolve-cpsat" for thread in threading.enumerate())


def test_what_ifs_do_not_import_or_tools():
    code = "import sys, kingsolve.best_round.what_if; sys.exit('ortools' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
