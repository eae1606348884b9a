"""The map format, the bundled maps, and the checks of a map's geometry."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated

from pydantic import Field

from kingsolve.formats import normalize
from kingsolve.formats.errors import Faults, Strict, check_size, checking_types, fault, validate
from kingsolve.formats.fields import LAST_COLUMN, WHOLE, Good, Hex, Name, Room, Row, table
from kingsolve.formats.maps.grid import reading_order
from kingsolve.formats.maps.layout import assemble, is_layout, read_layout
from kingsolve.formats.read import DATA, bundled_names, open_part, read_file
from kingsolve.game import limits
from kingsolve.game.map import City, Factory, Link, Map, axial, distance, is_label, row_number
from kingsolve.game.names import HOLD
from kingsolve.game.text import show, trimmed

DEFAULT_MAP = "continent-1"  # stands for one of three maps, by the number of players
_DEFAULT_BY_PLAYERS = {
    2: "continent-small-1",
    **dict.fromkeys((3, 4), "continent-medium-1"),
    **dict.fromkeys((5, 6, 7), "continent-large-1"),
}

_Column = Annotated[int, Field(ge=1, le=LAST_COLUMN), WHOLE]
_ColumnRange = Annotated[list[_Column], Field(min_length=2, max_length=2)]


class CityEntry(Strict):
    at: Hex
    wants: Good
    demand: Room


class LinkEntry(Strict):
    cities: Annotated[list[Name], Field(min_length=2, max_length=2)]
    hexes: Annotated[list[Hex], Field(min_length=1, max_length=limits.HEXES)]


class MapFile(Strict):
    name: Name = "unnamed"
    rows: Annotated[dict[Row, _ColumnRange], Field(min_length=1), table(normalize.row)]
    holes: list[Hex] = Field(default_factory=list, max_length=limits.HOLES)
    cities: Annotated[dict[Name, CityEntry], Field(max_length=limits.CITIES), table(normalize.name, {})]
    factories: Annotated[dict[Hex, Good], Field(max_length=limits.FACTORIES), table(normalize.label)]
    links: Annotated[list[LinkEntry], Field(max_length=limits.LINKS)]


def read_map(
    source: object, players: int | None = None, origin: str = "map", folder: Path | None = None
) -> Map:
    """Return a checked map from a bundled name, a file's path, a dict or a ``Map``.

    ``players`` picks the size of the default map.
    """
    map = bundled_map(source, players) if isinstance(source, str) else source
    if not isinstance(map, Map):
        data, origin, folder = open_part(source, origin, folder, "map", DEFAULT_MAP)
        if not is_layout(data):
            return _build(normalize.validate_lenient(MapFile, data, origin), origin)
        map = read_layout(data, folder, origin)
    with checking_types(origin):
        return _rebuilt(map, origin)


@lru_cache(maxsize=64)
def _rebuilt(map: Map, origin: str) -> Map:
    """Read a ``Map`` as its own file, so that the kernels get nothing that a file could not hold."""
    file = validate(MapFile, map.to_dict(), origin)
    for field in ("rows", "cities", "factories"):  # to_dict keeps only one of two entries with the same key
        if len(getattr(file, field)) < len(getattr(map, field)):
            raise fault(origin, field, "one of them is listed twice")
    return _build(file, origin)


@lru_cache(maxsize=64)
def bundled_map(name: str, players: int | None) -> Map | None:
    """Return the bundled map with this name, or None. Large boards, alone or joined by ``+``, count too."""
    if name == DEFAULT_MAP:
        if players is None or players not in _DEFAULT_BY_PLAYERS:
            fixed = ", ".join(dict.fromkeys(_DEFAULT_BY_PLAYERS.values()))
            raise fault(name, "", f"needs a number of players from 2 to 7; without one, choose from {fixed}")
        return bundled_map(_DEFAULT_BY_PLAYERS[players], None)
    if name in bundled_names("map"):
        # The tests check these rail networks, which saves importing NetworkX here.
        return assemble(read_file(DATA / "maps" / f"{name}.toml"), None, name)
    parts = name.split("+")
    files = [part for part in parts if part.lower().endswith((".toml", ".json"))]
    if parts[-1] in files or not any(part in bundled_names("board") for part in parts):
        return None
    check_size(parts, name)
    if files:
        raise fault(name, "", f"only bundled boards can be joined by +; place {files[0]} in a layout file")
    return read_layout({"boards": parts}, None, name)


def link_from(entry: LinkEntry, cities: Collection[str]) -> Link:
    first, second = (normalize.city(name, cities) for name in entry.cities)
    return Link((first, second), tuple(entry.hexes))


def _build(file: MapFile, origin: str) -> Map:
    """Cities and factories are sorted by hex, so that the order of a file's keys cannot affect a search."""
    cities = (City(name, city.at, city.wants, city.demand) for name, city in file.cities.items())
    factories = (Factory(at, good) for at, good in file.factories.items())
    map = Map(
        name=file.name,
        rows=tuple((row, file.rows[row][0], file.rows[row][1]) for row in sorted(file.rows, key=row_number)),
        holes=tuple(file.holes),
        cities=tuple(sorted(cities, key=lambda city: reading_order(axial(city.at)))),
        factories=tuple(sorted(factories, key=lambda factory: reading_order(axial(factory.at)))),
        links=tuple(link_from(link, file.cities) for link in file.links),
    )
    occupancy_of(map, origin)
    return map


@dataclass
class Occupancy:
    """What is on each hex of a map. Its methods record a fault for whatever does not fit."""

    board: frozenset[str]
    cities: Mapping[str, str]  # each city's hex
    contents: dict[str, str]  # what is on each hex, worded for messages
    rail: dict[str, Link]

    def copy(self) -> "Occupancy":
        return Occupancy(self.board, self.cities, dict(self.contents), dict(self.rail))

    def on_board(self, at: str, field: str, faults: Faults) -> bool:
        if at not in self.board:
            faults.add(field, f"{at} is not on the board")
        return at in self.board

    def place(self, at: str, item: str, field: str, faults: Faults) -> None:
        if at in self.contents:
            faults.add(field, f"{at} is already {self.contents[at]}")
        elif self.on_board(at, field, faults):
            self.contents[at] = item

    def add_link(self, link: Link, field: str, faults: Faults) -> None:
        first, last = link.cities
        item = f"rail between {first} and {last}"
        for at in link.hexes:
            self.place(at, item, f"{field}.hexes", faults)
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


@lru_cache(maxsize=64)
def occupancy_of(map: Map, origin: str) -> Occupancy:
    """Check a map's geometry and return what is on each hex. The result is cached: copy it to add rail."""
    faults = Faults(origin)
    _check_rows(map, faults)
    faults.raise_any()
    occupancy = Occupancy(frozenset(map.hexes), {city.name: city.at for city in map.cities}, {}, {})
    named: dict[str, str] = {}
    for city in map.cities:
        if (first := named.setdefault(trimmed(city.name), city.name)) != city.name:
            faults.add(f"cities.{city.name}", f"is repeated, as {first!a} and as {city.name!a}")
        # A step's "to" or "at" must tell a city from a hex and from the hold.
        if is_label(city.name) or city.name == HOLD:
            faults.add(f"cities.{city.name}", f"a city's name may not be {HOLD!r} or look like a hex")
        occupancy.place(city.at, f"the city {city.name}", f"cities.{city.name}.at", faults)
    for factory in map.factories:
        occupancy.place(factory.at, f"a {factory.good} factory", f"factories.{factory.at}", faults)
    for index, link in enumerate(map.links):
        occupancy.add_link(link, f"links[{index}]", faults)
    faults.raise_any()
    return occupancy


def _check_rows(map: Map, faults: Faults) -> None:
    columns = {row: range(first, last + 1) for row, first, last in map.rows}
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
