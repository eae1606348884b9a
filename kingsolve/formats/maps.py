"""Reading and checking a map."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from kingsolve.formats import spelling
from kingsolve.formats.bundled_maps import bundled_map, bundled_map_names
from kingsolve.formats.definitions import LinkEntry, MapFile
from kingsolve.formats.faults import Faults, fault, validate
from kingsolve.formats.layout import is_layout, read_layout
from kingsolve.formats.salvage import read_on
from kingsolve.formats.sources import Source, open_part
from kingsolve.formats.terrain import survey
from kingsolve.game.hexes import axial, row_number
from kingsolve.game.limits import FEWEST_PLAYERS, MOST_PLAYERS
from kingsolve.game.map import City, Factory, Link, Map

_STAND_INS = {"name": "-", "wants": "food", "demand": 1, "factories": {}}


def read_map(source: Source | Map, players: int | None = None) -> Map:
    """A checked map from a bundled name, a file's path, a dict or a ``Map``.

    ``players`` picks the size of a bundled map that is put together by their number.
    """
    if players is not None:
        players, faults = spelling.whole(players), Faults("map")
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
    first, second = (spelling.city(name, cities) for name in entry.cities)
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
