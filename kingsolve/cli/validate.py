"""``kingsolve validate``"""

import click

from kingsolve.cli import options
from kingsolve.cli.inputs import given_position
from kingsolve.cli.output import answer
from kingsolve.validation import KINDS, check_file


@click.command(epilog=options.examples("validate game.toml", "validate my-map.toml --as map"))
@click.argument("file")
@click.option(
    "--as", "kind", type=click.Choice(list(KINDS)), help="The kind of file.  [default: told from its keys]"
)
@options.as_json
def validate(file: str, kind: str | None, as_json: bool) -> None:
    """Check a file of any format, and list its faults.

    FILE is JSON or TOML, or - for standard input. The exit status is 2 if it has a fault. Whether a plan is
    legal, and a plan in notation, are for `kingsolve check`.
    """
    origin, kind = check_file(given_position(file), kind)
    answer(as_json, {"valid": True, "kind": kind}, f"{origin}: a valid {kind}.")
