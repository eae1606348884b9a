"""A map written as a layout: boards, with their places and rotations."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from kingsolve.formats import normalize
from kingsolve.formats.errors import Faults, Strict, fault
from kingsolve.formats.fields import LAST_COLUMN, LONGEST_NAME, Whole, lenient
from kingsolve.formats.maps import grid
from kingsolve.formats.maps.grid import (
    Board,
    Cell,
    CityCell,
    FactoryCell,
    Point,
    Rail,
    cells_of,
    neighbor,
    opposite,
)
from kingsolve.formats.read import bundled_names, named_path, read_file, refuse_stream
from kingsolve.game import limits
from kingsolve.game.map import City, Factory, Link, Map, axial, is_label, label_at, row_letters, row_number
from kingsolve.game.names import GOODS
from kingsolve.game.text import show, unknown

# Automatic placement: large boards go in fixed slots, and edge boards in the notches between them.
# Do not change it: a map name such as ``lakes-1+gulf-1`` must always mean the same map.

# A large board is a hexagon with sides of 4 and 5 hexes in turn. Here its first hex is at the first corner.
OUTLINE = frozenset((q, r) for q in range(-1, 7) for r in range(8) if 3 <= q + r <= 10)
_CORNERS = ((3, 0), (6, 0), (6, 4), (3, 7), (-1, 7), (-1, 4))

# The steps to the boards around one, clockwise. Corner k meets the boards k and k + 1.
_AROUND = ((-4, -4), (4, -8), (8, -4), (4, 4), (-4, 8), (-8, 4))

_SLOTS = ((0, 0), *_AROUND)
_MAX_ARRANGED = len(_SLOTS)

# In sixths of a turn. They point each board's rail spur and rim city at an edge board.
_SLOT_ROTATIONS = (0, 2, 4, 4, 0, 0, 2)

_EDGES = ("cape-1", "delta-1", "harbor-1", "marsh-1", "ridge-1", "shore-1")


def is_large(board: Board) -> bool:
    """Whether the board has the outline of the bundled large boards."""
    return board.moved(board.first, _CORNERS[0]).cells.keys() == OUTLINE


def arrange(large: Sequence[Board]) -> list[Board]:
    """One to seven large boards and their edge boards, laid from row A and column 1 on."""
    slots = _SLOTS[: len(large)]
    large = [board.rotated(sixths) for board, sixths in zip(large, _SLOT_ROTATIONS, strict=False)]
    boards = [
        board.moved(board.first, _add(slot, _CORNERS[0])) for board, slot in zip(large, slots, strict=True)
    ]
    spare = [grid.bundled_board(name) for name in _EDGES]
    for tip, sixths in _notches(slots):
        made = Counter(good for board in boards for good in _goods(board))
        # The scarcest good first: a large board makes only four of the five.
        edge = min(spare, key=lambda board: min(made[good] for good in _goods(board)))
        placed = edge.moved(edge.first, (0, 0)).rotated(sixths).moved((0, 0), tip)
        if all(board.cells.keys().isdisjoint(placed.cells) for board in boards):
            boards.append(placed)
            spare.remove(edge)
    points = [point for board in boards for point in board.cells]
    top = min(r for _, r in points)
    left = min(q + (r - top) // 2 for q, r in points)
    return [board.moved((left, top), (1, 0)) for board in boards]


def _notches(slots: Sequence[Point]) -> Iterator[tuple[Point, int]]:
    """Yield each corner of an empty slot that meets two boards, with the rotation of an edge board there."""
    if len(slots) == 1:
        yield _add(_AROUND[4], _CORNERS[0]), 0  # no notch, but the fifth good is still needed
    empty = sorted({_add(slot, step) for slot in slots for step in _AROUND}.difference(slots))
    # Edge boards close loops in the odd corners, so these come first where two would overlap.
    for corner in (1, 3, 5, 0, 2, 4):
        for slot in empty:
            if _add(slot, _AROUND[corner]) in slots and _add(slot, _AROUND[(corner + 1) % 6]) in slots:
                yield _add(slot, _CORNERS[corner]), corner


def _goods(board: Board) -> list[str]:
    return [cell.good for cell in board.cells.values() if isinstance(cell, FactoryCell)]


def _add(one: Point, other: Point) -> Point:
    return one[0] + other[0], one[1] + other[1]


def join(name: str, boards: Sequence[Board]) -> Map:
    """The map of boards that do not overlap, and lie in row A, column 1 or beyond."""
    cells = cells_of(boards)
    cells = {point: cells[point] for point in sorted(cells, key=grid.reading_order)}
    spans: dict[int, tuple[int, int]] = {}
    for q, r in cells:
        spans[r] = (spans[r][0] if r in spans else q, q)
    return Map(
        name=name,
        rows=tuple((row_letters(r), first + r // 2, last + r // 2) for r, (first, last) in spans.items()),
        holes=tuple(
            label_at(q, r)
            for r, (first, last) in spans.items()
            for q in range(first, last)
            if (q, r) not in cells
        ),
        cities=tuple(
            City(cell.name, label_at(*point), cell.wants, cell.demand)
            for point, cell in cells.items()
            if isinstance(cell, CityCell)
        ),
        factories=tuple(
            Factory(label_at(*point), cell.good)
            for point, cell in cells.items()
            if isinstance(cell, FactoryCell)
        ),
        links=tuple(_links(cells)),
    )


def _links(cells: Mapping[Point, Cell]) -> Iterator[Link]:
    """Yield every track from one city to another. Any other rail counts as open land."""
    done: set[Point] = set()
    for start, city in cells.items():
        if not isinstance(city, CityCell):
            continue
        done.add(start)
        for side in range(6):
            track, end = _follow(cells, start, side)
            if track and end not in done and isinstance(other := cells.get(end), CityCell):
                yield Link((city.name, other.name), tuple(label_at(*point) for point in track))


def _follow(cells: Mapping[Point, Cell], start: Point, side: int) -> tuple[list[Point], Point]:
    """Follow the rail from one side of a city. Return its hexes, and the first hex past its end."""
    track = []
    point = neighbor(start, side)
    while isinstance(rail := cells.get(point), Rail) and opposite(side) in rail.sides:
        track.append(point)
        side = rail.sides[1 - rail.sides.index(opposite(side))]
        point = neighbor(point, side)
    return track, point


_MAX_BOARDS = 64
_ROTATIONS = (0, 60, 120, 180, 240, 300)
# The last hex that has a label is ZZ999.
_LAST_ROW = row_number("ZZ")


class _Entry(Strict):
    board: Any
    at: str | None = None
    rotation: Whole = 0


def _as_entries(boards: object) -> object:
    """A name or a path alone is short for ``{"board": name}``."""
    return (
        [b if isinstance(b, dict) else {"board": b} for b in boards] if isinstance(boards, list) else boards
    )


class Layout(Strict):
    name: str = ""
    boards: Annotated[list[_Entry], Field(min_length=1, max_length=_MAX_BOARDS), lenient(_as_entries)]


def is_layout(data: Mapping[str, Any]) -> bool:
    return any(normalize.word(key, ["boards"]) == "boards" for key in data)


def read_layout(data: dict[str, Any], folder: Path | None, origin: str) -> Map:
    """The map that a layout describes, if a game can be played on it. Paths start from the folder."""
    map_, faults = assemble(data, folder, origin), Faults(origin)
    for cause, _ in network_faults(map_):
        faults.add("boards", cause)
    faults.raise_any()
    return map_


def network_faults(map_: Map) -> list[tuple[str, list[str]]]:
    """Each disconnected part of the rail network with its cities, and each good not made or not wanted."""
    import networkx  # it takes longer than loading a map, and most runs never need it

    rail: networkx.Graph[str] = networkx.Graph()
    rail.add_nodes_from(city.name for city in map_.cities)
    rail.add_edges_from(link.cities for link in map_.links)
    parts = sorted(networkx.connected_components(rail), key=len, reverse=True)
    cut_off = [sorted(part) for part in parts[1:]]
    missing = [f"no factory makes {good}" for good in GOODS if all(f.good != good for f in map_.factories)]
    missing += [f"no city wants {good}" for good in GOODS if all(c.wants != good for c in map_.cities)]
    faults = [(f"no rail leads from {min(parts[0])} to {', '.join(part)}", part) for part in cut_off]
    return faults + [(cause, []) for cause in missing]


def assemble(data: dict[str, Any], folder: Path | None, origin: str) -> Map:
    """As ``read_layout``, without the check of the rail network and the goods."""
    return join(*placed_boards(data, folder, origin))


def placed_boards(data: dict[str, Any], folder: Path | None, origin: str) -> tuple[str, list[Board]]:
    """A layout's name, and its boards where they lie on the map."""
    layout = normalize.validate_lenient(Layout, data, origin)
    for entry in layout.boards:
        entry.at = normalize.label(entry.at)
    faults = Faults(origin)
    _check_entries(layout.boards, faults)
    faults.raise_any()
    boards = [_board(entry.board, index, folder, origin) for index, entry in enumerate(layout.boards)]
    name = layout.name or "+".join(board.name for board in boards)[:LONGEST_NAME]
    if (count := sum(len(board.cells) for board in boards)) > limits.HEXES:
        raise fault(origin, "boards", f"have {count:,} hexes, and a map may have at most {limits.HEXES:,}")
    _check_cities(boards, faults)
    boards = [board.rotated(entry.rotation // 60) for board, entry in zip(boards, layout.boards, strict=True)]
    places = [axial(entry.at) for entry in layout.boards if entry.at is not None]
    if places:
        boards = [board.moved(board.first, place) for board, place in zip(boards, places, strict=True)]
        _check_places(boards, faults)
        _check_gaps(boards, faults)
    else:
        _check_fit(boards, faults)
    faults.raise_any()
    return name, boards if places else arrange(boards)


def _board(source: object, index: int, folder: Path | None, origin: str) -> Board:
    field = f"boards[{index}].board"
    if isinstance(source, Mapping):
        return grid.read_board(source, f"{origin}: {field}", f"board {index + 1}")
    if not isinstance(source, str):
        raise fault(origin, field, f"must be a bundled name, a path or a board, not {show(source)}")
    if source in bundled_names("board"):
        return grid.bundled_board(source)
    if not source.lower().endswith((".toml", ".json")):
        what = "a bundled board or a .toml or .json file"
        raise fault(origin, field, unknown(source, what, bundled_names("board")))
    path = Path(folder or "", source)
    refuse_stream(os.fspath(path), f"{origin}: {field}")
    return grid.read_board(read_file(named_path(path, "board")), str(path), path.stem)


def _check_entries(entries: list[_Entry], faults: Faults) -> None:
    placed = any(entry.at is not None for entry in entries)
    for index, entry in enumerate(entries):
        if entry.at is None:
            if placed:
                faults.add(f"boards[{index}].at", "is missing; give a place to every board or to none")
        elif not is_label(entry.at):
            faults.add(f"boards[{index}].at", f"must be a hex such as 'C5', not {show(entry.at)}")
        if entry.rotation not in _ROTATIONS:
            wanted = "0, 60, 120, 180, 240 or 300 degrees"
            faults.add(f"boards[{index}].rotation", f"must be {wanted}, not {show(entry.rotation)}")


def _check_cities(boards: list[Board], faults: Faults) -> None:
    board_of: dict[str, int] = {}
    for index, board in enumerate(boards):
        names = [cell.name for cell in board.cells.values() if isinstance(cell, CityCell)]
        if repeated := [name for name in names if board_of.setdefault(name, index) != index]:
            other = _title(boards, board_of[repeated[0]])
            faults.add(f"boards[{index}]", f"the city {show(repeated[0])} is already on {other}")


def _check_places(boards: list[Board], faults: Faults) -> None:
    owners: dict[Point, int] = {}
    for index, board in enumerate(boards):
        field, name = f"boards[{index}].at", show(board.name)
        columns = [q + r // 2 for q, r in board.cells]
        if min(columns) < 1:
            faults.add(field, f"{name} reaches left of column 1; move it {1 - min(columns)} to the right")
        elif max(columns) > LAST_COLUMN or max(r for _, r in board.cells) > _LAST_ROW:
            faults.add(field, f"{name} reaches past row ZZ or column {LAST_COLUMN}")
        elif shared := [point for point in board.cells if owners.setdefault(point, index) != index]:
            faults.add(
                field, f"{name} overlaps {_title(boards, owners[shared[0]])} at {label_at(*shared[0])}"
            )


def _check_gaps(boards: list[Board], faults: Faults) -> None:
    """Count the holes between the boards before a map would list them all."""
    rows: dict[int, set[int]] = {}
    for board in boards:
        for q, r in board.cells:
            rows.setdefault(r, set()).add(q)
    if (holes := sum(max(row) - min(row) + 1 - len(row) for row in rows.values())) > limits.HOLES:
        faults.add(
            "boards", f"leave {holes:,} holes between them, and a map may have at most {limits.HOLES:,}"
        )


def _check_fit(boards: list[Board], faults: Faults) -> None:
    if len(boards) > _MAX_ARRANGED:
        faults.add("boards", f"at most {_MAX_ARRANGED} can go without a place, not {len(boards)}")
    for index, board in enumerate(boards):
        if not is_large(board):
            cause = (
                "as it lies, it lacks the outline of a bundled large board (rows of 4 5 6 7 8 7 6 5 hexes)"
            )
            faults.add(f"boards[{index}]", f"{show(board.name)} needs a place (at) in a layout: {cause}")


def _title(boards: list[Board], index: int) -> str:
    return f"boards[{index}] ({show(boards[index].name)})"
