"""Draws the map in SVG: hexes, rail, pieces and a plan's routes."""

import math
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from kingsolve.draw.canvas import Canvas, Point, number, polyline, text_width, wrap
from kingsolve.draw.scene import GOOD_COLOURS, INK, WHITE, Colours, Leg, Scene, turns_ending
from kingsolve.game.map import DIRECTIONS, City, axial
from kingsolve.game.position import Demand, Goods

HEX_WIDTH, HEX_HEIGHT = 68, 80
FAINT, PAPER, LAND, BORDER = "#6f6a5c", "#fbf8f0", "#efe8d2", "#d9cfb2"
RAIL, FLIGHT, CLOSED = "#8a7b66", "#16357a", "#dedbd3"
_LANE = 5  # pixels between flights that share a stretch
_NAME_ROOM = 63  # pixels of width for a city's name
_SMALLEST_NAME = 7  # font size


def centre(at: str) -> Point:
    return pixels(*axial(at))


def pixels(q: float, r: float) -> Point:
    return HEX_WIDTH * (q + r / 2), HEX_HEIGHT * 0.75 * r


def _hexagons(hexes: Iterable[str]) -> str:
    across, down = HEX_WIDTH // 2, HEX_HEIGHT // 4
    sides = f"l{across} {down}v{2 * down}l-{across} {down}-{across}-{down}v-{2 * down}z"
    return "".join(f"M{number(x)} {number(y - 2 * down)}{sides}" for x, y in map(centre, hexes))


def draw_map(scene: Scene) -> Canvas:
    """The map with all that is on it, for a file and for the browser alike. Each part is a whole element."""
    canvas, (land, labels) = Canvas(), _land_and_labels(scene.map.hexes)
    canvas.parts += land.parts
    _draw_ground(canvas, scene)
    canvas.parts += labels.parts
    _draw_pieces(canvas, scene)
    return canvas


@lru_cache(maxsize=8)
def _land_and_labels(hexes: tuple[str, ...]) -> tuple[Canvas, Canvas]:
    """These take most of the time, and are the same for every position on a map."""
    land, labels = Canvas(), Canvas()
    land.add("path", d=_hexagons(hexes), fill=LAND, stroke=BORDER)
    for at in hexes:
        labels.text(_offset(at, 0, -27.5), at, 9, fill=FAINT, room=25)
    return land, labels


def _draw_ground(canvas: Canvas, scene: Scene) -> None:
    """Draw what lies between the land and the pieces: rail, cities and the plan's routes."""
    for leg in scene.deliveries:
        canvas.stroke(
            polyline(map(centre, leg.hexes)), GOOD_COLOURS[leg.step.good or ""].fill, 14, opacity=0.4
        )
    printed = "".join(_rail_across(at, sides) for at, sides in scene.rail_sides.items())
    for links, more, colour in ((scene.rails, printed, RAIL), (scene.new_rails, "", FLIGHT)):
        if rails := "".join(polyline(map(centre, link)) for link in links) + more:
            canvas.stroke(rails, colour, 5)
            canvas.stroke(rails, PAPER, 2.4, stroke_dasharray="7 7", stroke_linecap="butt")
    _draw_cities(canvas, scene, scene.map.cities)
    for leg in scene.deliveries:
        for start, end in pairwise(map(centre, leg.hexes)):
            _draw_arrow(canvas, start, end, GOOD_COLOURS[leg.step.good or ""].fill, 12)
    _draw_flights(canvas, scene.flights, scene.stock)
    # Paint cities again, translucent, over the flights, so that their names stay readable.
    passed = {at for leg in scene.flights for at in leg.hexes}
    _draw_cities(canvas, scene, (city for city in scene.map.cities if city.at in passed), "0.85")


def _rail_across(at: str, sides: tuple[int, int]) -> str:
    q, r = axial(at)
    first, last = (pixels(q + DIRECTIONS[side][0] / 2, r + DIRECTIONS[side][1] / 2) for side in sides)
    return polyline([first, centre(at), last])


def _draw_cities(canvas: Canvas, scene: Scene, cities: Iterable[City], opacity: str | None = None) -> None:
    for city in cities:
        demand = scene.demands[city.name]
        colours = GOOD_COLOURS[demand.tile or city.wants]
        fill, stroke = (colours.second, colours.fill) if demand.room else (CLOSED, RAIL)
        shape = _hexagons([city.at])
        canvas.add("path", d=shape, fill=fill, stroke=stroke, stroke_width=1.5, fill_opacity=opacity)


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
            path = polyline(points)
            canvas.stroke(path, WHITE, 5.5, opacity=0.8)
            canvas.stroke(path, FLIGHT, 2.8, stroke_dasharray="1 5" if leg.step.do == "adjust" else None)
        for one, other in pairwise(points):
            _draw_arrow(canvas, one, other, FLIGHT, 11)
        if leg.hexes[-1] not in factories:
            canvas.box(points[-1], 10, 10, rx=5, fill=FLIGHT, stroke=WHITE)


def _draw_arrow(canvas: Canvas, start: Point, end: Point, fill: str, size: float) -> None:
    """Draw an arrowhead near the edge between two hexes, clear of the lower hex's label."""
    share = 0.66 if end[1] < start[1] else 0.49
    dx, dy = end[0] - start[0], end[1] - start[1]
    x, y, scale = start[0] + dx * share, start[1] + dy * share, size / (math.hypot(dx, dy) or 1)
    dx, dy = dx * scale, dy * scale
    corners = [(x, y), (x - dx - dy / 2, y - dy + dx / 2), (x - dx + dy / 2, y - dy - dx / 2)]
    canvas.add("path", d=polyline(corners) + "z", fill=fill, stroke=WHITE, stroke_width=0.8)


def _draw_pieces(canvas: Canvas, scene: Scene) -> None:
    """Draw what stands on the hexes. Each kind has its own part of a hex, so nothing overlaps.

    From the top: label; airships or city name; factory, depot or demand; a depot's goods. A plan's stops
    run down the left side and its deliveries down the right.
    """
    players, seats = scene.players, list(zip(scene.colours, scene.letters, strict=True))
    for city in scene.map.cities:
        _draw_city_label(canvas, city, scene.demands[city.name])
    for factory in scene.map.factories:
        draw_factory(canvas, _offset(factory.at, 0, 7), factory.good, scene.stock.get(factory.at))
    for player, seat in zip(players, seats, strict=True):
        for at, goods in player.depots.items():
            canvas.depot(_offset(at, 0, 3), *seat)
            _draw_stock(canvas, _offset(at, 0, 21), goods)
    for at in sorted(scene.new_depots.keys() - {at for player in players for at in player.depots}):
        colours = scene.colours[scene.plan.player if scene.plan else 0]
        canvas.depot(_offset(at, 0, 3), colours, f"+{scene.new_depots[at]}", planned=True)
    for at in sorted({player.ship for player in players if player.ship}):
        here = [seats[n] for n, player in enumerate(players) if player.ship == at]
        _draw_airships(canvas, at, here)
    for legs, side, fill in ((scene.flights, -1, FLIGHT), (scene.deliveries, 1, INK)):
        for at in sorted({leg.hexes[-1] for leg in legs}):
            turns = turns_ending(legs, at)
            size = min(15, 28 / len(turns))
            for index, turn in enumerate(turns):
                down = 6 + size * (index - (len(turns) - 1) / 2)
                canvas.badge(_offset(at, 26 * side, down), str(turn), fill, size, square=side > 0)


def _offset(at: str, right: float, down: float) -> Point:
    x, y = centre(at)
    return x + right, y + down


def name_lines(name: str) -> list[str] | None:
    """Wrap a city's name to fit its hex, or return None if it would be too small to read."""
    if text_width(name, _SMALLEST_NAME + 1, bold=True) <= _NAME_ROOM:
        return [name]
    lines = wrap(name, _SMALLEST_NAME, _NAME_ROOM, bold=True)
    whole_words = " ".join(lines).split() == name.split()
    return lines if len(lines) <= 2 and whole_words else None


def _draw_city_label(canvas: Canvas, city: City, demand: Demand) -> None:
    lines = name_lines(city.name) or ["(see key)"]
    for index, line in enumerate(lines):
        down, size = (-14, 10) if len(lines) == 1 else (-19 + 7.5 * index, _SMALLEST_NAME)
        canvas.text(_offset(city.at, 0, down), line, size, bold=True, room=_NAME_ROOM)
    good = demand.tile or city.wants
    if demand.room:
        canvas.good(_offset(city.at, -8, 5), good, 19)
        canvas.text(_offset(city.at, 10, 5), str(demand.room), 15, bold=True, room=15)
    else:
        canvas.good(_offset(city.at, 0, 1), good, 14, FAINT)
        canvas.text(_offset(city.at, 0, 14), "closed", 9, fill=FAINT)
    if demand.tile:  # the printed good counts again in the final delivery
        canvas.text(_offset(city.at, -6, 26), "was", 7, fill=FAINT)
        canvas.good(_offset(city.at, 7, 26), city.wants, 9, FAINT)


def draw_factory(canvas: Canvas, at: Point, good: str, stock: int | None) -> None:
    """On a bare map a factory has no stock."""
    x, y = at
    fill, ink = (WHITE, GOOD_COLOURS[good].fill) if stock == 0 else (GOOD_COLOURS[good].fill, WHITE)
    roof = f"M{x - 18:g} {y + 13:g}v-20l9-4v4l9-4v4l9-4v4h3v-5h6v25z"
    canvas.add("path", d=roof, fill=fill, stroke=GOOD_COLOURS[good].fill)
    canvas.good((x if stock is None else x - 8, y + 3), good, 15, ink)
    canvas.text((x + 9, y + 3), "" if stock is None else str(stock), 13, fill=ink, bold=True, room=16)


def _draw_stock(canvas: Canvas, at: Point, goods: Goods) -> None:
    """Draw a depot's goods. Counts fit only for one or two kinds; the player's panel has them all."""
    if not goods:
        return
    x, y = at
    counted = len(goods) <= 2
    each = 18 if counted else min(10, 36 / len(goods))
    canvas.box(at, each * len(goods) + 2, 13, rx=4, fill=WHITE, stroke=FAINT, stroke_width=0.5)
    for index, (good, count) in enumerate(goods.items()):
        middle = x + each * (index - (len(goods) - 1) / 2)
        canvas.good((middle - 4 * counted, y), good, min(9.5, each - 0.5))
        if counted:
            canvas.text((middle + 5, y), str(count), 9, bold=True, room=8)


def _draw_airships(canvas: Canvas, at: str, here: Sequence[tuple[Colours, str]]) -> None:
    each = min(30, 64 / len(here))
    for index, (colours, letter) in enumerate(here):
        place = _offset(at, each * (index - (len(here) - 1) / 2), -15.5)
        if len(here) <= 3:
            canvas.airship(place, colours, letter, each)
        else:  # a crowd of airships would be too small to tell apart
            canvas.box(place, each, 12, rx=4, fill=colours.fill, stroke=INK, stroke_width=0.6)
            canvas.text(place, letter, 9, fill=colours.second, bold=True, room=each - 1)
