"""Rounds for the model's tests: the known cases, and seeded ones met in the middle of play."""

import json
import random
from pathlib import Path

import kingsolve
from kingsolve.best_round.cpsat.solver import solve_model
from kingsolve.game.objective import FEATURES, make_objective
from kingsolve.game.round_problem import RoundProblem
from kingsolve.search.budget import Budget
from tests.rules.settings import house_edition

CASES = Path(__file__).parents[2] / "cases"
ANSWERS = json.loads((CASES / "answers.json").read_text())
POCKET = sorted(name for name in ANSWERS if name.startswith("pocket/"))


def round_of(state, objective="score"):
    if isinstance(state, str):
        state = kingsolve.load(CASES / state)
    return RoundProblem(state, 0, make_objective(objective, state.position.edition, state.position.round))


def prove(problem, **request):
    """The best outcome, or None if there is provably none."""
    answer = solve_model(problem, Budget(), **request)
    assert answer.complete
    return answer.outcome


def steps_of(outcome, *kinds):
    return [step for turn in outcome.plan.turns for step in turn.steps if step.do in kinds]


def under_way(seed, from_turn=3):
    """A pocket case, maybe with house rules, played at random to a decision of seat 0; and an objective."""
    rng = random.Random(seed)
    position = kingsolve.load(CASES / POCKET[seed % len(POCKET)]).to_dict()
    if rng.random() < 0.5:
        rules = house_edition(rng.randrange(100))
        position["edition"] |= {"money": rules["money"], "points": rules["points"]}
    weights = {feature: rng.choice([0, 1, 2, 5, 9]) for feature in FEATURES}
    objective = rng.choice(["score", "cash", weights])
    state, met = kingsolve.load(position), []
    while state.phase in ("planning", "reveal", "turn"):
        if state.to_move == 0 and (state.position.turn or 0) >= from_turn:
            met.append(state.copy())
        moves = state.legal_moves()
        kind = rng.choice(sorted({move.do for move in moves}))
        state.apply(rng.choice([move for move in moves if move.do == kind]))
    return (rng.choice(met), objective) if met else under_way(seed + 1000 * len(POCKET), from_turn)
