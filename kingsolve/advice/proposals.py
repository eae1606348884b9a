"""CP-SAT's proposals: the best plans with different ideas, for the long-run value's linear form.

The kernels shortlist the stops of each idea, and CP-SAT chooses the cards, amounts, actions and routes.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

from kingsolve._kernels.evaluation.evaluator import Evaluator, objective_slopes
from kingsolve.best_round.cpsat import load_solver
from kingsolve.best_round.incumbent import Incumbent, trivial_bound
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.shortlist import Shortlist, idea_of, shortlist_of
from kingsolve.game.names import GOODS, ROUNDS, TURNS
from kingsolve.game.objective import MAX_WEIGHT, Objective, make_objective
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.state import board_of
from kingsolve.game.step_packing import decode
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision, RoundPlan, line_of, outcome_of

# With less than this, a model is hardly built.
_LEAST_SECONDS = 0.04
_LEAST_WORK = 20_000

_STEPS_IN_A_UNIT = 24  # finer weights only make the proofs longer
_GUESS = (4, 40_000)  # width and nodes
_GUESS_SHARE = 0.3
_PATIENCE = 1.7  # times the share, for a first plan
_POLISHING_BEAM = 24


def cpsat_lines(
    decision: Decision, lines: Sequence[RoundPlan], share: float, threads: int, seed: int
) -> list[RoundPlan]:
    """Lines from CP-SAT's plans, within a share of the budget. ``lines`` has the beam's best first."""
    whole, state, ideas = decision.budget, decision.state, decision.params.cpsat_ideas
    seconds = min(whole.left, (whole.deadline - whole.started) * share)
    work = None if whole.work is None else int(whole.work * share)
    too_little = seconds < _LEAST_SECONDS or (work is not None and work < _LEAST_WORK)
    if whole.spent or too_little or not lines[0].moves:
        return []
    load_solver(whole)
    from kingsolve.best_round.cpsat.solver import solve_model

    decision.spent_elsewhere += work or 0
    budget = Budget(seconds, work and work // ideas, whole.stop)
    patient = Budget(min(0.8 * whole.left, _PATIENCE * seconds), work, whole.stop)
    problem = RoundProblem(state, decision.seat)
    problem.objective = linear_objective(problem, decision.evaluator, outcome_of(problem, lines[0]))
    found: list[RoundPlan] = []
    for _, idea in zip(range(ideas), _ideas(problem, lines, budget), strict=False):
        answer = solve_model(
            problem,
            budget if found else patient,
            shortlist=_shortlist(problem, idea.plan),
            at_least=idea.value,
            hint=idea.plan,
            threads=threads,
            seed=seed,
        )
        if answer.outcome:
            found.append(_polished(decision, line_of(problem, answer.outcome.plan, lines[0].first)))
        if budget.spent:
            break
    return found


def _shortlist(problem: RoundProblem, plan: Plan) -> Shortlist:
    """The plan's hexes and relays. The other purchases stay open: several upgrades that pay only together
    are what a beam misses most."""
    hexes = shortlist_of(problem, plan)
    return replace(hexes, purchases=tuple(count for count in hexes.purchases if count[0] == "relay"))


def _ideas(problem: RoundProblem, lines: Sequence[RoundPlan], budget: Budget) -> Iterator[Outcome]:
    """Plans that differ in their factories or deliveries."""

    def plans() -> Iterator[Outcome]:
        best = outcome_of(problem, lines[0])
        # In the last round the objective is exact, so a better guess is a better plan.
        if problem.position.round == ROUNDS:
            best = _guess(problem, budget, best)
        yield best
        if problem.position.round < ROUNDS:
            yield _guess(problem, budget, best)
        yield from (outcome_of(problem, line) for line in lines if line.first + len(line.moves) == TURNS)

    seen = set()
    for outcome in plans():
        if (idea := idea_of(problem, outcome.plan)) not in seen:
            seen.add(idea)
            yield outcome


def _guess(problem: RoundProblem, budget: Budget, to_beat: Outcome) -> Outcome:
    """The round search's quick plan for the objective, which the beam may not have search of."""
    short = Budget(budget.left * _GUESS_SHARE, budget.work, budget.stop)
    incumbent = Incumbent(short, trivial_bound(problem))
    incumbent.offer(to_beat, "beam")
    with closing(KernelSearch(problem, short, incumbent)) as kernels:
        kernels.guess(*_GUESS)
    return incumbent.best or to_beat


def _polished(decision: Decision, line: RoundPlan) -> RoundPlan:
    """A linear form cannot see where the airship and new depots end up, so the beam redoes the last turns."""
    kept = sorted({len(line.moves), max(0, len(line.moves) - 2)}, reverse=True)
    tried = (decision.kernel.complete((*line._replace(moves=line.moves[:n]),), _POLISHING_BEAM) for n in kept)
    return RoundPlan(*max(tried, key=lambda polished: polished[0]))


def linear_objective(problem: RoundProblem, evaluator: Evaluator, around: Outcome) -> Objective:
    """The value's slopes at the end of a good plan. In the last round the score itself is exact."""
    edition, round = problem.position.edition, problem.position.round
    if round == ROUNDS:
        return make_objective("score", edition, round)
    found = objective_slopes(evaluator, around.end, problem.seat)
    points = {feature: found[feature] for feature in ("cash", "depots", "tokens")}
    for what in ("airship", "train"):
        for level, (below, here) in enumerate(pairwise(found[what]), 2):
            points[f"{what}_{level}"] = here - below
    for place in ("hold", "depot"):
        points |= {f"{place}_{good}": slope for good, slope in zip(GOODS, found[place], strict=True)}
    scale = _STEPS_IN_A_UNIT / evaluator.unit
    weights = {feature: min(MAX_WEIGHT, max(0, int(scale * each + 0.5))) for feature, each in points.items()}
    return make_objective(weights, edition, round)


def prefer_earlier_cards(decision: Decision, line: RoundPlan) -> RoundPlan:
    """The same steps with the earliest cards that allow them, first for the turns that load or sell."""
    board, player = board_of(decision.state), decision.state.players[decision.seat]
    if len(player.cards) == TURNS or decision.single:
        return line
    hand = {board.card_number[card.id]: card for card in board.edition.cards}
    races = [any(decode(board, step).do in ("load", "ship") for step in move) for move in line.moves]
    for turn in sorted(range(len(player.cards), TURNS), key=lambda turn: not races[turn]):
        if (laid := hand.get(line.cards[turn])) is None:
            continue
        for number, card in sorted(hand.items(), key=lambda entry: entry[1].order):
            if card.speed == laid.speed and card.order < laid.order and number not in line.cards:
                tried = line._replace(cards=[*line.cards[:turn], number, *line.cards[turn + 1 :]])
                if tried.plays_as(RoundPlan(*decision.kernel.complete((*tried,), 1))):
                    line = tried
                    break
    return line
