"""The searches in single figures: MCTS's speed on one thread and on two, and the node signatures."""

from collections.abc import Sequence
from contextlib import closing

from kingsolve.advice.plan import suggest_plan
from kingsolve.best_round.incumbent import Incumbent, crude_bound
from kingsolve.best_round.native import KernelSearch
from kingsolve.game.round_problem import RoundProblem
from kingsolve.lab.bench.depths import BEAM
from kingsolve.lab.bench.kernels import timed
from kingsolve.lab.bench.suite import Case, Row
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts, new_trees, simulate

_LAPS = 3
_LINES = 12
_SIGNATURE_TURNS = 2
_SIGNATURE_WORK = 100_000
_ROUND_SIGNATURE_WORK = 1_000_000
_ADVICE_SIGNATURE_WORK = 60_000  # too little for CP-SAT to run, whose results depend on its version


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


def signatures(cases: Sequence[Case]) -> Row:
    """Counts from searches that read no clock. A change of speed alone leaves them as they are."""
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
    with closing(KernelSearch(problem, budget, Incumbent(budget, crude_bound(problem)))) as search:
        search.prove()
        return search.nodes


def _advice_simulations(case: Case) -> int:
    plan = suggest_plan(case.state, work=_ADVICE_SIGNATURE_WORK, seed=1)
    return sum(each.simulations for each in (plan, *plan.alternatives))
