"""``kingsolve validate``"""

import os

import click

from kingsolve.cli import options
from kingsolve.cli.output import answer, examples
from kingsolve.formats.read import open_source
from kingsolve.game.errors import BadInput
from kingsolve.validation import READERS, check_file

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
    kind = check_file(opened, kind)
    answer(as_json, {"valid": True, "kind": kind}, f"{opened.origin}: a valid {kind}.")
