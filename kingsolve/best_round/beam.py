"""A strong first plan from the advice's beam, which plays the round as if it were the game's last."""

from dataclasses import replace

from kingsolve.best_round.conditions import conditions_for
from kingsolve.best_round.what_if import WhatIf, meets
from kingsolve.formats.values import read_value
from kingsolve.game.edition import Points
from kingsolve.game.names import ROUNDS
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.state import State, state_at
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision, outcome_of

_LINES = 8
_MOST_POINTS = 100


def as_last_round(problem: RoundProblem) -> State:
    """The position in round 5, with the objective's weights as its points. Weights on goods are left out."""
    position, objective = problem.view.position, problem.objective
    if objective.name != "score":
        largest = max(objective.cash, objective.depots, objective.airship[-1], objective.train[-1])
        scale = max(1, objective.cash, largest / _MOST_POINTS)
        airship, train = (
            tuple(round(w / scale) for w in each) for each in (objective.airship, objective.train)
        )
        points = Points(round(objective.cash / scale), round(objective.depots / scale), airship, train)
        position = replace(position, edition=replace(position.edition, points=points))
    return state_at(replace(position, round=ROUNDS))


def beam_plan(problem: RoundProblem, width: int, what_if: WhatIf, budget: Budget) -> Outcome | None:
    """The beam's best plan that meets the what-if. None if it has none, or the time ran out."""
    decision = Decision(as_last_round(problem), problem.seat, read_value(None), budget, whole_round=True)
    kernel, conditions = decision.kernel, conditions_for(what_if, problem.board) if what_if else None
    decision.bind(kernel, None)
    lines = kernel.find_lines(problem.seat, width, _LINES, None, conditions)
    prepared = (kernel.prepare(line, decision.params.repair_beam, False, False) for line in lines)
    outcomes = (outcome_of(problem, line) for line in prepared)
    return max((each for each in outcomes if meets(each, what_if)), key=lambda each: each.value, default=None)
