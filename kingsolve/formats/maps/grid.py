"""One board, typed as a text grid."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from kingsolve.formats import normalize
from kingsolve.formats.errors import Faults, Strict, fault
from kingsolve.formats.fields import Name, Room, table
from kingsolve.formats.normalize import validate_lenient
from kingsolve.formats.read import DATA, read_file
from kingsolve.game import limits
from kingsolve.game.map import DIRECTIONS, label_at
from kingsolve.game.names import GOODS
from kingsolve.game.text import nearest, show

SIDES = ("e", "se", "sw", "w", "nw", "ne")  # in the order of DIRECTIONS
DEFAULT_DEMAND = 5
FACTORY_WORDS = dict(zip(GOODS, ("chem", "food", "lux", "mach", "tex"), strict=True))

_NO_HEX = "-"
_MAX_ROWS = 100
_MAX_COLUMNS = 100

Point = tuple[int, int]  # axial coordinates


@dataclass(frozen=True)
class Land:
    pass


@dataclass(frozen=True)
class CityCell:
    name: str
    wants: str
    demand: int


@dataclass(frozen=True)
class FactoryCell:
    good: str


@dataclass(frozen=True)
class Rail:
    sides: tuple[int, int]  # where the track leaves the hex, as indices of DIRECTIONS


Cell = Land | CityCell | FactoryCell | Rail

_WORDS: dict[str, Cell] = {
    ".": Land(),
    **{good[:length]: FactoryCell(good) for good in GOODS for length in range(3, len(good) + 1)},
    **{f"{SIDES[a]}-{SIDES[b]}": Rail((a, b)) for a in range(6) for b in range(6) if a != b},
}


def neighbor(point: Point, side: int) -> Point:
    step = DIRECTIONS[side]
    return point[0] + step[0], point[1] + step[1]


def opposite(side: int) -> int:
    return (side + 3) % 6


def reading_order(point: Point) -> Point:
    return point[1], point[0]


@dataclass(frozen=True)
class Board:
    name: str
    cells: Mapping[Point, Cell]

    @property
    def first(self) -> Point:
        """The leftmost hex of the top row."""
        return min(self.cells, key=reading_order)

    def rotated(self, sixths: int) -> "Board":
        """The board rotated clockwise about the point (0, 0)."""
        cells = {}
        for (q, r), cell in self.cells.items():
            for _ in range(sixths):
                q, r = -r, q + r
            if isinstance(cell, Rail):
                cell = Rail(((cell.sides[0] + sixths) % 6, (cell.sides[1] + sixths) % 6))
            cells[q, r] = cell
        return Board(self.name, cells)

    def moved(self, source: Point, target: Point) -> "Board":
        """The board translated so that ``source`` lands on ``target``."""
        dq, dr = target[0] - source[0], target[1] - source[1]
        return Board(self.name, {(q + dq, r + dr): cell for (q, r), cell in self.cells.items()})


def cells_of(boards: Iterable[Board]) -> dict[Point, Cell]:
    return {point: cell for board in boards for point, cell in board.cells.items()}


def _check_text(grid: object) -> object:
    """Report a wrong type once. Pydantic would report it for each side of the union."""
    if not all(isinstance(line, str) for line in (grid if isinstance(grid, list) else [grid])):
        raise ValueError(f"must be text or a list of lines of text, not {show(grid)}")
    return grid


class _City(Strict):
    name: Name
    wants: str
    demand: Room = DEFAULT_DEMAND


class _Board(Strict):
    name: str = ""
    grid: Annotated[str | list[str], BeforeValidator(_check_text)]
    cities: Annotated[dict[str, _City], Field(max_length=limits.CITIES), table(null={})] = Field({})


def read_board(data: object, origin: str, name: str) -> Board:
    """Return the board that the data describes. ``name`` is used if it has none."""
    board, faults = read_unfinished_board(data, origin, name), Faults(origin)
    for point, cause in rail_faults(board):
        faults.add(_place(point), cause)
    faults.raise_any()
    return board


def read_unfinished_board(data: object, origin: str, name: str) -> Board:
    """The same, but its rail may end anywhere."""
    model = validate_lenient(_Board, data, origin)
    faults = Faults(origin)
    words = _words(model.grid, origin)
    city_cells = _city_cells(model.cities, Counter(words.values()), faults)
    cells: dict[Point, Cell] = {}
    for point, word in words.items():
        if cell := city_cells.get(word) or _cell(word):
            cells[point] = cell
        else:
            choices = "'.', '-', a good, a key of cities, or rail such as 'w-ne'"
            near = nearest(word, (*GOODS, *(good[:4] for good in GOODS)))
            advice = f"; did you mean {near!r}?" if near else ""
            faults.add(_place(point), f"{show(word)} is not one of {choices}{advice}")
    faults.raise_any()
    return Board(model.name or name, cells)


def board_keys(board: Board) -> dict[str, Any]:
    """The board in its file format."""
    top = board.first[1]
    left = min(q + (r - top) // 2 for q, r in board.cells)
    cells = board.moved((left, top), (1, 0)).cells
    rows: list[list[str]] = [[] for _ in range(max(r for _, r in cells) + 1)]
    cities: dict[str, Any] = {}
    for q, r in sorted(cells, key=reading_order):
        match cell := cells[q, r]:
            case CityCell():
                cities[word := str(len(cities) + 1)] = dict(vars(cell))
            case FactoryCell(good):
                word = FACTORY_WORDS[good]
            case Rail(sides):
                word = "-".join(SIDES[side] for side in sides)
            case _:
                word = "."
        rows[r] += [_NO_HEX] * (q + r // 2 - 1 - len(rows[r])) + [word]
    lines = ("   " * (r % 2) + "".join(f"{w:^6}" for w in row or [_NO_HEX]) for r, row in enumerate(rows))
    return {"name": board.name, "grid": [line.rstrip() for line in lines], "cities": cities}


@cache
def bundled_board(name: str) -> Board:
    """The board with this name, which is one of ``bundled_names("board")``."""
    return read_board(read_file(DATA / "boards" / f"{name}.toml"), name, name)


def _cell(word: str) -> Cell | None:
    return _WORDS.get(normalize.word(word, GOODS).lower())


def _words(grid: str | list[str], origin: str) -> dict[Point, str]:
    """Return the word typed for each hex. Spacing is ignored, so an untidy grid cannot shift a hex."""
    lines = grid.splitlines() if isinstance(grid, str) else grid
    rows = [line.split() for line in islice(filter(str.strip, lines), _MAX_ROWS + 1)]
    if len(rows) > _MAX_ROWS or any(len(row) > _MAX_COLUMNS for row in rows):
        raise fault(origin, "grid", f"may have at most {_MAX_ROWS} rows and {_MAX_COLUMNS} columns")
    words = {
        (column - r // 2, r): word
        for r, row in enumerate(rows)
        for column, word in enumerate(row, 1)
        if word != _NO_HEX
    }
    if not 0 < len(words) <= limits.HEXES:
        raise fault(origin, "grid", f"must have from 1 to {limits.HEXES:,} hexes, not {len(words):,}")
    return words


def _city_cells(cities: dict[str, _City], uses: Counter[str], faults: Faults) -> dict[str, CityCell]:
    city_cells: dict[str, CityCell] = {}
    for key, city in cities.items():
        wants = normalize.word(city.wants, GOODS)
        faults.among(f"cities.{key}.wants", wants, "a good", GOODS)
        if key == _NO_HEX or _cell(key):
            faults.add(f"cities.{key}", "this key means something else in a grid; use a number")
            continue
        if uses[key] != 1:
            faults.add(f"cities.{key}", f"must be in the grid once, not {uses[key]} times")
        if any(other.name == city.name for other in city_cells.values()):
            faults.add(f"cities.{key}.name", f"another city is also called {show(city.name)}")
        city_cells[key] = CityCell(city.name, wants, city.demand)
    return city_cells


def rail_faults(board: Board) -> Iterator[tuple[Point, str]]:
    """Rail that ends inside the board: it is a typo that would silently lose a link."""
    cells = board.cells
    for point, cell in cells.items():
        for side in cell.sides if isinstance(cell, Rail) else ():
            ahead = neighbor(point, side)
            match cells.get(ahead):
                case Land():
                    cause = "is open land"
                case FactoryCell():
                    cause = "is a factory"
                case Rail(sides) if opposite(side) not in sides:
                    cause = f"has no rail on its {SIDES[opposite(side)]} side"
                case _:
                    continue
            yield point, f"the rail runs {SIDES[side]} to {label_at(*ahead)}, which {cause}"


def _place(point: Point) -> str:
    q, r = point
    return f"grid, row {r + 1}, column {q + r // 2} ({label_at(q, r)})"
