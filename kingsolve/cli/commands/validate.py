"""``kingsolve validate``"""

import os

import click

from kingsolve.cli import options
from kingsolve.cli.inputs import given_position
from kingsolve.cli.output import answer
from kingsolve.formats.read import Opened, open_source
from kingsolve.game.errors import BadInput
from kingsolve.validation import READERS, check_file

_OTHER_KINDS = "For a plan in notation, run kingsolve check; for a journal, kingsolve arena --journal."


@click.command(epilog=options.examples("validate game.toml", "validate my-map.toml --as map"))
@click.argument("file")
@click.option(
    "--as", "kind", type=click.Choice(list(READERS)), help="The kind of file.  [default: told from its keys]"
)
@options.as_json
def validate(file: str, kind: str | None, as_json: bool) -> None:
    """Check a file of any format, and list its faults.

    FILE is JSON or TOML, or - for standard input. The exit status is 2 if it has a fault. Whether a plan is
    legal, and a plan in notation, are for `kingsolve check`.
    """
    opened = _opened(file)
    kind = check_file(opened, kind)
    answer(as_json, {"valid": True, "kind": kind}, f"{opened.origin}: a valid {kind}.")


def _opened(file: str) -> Opened:
    try:
        return open_source(given_position(file), "file")
    except BadInput as error:
        if file != "-" and (not os.path.isfile(file) or file.lower().endswith((".json", ".toml"))):
            raise
        raise BadInput(f"{error}\n{_OTHER_KINDS}", error.faults) from None
