"""``kingsolve fit``"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from kingsolve.cli import interrupts, options, workers
from kingsolve.cli.output import answer
from kingsolve.formats.read import release
from kingsolve.formats.write import check_output, write_file, write_spare
from kingsolve.game.errors import BadInput


@click.command(
    epilog=options.examples(
        "fit mine.json --edition my-box.toml --start fitted-1 --generations 4 --jobs 2",
        "fit duel.json --players 2 --seed 7",
    )
)
@click.argument("output", callback=options.output_file("value", ".json", ".toml"))
@options.count("--games", "The games in each generation.", 1500)
@options.count("--generations", "How often to play and fit anew.", 8)
@click.option("--seed", type=int, default=0, metavar="N", help="The same seed gives the same weights.")
@click.option(
    "--players",
    type=click.IntRange(2, 7),
    multiple=True,
    metavar="N",
    help="Play with this many; give it again for a mix.  [default: 2 to 7]",
)
@options.components
@click.option("--start", metavar="NAME|FILE", help="The value to start from.  [default: a rough guess]")
@click.option("--name", default="refitted", show_default=True, help="The name inside the file.")
@options.force
@workers.jobs
@workers.scheduler
@options.as_json
def fit(
    output: str, players: tuple[int, ...], jobs: int, scheduler: str | None, as_json: bool, **settings: Any
) -> None:
    """Fit the long-run value from self-play, and write it to OUTPUT."""
    from tqdm import tqdm

    from kingsolve.lab.training import EXTRA_ROUNDS, TABLES, fit_value

    if settings["start"] is not None:
        release(settings["start"])
    total = settings["games"] * (settings["generations"] + EXTRA_ROUNDS)
    with (
        workers.pool_of(jobs, scheduler) as pool,
        tqdm(total=total, unit="game", leave=False, disable=None) as bar,
    ):
        value = fit_value(players=players or TABLES, executor=pool, on_games=bar.update, **settings)
    with interrupts.held():
        _keep(value, output)
    how = value["fit"]
    lines = [
        f"Wrote {output}. In {how['games']:,} further games the mean score was {how['mean_score']}.",
        f"{'Error in points, before round':34}" + "".join(f"{round:6}" for round in range(1, 6)),
        f"{'The fitted value':34}" + "".join(f"{error:6}" for error in how["error"]),
        f"{'The score so far plus a constant':34}" + "".join(f"{e:6}" for e in how["error_of_score"]),
    ]
    answer(as_json, how, "\n".join(lines))


def _keep(value: dict[str, Any], output: str) -> None:
    """The fit may have taken hours, so it goes wherever it can."""
    try:
        check_output(output, "value", options.is_forced())  # a file may have appeared during the fit
        write_file(value, output)
    except BadInput as error:
        if spare := write_spare(value, Path(output).name):
            raise BadInput(f"{error}\nThe fitted value is in {spare} instead.") from None
        with suppress(click.ClickException, click.exceptions.Exit):
            answer(True, value, "")
            raise BadInput(f"{error}\nThe fitted value is on standard output instead, as JSON.") from None
        raise
