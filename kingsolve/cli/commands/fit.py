"""``kingsolve fit``"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from kingsolve.cli import options, workers
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import answer, examples, progress_bar
from kingsolve.formats.read import release
from kingsolve.formats.write import check_output, write_fallback, write_file
from kingsolve.game.errors import BadInput
from kingsolve.lab.training.run import EXTRA_ROUNDS, TABLES, fit_value


@click.command(
    epilog=examples(
        "fit mine.json --edition my-box.toml --start general-1 --generations 2 --jobs 2",
        "fit wide.json --any-board --start general-1 --checkpoints wide --jobs 2",
        "fit duel.json --players 2 --seed 7",
    )
)
@click.argument(
    "output",
    callback=options.output_file("value", ".json", ".toml"),
    help="The .json or .toml file to write. It may replace a fitted value, but no hand-edited weights.",
)
@options.count(
    "--games",
    default=1500,
    help="The games in each generation. Two stay in memory, or eight with --any-board.",
)
@options.count("--generations", default=8, help="How often to play and fit anew.")
@options.count(
    "--beam", default=8, help="The width of the beam that plays. A wider one plays more like the advice."
)
@options.seed(default=0, help="The same seed gives the same weights, whatever --jobs is.")
@options.number(
    "--players",
    type=click.IntRange(2, 7),
    multiple=True,
    help="Play with this many; give it again for a mix. A number that the map cannot seat is left out.  "
    "[default: 2 to 7, with 2 in half of the games]",
)
@options.map_and_edition
@options.flag(
    "--any-board",
    help="Play on random maps and editions, and fit the network that adapts the weights to a board.",
)
@click.option(
    "--start",
    metavar="NAME|FILE",
    help="The value that plays the first generation. It may be OUTPUT.  [default: a rough guess]",
)
@click.option("--name", default="refitted", show_default=True, help="The name inside the file.")
@click.option(
    "--checkpoints", metavar="FOLDER", help="Keep each generation's value there, and resume from them."
)
@options.force
@options.jobs()
@options.scheduler
@options.as_json
def fit(
    output: str, players: tuple[int, ...], jobs: int, scheduler: str | None, as_json: bool, **settings: Any
) -> None:
    """Fit the long-run value from self-play, and write it to OUTPUT.

    It prints the error before each round, on games that it was not fitted to. The JSON is the file's table
    fit. An interrupted fit writes only its checkpoints. If a finished one cannot be written, it goes to a
    temporary folder that the message names, or else to standard output, with exit status 2.
    """
    if settings["start"] is not None:
        release(settings["start"])
    total = settings["games"] * (settings["generations"] + EXTRA_ROUNDS)
    with workers.executor(jobs, scheduler) as pool, progress_bar(total=total, unit="game") as bar:
        value = fit_value(players=players or TABLES, executor=pool, on_games=bar.update, **settings)
    with stop_on_interrupt():
        _save(value, output)
    report = value["fit"]
    lines = [
        f"Wrote {output}. In {report['games']:,} further games the mean score was {report['mean_score']}.",
        f"{'Error in points, before round':34}" + "".join(f"{round:6}" for round in range(1, 6)),
        f"{'The fitted value':34}" + "".join(f"{error:6}" for error in report["error"]),
        f"{'The score so far plus a constant':34}" + "".join(f"{e:6}" for e in report["error_of_score"]),
    ]
    answer(as_json, report, "\n".join(lines))


def _save(value: dict[str, Any], output: str) -> None:
    """A fit may have taken hours, so fall back on a temporary folder, and then on standard output."""
    try:
        check_output(output, "value", options.is_forced())  # a file may have appeared during the fit
        write_file(value, output)
    except BadInput as error:
        if spare := write_fallback(value, Path(output).name):
            raise BadInput(f"{error}\nThe fitted value is in {spare} instead.") from None
        with suppress(OSError):
            answer(True, value)
            raise BadInput(f"{error}\nThe fitted value is on standard output instead, as JSON.") from None
        raise
