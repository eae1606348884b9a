"""A map written as a layout: boards, with their places and rotations."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from kingsolve.formats import jigsaw, spelling
from kingsolve.formats.faults import Faults, Strict, fault
from kingsolve.formats.fields import LAST_COLUMN, LONGEST_NAME
from kingsolve.formats.files import read_file
from kingsolve.formats.grid import Board, Point, Town, bundled_board, bundled_board_names, read_board
from kingsolve.formats.joining import join
from kingsolve.formats.named import named_path
from kingsolve.formats.sources import refuse_stream
from kingsolve.formats.typed import read_typed, with_keys_of
from kingsolve.game import limits
from kingsolve.game.hexes import axial, is_label, label_at, row_number
from kingsolve.game.map import Map
from kingsolve.game.network import network_faults
from kingsolve.game.text import show, unknown

_MOST_BOARDS = 64
_ROTATIONS = (0, 60, 120, 180, 240, 300)
# The last hex that has a label is ZZ999.
_LAST_ROW = row_number("ZZ")


class _Entry(Strict):
    board: Any
    at: str | None = None
    rotation: int = 0


class Layout(Strict):
    name: str = ""
    boards: list[_Entry] = Field(min_length=1, max_length=_MOST_BOARDS)


def is_layout(data: Mapping[str, Any]) -> bool:
    return any(spelling.word(key, ["boards"]) == "boards" for key in data)


def read_layout(data: dict[str, Any], folder: Path | None, origin: str) -> Map:
    """The map that a layout describes, if a game can be played on it. Paths start from the folder."""
    map_ = assemble(data, folder, origin)
    faults = Faults(origin)
    for cause in network_faults(map_):
        faults.add("boards", cause)
    faults.raise_any()
    return map_


def assemble(data: dict[str, Any], folder: Path | None, origin: str) -> Map:
    """As ``read_layout``, without the check of the rail network and the goods."""
    data = with_keys_of(Layout, data, origin)
    if isinstance(listed := data.get("boards"), list | tuple):
        data = {**data, "boards": [item if isinstance(item, Mapping) else {"board": item} for item in listed]}
    layout = read_typed(Layout, data, origin)
    for entry in layout.boards:
        entry.at = spelling.label(entry.at)
    faults = Faults(origin)
    _check_entries(layout.boards, faults)
    faults.raise_any()
    files: dict[Path, Board] = {}
    boards = [_board(entry.board, index, folder, origin, files) for index, entry in enumerate(layout.boards)]
    name = layout.name or "+".join(board.name for board in boards)[:LONGEST_NAME]
    if (count := sum(len(board.cells) for board in boards)) > limits.HEXES:
        raise fault(origin, "boards", f"have {count:,} hexes, and a map may have at most {limits.HEXES:,}")
    _check_cities(boards, faults)
    boards = [board.turned(entry.rotation // 60) for board, entry in zip(boards, layout.boards, strict=True)]
    places = [axial(entry.at) for entry in layout.boards if entry.at is not None]
    if places:
        boards = [board.moved(board.first, place) for board, place in zip(boards, places, strict=True)]
        _check_places(boards, faults)
        _check_gaps(boards, faults)
    else:
        _check_fit(boards, faults)
    faults.raise_any()
    return join(name, boards if places else jigsaw.arrange(boards))


def _board(source: object, index: int, folder: Path | None, origin: str, files: dict[Path, Board]) -> Board:
    field = f"boards[{index}].board"
    if isinstance(source, Mapping):
        return read_board(source, f"{origin}: {field}", f"board {index + 1}")
    if not isinstance(source, str):
        raise fault(origin, field, f"must be a bundled name, a path or a board, not {show(source)}")
    if source in bundled_board_names():
        return bundled_board(source)
    if not source.lower().endswith((".toml", ".json")):
        what = "a bundled board or a .toml or .json file"
        raise fault(origin, field, unknown(source, what, bundled_board_names()))
    path = Path(folder or "", source)
    refuse_stream(os.fspath(path), f"{origin}: {field}")
    if path not in files:
        files[path] = read_board(read_file(named_path(path, "board")), str(path), path.stem)
    return files[path]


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
    homes: dict[str, int] = {}
    for index, board in enumerate(boards):
        names = [cell.name for cell in board.cells.values() if isinstance(cell, Town)]
        if repeated := [name for name in names if homes.setdefault(name, index) != index]:
            other = _title(boards, homes[repeated[0]])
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
    """A map lists what lies between the boards as holes, so they are counted before it is made."""
    rows: dict[int, set[int]] = {}
    for board in boards:
        for q, r in board.cells:
            rows.setdefault(r, set()).add(q)
    if (holes := sum(max(row) - min(row) + 1 - len(row) for row in rows.values())) > limits.HOLES:
        faults.add(
            "boards", f"leave {holes:,} holes between them, and a map may have at most {limits.HOLES:,}"
        )


def _check_fit(boards: list[Board], faults: Faults) -> None:
    if len(boards) > jigsaw.MOST_BOARDS:
        faults.add("boards", f"at most {jigsaw.MOST_BOARDS} can go without a place, not {len(boards)}")
    for index, board in enumerate(boards):
        if not jigsaw.is_large(board):
            cause = (
                "as it lies, it lacks the outline of a bundled large board (rows of 4 5 6 7 8 7 6 5 hexes)"
            )
            faults.add(f"boards[{index}]", f"{show(board.name)} needs a place (at) in a layout: {cause}")


def _title(boards: list[Board], index: int) -> str:
    return f"boards[{index}] ({show(boards[index].name)})"
