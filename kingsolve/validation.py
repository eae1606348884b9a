"""Checking a file of any kind with that kind's reader."""

from collections.abc import Callable

from kingsolve.formats.editions import read_edition
from kingsolve.formats.errors import fault
from kingsolve.formats.maps.grid import read_board
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan
from kingsolve.formats.read import Embedded, Opened, Source, kind_of, open_source
from kingsolve.formats.records import replay
from kingsolve.formats.states import load
from kingsolve.formats.values import read_value
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.lab.bench.compare import read_run


def _board(source: Source) -> None:
    data, origin, _ = open_source(source, "board")
    read_board(data, origin, "board")


def _puzzle(source: Source) -> None:
    from kingsolve.puzzles import load_puzzle  # imported late to keep the command's start fast

    load_puzzle(source)


def _game(source: Source) -> None:
    from kingsolve.session.game import GameSession

    GameSession.resume(source)


READERS: dict[str, Callable[[Source], object]] = {
    "position": load,
    "puzzle": _puzzle,
    "edition": read_edition,
    "map": read_map,
    "board": _board,
    "plan": read_plan,
    "record": replay,
    "game": _game,
    "value": read_value,
    "bench": read_run,
}


def check_file(file: Opened, kind: str | None = None) -> str:
    """Check a file and return its kind. Any fault in it raises ``BadInput``."""
    kind = kind or kind_of(file.data)
    if kind is None:
        raise fault(
            file.origin, "", f"its keys do not tell its kind; give --as with one of {', '.join(READERS)}"
        )
    if kind == "match":
        raise fault(file.origin, "format", "this is the result of a match, which no command reads")
    try:
        READERS[kind](Embedded(*file))
    except IllegalMove as error:
        raise BadInput(str(error)) from None
    return kind
