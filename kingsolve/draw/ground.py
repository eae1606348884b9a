"""What lies under the pieces: hexes, rail, and the lines of a plan."""

import math
from collections.abc import Container, Iterable
from itertools import pairwise

from kingsolve.draw.canvas import Canvas, Point, number, outline
from kingsolve.draw.palette import BORDER, FLIGHT, GOOD_LOOKS, LAND, PAPER, RAIL, WHITE
from kingsolve.draw.trace import Leg, Trace, city_hexes, rail_line
from kingsolve.game.hexes import axial
from kingsolve.game.map import City
from kingsolve.game.state import State

HEX_WIDTH, HEX_HEIGHT = 68, 80
CLOSED = "#dedbd3"
_LANE = 5  # between flights that share a stretch


def centre(at: str) -> Point:
    q, r = axial(at)
    return HEX_WIDTH * (q + r / 2), HEX_HEIGHT * 0.75 * r


def _hexagons(hexes: Iterable[str]) -> str:
    across, down = HEX_WIDTH // 2, HEX_HEIGHT // 4
    sides = f"l{across} {down}v{2 * down}l-{across} {down}-{across}-{down}v-{2 * down}z"
    return "".join(f"M{number(x)} {number(y - 2 * down)}{sides}" for x, y in map(centre, hexes))


def draw_ground(canvas: Canvas, state: State, found: Trace) -> None:
    canvas.add("path", d=_hexagons(state.map.hexes), fill=LAND, stroke=BORDER)
    cities = city_hexes(state)
    for leg in found.deliveries:
        canvas.line(map(centre, leg.hexes), _cargo(leg), 14, opacity=0.4)
    for links, colour in ((state.map.links + state.position.tracks, RAIL), (tuple(found.tracks), FLIGHT)):
        if rails := "".join(outline(map(centre, rail_line(link, cities))) for link in links):
            canvas.add("path", d=rails, fill="none", stroke=colour, stroke_width=5)
            canvas.add(
                "path",
                d=rails,
                fill="none",
                stroke=PAPER,
                stroke_width=2.4,
                stroke_dasharray="7 7",
                stroke_linecap="butt",
            )
    _draw_cities(canvas, state, state.map.cities)
    for leg in found.deliveries:
        for start, end in pairwise(map(centre, leg.hexes)):
            _arrow(canvas, start, end, _cargo(leg), 12)
    _draw_flights(canvas, found.flights, state.factories)
    # A flight fades over a city, whose name must stay readable.
    passed = {at for leg in found.flights for at in leg.hexes}
    _draw_cities(canvas, state, (city for city in state.map.cities if city.at in passed), 0.85)


def _draw_cities(canvas: Canvas, state: State, cities: Iterable[City], opacity: float | None = None) -> None:
    for city in cities:
        demand = state.cities[city.name]
        look = GOOD_LOOKS[demand.tile or city.wants]
        fill, stroke = (look.second, look.fill) if demand.room else (CLOSED, RAIL)
        shape = _hexagons([city.at])
        canvas.add(
            "path", d=shape, fill=fill, stroke=stroke, stroke_width=1.5, fill_opacity=opacity and str(opacity)
        )


def _cargo(leg: Leg) -> str:
    look = GOOD_LOOKS.get(leg.step.good or "")
    return look.fill if look else RAIL


def _draw_flights(canvas: Canvas, flights: list[Leg], factories: Container[str]) -> None:
    flown: list[set[str]] = []
    for leg in flights:
        stretches = list(pairwise(leg.hexes))
        points = [centre(at) for at in leg.hexes]
        for index, stretch in enumerate(stretches):
            if earlier := flown.count(set(stretch)):
                (x1, y1), (x2, y2) = sorted(map(centre, stretch))
                aside = _LANE * (earlier + 1) // 2 * (-1) ** earlier / (math.hypot(x2 - x1, y2 - y1) or 1)
                for end in (index, index + 1):
                    x, y = centre(leg.hexes[end])
                    points[end] = x - (y2 - y1) * aside, y + (x2 - x1) * aside
        flown += map(set, stretches)
        if stretches:
            canvas.line(points, WHITE, 5.5, opacity=0.8)
            canvas.line(points, FLIGHT, 2.8, stroke_dasharray="1 5" if leg.step.do == "adjust" else None)
        for one, other in pairwise(points):
            _arrow(canvas, one, other, FLIGHT, 11)
        if leg.hexes[-1] not in factories:
            canvas.box(points[-1], 10, 10, rx=5, fill=FLIGHT, stroke=WHITE)


def _arrow(canvas: Canvas, start: Point, end: Point, fill: str, size: float) -> None:
    """An arrowhead near the edge between two hexes, on the side away from the lower one's label."""
    share = 0.66 if end[1] < start[1] else 0.49
    dx, dy = end[0] - start[0], end[1] - start[1]
    x, y, scale = start[0] + dx * share, start[1] + dy * share, size / (math.hypot(dx, dy) or 1)
    dx, dy = dx * scale, dy * scale
    corners = [(x, y), (x - dx - dy / 2, y - dy + dx / 2), (x - dx + dy / 2, y - dy - dx / 2)]
    canvas.add("path", d=outline(corners) + "z", fill=fill, stroke=WHITE, stroke_width=0.8)
