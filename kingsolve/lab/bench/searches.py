"""Measuring the searches: depth and bounds against time, MCTS's speed, and the node signatures."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import closing
from statistics import fmean, median_low

from kingsolve.advice.plan import suggest_plan
from kingsolve.best_round.cpsat import load_solver
from kingsolve.best_round.incumbent import Incumbent, trivial_bound
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.results import Progress, Solution
from kingsolve.best_round.solve import solve_round
from kingsolve.game.round_problem import RoundProblem
from kingsolve.lab.bench.kernels import timed
from kingsolve.lab.bench.referee import LONGER, PROVED, Ruling, judge
from kingsolve.lab.bench.suite import Case, Row
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts, new_trees, simulate
from kingsolve.search.results import Analysis, Iteration

BEAM = 16  # fixed, since a beam as wide as the budget allows would hide the time of the first depths

_SHARES = (1 / 64, 1 / 16, 1 / 4, 1)  # MCTS's time limits, as fractions of the run's seconds
_SEEDS = (1, 2, 3)
_TRIALS = 3
_LINES = 12
_SIGNATURE_TURNS = 2
_SIGNATURE_WORK = 100_000
_ROUND_SIGNATURE_WORK = 1_000_000
_ADVICE_SIGNATURE_WORK = 60_000  # too little for CP-SAT to run, whose results depend on its version


def measure_depths(case: Case, engines: Collection[str], seconds: float) -> list[Row]:
    """The rows of ``depth_vs_time`` for one position: expectimax at each depth, MCTS at each budget."""
    iterations: Sequence[Iteration] = ()
    if "expectimax" in engines:
        iterations = Expectimax(beam=BEAM).search(case.state, time_limit=seconds).iterations
    runs = {
        budget: [Mcts().search(case.state, time_limit=budget, seed=seed) for seed in _SEEDS]
        for budget in (seconds * share for share in _SHARES if "mcts" in engines)
    }
    chosen = [done.best for done in iterations] + [run.best for alike in runs.values() for run in alike]
    verdict = judge(case, chosen, seconds)
    rows = depth_rows(iterations, verdict) + [budget_row(*budget, verdict) for budget in runs.items()]
    return [{"position": case.name} | row | {"reference": verdict.reference} for row in rows]


def depth_rows(iterations: Sequence[Iteration], verdict: Ruling) -> list[Row]:
    rows, before, last = [], 0, 0
    for done in iterations:
        nodes = done.nodes - before  # of this depth alone
        rows.append(
            {
                "engine": "expectimax",
                "depth": done.depth,
                "turns": done.turns,
                "nodes": done.nodes,
                "seconds": round(done.seconds, 6),
                "value": round(done.best.value, 4),
                "complete": done.complete,
                "nodes_per_s": _rate(done.nodes, done.seconds),
                "branching": round(nodes ** (1 / done.depth), 2) if done.complete and done.depth else None,
                "turn_branching": round(nodes / last, 2) if done.complete and last else None,
                "lead": round(done.best.lead, 2),
                "points_lost": round(verdict.lost[done.best.steps], 2),
            }
        )
        before, last = done.nodes, nodes
    return rows


def budget_row(budget: float, runs: Sequence[Analysis], verdict: Ruling) -> Row:
    """Counts and times are the medians of the runs, and values their means."""
    [(_, agreeing)] = Counter(run.steps for run in runs).most_common(1)
    nodes, seconds = median_low(run.nodes for run in runs), median_low(run.seconds for run in runs)
    return {
        "engine": "mcts",
        "depth": median_low(run.depth for run in runs),
        "turns": median_low(run.turns for run in runs),
        "nodes": nodes,
        "seconds": round(seconds, 6),
        "value": round(fmean(run.value for run in runs), 4),
        "complete": True,
        "nodes_per_s": _rate(nodes, seconds),
        "budget": budget,
        "simulations": median_low(run.simulations for run in runs),
        "stability": round(agreeing / len(runs), 2),
        "lead": round(fmean(run.best.lead for run in runs), 2),
        "points_lost": round(fmean(verdict.lost[run.steps] for run in runs), 2),
    }


def _rate(count: int, seconds: float) -> int | None:
    return round(count / seconds) if seconds else None  # a coarse clock may not have ticked


def measure_bounds(case: Case, engines: Sequence[str], seconds: float) -> list[Row]:
    """The rows of ``bound_vs_time``: one for each better plan or lower bound, and one for the answer."""
    if case.state.phase not in ("planning", "turn"):
        return []
    if "cpsat" in engines:
        load_solver()  # before the clock runs
    rows, answers = [], []
    for engine in engines:
        steps: list[Progress] = []
        answer = solve_round(case.state, engine=engine, time_limit=seconds, on_progress=steps.append)
        answers.append(answer)
        rows += [_bound_row(case, engine, step, False) for step in steps if step.value < step.bound]
        rows.append(_bound_row(case, engine, answer, answer.status == "optimal"))
    if not any(answer.status == "optimal" for answer in answers):
        answers.append(solve_round(case.state, engine="search", time_limit=LONGER * seconds))
    proved = any(answer.status == "optimal" for answer in answers)
    reference = PROVED if proved else f"search for {LONGER * seconds:g} s"
    best = max(answer.value for answer in answers)
    return [row | {"points_lost": best - row["value"], "reference": reference} for row in rows]


def _bound_row(case: Case, engine: str, found: Progress | Solution, complete: bool) -> Row:
    figures = {"seconds": round(found.seconds, 6), "value": found.value, "bound": found.bound}
    return {"position": case.name, "engine": engine} | figures | {"complete": complete}


def measure_simulations(case: Case, seconds: float) -> Row:
    """MCTS's best rate on one thread and on two. The trials alternate, so machine load affects both alike."""
    trials = [[_simulation_rate(case, threads, seconds) for threads in (1, 2)] for _ in range(_TRIALS)]
    one, two = map(max, zip(*trials, strict=True))
    return {
        "mcts_simulations_per_s": round(one),
        "mcts_2_threads_simulations_per_s": round(two),
        "mcts_2_threads_vs_1": round(two / one, 2),
    }


def with_candidates(case: Case) -> Decision:
    """The decision with its candidate plans already found, so that only simulations are timed."""
    decision = case.decision(Budget())
    decision.propose(_LINES, 1, BEAM)
    return decision


def simulations(decision: Decision, threads: int, budget: Budget) -> int:
    decision.budget = budget
    return sum(tally.visits for tally in simulate(decision, new_trees(decision, threads), None, 1))


def _simulation_rate(case: Case, threads: int, seconds: float) -> float:
    decision = with_candidates(case)
    taken, count = timed(lambda: simulations(decision, threads, Budget(seconds)))
    return count / taken


def signatures(cases: Sequence[Case]) -> Row:
    """Node counts of searches that read no clock. They change when a search's behaviour does."""
    return {
        "signature": sum(map(_game_search_nodes, cases)),
        "round_signature": sum(map(_round_search_nodes, cases)),
        "advice_signature": sum(map(_advice_simulations, cases)),
    }


def _game_search_nodes(case: Case) -> int:
    expectimax = Expectimax(beam=BEAM).search(case.state, depth=_SIGNATURE_TURNS, work=_SIGNATURE_WORK)
    return expectimax.nodes + Mcts().search(case.state, work=_SIGNATURE_WORK, seed=1).nodes


def _round_search_nodes(case: Case) -> int:
    problem, budget = RoundProblem(case.state, case.seat), Budget(work=_ROUND_SIGNATURE_WORK)
    with closing(KernelSearch(problem, budget, Incumbent(budget, trivial_bound(problem)))) as search:
        search.prove()
        return search.nodes


def _advice_simulations(case: Case) -> int:
    plan = suggest_plan(case.state, work=_ADVICE_SIGNATURE_WORK, seed=1)
    return sum(each.simulations for each in (plan, *plan.alternatives))
