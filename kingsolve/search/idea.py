"""What makes two plans really different."""

from collections.abc import Iterator
from dataclasses import dataclass

from kingsolve.game.names import FLIGHTS
from kingsolve.game.plan import Plan
from kingsolve.game.round import Round
from kingsolve.game.step import Step

# From the coarsest to the finest; each includes the one before.
DIFFERENCES = ("deliveries", "goods", "cards")


@dataclass(frozen=True)
class Idea:
    """The factories that a plan loads at, what it delivers where, and its cards. None matches any.

    Two ordinary cards with equal speed and diamonds count as the same.
    """

    factories: frozenset[str] | None
    deliveries: frozenset[tuple[str, str]]  # city and good
    cards: tuple[str, ...] | None = None


def whereabouts(problem: Round, plan: Plan) -> Iterator[tuple[int, Step, str]]:
    """Each step, with its turn and the airship's hex after it."""
    at = problem.player.ship or ""
    for index, turn in enumerate(plan.turns):
        for step in turn.steps:
            if step.do in FLIGHTS:
                at = step.to or at
            yield index, step, at


def idea_of(problem: Round, plan: Plan, differ: str = "goods") -> Idea:
    steps = list(whereabouts(problem, plan))
    position = problem.position
    factories = frozenset(at for _, step, at in steps if step.do == "load" and at in position.factories)
    sales = (step for _, step, _ in steps if step.do == "ship" and step.to in position.cities)
    return Idea(
        None if differ == "deliveries" else factories,
        frozenset((step.to or "", step.good or "") for step in sales),
        plan.cards if differ == "cards" else None,
    )
