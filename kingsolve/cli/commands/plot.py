"""``kingsolve plot``"""

import os

import click

from kingsolve import lab
from kingsolve.cli import options
from kingsolve.cli.output import answer, examples
from kingsolve.game.errors import BadInput
from kingsolve.lab.bench.plots import FORMATS


@click.command(
    epilog=examples(
        "plot run.json --output plots", "plot run.json --output plots --format pdf --compare before.json"
    )
)
@click.argument("file", help="A run's JSON, as bench --output writes it.")
@click.option(
    "--output", metavar="FOLDER", required=True, help="Where to write. It may replace earlier plots."
)
@click.option(
    "--format", type=click.Choice(FORMATS), default="png", show_default=True, help="The files' format."
)
@click.option(
    "--compare", metavar="FILE", multiple=True, help="Overlay an earlier run. Give it once for each."
)
@options.force
@options.as_json
def plot(file: str, output: str, format: str, compare: tuple[str, ...], as_json: bool) -> None:
    """Draw a saved run of the benchmark again, without measuring.

    It prints the files that it wrote; the JSON has them as files.
    """
    figures = lab.plot(file, output, format=format, earlier=compare, force=options.is_forced())
    if not figures:
        raise BadInput(f"{file}: this run measured no search, so there is nothing to draw")
    files = [os.path.join(output, f"{name}.{format}") for name in figures]
    answer(as_json, {"files": files}, "\n".join(files))
