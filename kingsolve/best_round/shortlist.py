"""Shortlists: the hexes and purchases that the kernels' bounds cannot rule out, for CP-SAT to search."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kingsolve.game.names import FLIGHTS
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import RoundProblem, whereabouts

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


def around(problem: RoundProblem, plan: Plan) -> Shortlist:
    """The smallest shortlist that allows this plan."""
    stops: list[set[str]] = [set() for _ in plan.turns]
    places: list[set[str]] = [set() for _ in plan.turns]
    counts: Counter[str] = Counter()
    for turn, step, at in whereabouts(problem, plan):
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
