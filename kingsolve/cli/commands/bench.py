"""``kingsolve bench``"""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from kingsolve import lab
from kingsolve.cli import options, workers
from kingsolve.cli.output import answer, counter, examples
from kingsolve.formats.states import saved_text
from kingsolve.formats.write import check_output, check_replaceable, make_folder, write_atomic, write_file
from kingsolve.game.state import State
from kingsolve.lab.bench.plots import FORMATS, SEARCH_PLOTS, SOLVER_PLOTS, check_plots
from kingsolve.lab.bench.positions import DECISIONS, SAMPLE
from kingsolve.lab.bench.run import PARTS, SEARCHES, SECONDS, SOLVERS, chosen_parts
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
@click.option("--save-positions", metavar="FOLDER", help="Write those of the sample or the suite there.")
@options.number("--seconds", type=float, metavar="S", default=SECONDS, help="The time of the longest search.")
@options.budgets("The time limits.  [default: S/64, S/16, S/4 and S]")
@options.count("--repeats", default=1, help="Searches of each position at each budget, with different seeds.")
@options.count("--referee-work", help="The referee's budget.  [default: about 8 times the largest]")
@click.option(
    "--cache", metavar="FOLDER", help="Keep the referee's verdicts there.  [default: your cache folder]"
)
@options.flag("--no-cache", help="Neither read nor keep verdicts.")
@options.jobs(default=2, help="Let the referee work in N processes, once the engines have been timed alone.")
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
    positions: tuple[str, ...],
    save_positions: str | None,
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
        searches, solvers = bool(settings["engines"] or parts & {*SEARCHES}), bool(parts & {*SOLVERS})
        check_plots(SEARCH_PLOTS * searches + SOLVER_PLOTS * solvers, plots, format, force)
    named = {argument: options.read_position(argument) for argument in positions}
    sample = _sample(settings, is_needed=save_positions is not None and not named)
    if save_positions is not None:
        suite = lab.suite_positions(map=settings["map"], edition=settings["edition"]) if named else {}
        _save({name: suite[name] for name in named if name in suite} | sample, save_positions, force)
    with redirect_stdout(sys.stderr), workers.executor(jobs) as pool, counter() as on_progress:
        run = lab.benchmark({**named, **sample}, executor=pool, on_progress=on_progress, **settings)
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


def _sample(settings: dict[str, Any], is_needed: bool) -> dict[str, State]:
    """The sample that the options choose, if any does. They are taken out of ``settings``."""
    count, game = settings.pop("sample"), settings.pop("game")
    choices = {key: settings.pop(key) for key in ("rounds", "decisions")}
    choices |= {"players": settings.pop("sample_players"), "standard": game and game == "standard"}
    if not (is_needed or count or any(choice is not None for choice in choices.values())):
        return {}
    shared = {key: settings[key] for key in ("seed", "map", "edition")}
    return lab.sample_positions(count or SAMPLE, **choices, **shared)


def _save(positions: dict[str, State], folder: str, force: bool) -> None:
    make_folder(folder)
    paths = {Path(folder, f"{name}.json"): state for name, state in positions.items()}
    texts = {path: saved_text(state, path).encode() for path, state in paths.items()}
    for path, text in texts.items():
        check_replaceable(path, text.__eq__, "exists, and holds something else", force)
    for path, text in texts.items():
        write_atomic(text, path)
