"""The fitted long-run value as an objective that CP-SAT can take."""

from itertools import pairwise

from kingsolve._kernels.evaluation.access import Evaluator
from kingsolve._kernels.evaluation.evaluator import objective_slopes
from kingsolve.game.names import GOODS, ROUNDS
from kingsolve.game.objective import MAX_WEIGHT, Objective, make_objective
from kingsolve.game.round_problem import Outcome, RoundProblem

_STEPS_IN_A_UNIT = 24  # finer weights only make the proofs longer


def linear_objective(problem: RoundProblem, valuer: Evaluator, around: Outcome) -> Objective:
    """The value's slopes at the end of a good plan. In the last round the score itself is exact."""
    edition, round = problem.position.edition, problem.position.round
    if round == ROUNDS:
        return make_objective("score", edition, round)
    found = objective_slopes(valuer, around.end, problem.seat)
    points = {feature: found[feature] for feature in ("cash", "depots", "tokens")}
    for what in ("airship", "train"):
        for level, (below, here) in enumerate(pairwise(found[what]), 2):
            points[f"{what}_{level}"] = here - below
    for place in ("hold", "depot"):
        points |= {f"{place}_{good}": slope for good, slope in zip(GOODS, found[place], strict=True)}
    scale = _STEPS_IN_A_UNIT / valuer.unit
    weights = {feature: min(MAX_WEIGHT, max(0, int(scale * each + 0.5))) for feature, each in points.items()}
    return make_objective(weights, edition, round)
