"""Reads and checks a map."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from kingsolve.formats import normalize
from kingsolve.formats.definitions import LinkEntry, MapFile
from kingsolve.formats.errors import Faults, fault, validate
from kingsolve.formats.maps.bundled import bundled_map, bundled_map_names
from kingsolve.formats.maps.layout import is_layout, read_layout
from kingsolve.formats.normalize import read_on
from kingsolve.formats.read import Source, open_part
from kingsolve.game import limits
from kingsolve.game.errors import BadInput, Fault
from kingsolve.game.limits import FEWEST_PLAYERS, MOST_PLAYERS
from kingsolve.game.map import City, Factory, Link, Map, axial, distance, is_label, row_number
from kingsolve.game.names import HOLD
from kingsolve.game.text import show, trimmed


@dataclass
class Terrain:
    board: frozenset[str]
    cities: Mapping[str, str]  # each city's hex
    things: dict[str, str]  # what stands on a hex, in words
    rail: dict[str, Link]

    def copy(self) -> "Terrain":
        return Terrain(self.board, self.cities, dict(self.things), dict(self.rail))

    def on_board(self, at: str, field: str, faults: Faults) -> bool:
        if at not in self.board:
            faults.add(field, f"{at} is not on the board")
        return at in self.board

    def put(self, at: str, thing: str, field: str, faults: Faults) -> None:
        if at in self.things:
            faults.add(field, f"{at} is already {self.things[at]}")
        elif self.on_board(at, field, faults):
            self.things[at] = thing

    def lay(self, link: Link, field: str, faults: Faults) -> None:
        first, last = link.cities
        thing = f"rail between {first} and {last}"
        for at in link.hexes:
            self.put(at, thing, f"{field}.hexes", faults)
            self.rail.setdefault(at, link)
        for one, other in pairwise(link.hexes):
            if distance(one, other) > 1:
                faults.add(f"{field}.hexes", f"{one} does not touch {other}")
        known = [
            faults.among(f"{field}.cities", city, "a city of the map", self.cities) for city in link.cities
        ]
        if first == last:
            faults.add(f"{field}.cities", f"a link joins two different cities, not {show(first)} to itself")
        elif all(known):
            self._check_ends(link, f"{field}.hexes", faults)

    def _check_ends(self, link: Link, field: str, faults: Faults) -> None:
        def gaps(*ends: str) -> list[tuple[str, str]]:
            pairs = zip(ends, link.cities, strict=True)
            return [(at, city) for at, city in pairs if distance(at, self.cities[city]) > 1]

        found = gaps(link.hexes[0], link.hexes[-1])
        if found and not gaps(link.hexes[-1], link.hexes[0]):
            faults.add(field, f"are listed backwards; start from the first city, {link.cities[0]}")
            return
        for at, city in found:
            faults.add(field, f"{at} does not touch {city} at {self.cities[city]}")


def survey(map: Map, origin: str) -> Terrain:
    """The terrain of a map with well-formed values, or ``BadInput``. It is cached: copy it to lay rail."""
    terrain, found = _survey(map)
    if terrain is None:
        faults = Faults(origin)
        faults.found += (replace(fault, origin=origin) for fault in found)
        raise faults.error()
    return terrain


@lru_cache(maxsize=64)
def _survey(map: Map) -> tuple[Terrain | None, list[Fault]]:
    faults = Faults("")
    with suppress(BadInput):  # the caller knows the origin, and raises it again
        return _terrain(map, faults), []
    return None, faults.found


def _terrain(map: Map, faults: Faults) -> Terrain:
    _check_field(map, faults)
    faults.raise_any()
    terrain = Terrain(frozenset(map.hexes), {city.name: city.at for city in map.cities}, {}, {})
    named: dict[str, str] = {}
    for city in map.cities:
        if (first := named.setdefault(trimmed(city.name), city.name)) != city.name:
            faults.add(f"cities.{city.name}", f"is repeated, as {first!a} and as {city.name!a}")
        # A step's "to" or "at" must tell a city from a hex and from the hold.
        if is_label(city.name) or city.name == HOLD:
            faults.add(f"cities.{city.name}", f"a city's name may not be {HOLD!r} or look like a hex")
        terrain.put(city.at, f"the city {city.name}", f"cities.{city.name}.at", faults)
    for factory in map.factories:
        terrain.put(factory.at, f"a {factory.good} factory", f"factories.{factory.at}", faults)
    for index, link in enumerate(map.links):
        terrain.lay(link, f"links[{index}]", faults)
    faults.raise_any()
    return terrain


def _check_field(map: Map, faults: Faults) -> None:
    columns = {row: range(first, last + 1) for row, first, last in map.rows}
    if any(row_number(upper[0]) >= row_number(lower[0]) for upper, lower in pairwise(map.rows)):
        faults.add("rows", "must run from top to bottom, each row once")
    for row, first, last in map.rows:
        if first > last:
            faults.add(f"rows.{row}", f"the first column, {first}, is past the last, {last}")
    holes = set()
    for hole in map.holes:
        row = hole.rstrip("0123456789")
        if int(hole[len(row) :]) not in columns.get(row, ()):
            faults.add("holes", f"{hole} lies outside the rows")
        elif hole in holes:
            faults.add("holes", f"{hole} is listed twice")
        else:
            holes.add(hole)
    # Counted without listing the hexes, of which there may be far too many.
    size = sum(len(span) for span in columns.values()) - len(holes)
    if not faults.found and not 1 <= size <= limits.HEXES:
        faults.add("rows", f"a map has from 1 to {limits.HEXES:,} hexes, not {size:,}")


_STAND_INS = {"name": "-", "wants": "food", "demand": 1, "factories": {}}


def read_map(source: Source | Map, players: int | None = None) -> Map:
    """A checked map from a bundled name, a file's path, a dict or a ``Map``.

    ``players`` picks the size of a bundled map that is put together by their number.
    """
    if players is not None:
        players, faults = normalize.whole(players), Faults("map")
        faults.within("players", players, FEWEST_PLAYERS, MOST_PLAYERS)
        faults.raise_any()
    return map_from(source, players, "map", None)


def map_from(source: object, players: int | None, origin: str, folder: Path | None) -> Map:
    map = bundled_map(source, players) if isinstance(source, str) else source
    if not isinstance(map, Map):
        data, origin, folder = open_part(source, origin, folder, "map", bundled_map_names())
        if not is_layout(data):
            built = _build(read_on(MapFile, data, faults := Faults(origin), _STAND_INS))
            faults.attempt(lambda: survey(built, origin))
            faults.raise_any()
            return _in_reading_order(built)
        map = read_layout(data, folder, origin)
    check_map(map, origin)
    return _in_reading_order(map)


def check_map(map: Map, origin: str) -> None:
    """Raise ``BadInput`` unless a map made in code is one that a file could give."""
    try:
        _check(map, origin)
    except (TypeError, AttributeError) as error:
        cause = f"a Map is made of tuples and of the types in kingsolve.game.map ({error})"
        raise fault(origin, "", cause) from None


def link_from(entry: LinkEntry, cities: Collection[str]) -> Link:
    first, second = (normalize.city(name, cities) for name in entry.cities)
    return Link((first, second), tuple(entry.hexes))


@lru_cache(maxsize=64)
def _check(map: Map, origin: str) -> None:
    if any(len(row) != 3 for row in map.rows):
        raise fault(origin, "rows", "each row is its letters, its first column and its last")
    file = validate(MapFile, map.to_dict(), origin)
    # A table of keys hides repeats.
    for field in ("rows", "cities", "factories"):
        if len(getattr(file, field)) < len(getattr(map, field)):
            raise fault(origin, field, "one of them is listed twice")
    survey(map, origin)


def _in_reading_order(map: Map) -> Map:
    """A file's keys may come in any order, and the searches number cities and factories by theirs."""

    def place(thing: City | Factory) -> tuple[int, int]:
        column, row = axial(thing.at)
        return row, column

    cities, factories = tuple(sorted(map.cities, key=place)), tuple(sorted(map.factories, key=place))
    is_in_order = (cities, factories) == (map.cities, map.factories)
    return map if is_in_order else replace(map, cities=cities, factories=factories)


def _build(file: MapFile) -> Map:
    return Map(
        name=file.name,
        rows=tuple((row, file.rows[row][0], file.rows[row][1]) for row in sorted(file.rows, key=row_number)),
        holes=tuple(file.holes),
        cities=tuple(City(name, city.at, city.wants, city.demand) for name, city in file.cities.items()),
        factories=tuple(Factory(at, good) for at, good in file.factories.items()),
        links=tuple(link_from(link, file.cities) for link in file.links),
    )
