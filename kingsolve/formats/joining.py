"""Boards that lie side by side, made into one map."""

from collections.abc import Iterator, Mapping, Sequence

from kingsolve.formats.grid import Board, Cell, Point, Rail, Town, Works, beside, opposite, reading_order
from kingsolve.game.hexes import label_at, row_letters
from kingsolve.game.map import City, Factory, Link, Map


def join(name: str, boards: Sequence[Board]) -> Map:
    """The map of boards that do not overlap, and lie in row A, column 1 or beyond."""
    cells = {point: cell for board in boards for point, cell in board.cells.items()}
    cells = {point: cells[point] for point in sorted(cells, key=reading_order)}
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
            if isinstance(cell, Town)
        ),
        factories=tuple(
            Factory(label_at(*point), cell.good) for point, cell in cells.items() if isinstance(cell, Works)
        ),
        links=tuple(_links(cells)),
    )


def _links(cells: Mapping[Point, Cell]) -> Iterator[Link]:
    """Every track from one city to another. Any other rail is in no link, and so is open land."""
    done: set[Point] = set()
    for start, town in cells.items():
        if not isinstance(town, Town):
            continue
        done.add(start)
        for side in range(6):
            track, end = _follow(cells, start, side)
            if track and end not in done and isinstance(other := cells.get(end), Town):
                yield Link((town.name, other.name), tuple(label_at(*point) for point in track))


def _follow(cells: Mapping[Point, Cell], start: Point, side: int) -> tuple[list[Point], Point]:
    """The rail hexes that run on from this side of a city, and the first hex that does not."""
    track = []
    point = beside(start, side)
    while isinstance(rail := cells.get(point), Rail) and opposite(side) in rail.sides:
        track.append(point)
        side = rail.sides[1 - rail.sides.index(opposite(side))]
        point = beside(point, side)
    return track, point
