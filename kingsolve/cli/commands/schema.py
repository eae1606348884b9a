"""``kingsolve schema``"""

import click

from kingsolve.adapters import schemas
from kingsolve.cli import options
from kingsolve.cli.output import answer, examples

NAMES = ("edition", "map", "position", "plan", "step", "result")


@click.command(epilog=examples("schema position > position.schema.json"))
@click.argument(
    "name", type=click.Choice(NAMES), help="A format; result is the JSON of solve, suggest and check."
)
@options.flag("--json", expose_value=False, help="Changes nothing: a schema is always JSON.")
def schema(name: str) -> None:
    """Print the JSON Schema of a file format, or of the results."""
    answer(True, schemas.schema(name))
