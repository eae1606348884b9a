"""Places for large boards that were given none, with edge boards in the notches between them.

Map names such as ``lakes-1+gulf-1`` never change their meaning, so neither may anything here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from kingsolve.formats.grid import Board, Point, Works, bundled_board

# A large board is a hexagon with sides of 4 and 5 hexes in turn. Here its first hex is at the first corner.
_OUTLINE = frozenset((q, r) for q in range(-1, 7) for r in range(8) if 3 <= q + r <= 10)
_CORNERS = ((3, 0), (6, 0), (6, 4), (3, 7), (-1, 7), (-1, 4))

# The steps to the boards around one, clockwise. Corner k meets the boards k and k + 1.
_AROUND = ((-4, -4), (4, -8), (8, -4), (4, 4), (-4, 8), (-8, 4))

_SLOTS = ((0, 0), *_AROUND)
MOST_BOARDS = len(_SLOTS)

# Sixths of a turn for the board in each slot. They face its spur and its city on the rim to an edge board.
_TURNS = (0, 2, 4, 4, 0, 0, 2)

_EDGES = ("cape-1", "delta-1", "harbor-1", "marsh-1", "ridge-1", "shore-1")


def is_large(board: Board) -> bool:
    """Whether the board has the outline of the bundled large boards."""
    return board.moved(board.first, _CORNERS[0]).cells.keys() == _OUTLINE


def arrange(large: Sequence[Board]) -> list[Board]:
    """One to seven large boards and their edge boards, laid from row A and column 1 on."""
    slots = _SLOTS[: len(large)]
    large = [board.turned(sixths) for board, sixths in zip(large, _TURNS, strict=False)]
    boards = [
        board.moved(board.first, _add(slot, _CORNERS[0])) for board, slot in zip(large, slots, strict=True)
    ]
    spare = [bundled_board(name) for name in _EDGES]
    for tip, sixths in _notches(slots):
        made = Counter(good for board in boards for good in _goods(board))
        # The scarcest good first: a large board makes only four of the five.
        edge = min(spare, key=lambda board: min(made[good] for good in _goods(board)))
        placed = edge.moved(edge.first, (0, 0)).turned(sixths).moved((0, 0), tip)
        if all(board.cells.keys().isdisjoint(placed.cells) for board in boards):
            boards.append(placed)
            spare.remove(edge)
    points = [point for board in boards for point in board.cells]
    top = min(r for _, r in points)
    left = min(q + (r - top) // 2 for q, r in points)
    return [board.moved((left, top), (1, 0)) for board in boards]


def _notches(slots: Sequence[Point]) -> Iterator[tuple[Point, int]]:
    """Each corner of an empty slot that meets two boards: its hex, and how far an edge board turns to fit."""
    if len(slots) == 1:
        yield _add(_AROUND[4], _CORNERS[0]), 0  # no notch, but the fifth good is still needed
    empty = sorted({_add(slot, step) for slot in slots for step in _AROUND}.difference(slots))
    # Edge boards close loops in the odd corners, so these come first where two would overlap.
    for corner in (1, 3, 5, 0, 2, 4):
        for slot in empty:
            if _add(slot, _AROUND[corner]) in slots and _add(slot, _AROUND[(corner + 1) % 6]) in slots:
                yield _add(slot, _CORNERS[corner]), corner


def _goods(board: Board) -> list[str]:
    return [cell.good for cell in board.cells.values() if isinstance(cell, Works)]


def _add(one: Point, other: Point) -> Point:
    return one[0] + other[0], one[1] + other[1]
