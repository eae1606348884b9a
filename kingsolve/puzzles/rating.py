"""A puzzle's computed difficulty: how often limited solvers of several strengths miss its idea."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace

from kingsolve.best_round.beam import as_last_round
from kingsolve.best_round.shortlist import idea_of
from kingsolve.formats.values import read_value
from kingsolve.game.names import ROUNDS
from kingsolve.game.position import Demand
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.state import state_at
from kingsolve.puzzles.summary import PlanSummary
from kingsolve.puzzles.themes import guess
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision, outcome_of

# The beam's width, and the largest error that is added to each evaluation, in units.
_BEAMS = ((1, 1.2), (2, 1.0), (4, 0.8), (8, 0.7), (16, 0.6), (32, 0.5), (64, 0.4), (128, 0.3))
_TRIES = 5
# The width and nodes of narrow round searches. They know moves that no beam tries, such as a partial load.
_SEARCHES = ((1, 2000), (2, 1000), (2, 4000), (3, 4000), (3, 16_000), (4, 16_000), (6, 30_000))
_SEARCH_WEIGHT = 3
_LEVELS_FROM = (16, 29, 42, 52)  # the misses, of 61, at which difficulties 2 to 5 begin
_VALUE = "general-1"  # named, so that another default changes no rating


def _attempts(problem: RoundProblem, width: int, noise: float, tries: int) -> Iterator[Outcome]:
    position = as_last_round(problem).position
    if problem.position.round < ROUNDS:
        money = replace(position.edition.money, final_delivery=0)
        position = replace(position, edition=replace(position.edition, money=money))
    decision = Decision(state_at(position), problem.seat, read_value(_VALUE), Budget(), whole_round=True)
    for seed in range(tries):
        decision.kernel.set_noise(noise, seed)
        lines = decision.kernel.find_lines(problem.seat, width, 4)
        decision.kernel.set_noise(0, 0)
        prepared = (decision.kernel.prepare(line, 1, False, False) for line in lines)
        yield outcome_of(problem, max(prepared, key=lambda line: line.value))


def _cut_down(summary: PlanSummary) -> RoundProblem:
    """The problem with only the factories and cities of the solution and of the most tempting plan.

    The optimum stays, and a large map offers no more wrong ways than a small one.
    """
    problem = summary.problem
    ideas = [idea_of(problem, each.plan) for each in (summary.outcome, *_attempts(problem, 2, 0, 1))]
    loaded = {at for idea in ideas for at in idea.factories or ()}
    served = {city for idea in ideas for city, _ in idea.deliveries}
    position = problem.view.position
    factories = {at: stock * (at in loaded) for at, stock in position.factories.items()}
    cities = {
        name: demand if name in served else Demand(0, demand.tile) for name, demand in position.cities.items()
    }
    return RoundProblem(
        state_at(replace(position, factories=factories, cities=cities)), problem.seat, problem.objective
    )


def difficulty(summary: PlanSummary) -> int:
    """From 1 to 5. A solver misses if it falls short by as much as an action is worth."""
    problem = _cut_down(summary)
    too_low = summary.outcome.value - problem.action_value
    misses = sum(each.value <= too_low for beam in _BEAMS for each in _attempts(problem, *beam, _TRIES))
    misses += _SEARCH_WEIGHT * sum(guess(problem, *search).value <= too_low for search in _SEARCHES)
    return 1 + bisect(_LEVELS_FROM, misses)
