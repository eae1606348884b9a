import copy
import json
import math
import random
import runpy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import kingsolve
from kingsolve.lab import benchmark, plot, sample_positions, suite_positions
from kingsolve.lab.bench.compare import compare_runs, read_run
from kingsolve.lab.bench.positions import DECISIONS, SUITE, Suite
from kingsolve.lab.bench.referee import PROVED, Referee
from kingsolve.lab.bench.solvers import measure_bounds, signatures
from kingsolve.lab.statistics import t_quantile
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts
from tests.docs.pages import DOCS

# From `kingsolve bench --only signature`. They move when the searches or the fitted value change.
SIGNATURES = {"signature": 15472, "round_signature": 37664, "advice_signature": 1800}


@pytest.fixture(scope="module")
def suite():
    return Suite()


@pytest.fixture(scope="module")
def run():
    return benchmark(
        sample=4, work=[500, 20_000], repeats=2, seconds=0.02, only=["expectimax", "mcts", "search"]
    )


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


def test_a_sample_is_seeded_balanced_and_a_prefix_of_a_larger_one():
    sample = sample_positions(10, seed=1, players=[2], standard=False)
    kinds = {(state.round, state.phase) for state in sample.values()}
    assert kinds == {(round, phase) for round in range(1, 6) for phase in ("planning", "turn")}
    assert all(
        state.to_plan == state.to_move and state == state.view(state.to_plan) for state in sample.values()
    )
    fewer = sample_positions(2, seed=1, players=[2], standard=False)
    assert list(fewer.items()) == list(sample.items())[:2]
    assert fewer != sample_positions(2, seed=2, players=[2], standard=False)


@pytest.mark.parametrize("kind", DECISIONS)
def test_every_engine_is_judged_at_every_kind_of_decision(kind):
    sample = sample_positions(1, players=[3], standard=True, rounds=[2], decisions=[kind])
    [state] = sample.values()
    assert (state.phase, len(state.players)) == (kind.removeprefix("last-"), 3)
    engines = ["expectimax", "mcts", "best", "greedy", "random"]
    rows = benchmark(sample, engines=engines, work=[2000])["depth_vs_time"]
    assert [row["engine"] for row in rows] == engines
    assert all(row["move"] and 0 <= row["points_lost"] < 200 for row in rows)
    assert [row["horizon"] is None for row in rows] == [False] * 3 + [True] * 2


def test_the_summary_has_t_intervals_over_positions_and_differences_are_paired(run):
    rows = pd.DataFrame(run["depth_vs_time"]).query("budget == 500")
    lost = rows.pivot_table("points_lost", "position", "engine")
    [row] = [row for row in run["summary"] if (row["engine"], row["budget"]) == ("mcts", 500)]
    _, high = stats.ttest_1samp(lost.mcts, 0).confidence_interval()
    assert (row["points_lost"], row["high"]) == pytest.approx((lost.mcts.mean(), high), rel=0.02, abs=0.01)
    assert row["high"] > row["points_lost"] > 0
    paired = stats.ttest_rel(lost.mcts, lost.expectimax).confidence_interval()
    difference = run["differences"][0]
    assert (difference["low"], difference["high"]) == pytest.approx(tuple(paired), rel=0.02, abs=0.01)


@pytest.mark.parametrize("freedom", [1, 2, 3, 5, 11, 100])
def test_students_t(freedom):
    assert t_quantile(0.975, freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.01)


def test_options_and_objects_reach_the_search():
    engines = ["expectimax:beam=4", "expectimax:beam=4,prune=false", Expectimax(beam=4, prune=False)]
    pruned, plain, given = benchmark(["2p-turn"], engines=engines, depths=[3], seconds=60, referee_work=1000)[
        "depth_vs_time"
    ]
    assert given["engine"] == "expectimax:beam=4,prune=false (2)"
    assert pruned["nodes"] < plain["nodes"] == given["nodes"]
    assert (pruned["move"], pruned["value"], pruned["turns"]) == (plain["move"], plain["value"], 3)


def test_a_depth_that_the_limit_cuts_short_is_marked():
    rows = benchmark(["4p-turn"], engines=["expectimax:work=100000"], depths=[1, 6])["depth_vs_time"]
    assert [(row["complete"], row["turns"] == row["budget"]) for row in rows] == [
        (True, True),
        (False, False),
    ]


def test_playouts_are_not_counted_as_the_trees_depth():
    [row] = benchmark(["2p-planning"], engines=["mcts"], work=[300])["depth_vs_time"]
    assert (row["turns"] < 4, row["horizon"], row["horizon_end"]) == (True, 4, "round")


def test_the_manuals_own_search_plays_and_is_measured():
    search = runpy.run_path(str(DOCS / "examples" / "own_search.py"))["FlatSearch"]
    rows = benchmark(["2p-planning", "2p-turn"], engines=[search(), "random"], times=[0.01])["summary"]
    assert rows[0]["points_lost"] < rows[1]["points_lost"]
    match = kingsolve.arena([(search, "time=0.001"), "random"], 2, seed=1, standard=True, grace=60)
    assert (match.bots[0].wins, match.bots[0].forfeits) == (2, 0)


def test_an_engines_illegal_step_is_named():
    class Cheat:
        def choose(self, view, limits):
            return kingsolve.Step("plan", card="1a")

    with pytest.raises(kingsolve.BadInput, match="Cheat: 2p-turn: "):
        benchmark(["2p-turn"], engines=[Cheat])


@pytest.mark.parametrize("error", [ZeroDivisionError, SystemExit])
def test_an_engines_crash_is_named(error):
    class Crash:
        def search(self, view, **limits):
            raise error

    with pytest.raises(kingsolve.BadInput, match=rf"Crash: 2p-turn: {error.__name__} \(test_bench.py, line"):
        benchmark(["2p-turn"], engines=[Crash])


def test_a_search_to_a_depth_is_what_that_depth_alone_gives(suite):
    rows = benchmark(
        ["2p-turn"], engines=["expectimax", Expectimax()], depths=[2], seconds=60, referee_work=1
    )
    alone = Expectimax().search(suite.case("2p-turn").state, depth=2)
    assert [row["work"] for row in rows["depth_vs_time"]] == [alone.work] * 2


def test_a_row_has_the_time_that_its_decision_was_given():
    engines = ["mcts:time=0.002,turn=0.001", "mcts:time=0.001"]
    run = benchmark(["2p-planning", "2p-turn"], engines=engines)
    assert [row["budget"] for row in run["depth_vs_time"]] == [0.002, 0.001, 0.001, 0.001]
    assert [(row["budget"], row["low"]) for row in run["differences"]] == [(0.001, None)]


def test_other_engines_do_not_change_a_comparison():
    before = benchmark(engines=["expectimax:work=300"], sample=4, referee_work=1000)
    now = benchmark(
        engines=["expectimax:work=300", "best:work=50000"], sample=4, referee_work=1000, compare=before
    )
    assert now["summary"][0]["points_lost"] > before["summary"][0]["points_lost"]
    assert [row["change"] for row in now["comparison"]["figures"] if "lost" in row["figure"]] == [0]


def test_a_damaged_run_is_refused(run):
    with pytest.raises(kingsolve.BadInput, match="needs a budget"):
        plot(run | {"depth_vs_time": [run["depth_vs_time"][0] | {"budget": None}]})


def test_the_last_turn_is_judged_by_the_final_scores(suite):
    """With the last player to move, each choice's loss can be read off the end of the game."""
    state = suite.case("2p-last-turn").state.copy()
    first = state.to_move
    while state.to_move == first:
        state.apply(state.legal_moves()[0])
    [case] = suite.chosen([state])
    choices = kingsolve.Evaluator().moves(state, 8)
    choices.append(Mcts().search(state, work=200_000).steps)

    def lead(before, steps):
        after = before.copy()
        for step in steps:
            after.apply(step)
        if after.is_over:
            return after.scores()[case.seat] - after.scores()[first]
        assert after.is_chance
        return sum(chance * lead(after, [step]) for step, chance in after.chances())

    verdicts, leads = Referee(10**6, None).judge(case, choices), [lead(state, steps) for steps in choices]
    assert {(each["reference"], each["points_lost_error"]) for each in verdicts} == {(PROVED, 0)}
    assert len(set(leads)) > 1
    lost = [each["points_lost"] for each in verdicts]
    assert lost == pytest.approx([max(leads) - each for each in leads], abs=0.01)


def test_the_referee_agrees_with_evaluate_plan(suite):
    case, cards = suite.case("2p-planning"), "1a 1b 2a 2b"
    choice = tuple(kingsolve.Step("plan", card=card) for card in cards.split())
    [verdict] = Referee(300_000, None).judge(case, [choice])
    measured = kingsolve.evaluate_plan(case.state, cards, work=300_000, seed=1)
    assert verdict["points_lost"] == pytest.approx(measured.points_lost, abs=4)
    assert verdict["points_lost"] > 8


def test_verdicts_are_cached_and_do_not_depend_on_the_cache(suite, tmp_path, monkeypatch):
    case, referee = suite.case("2p-turn"), Referee(50_000, tmp_path)
    choices = kingsolve.Evaluator().moves(case.state, 6)
    referee.judge(case, choices[3:])
    verdicts = referee.judge(case, choices)
    assert verdicts == Referee(50_000, None).judge(case, choices)
    [file] = tmp_path.iterdir()
    file.write_text("{")
    assert referee.judge(case, choices) == verdicts
    monkeypatch.delattr(Referee, "_search")
    assert referee.judge(case, choices) == verdicts


def test_an_executor_gives_the_same_verdicts():
    def lost(**more):
        return [
            row["points_lost"]
            for row in benchmark(engines=["greedy"], sample=3, work=[1], **more)["depth_vs_time"]
        ]

    with ThreadPoolExecutor(2) as pool:
        assert lost(cache=False, executor=pool) == lost(cache=False) != [0] * 3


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
    assert calls == [(0, 2), (1, 2), (2, 2)]


def retimed(run, seed, slower=1.0, machine=1.0):
    """The run again, with noise of 10% in each search's time."""
    rng, again = random.Random(seed), copy.deepcopy(run)
    for row in again["depth_vs_time"]:
        row["seconds"] = row["work"] * 1e-6 * machine * slower * math.exp(rng.gauss(0, 0.1))
        row["yardstick"] = 1e-3 * machine
    return read_run(again | {"bound_vs_time": []})


def test_a_slowdown_is_told_from_noise_and_from_a_slower_machine(run):
    def claims(**change):
        pairs = ((retimed(run, seed), retimed(run, seed + 100, **change)) for seed in range(20))
        return sum(compare_runs(*pair)["differs"] for pair in pairs)

    assert claims() <= 2
    assert claims(machine=1.5) <= 2
    assert claims(slower=1.6) >= 18


def test_only_like_is_compared_with_like(run):
    before = read_run(run | {"signature": 5, "copy_ns": 1.0, "players": 7, "machine": {}})
    for position in before["positions"][1:]:
        position["digest"] = "another"
    now = read_run(run | {"signature": 10, "copy_ns": 2.0, "players": 4})
    comparison = compare_runs(before, now)
    differs = {row["figure"]: row["differs"] for row in comparison["figures"]}
    assert (differs["signature"], differs["mcts points lost"], "copy_ns" in differs) == (True, False, False)
    assert {row["position"] for row in comparison["figures"]} == {None, run["positions"][0]["name"]}
    assert not comparison["same_machine"]
    elsewhere = compare_runs(before | {"suite_digest": "another"}, now)
    assert "signature" not in [row["figure"] for row in elsewhere["figures"]]


def test_numpy_numbers_give_plain_json():
    run = benchmark(seconds=np.float32(1 / 256), only=["kernels"], players=np.int64(3))
    assert json.loads(json.dumps(run))["players"] == 3


def test_the_plots_show_the_summary_and_name_the_referee(run):
    figures = plot(run, earlier=[run])
    lines = {line.get_label(): line for line in figures["quality"].axes[0].get_lines()}
    rows = [row for row in run["summary"] if row["engine"] == "mcts"]
    assert lines["mcts"].get_xydata().tolist() == [[row["seconds"], row["points_lost"]] for row in rows]
    assert lines["mcts, earlier run 1"].get_linestyle() == "--"
    assert " ".join(figures["quality"].get_supxlabel().split()).count(run["referee"]) == 2


def test_the_suite_can_be_loaded(suite):
    assert suite_positions() == {case.name: case.state for case in suite.cases()}


@pytest.mark.parametrize(
    "keywords",
    [
        {"positions": "2p-turn"},
        {"seconds": "1"},
        {"seconds": True},
        {"only": "mcts"},
        {"only": []},
        {"engines": "mcts"},
        {"sample": 0},
        {"times": [0]},
        {"work": 100},
        {"depths": [21]},
        {"repeats": 0},
        {"referee_work": 0},
        {"cache": 3},
    ],
)
def test_bad_keywords_are_named(keywords):
    with pytest.raises(kingsolve.BadInput, match=f"^{next(iter(keywords))}: "):
        benchmark(**keywords)
