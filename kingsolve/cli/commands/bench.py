"""``kingsolve bench``"""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from kingsolve import lab
from kingsolve.cli import options, workers
from kingsolve.cli.output import answer, counter, examples
from kingsolve.formats.write import check_output, write_atomic, write_file
from kingsolve.lab.bench.plots import FORMATS, SEARCH_PLOTS, SOLVER_PLOTS, check_plots
from kingsolve.lab.bench.positions import DECISIONS
from kingsolve.lab.bench.run import PARTS, SAMPLE, SEARCHES, SECONDS, SOLVERS, chosen_parts
from kingsolve.lab.bench.tables import to_csv, to_text


@click.command(
    epilog=examples(
        "bench --output before.json --plots plots",
        "bench --compare before.json",
        "bench --engine expectimax --engine expectimax:prune=false --sample 40 --seed 1 --depths 1,2,3",
        "bench game.json --engine best --engine py=my_search.Flat --times 0.1,1 --repeats 5",
        "bench --only kernels --players 7 --json",
    )
)
@click.argument(
    "positions", nargs=-1, metavar="[POSITION]...", help="Files, or names in the suite.  [default: a sample]"
)
@click.option(
    "--engine",
    "engines",
    multiple=True,
    metavar="BOT",
    help=f"A bot as in the arena, with any options. Give it once for each.  [default: {', '.join(SEARCHES)}]",
)
@options.count(
    "--sample", help=f"Measure N positions from played games.  [default: {SAMPLE}, if none is given]"
)
@options.seed(default=0, help="The seed of the sample and of the engines.")
@options.listed("--sample-players", click.INT, help="The sample's numbers of players.  [default: 2,4]")
@click.option("--game", type=click.Choice(["basic", "standard"]), help="The sample's game.  [default: both]")
@options.listed("--rounds", click.INT, help="The sample's rounds.  [default: all]")
@options.listed(
    "--decisions",
    click.STRING,
    metavar="KIND,...",
    help=f"The sample's kinds of decision, of {', '.join(DECISIONS)}.  [default: planning,turn]",
)
@click.option("--save-positions", metavar="FOLDER", help="Write each position there, as NAME.json.")
@options.number("--seconds", type=float, metavar="S", default=SECONDS, help="The time of the longest search.")
@options.budgets("The time limits.  [default: S/64, S/16, S/4 and S]")
@options.count("--repeats", default=1, help="Searches of each position at each budget, with different seeds.")
@options.count("--referee-work", help="The referee's budget.  [default: about 8 times the largest]")
@click.option(
    "--cache", metavar="FOLDER", help="Keep the referee's verdicts there.  [default: your cache folder]"
)
@options.flag("--no-cache", help="Neither read nor keep verdicts.")
@options.jobs(help="Let the referee work in N processes. The engines are always timed one at a time.")
@options.listed(
    "--only",
    click.STRING,
    metavar="PART,...",
    help=f"Measure only these: {', '.join(PARTS)}.  [default: all; with --engine, only those engines]",
)
@options.number("--players", default=4, help="The number of players for the kernels' figures, 2 to 7.")
@options.map_and_edition
@click.option(
    "--output",
    multiple=True,
    metavar="FILE",
    callback=options.output_file("bench", ".json", ".csv"),
    help="Also write the figures, as .json or .csv. Give it once for each file.",
)
@click.option("--plots", metavar="FOLDER", help="Draw the plots in this folder.")
@click.option(
    "--format", type=click.Choice(FORMATS), default="png", show_default=True, help="The plots' format."
)
@click.option(
    "--compare", metavar="FILE", help="Compare with an earlier run's JSON, and overlay it in the plots."
)
@options.force
@options.as_json
def bench(
    output: tuple[str, ...],
    plots: str | None,
    format: str,
    no_cache: bool,
    jobs: int,
    as_json: bool,
    **settings: Any,
) -> None:
    """Measure the searches' depth and quality against time, and the kernels' speed.

    It prints means over the positions with 95% intervals; the JSON and the CSV have every search, with its
    move. --map and --edition apply to the kernels, the sample and the suite; a position's file keeps its own.
    --output and --plots may replace an earlier benchmark's result and plots.
    """
    force = options.is_forced()
    options.allow_local_bots(settings["engines"])
    settings["only"] = settings["only"] and [part.lower() for part in settings["only"]]
    settings["cache"] = False if no_cache else settings["cache"] or True
    if plots is not None:  # checked now, since a run may be long
        parts = set(chosen_parts(settings["only"], settings["engines"]))
        names = SEARCH_PLOTS * bool(settings["engines"] or parts & {*SEARCHES}) + SOLVER_PLOTS * bool(
            parts & {*SOLVERS}
        )
        check_plots(names, plots, format, force)
    settings["positions"] = [options.read_position(position) for position in settings["positions"]]
    with redirect_stdout(sys.stderr), workers.executor(jobs) as pool, counter() as on_progress:
        run = lab.benchmark(executor=pool, on_progress=on_progress, force=force, **settings)
    try:
        for file in output:
            check_output(file, "bench", force)  # a file may have appeared during the run
            if file.lower().endswith(".csv"):
                write_atomic(to_csv(run), file)
            else:
                write_file(run, file)
        if plots is not None:
            earlier = [settings["compare"]] if settings["compare"] else []
            lab.plot(run, plots, format=format, earlier=earlier, force=force)
    finally:
        answer(as_json, run, to_text(run))
