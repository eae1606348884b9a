"""Painting on a map's boards, and moving them. Each function returns new boards, and changes none."""

import math
from collections.abc import Mapping, Sequence
from itertools import count, pairwise

from kingsolve.draw.board import pixels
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
    reading_order,
)
from kingsolve.game.errors import BadInput
from kingsolve.game.map import DIRECTIONS, label_at

_SIDES = range(6)
_RAIL_BONUS = 2  # in shared edges, for each rail that runs on into the next board


def ring(cells: Mapping[Point, Cell]) -> list[Point]:
    """The places that touch the map from outside."""
    around = {neighbor(point, side) for point in cells for side in _SIDES}
    return sorted(around.difference(cells), key=reading_order)


def free_city_name(boards: Sequence[Board]) -> str:
    names = {cell.name for cell in cells_of(boards).values() if isinstance(cell, CityCell)}
    return next(name for number in count(1) if (name := f"City {number}") not in names)


def painted(boards: Sequence[Board], changes: Mapping[Point, Cell | None]) -> list[Board]:
    """None removes a hex. A new hex joins the board that it touches most."""
    parts = [dict(board.cells) for board in boards]
    for point, cell in changes.items():
        around = [point] * 7 + [neighbor(point, side) for side in _SIDES]
        owner = max(parts, key=lambda cells: sum(each in cells for each in around))
        if not any(each in owner for each in around):
            raise BadInput("A new hex must touch a board.")
        if cell is None:
            owner.pop(point, None)
        else:
            owner[point] = cell
    return [Board(board.name, cells) for board, cells in zip(boards, parts, strict=True) if cells]


def with_rail(boards: Sequence[Board], corners: Sequence[Point]) -> list[Board]:
    """Lay rail in straight lines from corner to corner. Cities stay, and loose ends point straight on."""
    cells, points = cells_of(boards), [corners[0]]
    for corner in corners[1:]:
        while points[-1] != corner:
            around = (neighbor(points[-1], side) for side in _SIDES)
            points.append(min(around, key=lambda point: math.dist(pixels(*point), pixels(*corner))))
    sides = [DIRECTIONS.index((b[0] - a[0], b[1] - a[1])) for a, b in pairwise(points)]
    changes: dict[Point, Cell | None] = {}
    for point, (entry, exit) in zip(points, pairwise([*sides[:1], *sides, *sides[-1:]]), strict=False):
        if isinstance(cells.get(point), FactoryCell):
            raise BadInput(f"Rail cannot cross the factory at {label_at(*point)}. Click a hex beside it.")
        if point in cells and not isinstance(cells[point], CityCell):
            if point in changes or exit == opposite(entry):
                raise BadInput(f"Rail cannot pass {label_at(*point)} twice.")
            changes[point] = Rail((opposite(entry), exit))
    return painted(boards, changes)


def fitted(board: Board, others: Sequence[Board], over: Point | None = None) -> Board | None:
    """The board where it fits the others best, covering ``over`` if that is given. None if it cannot."""
    cells = cells_of(others)
    if not cells:
        return board
    targets = ring(cells) if over is None else [over]
    shifts = {(to[0] - point[0], to[1] - point[1]) for to in targets for point in board.cells}
    free = [s for s in sorted(shifts) if not any((q + s[0], r + s[1]) in cells for q, r in board.cells)]
    rim = [(p, side) for p in board.cells for side in _SIDES if neighbor(p, side) not in board.cells]
    middle, aim = pixels(*centre_of(board.cells)), pixels(*(over or centre_of(cells)))

    def fit(shift: Point) -> tuple[int, float]:
        score, (x, y) = 0, pixels(*shift)
        for (q, r), side in rim:
            if other := cells.get(neighbor((q + shift[0], r + shift[1]), side)):
                score += 1 + _RAIL_BONUS * _connects(board.cells[q, r], side, other)
        return score, -math.dist((middle[0] + x, middle[1] + y), aim)

    return board.moved((0, 0), max(free, key=fit)) if free else None


def _connects(cell: Cell, side: int, other: Cell) -> bool:
    ends = (cell, side), (other, opposite(side))
    is_open = all(isinstance(c, CityCell) or (isinstance(c, Rail) and s in c.sides) for c, s in ends)
    return is_open and (isinstance(cell, Rail) or isinstance(other, Rail))


def centre_of(cells: Mapping[Point, Cell]) -> Point:
    """The hex that is nearest to the middle."""
    middle = pixels(*(sum(axis) / len(cells) for axis in zip(*cells, strict=True)))
    return min(cells, key=lambda point: math.dist(pixels(*point), middle))


def turned(board: Board, others: Sequence[Board], sixths: int) -> Board:
    """Turned in its place, and further if need be: a large board fits its gap only by thirds."""
    centre = centre_of(board.cells)
    for times in range(1, 6):
        candidate = board.moved(centre, (0, 0)).rotated(times * sixths % 6).moved((0, 0), centre)
        if found := fitted(candidate, others, centre):
            return found
    raise BadInput("The board has no room to turn. Move it clear first.")


def from_first_hex(boards: Sequence[Board]) -> list[Board]:
    """The boards moved together, if need be, so that none lies above row A or left of column 1."""
    points = cells_of(boards)
    top = min(0, *(r for _, r in points))
    left = min(1, *(q + (r - top) // 2 for q, r in points))
    return [board.moved((left, top), (1, 0)) for board in boards]
