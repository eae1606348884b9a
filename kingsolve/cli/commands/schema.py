"""``kingsolve schema``"""

import click

from kingsolve.cli import options
from kingsolve.cli.output import emit
from kingsolve.formats.write import dumps_json

NAMES = ("edition", "map", "position", "plan", "step", "result")


@click.command(epilog=options.examples("schema position > position.schema.json"))
@click.argument("name", type=click.Choice(NAMES))
@click.option("--json", is_flag=True, expose_value=False, help="Changes nothing: a schema is always JSON.")
def schema(name: str) -> None:
    """Print the JSON Schema of a file format, or of the results."""
    from kingsolve.adapters import schemas

    emit(dumps_json(schemas.schema(name)))
