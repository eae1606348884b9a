import copy
import json
from dataclasses import replace

import numpy as np
import pytest

import kingsolve
from kingsolve.lab import benchmark
from kingsolve.lab.bench.compare import compare_runs, read_run
from kingsolve.lab.bench.plots import draw
from kingsolve.lab.bench.positions import SUITE, Suite
from kingsolve.lab.bench.referee import PROVED, Ruling, judge
from kingsolve.lab.bench.solvers import budget_row, depth_rows, measure_bounds, signatures
from kingsolve.search.mcts import Mcts
from kingsolve.search.results import Analysis, Iteration, Option

# From `kingsolve bench --only signature`. They move when the searches or the fitted value change.
SIGNATURES = {"signature": 15752, "round_signature": 50373, "advice_signature": 1800}

A, B = (Option((kingsolve.Step("plan", card=card),), 0.5, 100, 3, 0.5) for card in ("1a", "2b"))
VERDICT = Ruling(PROVED, {A.steps: 0, B.steps: 6})


@pytest.fixture(scope="module")
def suite():
    return Suite()


@pytest.fixture(scope="module")
def run():
    return benchmark(["2p-planning", "2p-turn"], seconds=0.02, only=["expectimax", "mcts", "search"])


def test_the_signatures(suite):
    assert signatures(suite.cases()) == SIGNATURES


def test_the_suite_stays_as_it_is(suite):
    digests = " ".join(case.to_dict()["digest"][:8] for case in suite.cases())
    assert digests == "8231287b d0796dfb 5cd01b40 37996ea8 fb63441e 949c2997"
    for case, recipe in zip(suite.cases(), SUITE.values(), strict=True):
        state = case.state
        turn = state.position.turn if state.phase == "turn" else 0
        assert (len(state.players), bool(state.players[0].character), state.round, turn) == recipe[:4]


def test_a_position_that_the_edition_does_not_allow_is_skipped(suite):
    edition = suite.case("2p-planning").state.edition.to_dict()
    edition["ships"] = {"basic": edition["ships"]["basic"]}
    without_teams = Suite(edition=edition)
    assert [case.name for case in without_teams.cases()] == [name for name in SUITE if "standard" not in name]
    assert list(without_teams.skipped) == [name for name in SUITE if "standard" in name]


def test_branching_is_of_each_depth_alone():
    iterations = [Iteration(1, 2, 9, 0.5, True, B), Iteration(2, 4, 90, 1, True, A)]
    rows = depth_rows([*iterations, Iteration(3, 6, 100, 2, False, A)], VERDICT)
    assert [(r["branching"], r["turn_branching"], r["nodes_per_s"], r["points_lost"]) for r in rows] == [
        (3, None, 18, 6),
        (3, 9, 90, 0),
        (None, None, 50, 0),
    ]


def test_a_budget_sums_up_its_runs():
    one = Analysis("mcts", 0, (A,), (), turns=1, depth=5, nodes=8, work=1, selective=(), seconds=1)
    runs = [replace(one, simulations=n, options=(best,)) for n, best in ((10, B), (90, A), (20, A))]
    row = budget_row(1, runs, VERDICT)
    assert (row["simulations"], row["stability"], row["points_lost"]) == (20, 0.67, 2)


def test_the_last_turn_is_judged_by_the_final_scores(suite):
    """With the last player to move, each choice's loss can be read off the end of the game."""
    state = suite.case("2p-last-turn").state.copy()
    first = state.to_move
    while state.to_move == first:
        state.apply(state.legal_moves()[0])
    [case] = suite.chosen([state])
    options = Mcts().search(state, work=20_000, seed=1).options

    def lead(before, steps):
        after = before.copy()
        for step in steps:
            after.apply(step)
        if after.is_over:
            return after.scores()[case.seat] - after.scores()[first]
        assert after.is_chance
        return sum(chance * lead(after, [step]) for step, chance in after.chances())

    verdict, leads = judge(case, options, 10), [lead(state, option.steps) for option in options]
    assert verdict.reference == PROVED
    assert len(set(leads)) > 1
    lost = [verdict.lost[option.steps] for option in options]
    assert lost == pytest.approx([max(leads) - each for each in leads], abs=1e-3)


def test_an_earlier_choice_is_judged_by_a_longer_search(suite):
    case = suite.case("2p-turn")
    options = Mcts().search(case.state, work=50_000, seed=1).options
    verdict = judge(case, options, 0.02)
    assert verdict.reference == "mcts for 0.16 s"
    assert 0 == min(verdict.lost.values()) <= verdict.lost[options[0].steps] < max(verdict.lost.values())


@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_value_and_bound_close_in_on_the_optimum(suite, engine):
    case = suite.case("2p-turn")
    rows = measure_bounds(case, [engine], 60)
    optimum = kingsolve.solve_round(case.state, engine="search").value
    assert all(row["value"] + row["points_lost"] == optimum <= row["bound"] for row in rows)
    assert [row["complete"] for row in rows] == [False] * (len(rows) - 1) + [True]
    assert (rows[0]["points_lost"] > 0, rows[-1]["bound"], rows[-1]["reference"]) == (True, optimum, PROVED)


def test_no_proof_is_claimed_without_one(suite):
    rows = measure_bounds(suite.case("4p-standard-planning"), ["search"], 1e-6)
    assert {(row["complete"], row["reference"]) for row in rows} == {(False, "search for 8e-06 s")}


def test_set_up_has_no_round_to_solve():
    state = kingsolve.new_game(2, setup=False)
    while state.is_chance:
        state.apply(state.legal_moves()[0])
    calls = []
    run = benchmark(
        [state], seconds=0.002, only=["mcts", "search"], on_progress=lambda *call: calls.append(call)
    )
    assert ({row["position"] for row in run["depth_vs_time"]}, run["bound_vs_time"]) == ({"position 1"}, [])
    assert calls == [(0, 1), (1, 1)]


def test_only_like_is_compared_with_like(run):
    before = copy.deepcopy(run) | {"signature": 5, "copy_ns": 1.0, "players": 7, "machine": {}}
    before["positions"][1]["digest"] = "another"
    for row in before["depth_vs_time"]:
        row["simulations"] = 4 * row.get("simulations", 0)
    now = run | {"signature": 10, "copy_ns": 2.0, "players": 4}
    comparison = compare_runs(read_run(before), now)
    ratios = {row["figure"]: row["ratio"] for row in comparison["figures"]}
    assert (ratios["signature"], ratios["mcts simulations in 0.02 s"], "copy_ns" in ratios) == (
        2,
        0.25,
        False,
    )
    assert {row["position"] for row in comparison["figures"]} == {None, "2p-planning"}
    assert not comparison["same_machine"]
    elsewhere = compare_runs(read_run(before | {"suite_digest": "another"}), now)
    assert "signature" not in [row["figure"] for row in elsewhere["figures"]]


def test_numpy_numbers_give_plain_json():
    run = benchmark(seconds=np.float32(1 / 256), only=["kernels"], players=np.int64(3))
    assert json.loads(json.dumps(run))["players"] == 3


def test_the_plot_shows_the_rows(run):
    panels = draw(run)["depth"].axes
    [line] = [line for line in panels[1].get_lines() if line.get_label() == "mcts"]
    rows = [row for row in run["depth_vs_time"] if (row["position"], row["engine"]) == ("2p-turn", "mcts")]
    assert [axes.get_title() for axes in panels] == ["2p-planning", "2p-turn"]
    assert line.get_xydata().tolist() == [[row["seconds"], row["depth"]] for row in rows]


@pytest.mark.parametrize(
    "keywords",
    [{"positions": "2p-turn"}, {"seconds": "1"}, {"seconds": True}, {"only": "mcts"}, {"only": []}],
)
def test_bad_keywords_are_named(keywords):
    with pytest.raises(kingsolve.BadInput, match=f"^{next(iter(keywords))}: "):
        benchmark(**keywords)
