"""CP-SAT's proposals: the best plans with different ideas, for the long-run value's linear form.

The kernels shortlist the stops of each idea, and CP-SAT chooses the cards, amounts, actions and routes.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from kingsolve.advice.linear import linear_objective
from kingsolve.best_round.cpsat.loading import load_solver
from kingsolve.best_round.idea import idea_of
from kingsolve.best_round.incumbent import Incumbent, crude_bound
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.shortlist import Shortlist, around
from kingsolve.game.names import ROUNDS, TURNS
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision
from kingsolve.search.plans import RoundPlan, line_of, outcome_of

# With less than this, a model is hardly built.
_LEAST_SECONDS = 0.04
_LEAST_WORK = 20_000

_IDEAS = 4
_GUESS = (4, 40_000)  # width and nodes
_GUESS_SHARE = 0.3
_PATIENCE = 1.7  # times the share, for a first plan
_POLISHING_BEAM = 24


def cpsat_lines(
    decision: Decision, lines: Sequence[RoundPlan], share: float, threads: int, seed: int
) -> list[RoundPlan]:
    """Lines from CP-SAT's plans, within a share of the budget. ``lines`` has the beam's best first."""
    whole, state = decision.budget, decision.state
    seconds = min(whole.left, (whole.deadline - whole.started) * share)
    work = None if whole.work is None else int(whole.work * share)
    too_little = seconds < _LEAST_SECONDS or (work is not None and work < _LEAST_WORK)
    if whole.spent or too_little or not lines[0].moves:
        return []
    load_solver(whole)
    from kingsolve.best_round.cpsat.solver import solve_model

    decision.spent_elsewhere += work or 0
    budget = Budget(seconds, work and work // _IDEAS, whole.stop)
    patient = Budget(min(0.8 * whole.left, _PATIENCE * seconds), work, whole.stop)
    problem = RoundProblem(state, decision.seat)
    problem.objective = linear_objective(problem, decision.valuer, outcome_of(problem, lines[0]))
    found: list[RoundPlan] = []
    for _, idea in zip(range(_IDEAS), _ideas(problem, lines, budget), strict=False):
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
    hexes = around(problem, plan)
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
    """The round search's quick plan for the objective, which the beam may not have thought of."""
    short = Budget(budget.left * _GUESS_SHARE, budget.work, budget.stop)
    standing = Incumbent(short, crude_bound(problem))
    standing.offer(to_beat, "beam")
    with closing(KernelSearch(problem, short, standing)) as kernels:
        kernels.guess(*_GUESS)
    return standing.best or to_beat


def _polished(decision: Decision, line: RoundPlan) -> RoundPlan:
    """A linear form cannot see where the airship and new depots end up, so the beam redoes the last turns."""
    kept = sorted({len(line.moves), max(0, len(line.moves) - 2)}, reverse=True)
    tried = (decision.kernel.complete((*line._replace(moves=line.moves[:n]),), _POLISHING_BEAM) for n in kept)
    return RoundPlan(*max(tried, key=lambda polished: polished[0]))
