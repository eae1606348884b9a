"""The searches in single figures: MCTS's speed on one thread and on two, and the node-count signature."""

from collections.abc import Iterable

from kingsolve.lab.bench.depths import BEAM
from kingsolve.lab.bench.suite import Case, Row
from kingsolve.lab.timing import timed
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts, new_trees, simulate

_LAPS = 3
_LINES = 12
_SIGNATURE_TURNS = 2
_SIGNATURE_WORK = 100_000


def measure_simulations(case: Case, seconds: float) -> Row:
    """The best lap of each counts. They take turns, so that a slow spell falls on both alike."""
    laps = [[_rate(case, threads, seconds) for threads in (1, 2)] for _ in range(_LAPS)]
    one, two = map(max, zip(*laps, strict=True))
    return {
        "mcts_simulations_per_s": round(one),
        "mcts_2_threads_simulations_per_s": round(two),
        "mcts_2_threads_vs_1": round(two / one, 2),
    }


def posed(case: Case) -> Decision:
    """The decision with its lines found, so that only simulations are left to time."""
    decision = case.decision(Budget())
    decision.propose(_LINES, 1, BEAM)
    return decision


def simulations(decision: Decision, threads: int, budget: Budget) -> int:
    decision.budget = budget
    return sum(tally.visits for tally in simulate(decision, new_trees(decision, threads), None, 1))


def _rate(case: Case, threads: int, seconds: float) -> float:
    decision = posed(case)
    taken, count = timed(lambda: simulations(decision, threads, Budget(seconds)))
    return count / taken


def signature(cases: Iterable[Case]) -> int:
    """The nodes of searches that read no clock. A change of speed alone leaves it as it is."""
    return sum(
        Expectimax(beam=BEAM).search(case.state, depth=_SIGNATURE_TURNS, work=_SIGNATURE_WORK).nodes
        + Mcts().search(case.state, work=_SIGNATURE_WORK, seed=1).nodes
        for case in cases
    )
