"""What the kernels tell CP-SAT about the geometry of a round."""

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
    """Every plan that is worth more than ``floor`` has an equal in one of the shortlists.

    Each comes with a bound on those plans, the highest first.
    """

    floor: int
    shortlists: tuple[tuple[int, Shortlist], ...]

    @property
    def bound(self) -> int:
        return self.shortlists[0][0] if self.shortlists else self.floor
