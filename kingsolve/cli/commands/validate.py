"""``kingsolve validate``"""

import os
from collections.abc import Callable

import click

from kingsolve.cli import options
from kingsolve.cli.output import answer, examples
from kingsolve.formats.editions import read_edition
from kingsolve.formats.errors import fault
from kingsolve.formats.maps.grid import read_board
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan
from kingsolve.formats.read import Embedded, kind_of, open_source
from kingsolve.formats.records import replay
from kingsolve.formats.states import load
from kingsolve.formats.values import read_value
from kingsolve.game.errors import BadInput
from kingsolve.lab.bench.compare import read_run
from kingsolve.puzzles import load_puzzle

READERS: dict[str, Callable[[Embedded], object]] = {
    "position": load,
    "puzzle": load_puzzle,
    "edition": read_edition,
    "map": read_map,
    "board": lambda file: read_board(file, file.origin, "board"),
    "plan": read_plan,
    "record": replay,
    "game": replay,
    "value": read_value,
    "bench": read_run,
}


_OTHER_KINDS = "For a plan in notation, run kingsolve check; for a journal, kingsolve arena --journal."


@click.command(epilog=examples("validate game.toml", "validate my-map.toml --as map"))
@click.argument("file", help="A JSON or TOML file, or - for standard input.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(list(READERS)),
    help="The kind of file.  [default: by its format or keys]",
)
@options.as_json
def validate(file: str, kind: str | None, as_json: bool) -> None:
    """Check a file of any format, and list its faults.

    The exit status is 2 if it has a fault; otherwise the JSON has valid and kind. The steps of a record, a
    saved game or a puzzle's solution are replayed. Of a plan only the form is checked: legality and notation
    are for kingsolve check. A match's result or journal is not read.
    """
    try:
        opened = open_source(options.read_position(file), "file")
    except BadInput as error:
        if file != "-" and (not os.path.isfile(file) or file.lower().endswith((".json", ".toml"))):
            raise
        raise BadInput(f"{error}\n{_OTHER_KINDS}", error.faults) from None
    if (kind := kind or kind_of(opened.data)) is None:
        cause = f"its keys do not tell its kind; give --as with one of {', '.join(READERS)}"
        raise fault(opened.origin, "", cause)
    if kind == "match":
        raise fault(opened.origin, "format", "this is the result of a match, which no command reads")
    READERS[kind](Embedded(*opened))  # a record's illegal step is an error with status 2 as well
    answer(as_json, {"valid": True, "kind": kind}, f"{opened.origin}: a valid {kind}.")
