"""What the SVG and terminal pictures share: colours, letters, and a plan's routes on the map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kingsolve.formats.maps.grid import Board, Rail, cells_of
from kingsolve.formats.maps.layout import join
from kingsolve.formats.read import Source
from kingsolve.game.map import Map, label_at
from kingsolve.game.names import FLIGHTS, SEAT_NAMES
from kingsolve.game.plan import Plan
from kingsolve.game.position import Demand, Player, Position
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.notation.inputs import GivenPlan, complete_plan

INK, WHITE = "#26303b", "#fff"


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


def seat_colours(players: Sequence[Player]) -> list[Colours]:
    """Return each seat's colours. A player who is named after a colour gets it, at any seat."""
    free = dict(zip(SEAT_NAMES, _SEAT_COLOURS, strict=True))
    named = [free.pop(player.name.title(), None) for player in players]
    return [colours or free.pop(next(iter(free))) for colours in named]


def _seat_letters(players: Sequence[Player]) -> list[str]:
    """Return the players' initials if they are distinct letters, or else the seat numbers."""
    initials = [player.name[:1].upper() for player in players]
    if len(set(initials)) == len(initials) and all(len(i) == 1 and "A" <= i <= "Z" for i in initials):
        return initials
    return [str(seat) for seat in range(len(initials))]


class Leg(NamedTuple):
    """A flight or a delivery, as the hexes that it passes."""

    turn: int  # from 1
    hexes: tuple[str, ...]  # from the first to the last; one if the airship stays
    step: Step


class Scene:
    """A position or a bare map, ready to draw. It is plain data, so a position with faults can be drawn."""

    def __init__(self, source: Position | Map, plan: Plan | None = None) -> None:
        """The plan must have been replayed, which fills in its paths."""
        map, position = (source, None) if isinstance(source, Map) else (source.map, source)
        self.map, self.plan = map, plan
        self.players = position.players if position else ()
        self.stock = position.factories if position else {}
        self.demands = position.cities if position else {c.name: Demand(c.demand) for c in map.cities}
        self.colours, self.letters = seat_colours(self.players), _seat_letters(self.players)
        self._cities = {city.name: city.at for city in map.cities}
        links = (*map.links, *(position.tracks if position else ()))
        self.rails = [self._rail(k.cities, k.hexes) for k in links if self._cities.keys() >= {*k.cities}]
        self.rail_sides: dict[str, tuple[int, int]] = {}  # of boards, whose rail need not reach a city
        self.new_rails: list[tuple[str, ...]] = []  # those that the plan has Eva lay
        self.new_depots: dict[str, int] = {}  # the turn in which each is built
        self.flights: list[Leg] = []  # route adjustments too
        self.deliveries: list[Leg] = []
        if plan is not None:
            self.add_routes(plan, self.players[plan.player].ship)

    def _rail(self, cities: tuple[str, str], hexes: tuple[str, ...]) -> tuple[str, ...]:
        """Return a link's hexes, with its two cities' hexes at the ends."""
        return (self._cities[cities[0]], *hexes, self._cities[cities[1]])

    def add_routes(self, plan: Plan, at: str | None) -> None:
        """Add the flights, deliveries and new depots of a whole or partial plan that starts on a hex."""
        for number, turn in enumerate(plan.turns, 1):
            for step in turn.steps:
                if step.do in FLIGHTS and step.to:
                    start = (at,) if at and (step.path or at != step.to) else ()
                    self.flights.append(Leg(number, (*start, *(step.path or ())[:-1], step.to), step))
                    at = step.to
                elif step.do == "ship" and step.source and step.to:
                    rails = {hex: rail for rail in self.rails + self.new_rails for hex in rail[1:-1]}
                    end = self._cities.get(step.to, step.to)
                    routes = _routes(rails, step.source, step.via or (), end)
                    self.deliveries.append(
                        Leg(number, min(routes, key=len, default=(step.source, end)), step)
                    )
                elif step.do in ("build", "track") and step.at:
                    self.new_depots[step.at] = number
                    if step.cities and step.hexes:
                        self.new_rails.append(self._rail(step.cities, step.hexes))


def boards_scene(name: str, boards: Sequence[Board]) -> Scene:
    """Boards as they are printed, with the rail that runs off their edges."""
    scene = Scene(replace(join(name, boards), links=()))
    cells = cells_of(boards)
    scene.rail_sides = {label_at(*point): c.sides for point, c in cells.items() if isinstance(c, Rail)}
    return scene


def turns_ending(legs: Sequence[Leg], at: str) -> list[int]:
    return sorted({leg.turn for leg in legs if leg.hexes[-1] == at})


def _routes(
    rails: Mapping[str, tuple[str, ...]], source: str, via: Sequence[str], end: str
) -> Iterator[tuple[str, ...]]:
    """Yield a shipment's possible routes: the train leaves by either end, and the stops fix the rest."""
    if source not in rails:
        return
    for first in (rails[source], rails[source][::-1]):
        route = first[first.index(source) :]
        for stop in (*via, *([end] if end in rails else [])):
            rail = rails.get(stop, ())
            if route[-1] not in rail:
                break
            route += (rail if rail[0] == route[-1] else rail[::-1])[1:]
        else:
            if end in rails:
                yield route[: route.index(end) + 1]
            elif route[-1] == end:
                yield route


def view_and_plan(
    state: State, plan: Plan | Source | GivenPlan | None, player: int | str | None
) -> tuple[State, Plan | None]:
    """Return what to draw: the player's view, which hides rivals' cards, and the completed plan."""
    if plan is None:
        return state.view(player), None
    whole = complete_plan(state, plan, player)
    return state.view(whole.player), whole
