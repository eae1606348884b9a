"""What makes two plans really different."""

from dataclasses import dataclass

from kingsolve.game.plan import Plan
from kingsolve.game.round import Round


@dataclass(frozen=True)
class Idea:
    """The factories that a plan loads at, and what it delivers where.

    If ``cards`` is given, a plan has the idea only with cards of the same kinds in the same order.
    Two ordinary cards with equal speed and diamonds are of one kind.
    """

    factories: frozenset[str]
    deliveries: frozenset[tuple[str, str]]  # city and good
    cards: tuple[str, ...] | None = None


def idea_of(problem: Round, plan: Plan, with_cards: bool = False) -> Idea:
    factories, deliveries = set(), set()
    at = problem.player.ship or ""
    for step in (step for turn in plan.turns for step in turn.steps):
        if step.do in ("fly", "refly", "adjust"):
            at = step.to or at
        elif step.do == "load" and at in problem.position.factories:
            factories.add(at)
        elif step.do == "ship" and step.to in problem.position.cities:
            deliveries.add((step.to, step.good or ""))
    return Idea(frozenset(factories), frozenset(deliveries), plan.cards if with_cards else None)
