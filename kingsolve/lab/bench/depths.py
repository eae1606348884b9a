"""Depth against time: expectimax at each depth, and MCTS at each budget."""

from collections import Counter
from collections.abc import Collection, Sequence
from statistics import fmean, median_low

from kingsolve.lab.bench.referee import Ruling, judge
from kingsolve.lab.bench.suite import Case, Row
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts
from kingsolve.search.results import Analysis, Iteration

BEAM = 16  # fixed, since a beam as wide as the budget allows would hide the time of the first depths

_SHARES = (1 / 64, 1 / 16, 1 / 4, 1)  # of the time, for MCTS
_SEEDS = (1, 2, 3)


def measure_depths(case: Case, engines: Collection[str], seconds: float) -> list[Row]:
    """The rows of ``depth_vs_time`` for one position."""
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
