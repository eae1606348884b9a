"""A plan's idea: the features by which ``best=K`` tells two plans apart."""

from dataclasses import dataclass

from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import RoundProblem, whereabouts

# From the coarsest to the finest; each includes the one before.
DIFFERENCES = ("deliveries", "goods", "cards")


@dataclass(frozen=True)
class Idea:
    """The factories that a plan loads at, its deliveries, and its cards. A field that is None matches any.

    Two ordinary cards with equal speed and diamonds count as the same.
    """

    factories: frozenset[str] | None
    deliveries: frozenset[tuple[str, str]]  # city and good
    cards: tuple[str, ...] | None = None


def idea_of(problem: RoundProblem, plan: Plan, differ: str = "goods") -> Idea:
    steps = list(whereabouts(problem, plan))
    position = problem.position
    factories = frozenset(at for _, step, at in steps if step.do == "load" and at in position.factories)
    sales = (step for _, step, _ in steps if step.do == "ship" and step.to in position.cities)
    return Idea(
        None if differ == "deliveries" else factories,
        frozenset((step.to or "", step.good or "") for step in sales),
        plan.cards if differ == "cards" else None,
    )
