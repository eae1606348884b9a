"""Where a plan goes on the map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kingsolve.game.board import Board
from kingsolve.game.errors import BadInput
from kingsolve.game.map import Link
from kingsolve.game.names import FLIGHTS
from kingsolve.game.plan import Plan
from kingsolve.game.position import Player
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import plain, show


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
    """The plan is taken as written, so one that is unfinished or illegal can be looked at too."""
    found = Trace()
    if plan is None:
        return found
    player = state.players[state.seat(plan.player)]
    cities, at = city_hexes(state), player.ship
    for number, turn in enumerate(plan.turns, 1):
        for step in turn.steps:
            _check_places(state, step, number)
            if step.do in FLIGHTS and step.to:
                path = step.path
                if path is None and at and step.do != "adjust":
                    path = _some_path(state.board, player, step.card or turn.card, at, step.to)
                start = (at,) if at and (path or at != step.to) else ()
                found.flights.append(Leg(number, (*start, *(path or ())[:-1], step.to), step))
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


def _check_places(state: State, step: Step, turn: int) -> None:
    hexes = [*(step.path or ()), *(step.via or ()), *(step.hexes or ())]
    hexes += [step.at] if step.do in ("build", "track") and step.at else []
    hexes += [step.source] if step.do == "ship" and step.source else []
    hexes += [step.to] if step.to and not (step.do == "ship" and step.to in state.cities) else []
    strange = [at for at in hexes if at not in state.map.hexes]
    strange += [name for name in step.cities or () if name not in state.cities]
    if strange:
        raise BadInput(plain(f"plan: turn {turn}: {show(strange[0])} is not on this map"))


def _some_path(board: Board, player: Player, card: str, start: str, end: str) -> tuple[str, ...]:
    held = any(card == own.id for own in board.hand(player.team))
    if held and end in board.flights(player.character, card, start):
        return board.path(player.character, card, start, end)
    return ()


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
