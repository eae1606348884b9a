"""What the SVG and terminal pictures share: colours, letters, and a plan's routes on the map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kingsolve.formats.read import Source
from kingsolve.game.map import Link
from kingsolve.game.names import FLIGHTS, SEAT_NAMES
from kingsolve.game.plan import Plan
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.notation.describe import rail_links
from kingsolve.notation.inputs import GivenPlan, complete_plan

INK, FAINT, PAPER, WHITE = "#26303b", "#6f6a5c", "#fbf8f0", "#fff"
LAND, BORDER, RAIL, FLIGHT = "#efe8d2", "#d9cfb2", "#8a7b66", "#16357a"


class Colours(NamedTuple):
    fill: str
    second: str  # a good's pale tint, or the text colour on a player's fill
    terminal: int  # an ANSI 256-colour code that is legible on dark and light backgrounds


GOOD_COLOURS = {
    "chemicals": Colours("#00889b", "#c9e8ea", 37),
    "food": Colours("#3f8f29", "#d6ebc0", 70),
    "luxuries": Colours("#a63ba0", "#efd5ec", 170),
    "machinery": Colours("#4d5d78", "#d5dbe6", 103),
    "textiles": Colours("#d2620a", "#fadbb8", 172),
}

_SEAT_COLOURS = (
    Colours("#cf2f2f", WHITE, 196),
    Colours("#2468d4", WHITE, 33),
    Colours("#1d8043", WHITE, 34),
    Colours("#f4cf2c", INK, 178),
    Colours("#7744b8", WHITE, 135),
    Colours("#f7922e", INK, 208),
    Colours(WHITE, INK, 246),
)


def seat_colours(state: State) -> list[Colours]:
    """Return each seat's colours. A player who is named after a colour gets it, at any seat."""
    free = dict(zip(SEAT_NAMES, _SEAT_COLOURS, strict=True))
    named = [free.pop(player.name.title(), None) for player in state.players]
    return [colours or free.pop(next(iter(free))) for colours in named]


def seat_letters(state: State) -> list[str]:
    """Return the players' initials if they are distinct letters, or else the seat numbers."""
    initials = [player.name[:1].upper() for player in state.players]
    if len(set(initials)) == len(initials) and all(len(i) == 1 and "A" <= i <= "Z" for i in initials):
        return initials
    return [str(seat) for seat in range(len(initials))]


@dataclass(frozen=True)
class Leg:
    """A flight or a delivery, as the hexes that it passes."""

    turn: int  # from 1
    hexes: tuple[str, ...]  # from the first to the last; one if the airship stays
    step: Step


@dataclass
class PlanOverlay:
    flights: list[Leg] = field(default_factory=list)  # route adjustments too
    deliveries: list[Leg] = field(default_factory=list)
    depots: dict[str, int] = field(default_factory=dict)  # the turn in which each is built
    tracks: list[Link] = field(default_factory=list)  # the links that Eva lays


def turns_ending(legs: Sequence[Leg], at: str) -> list[int]:
    return sorted({leg.turn for leg in legs if leg.hexes[-1] == at})


def link_hexes(state: State, link: Link) -> tuple[str, ...]:
    """Return a link's hexes, with its two cities' hexes at the ends."""
    cities = {city.name: city.at for city in state.map.cities}
    return (cities[link.cities[0]], *link.hexes, cities[link.cities[1]])


def plan_overlay(state: State, plan: Plan | None) -> PlanOverlay:
    """Find what a plan adds to the map. It must have been replayed, which fills in its flight paths."""
    overlay = PlanOverlay()
    if plan is None:
        return overlay
    at = state.players[state.seat(plan.player)].ship
    for number, turn in enumerate(plan.turns, 1):
        for step in turn.steps:
            if step.do in FLIGHTS and step.to:
                start = (at,) if at and (step.path or at != step.to) else ()
                overlay.flights.append(Leg(number, (*start, *(step.path or ())[:-1], step.to), step))
                at = step.to
            elif step.do == "ship" and step.source and step.to:
                links = (*rail_links(state), *overlay.tracks)
                lines = {hex: link_hexes(state, link) for link in links for hex in link.hexes}
                end = next((city.at for city in state.map.cities if city.name == step.to), step.to)
                routes = _routes(lines, step.source, step.via or (), end)
                overlay.deliveries.append(Leg(number, min(routes, key=len, default=(step.source, end)), step))
            elif step.do in ("build", "track") and step.at:
                overlay.depots[step.at] = number
                if step.cities and step.hexes:
                    overlay.tracks.append(Link(step.cities, step.hexes))
    return overlay


def _routes(
    lines: Mapping[str, tuple[str, ...]], source: str, via: Sequence[str], end: str
) -> Iterator[tuple[str, ...]]:
    """Yield a shipment's possible routes: the train leaves by either end, and the stops fix the rest."""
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


def scene(
    state: State, plan: Plan | Source | GivenPlan | None, player: int | str | None
) -> tuple[State, Plan | None]:
    """Return what to draw: the player's view, which hides rivals' cards, and the completed plan."""
    if plan is None:
        return state.view(player), None
    whole = complete_plan(state, plan, player)
    return state.view(whole.player), whole
