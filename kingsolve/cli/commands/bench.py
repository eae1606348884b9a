"""``kingsolve bench``"""

import importlib
from typing import Any

import click

from kingsolve.cli import options
from kingsolve.cli.output import answer, examples, progress_bar
from kingsolve.formats.write import check_output, write_atomic, write_file
from kingsolve.game.errors import needs_extra
from kingsolve.lab import benchmark
from kingsolve.lab.bench.run import PARTS, SECONDS
from kingsolve.lab.bench.tables import to_csv, to_text


@click.command(
    epilog=examples(
        "bench --output before.json --plots plots",
        "bench --compare before.json",
        "bench game.json --only expectimax,mcts --seconds 2",
        "bench --only kernels --players 7 --json",
    )
)
@click.argument(
    "positions", nargs=-1, metavar="[POSITION]...", help="Files, or names in the suite.  [default: the suite]"
)
@options.number("--seconds", type=float, metavar="S", default=SECONDS, help="The time of one search.")
@click.option("--only", metavar="PART,...", help=f"Measure only these: {', '.join(PARTS)}.")
@options.number("--players", default=4, help="The number of players for the kernels' figures, 2 to 7.")
@options.map_and_edition
@click.option(
    "--output",
    multiple=True,
    metavar="FILE",
    callback=options.output_file("bench", ".json", ".csv"),
    help="Also write the figures, as .json or .csv. Give it once for each file.",
)
@click.option("--plots", metavar="FOLDER", help="Draw the plots as PNG files in this folder.")
@click.option("--compare", metavar="FILE", help="Compare with an earlier run's JSON.")
@options.force
@options.as_json
def bench(
    only: str | None, output: tuple[str, ...], plots: str | None, as_json: bool, **settings: Any
) -> None:
    """Measure the kernels' speed, and the searches' depth and quality against time.

    The whole suite takes about 110 times --seconds. --map and --edition apply to the kernels and the suite; a
    position's file keeps its own. --output and --plots may replace an earlier benchmark's result and plots.
    """
    parts = PARTS if only is None else [part.strip().lower() for part in only.split(",")]
    force = options.is_forced()
    if plots is not None:  # checked now, since a run may be long
        with needs_extra("plots", "--plots"):
            importlib.import_module("matplotlib")
        from kingsolve.lab.bench.plots import check_plots, write_plots

        check_plots(parts, plots, force)
    settings["positions"] = [options.read_position(position) for position in settings["positions"]]

    def on_progress(done: int, total: int) -> None:
        bar.total, bar.n = total, done
        bar.refresh()

    with progress_bar(bar_format="{l_bar}{bar}| {elapsed}", total=1) as bar:
        run = benchmark(only=parts, on_progress=on_progress, **settings)
    try:
        for file in output:
            check_output(file, "bench", force)  # a file may have appeared during the run
            if file.lower().endswith(".csv"):
                write_atomic(to_csv(run), file)
            else:
                write_file(run, file)
        if plots is not None:
            write_plots(run, plots, force)
    finally:
        answer(as_json, run, to_text(run))
