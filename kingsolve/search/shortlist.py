"""What the kernels tell CP-SAT about the geometry of a round."""

from collections.abc import Mapping
from dataclasses import dataclass

from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan
from kingsolve.game.round import Round
from kingsolve.search.idea import whereabouts


@dataclass(frozen=True)
class Shortlist:
    """For each of the four turns, the hexes that a plan may use.

    ``stops`` are where it may transfer or steal. ``places`` are where any flight or adjustment may
    end, stops included; None allows every hex. ``relays`` says whether it may ship from depot to depot.
    """

    stops: tuple[frozenset[str], ...]
    places: tuple[frozenset[str], ...] | None = None
    relays: bool = True

    @classmethod
    def empty(cls) -> "Shortlist":
        nothing = (frozenset[str](),) * TURNS
        return cls(nothing, nothing, relays=False)

    def with_plan(self, problem: Round, plan: Plan) -> "Shortlist":
        """Widened, so that it allows this plan."""
        stops = [set(turn) for turn in self.stops]
        places = [set(turn) for turn in self.places or self.stops]
        relays = self.relays
        for turn, step, at in whereabouts(problem, plan):
            if step.do in ("load", "unload", "steal"):
                stops[turn].add(at)
            elif step.do in ("fly", "refly", "adjust"):
                places[turn].add(at)
            relays |= step.do == "ship" and step.to not in problem.position.cities
        return Shortlist(tuple(map(frozenset, stops)), self.places and tuple(map(frozenset, places)), relays)


@dataclass(frozen=True)
class Prospects:
    """For each turn's stops and places, and for relays: the most that a plan which uses it can be worth."""

    stops: tuple[Mapping[str, int], ...]
    places: tuple[Mapping[str, int], ...]
    relays: int
    floor: int  # what is not listed has no plan worth more
    bound: int  # on every plan

    @property
    def shortlist(self) -> Shortlist:
        """Allows an equal of every plan that is worth more than the floor."""

        def keep(turns: tuple[Mapping[str, int], ...]) -> tuple[frozenset[str], ...]:
            return tuple(frozenset(at for at, bound in turn.items() if bound > self.floor) for turn in turns)

        return Shortlist(keep(self.stops), keep(self.places), self.relays > self.floor)
