"""Sets of plans: a shortlist, which the kernels' bounds leave for CP-SAT, and an idea, which plans share."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kingsolve.game.names import FLIGHTS
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import RoundProblem, steps_with_hexes

# The actions that are paid for. A relay is a shipment from depot to depot.
PURCHASES = ("build", "track", "airship", "train", "transform", "relay")

Hexes = tuple[frozenset[str], ...]  # by turn


@dataclass(frozen=True)
class Shortlist:
    """The hexes that a plan may use in each turn, and how many of some actions it has.

    ``stops`` are where it may transfer or steal. ``places`` are where any flight or adjustment may
    end; None allows every hex. An action that ``purchases`` leaves out may be taken any number of times.
    """

    stops: Hexes
    places: Hexes | None = None
    purchases: tuple[tuple[str, int], ...] = ()


def shortlist_of(problem: RoundProblem, plan: Plan) -> Shortlist:
    """The smallest shortlist that allows this plan."""
    stops: list[set[str]] = [set() for _ in plan.turns]
    places: list[set[str]] = [set() for _ in plan.turns]
    counts: Counter[str] = Counter()
    for turn, step, at in steps_with_hexes(problem, plan):
        if step.do in ("load", "unload", "steal"):
            stops[turn].add(at)
        elif step.do in FLIGHTS:
            places[turn].add(at)
        is_relay = step.do == "ship" and step.to not in problem.position.cities
        counts["relay" if is_relay else step.what or step.do] += 1
    purchases = tuple((action, counts[action]) for action in PURCHASES)
    return Shortlist(tuple(map(frozenset, stops)), tuple(map(frozenset, places)), purchases)


def union(shortlists: Sequence[Shortlist]) -> Shortlist:
    """A shortlist that allows every plan that any of these allows."""

    def merged(each: Iterable[Hexes]) -> Hexes:
        return tuple(frozenset[str]().union(*turn) for turn in zip(*each, strict=True))

    places = [shortlist.places for shortlist in shortlists if shortlist.places is not None]
    return Shortlist(
        merged(shortlist.stops for shortlist in shortlists),
        merged(places) if len(places) == len(shortlists) else None,
        tuple(count for count in shortlists[0].purchases if all(count in s.purchases for s in shortlists)),
    )


@dataclass(frozen=True)
class Subproblem:
    """The plans with given purchases, with an upper bound on those that use each hex in each turn."""

    bound: int
    stops: Sequence[Mapping[str, int]]
    places: Sequence[Mapping[str, int]]
    purchases: Mapping[str, int]

    def above(self, floor: int) -> Shortlist:
        """A shortlist with a plan of equal value for each plan here that is worth more than ``floor``."""

        def keep(turns: Sequence[Mapping[str, int]]) -> Hexes:
            return tuple(frozenset(at for at, bound in turn.items() if bound > floor) for turn in turns)

        return Shortlist(keep(self.stops), keep(self.places), tuple(self.purchases.items()))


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
    steps = list(steps_with_hexes(problem, plan))
    position = problem.position
    factories = frozenset(at for _, step, at in steps if step.do == "load" and at in position.factories)
    sales = (step for _, step, _ in steps if step.do == "ship" and step.to in position.cities)
    return Idea(
        None if differ == "deliveries" else factories,
        frozenset((step.to or "", step.good or "") for step in sales),
        plan.cards if differ == "cards" else None,
    )
