"""``kingsolve validate``"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import answer
from kingsolve.cli.question import given_position
from kingsolve.formats import read_edition, read_map, read_plan, spelling
from kingsolve.formats.faults import fault
from kingsolve.formats.fitted import read_value
from kingsolve.formats.grid import read_board
from kingsolve.formats.sources import Source, open_source


def _board(source: Source) -> None:
    data, origin, _ = open_source(source, "board")
    read_board(data, origin, "board")


def _game(source: Source) -> None:
    from kingsolve.table.sitting import Sitting

    Sitting.resume(source)


def _puzzle(source: Source) -> None:
    from kingsolve.puzzles import load_puzzle

    load_puzzle(source)


# Each kind's reader, and the keys that tell it from the others when a file states no format.
_KINDS: dict[str, tuple[Callable[[Source], object], tuple[str, ...]]] = {
    "position": (kingsolve.load, ("players", "round", "edition", "map")),
    "puzzle": (_puzzle, ()),
    "edition": (read_edition, ("cards", "ships", "upgrades")),
    "map": (read_map, ("rows", "links", "boards")),
    "board": (_board, ("grid",)),
    "plan": (read_plan, ("turns",)),
    "record": (kingsolve.replay, ()),
    "game": (_game, ()),
    "value": (read_value, ()),
}


@click.command(epilog=options.examples("validate game.toml", "validate my-map.toml --as map"))
@click.argument("file")
@click.option(
    "--as", "kind", type=click.Choice(list(_KINDS)), help="The kind of file.  [default: told from its keys]"
)
@options.as_json
def validate(file: str, kind: str | None, as_json: bool) -> None:
    """Check a file of any format, and list its faults.

    FILE is JSON or TOML, or - for standard input. The exit status is 2 if it has a fault. Whether a plan is
    legal, and a plan in notation, are for `kingsolve check`.
    """
    try:
        data, origin, _ = open_source(source := given_position(file), "file")
    except kingsolve.BadInput as error:
        if "not valid TOML" not in str(error) or file.lower().endswith(".toml"):
            raise
        advice = "If this is a plan in notation, run: kingsolve check POSITION PLAN"
        raise kingsolve.BadInput(f"{error}\n{advice}") from None
    kind = kind or _kind_of(data, origin)
    try:
        # As a path, so that it is never taken for a bundled name.
        _KINDS[kind][0](Path(source) if isinstance(source, str) else source)
    except kingsolve.IllegalMove as error:
        raise kingsolve.BadInput(str(error)) from None
    answer(as_json, {"valid": True, "kind": kind}, f"{origin}: a valid {kind}.")


def _kind_of(data: Mapping[str, Any], origin: str) -> str:
    def given(key: str) -> Any:
        return next((value for typed, value in data.items() if spelling.word(typed, [key]) == key), None)

    stated = given("format")
    kind = (
        stated.strip().lower().removeprefix("kingsolve-").partition("/")[0] if isinstance(stated, str) else ""
    )
    if kind not in _KINDS:
        marks = {kind: sum(given(key) is not None for key in keys) for kind, (_, keys) in _KINDS.items()}
        kind = "plan" if marks["plan"] else max(marks, key=marks.__getitem__)
        if not marks[kind]:
            raise fault(
                origin, "", f"its keys do not tell its kind; give --as with one of {', '.join(_KINDS)}"
            )
    return "puzzle" if kind == "position" and given("puzzle") is not None else kind
