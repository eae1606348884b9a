"""``kingsolve bench``"""

import importlib
from typing import Any

import click

from kingsolve.cli import options
from kingsolve.cli.inputs import given_position
from kingsolve.cli.output import answer
from kingsolve.formats.write import check_output, write_file, write_whole
from kingsolve.game.errors import needs_extra
from kingsolve.lab import benchmark
from kingsolve.lab.bench.run import PARTS, SECONDS
from kingsolve.lab.bench.tables import to_csv, to_text


def _outputs(context: click.Context, option: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        options.output_file("bench", ".json", ".csv")(context, option, name)
    return names


@click.command(
    epilog=options.examples(
        "bench --output before.json --plots plots",
        "bench --compare before.json",
        "bench game.json --only expectimax,mcts --seconds 2",
        "bench --only kernels --players 7 --json",
    )
)
@click.argument("positions", nargs=-1, metavar="[POSITION]...")
@click.option(
    "--seconds", type=float, metavar="S", default=SECONDS, show_default=True, help="The time of one search."
)
@click.option("--only", metavar="PART,...", help=f"Measure only these: {', '.join(PARTS)}.")
@click.option(
    "--players", type=int, metavar="N", default=4, show_default=True, help="2 to 7, for the kernels' figures."
)
@options.components
@click.option(
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    callback=_outputs,
    help="Also write the figures, as .json or .csv. Give it once for each file.",
)
@click.option("--plots", metavar="FOLDER", help="Draw the plots as PNG files in this folder.")
@click.option("--compare", metavar="FILE", help="Compare with an earlier run's JSON.")
@options.force
@options.as_json
def bench(
    only: str | None, outputs: tuple[str, ...], plots: str | None, as_json: bool, **settings: Any
) -> None:
    """Measure the kernels' speed, and the searches' depth and quality against time.

    A POSITION is a file, or a name in the fixed suite; by default the whole suite, in about half a minute.
    """
    from tqdm import tqdm

    parts = PARTS if only is None else [part.strip().lower() for part in only.split(",")]
    force = options.is_forced()
    if plots is not None:  # checked now, since a run may be long
        with needs_extra("plots", "--plots"):
            importlib.import_module("matplotlib")
        from kingsolve.lab.bench.plots import check_plots, write_plots

        check_plots(parts, plots, force)

    settings["positions"] = [given_position(position) for position in settings["positions"]]

    def on_progress(done: int, total: int) -> None:
        bar.total, bar.n = total, done
        bar.refresh()

    with tqdm(bar_format="{l_bar}{bar}| {elapsed}", total=1, leave=False, disable=None) as bar:
        run = benchmark(only=parts, on_progress=on_progress, **settings)
    try:
        for output in outputs:
            check_output(output, "bench", force)  # a file may have appeared during the run
            if output.lower().endswith(".csv"):
                write_whole(to_csv(run), output)
            else:
                write_file(run, output)
        if plots is not None:
            write_plots(run, plots, force)
    finally:
        answer(as_json, run, to_text(run))
