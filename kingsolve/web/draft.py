"""A draft: a position with its map and edition, as the editor has them. It may break rules."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from kingsolve.formats.editions import EditionFile, read_edition, unchecked_edition
from kingsolve.formats.errors import Faults, Strict, validate
from kingsolve.formats.fields import Hex, Name
from kingsolve.formats.maps import grid
from kingsolve.formats.maps.grid import Board, Cell, CityCell, FactoryCell, Land, Point, Rail
from kingsolve.formats.maps.layout import is_layout, join, network_faults, placed_boards
from kingsolve.formats.maps.map import bundled_map, read_map
from kingsolve.formats.position_checks import check_rules
from kingsolve.formats.positions import PuzzleFile, unchecked_position
from kingsolve.formats.read import DATA, bundled_names, read_file
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.map import DIRECTIONS, Map, axial, is_label, label_at
from kingsolve.game.position import Demand, Position
from kingsolve.game.state import State, state_at
from kingsolve.web.store import Json, Store, new_id

FORMAT = "kingsolve-draft/1"

Part = Literal["position", "map", "edition"]


class DraftFile(Strict):
    format: Literal["kingsolve-draft/1"]
    title: str
    position: Json  # without its map and edition
    map: Json
    edition: Json


class _PlacedBoard(Strict):
    at: Hex
    board: Json


class _Layout(Strict):
    name: Name
    boards: list[_PlacedBoard]


class PlacedFault(NamedTuple):
    part: Part
    text: str
    field: str = ""
    hexes: Sequence[str] = ()


@dataclass(frozen=True)
class Draft:
    """Making one checks every type and range. What the parts say of each other is left to ``faults``."""

    title: str
    position_keys: Json
    map_keys: Json
    edition_keys: Json
    before: tuple["Draft", ...] = field(default=(), repr=False, compare=False)  # for undo; not stored

    def __post_init__(self) -> None:
        _ = self.position

    @classmethod
    def read(cls, keys: Json) -> "Draft":
        file = validate(DraftFile, keys, "draft")
        return cls(file.title, file.position, file.map, file.edition)

    @classmethod
    def of(cls, title: str, position: Position, map_keys: Json | None = None, **more: Any) -> "Draft":
        keys = position.to_dict() | {key: value for key, value in more.items() if value is not None}
        printed = {city.name: Demand(city.demand) for city in position.map.cities}
        keys["cities"] = {n: city for n, city in keys["cities"].items() if position.cities[n] != printed[n]}
        if position.phase == "planning" and not any(player.cards for player in position.players):
            keys.pop("to_move", None)
        del keys["map"], keys["edition"]
        return cls(title, keys, map_keys or keys_of(position.map), position.edition.to_dict())

    def to_dict(self) -> Json:
        parts = {"position": self.position_keys, "map": self.map_keys, "edition": self.edition_keys}
        return {"format": FORMAT, "title": self.title} | parts

    @cached_property
    def revision(self) -> str:
        return new_id(json.dumps(self.to_dict()))

    @cached_property
    def _map(self) -> tuple[Map, Sequence[Board], Sequence[PlacedFault]]:
        return _read_map(json.dumps(self.map_keys))

    @property
    def map(self) -> Map:
        return self._map[0]

    @property
    def boards(self) -> Sequence[Board]:
        return self._map[1]

    @cached_property
    def edition(self) -> Edition:
        return unchecked_edition(validate(EditionFile, self.edition_keys, ""))

    @cached_property
    def current_keys(self) -> Json:
        """The position's keys, without the cities and factories that were painted over."""
        keys, map = dict(self.position_keys), self.map
        places = {"factories": {f.at for f in map.factories}, "cities": {city.name for city in map.cities}}
        for key, known in places.items():
            if isinstance(entries := keys.get(key), dict):
                keys[key] = {name: entry for name, entry in entries.items() if name in known}
        return keys

    @cached_property
    def position(self) -> Position:
        """It must not reach a kernel: ``state`` is the checked form."""
        file = validate(PuzzleFile, self.current_keys | {"map": "", "edition": ""}, "")
        position = unchecked_position(file, self.edition, self.map, faults := Faults(""))
        faults.raise_any()
        return position

    @cached_property
    def faults(self) -> Sequence[PlacedFault]:
        """A position is checked only once its map and its edition are right."""
        found = [*self._map[2]]
        try:
            read_edition(self.edition)
        except BadInput as error:
            found += [PlacedFault("edition", f"{f.field}: {f.cause}", f.field) for f in error.faults]
        if not found:
            try:
                check_rules(self.position, Faults(""))
            except BadInput as error:
                found += [_placed(self.position, each.field, each.cause) for each in error.faults]
        return found

    def check(self, *parts: Part) -> None:
        if found := [fault for fault in self.faults if fault.part in parts]:
            raise BadInput(f"The {found[0].part} has a fault to mend first. {found[0].text}")

    @property
    def state(self) -> State:
        self.check("map", "edition", "position")
        return state_at(self.position, self.position_keys.get("objective"))


def load_draft(store: Store, id: str) -> Draft:
    with store.lock("drafts", id):
        return store.load("drafts", id, Draft.read)


def _placed(position: Position, field: str, cause: str) -> PlacedFault:
    words, places = field, {city.name: city.at for city in position.map.cities}
    hexes = [part for part in field.split(".") if is_label(part)]
    if found := re.fullmatch(r"players\[(\d)\]\.?(.*)", field):
        player = position.players[int(found[1])]
        what = "airship" if found[2] == "ship" else found[2].replace("depots.", "depot at ")
        words = f"{player.name}'s {what or 'pieces'}"
        hexes += [player.ship] if found[2] == "ship" and player.ship else []
    elif found := re.fullmatch(r"cities\.(.*?)(?:\.room)?", field):
        words, hexes = found[1], [at for name, at in places.items() if name == found[1]]
    elif found := re.match(r"tracks\[(\d+)\]", field):
        words, hexes = "Eva's link", [*position.tracks[int(found[1])].hexes]
    return PlacedFault("position", f"{words}: {cause}", field, hexes)


@lru_cache(maxsize=16)
def _read_map(text: str) -> tuple[Map, Sequence[Board], Sequence[PlacedFault]]:
    keys = json.loads(text)
    if not is_layout(keys):
        map = read_map(keys)
        return map, [_as_board(map)], ()
    layout, boards = validate(_Layout, keys, "map"), []
    for entry in layout.boards:
        board = grid.read_unfinished_board(entry.board, "", "board")
        boards.append(board.moved(board.first, axial(entry.at)))
    map = join(layout.name, boards)
    return map, boards, [*_map_faults(map, boards)]


def _map_faults(map: Map, boards: Sequence[Board]) -> Iterator[PlacedFault]:
    places = {city.name: city.at for city in map.cities}
    for board in boards:
        for point, cause in grid.rail_faults(board):
            yield PlacedFault("map", f"{label_at(*point)}: {cause}", hexes=[label_at(*point)])
    for cause, cities in network_faults(map):
        yield PlacedFault("map", cause[0].upper() + cause[1:], hexes=[places[name] for name in cities])
    try:
        read_map(map)
    except BadInput as error:
        for each in error.faults:
            hexes = [at for name, at in places.items() if each.field == f"cities.{name}"]
            yield PlacedFault("map", f"{each.field}: {each.cause}", each.field, hexes)


def _as_board(map: Map) -> Board:
    """A map that lists its links, as one board."""
    cells: dict[Point, Cell] = dict.fromkeys((axial(at) for at in map.hexes), Land())
    cells |= {axial(city.at): CityCell(city.name, city.wants, city.demand) for city in map.cities}
    cells |= {axial(factory.at): FactoryCell(factory.good) for factory in map.factories}
    places = {city.name: city.at for city in map.cities}
    for link in map.links:
        points = [axial(at) for at in (places[link.cities[0]], *link.hexes, places[link.cities[1]])]
        sides = [DIRECTIONS.index((b[0] - a[0], b[1] - a[1])) for a, b in pairwise(points)]
        for point, (entry, exit) in zip(points[1:-1], pairwise(sides), strict=True):
            cells[point] = Rail((grid.opposite(entry), exit))
    return Board(map.name, cells)


def layout_keys(name: str, boards: Sequence[Board]) -> Json:
    """The map's file, with every board written out as it lies."""
    return {"name": name, "boards": [{"at": label_at(*b.first), "board": grid.board_keys(b)} for b in boards]}


def keys_of(map: Map) -> Json:
    """A bundled map gets its boards back, so that each can be turned or moved."""
    if map.name in bundled_names("map") and bundled_map(map.name, None) == map:
        return layout_keys(*placed_boards(read_file(DATA / "maps" / f"{map.name}.toml"), None, map.name))
    return map.to_dict()
