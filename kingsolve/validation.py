"""Telling a file's kind, and checking it with that kind's reader."""

from collections.abc import Callable, Mapping
from typing import Any

from kingsolve.formats import read_edition, read_map, read_plan, spelling
from kingsolve.formats.faults import fault
from kingsolve.formats.fitted import read_value
from kingsolve.formats.grid import read_board
from kingsolve.formats.records import replay
from kingsolve.formats.sources import Embedded, Opened, Source, open_source
from kingsolve.formats.states import load
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.lab.bench.earlier import read_run


def _board(source: Source) -> None:
    data, origin, _ = open_source(source, "board")
    read_board(data, origin, "board")


def _puzzle(source: Source) -> None:
    from kingsolve.puzzles import load_puzzle  # this and the next would slow every command's start

    load_puzzle(source)


def _game(source: Source) -> None:
    from kingsolve.table.sitting import Sitting

    Sitting.resume(source)


# Each kind's reader, and the keys that tell it from the others when a file states no format.
KINDS: dict[str, tuple[Callable[[Source], object], tuple[str, ...]]] = {
    "position": (load, ("players", "round", "edition", "map")),
    "puzzle": (_puzzle, ()),
    "edition": (read_edition, ("cards", "ships", "upgrades")),
    "map": (read_map, ("rows", "links", "boards")),
    "board": (_board, ("grid",)),
    "plan": (read_plan, ("turns",)),
    "record": (replay, ()),
    "game": (_game, ()),
    "value": (read_value, ()),
    "bench": (read_run, ()),
}


def check_file(file: Opened, kind: str | None = None) -> str:
    """Its kind. Any fault in it raises ``BadInput``."""
    kind = kind or _kind_of(file.data, file.origin)
    try:
        KINDS[kind][0](Embedded(*file))
    except IllegalMove as error:
        raise BadInput(str(error)) from None
    return kind


def _kind_of(data: Mapping[str, Any], origin: str) -> str:
    telling = ("format", "puzzle", *(key for _, keys in KINDS.values() for key in keys))
    given = {spelling.word(key, telling): value for key, value in data.items()}.get
    stated = given("format")
    kind = (
        stated.strip().lower().removeprefix("kingsolve-").partition("/")[0] if isinstance(stated, str) else ""
    )
    if kind == "match":
        raise fault(origin, "format", "this is the result of a match, which no command reads")
    if kind not in KINDS:
        marks = {kind: sum(given(key) is not None for key in keys) for kind, (_, keys) in KINDS.items()}
        kind = "plan" if marks["plan"] else max(marks, key=marks.__getitem__)
        if not marks[kind]:
            raise fault(
                origin, "", f"its keys do not tell its kind; give --as with one of {', '.join(KINDS)}"
            )
    return "puzzle" if kind == "position" and given("puzzle") is not None else kind
