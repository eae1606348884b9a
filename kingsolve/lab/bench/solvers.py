"""The fixed measurements: the round solvers' bounds against time, MCTS's speed, and the node signatures."""

from collections.abc import Sequence
from contextlib import closing

from kingsolve.advice.plan import suggest_plan
from kingsolve.best_round.cpsat import load_solver
from kingsolve.best_round.incumbent import Incumbent, trivial_bound
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.results import Progress, Solution
from kingsolve.best_round.solve import solve_round
from kingsolve.game.round_problem import RoundProblem
from kingsolve.lab.bench.kernels import timed, yardstick_now
from kingsolve.lab.bench.positions import Case, Row
from kingsolve.lab.bench.referee import LONGER, PROVED
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision
from kingsolve.search.expectimax import Expectimax
from kingsolve.search.mcts import Mcts, new_trees, simulate

BEAM = 16  # fixed, so that the counts do not depend on the clock

_TRIALS = 3
_LINES = 12
_SIGNATURE_TURNS = 2
_SIGNATURE_WORK = 100_000
_ROUND_SIGNATURE_WORK = 1_000_000
_ADVICE_SIGNATURE_WORK = 60_000  # too little for CP-SAT to run, whose results depend on its version


def measure_bounds(case: Case, engines: Sequence[str], seconds: float) -> list[Row]:
    """The rows of ``bound_vs_time``: one for each better plan or lower bound, and one for the answer."""
    if case.state.phase not in ("planning", "turn"):
        return []
    if "cpsat" in engines:
        load_solver()  # before the clock runs
    rows, answers, yardstick = [], [], round(yardstick_now(), 7)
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
    return [
        row | {"points_lost": best - row["value"], "reference": reference, "yardstick": yardstick}
        for row in rows
    ]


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
