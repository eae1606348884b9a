"""Where a plan goes on the map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kingsolve.game.map import Link
from kingsolve.game.names import FLIGHTS
from kingsolve.game.plan import Plan
from kingsolve.game.state import State
from kingsolve.game.step import Step


@dataclass(frozen=True)
class Leg:
    turn: int  # from 1
    hexes: tuple[str, ...]  # from the first to the last; one if the airship stays
    step: Step


@dataclass
class Trace:
    flights: list[Leg] = field(default_factory=list)  # route adjustments too
    deliveries: list[Leg] = field(default_factory=list)
    depots: dict[str, int] = field(default_factory=dict)  # the turn in which each is built
    tracks: list[Link] = field(default_factory=list)


def turns_ending(legs: Sequence[Leg], at: str) -> list[int]:
    return sorted({leg.turn for leg in legs if leg.hexes[-1] == at})


def city_hexes(state: State) -> dict[str, str]:
    return {city.name: city.at for city in state.map.cities}


def rail_line(link: Link, cities: Mapping[str, str]) -> tuple[str, ...]:
    """A link's hexes, with the two cities' at its ends."""
    return (cities[link.cities[0]], *link.hexes, cities[link.cities[1]])


def trace(state: State, plan: Plan | None) -> Trace:
    """The plan must have been replayed, which checks it and fills in its paths."""
    found = Trace()
    if plan is None:
        return found
    player = state.players[state.seat(plan.player)]
    cities, at = city_hexes(state), player.ship
    for number, turn in enumerate(plan.turns, 1):
        for step in turn.steps:
            if step.do in FLIGHTS and step.to:
                start = (at,) if at and (step.path or at != step.to) else ()
                found.flights.append(Leg(number, (*start, *(step.path or ())[:-1], step.to), step))
                at = step.to
            elif step.do == "ship" and step.source and step.to:
                links = (*state.map.links, *state.position.tracks, *found.tracks)
                lines = {hex: rail_line(link, cities) for link in links for hex in link.hexes}
                end = cities.get(step.to, step.to)
                routes = _routes(lines, step.source, step.via or (), end)
                found.deliveries.append(Leg(number, min(routes, key=len, default=(step.source, end)), step))
            elif step.do in ("build", "track") and step.at:
                found.depots[step.at] = number
                if step.cities and step.hexes:
                    found.tracks.append(Link(step.cities, step.hexes))
    return found


def _routes(
    lines: Mapping[str, tuple[str, ...]], source: str, via: Sequence[str], end: str
) -> Iterator[tuple[str, ...]]:
    """The train may leave by either end of its link; the stops decide the rest."""
    if source not in lines:
        return
    for first in (lines[source], lines[source][::-1]):
        route = first[first.index(source) :]
        for stop in (*via, *([end] if end in lines else [])):
            line = lines.get(stop, ())
            if route[-1] not in line:
                break
            route += (line if line[0] == route[-1] else line[::-1])[1:]
        else:
            if end in lines:
                yield route[: route.index(end) + 1]
            elif route[-1] == end:
                yield route
