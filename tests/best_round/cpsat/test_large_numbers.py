"""CP-SAT's presolve must not overflow (google/or-tools#5293), though the largest inputs need 64 bits."""

import random
from itertools import product
from operator import mul

import pytest
from ortools.sat.python import cp_model

import kingsolve
from kingsolve.best_round.cpsat.solver import _make_solver
from kingsolve.game import limits
from kingsolve.game.names import GOODS
from kingsolve.game.objective import FEATURES, MAX_WEIGHT
from kingsolve.search.budget import Budget
from tests.stress.extremes import MONEY

from .model_cases import CASES, POCKET


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("seed", [0, 1, 4])
def test_a_model_that_the_default_presolve_of_9_15_gets_wrong(seed, threads):
    """Three knapsacks of about 3e9 each, of which any one may be exceeded for a bonus."""
    rng, model = random.Random(seed), cp_model.CpModel()
    items, waived = ([model.new_bool_var("") for _ in range(n)] for n in (10, 3))
    model.add_exactly_one(waived)
    rows = [
        ([rng.randint(2 * 10**8, 4 * 10**8) for _ in items], rng.randint(10**9, 2 * 10**9)) for _ in waived
    ]
    for (sizes, room), lit in zip(rows, waived, strict=True):
        model.add(sum(map(mul, sizes, items)) <= room).only_enforce_if(~lit)
    gains = [rng.randint(1, 9) for _ in (*items, *waived)]
    model.maximize(sum(map(mul, gains, (*items, *waived))))
    expected = max(
        sum(map(mul, gains, taken)) + gains[len(items) + free]
        for taken in product((0, 1), repeat=len(items))
        for free in range(len(rows))
        if all(sum(map(mul, sizes, taken)) <= room for n, (sizes, room) in enumerate(rows) if n != free)
    )
    solver = _make_solver(Budget(), threads, 0)
    assert (solver.solve(model), solver.objective_value) == (cp_model.OPTIMAL, expected)


def at_the_limits(seed):
    rng = random.Random(seed)

    def near(most):
        return rng.randint(most * 3 // 4, most)

    position = kingsolve.load(CASES / POCKET[seed % len(POCKET)]).to_dict()
    edition = position["edition"]
    edition["money"] = {key: near(limits.AMOUNT) for key in MONEY}
    edition["upgrades"] = {what: [near(limits.AMOUNT) for _ in range(5)] for what in edition["upgrades"]}
    edition["market"]["track"] = track = [limits.AMOUNT - less for less in (151, 97, 43, 0)]
    position["market"]["prices"] = {good: rng.choice(track) for good in GOODS}
    position["players"][0]["cash"] = rng.choice([0, 3000, limits.CASH])
    return position, {feature: near(MAX_WEIGHT) for feature in FEATURES} | {"cash": MAX_WEIGHT}


@pytest.fixture
def solves(monkeypatch):
    """For each model solved: its largest sum of coefficients in one constraint, and CP-SAT's log."""
    found, solve = [], cp_model.CpSolver.solve

    def logged(solver, model, *rest):
        solver.parameters.log_search_progress = solver.parameters.log_to_response = True
        solver.parameters.log_to_stdout = False
        status = solve(solver, model, *rest)
        sums = [sum(map(abs, each.linear.coeffs)) for each in model.proto.constraints if each.has_linear()]
        found.append((max(sums), solver.solve_log))
        return status

    monkeypatch.setattr(cp_model.CpSolver, "solve", logged)
    return found


def assert_the_faulty_step_is_skipped(solves):
    logs = [log for _, log in solves]
    assert any("[DetectDuplicateConstraints]" in log for log in logs)  # the log does name presolve's steps
    assert not any("ProcessAtMostOneAndLinear" in log or "linear + amo" in log for log in logs)


@pytest.mark.parametrize(("seed", "assist"), [(seed, seed % 2 == 0) for seed in range(0, 45, 5)])
def test_both_engines_agree_at_the_limits(seed, assist, solves):
    position, weights = at_the_limits(seed)
    proved = kingsolve.solve_round(position, weights, "cpsat", assist=assist)
    assert (proved.status, proved.value) == (
        "optimal",
        kingsolve.solve_round(position, weights, "search").value,
    )
    assert max(largest for largest, _ in solves) > 2**29  # merging a few such constraints passes 2**31
    assert_the_faulty_step_is_skipped(solves)


def test_the_models_of_advice_skip_it_too(solves):
    kingsolve.suggest_plan(at_the_limits(1)[0], work=2_500_000)
    assert_the_faulty_step_is_skipped(solves)
