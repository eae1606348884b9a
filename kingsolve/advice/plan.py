"""``suggest_plan``"""

import math
import threading
from dataclasses import replace

from kingsolve.advice.planner import TOP_LEVEL, Planner, PlanSearch
from kingsolve.advice.risk import main_risk
from kingsolve.advice.suggestion import Suggestion
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import seed_bits
from kingsolve.game.names import ROUNDS, TURNS
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State
from kingsolve.notation.describe import plan_sheet
from kingsolve.search.budget import Budget
from kingsolve.search.decision import DEFAULT_SECONDS, RoundPlan, outcome_of
from kingsolve.search.mcts import Tally

_PLANS = 3
_WRITING = 0.012  # seconds kept back for the risk and the plans, up to a third of the limit
_COMPLETING_BEAM = 8
_OWN_PART = 0.7  # of the optimism in a lead; the rest is in the rivals' scores
_ERROR_IN_LOG_ODDS = 0.2  # allowed for the value and the forecasts: 5 points at an even chance


def advice_budget(time_limit: float | None, work: int | None, stop: threading.Event | None) -> Budget:
    """``work`` replaces the time limit, and there is always one of the two."""
    endless = Budget(time_limit, work).deadline == math.inf
    return Budget(None if work is not None else DEFAULT_SECONDS if endless else time_limit, work, stop)


def advice_seed(seed: int | None, work: int | None) -> int:
    """Under a work limit the answer repeats even without a seed."""
    return seed_bits(0 if seed is None and work else seed)


def suggest_plan(
    state: State | Source,
    *,
    player: int | str | None = None,
    time_limit: float | None = 1.0,
    work: int | None = None,
    seed: int | None = None,
    threads: int = 1,
    level: int = TOP_LEVEL,
    value: Source | None = None,
    stop: threading.Event | None = None,
) -> Suggestion:
    """The plan for the rest of this round that is most likely to win the game.

    Args:
        state: A state, or a position's file or dict.
        player: The seat or name to advise. By default, the position's ``to_plan``.
        time_limit: Seconds from the call, apart from the first import of OR-Tools.
        work: Replaces the time limit with one that reads no clock, so that the answer repeats.
        seed: The seed of the simulations and of CP-SAT.
        threads: Threads for the simulations and CP-SAT.
        level: 1 to 3 play worse on purpose, and answer at once.
        value: The evaluation's weights: a bundled name, a file or a dict.
        stop: An event that ends the search early, with a legal answer.
    """
    budget = advice_budget(time_limit, work, stop)
    planner = Planner(level, threads, read_value(value))
    state = as_state(state)
    problem = RoundProblem(state, state.seat(player))
    writing = min(_WRITING, budget.left / 3)
    budget.deadline -= writing
    search = planner.run(state, problem.seat, budget, advice_seed(seed, work), whole_round=True)
    risk = main_risk(search, writing / 2 if work is None else math.inf)
    distinct: list[Tally] = []
    for tally in search.tallies:
        decided = search.decided(search.lines[tally.line])
        if all(decided != search.decided(search.lines[other.line]) for other in distinct):
            distinct.append(tally)
    best, *others = (_suggestion(problem, search, planner, tally, budget) for tally in distinct[:_PLANS])
    return replace(best, risk=risk, alternatives=tuple(others), seconds=budget.elapsed)


def _suggestion(
    problem: RoundProblem, search: PlanSearch, planner: Planner, tally: Tally, budget: Budget
) -> Suggestion:
    decision, line = search.decision, search.lines[tally.line]
    proposers = search.proposers(line)
    if line.first + len(line.moves) < TURNS and problem.turn < TURNS:
        line = RoundPlan(*decision.kernel.complete((*line,), _COMPLETING_BEAM))
    outcome = outcome_of(problem, line)
    round = problem.position.round
    beyond = planner.value.error[round * TURNS] * decision.evaluator.unit if round < ROUNDS else 0
    return Suggestion(
        player=problem.seat,
        turns=outcome.plan.turns,
        score=outcome.score,
        cash=outcome.cash,
        _sheet=plan_sheet(problem, outcome),
        _start=problem.view,
        found_by=proposers[-1],
        proposed_by=proposers,
        expected_score=tally.mean("score") - _OWN_PART * search.optimism * decision.evaluator.unit,
        score_deviation=math.hypot(tally.deviation("score"), beyond),
        win_chance=tally.mean("calibrated"),
        win_error=_win_error(tally),
        simulations=tally.visits,
        engines=tuple(search.engines),
        seconds=budget.elapsed,
    )


def _win_error(tally: Tally) -> float:
    chance = tally.mean("calibrated")
    # As if there had been one more simulation, of which nothing is known.
    sampling = math.hypot(tally.deviation("calibrated") / math.sqrt(tally.visits), 0.5 / (tally.visits + 1))
    return math.hypot(sampling, _ERROR_IN_LOG_ODDS * chance * (1 - chance))
