"""``kingsolve arena``"""

import os
import sys
from contextlib import redirect_stdout
from typing import Any

import click

import kingsolve
from kingsolve.cli import options, workers
from kingsolve.cli.output import answer
from kingsolve.cli.status import BAD_INPUT, DONE, INTERRUPTED
from kingsolve.cli.streams import complain
from kingsolve.formats.write import write_file, write_whole
from kingsolve.lab.arena.run import GRACE


def _rates(context: click.Context, option: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    try:
        return None if text is None else tuple(map(float, text.split(",")))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not two win rates, as in 0.5,0.6.") from None


@click.command(
    epilog=options.examples(
        "arena greedy random --games 200 --seed 1",
        "arena mcts:time=0.1,turn=0.02 greedy --sprt 0.5,0.6 --games 1000 --jobs 2",
        "arena py=my_bots.Cautious greedy greedy --standard --journal match.jsonl",
    )
)
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@options.count("--games", "The number of games.", 100)
@click.option("--seed", type=int, metavar="N", help="The same seed deals the same games.")
@options.cast
@options.components
@click.option(
    "--sprt",
    metavar="LOW,HIGH",
    callback=_rates,
    help="Stop once the first bot's win rate is shown to be one of these and not the other.",
)
@click.option(
    "--grace",
    type=float,
    default=GRACE,
    show_default=True,
    metavar="S",
    help="A bot forfeits when it is this many seconds over a limit.",
)
@workers.jobs
@workers.scheduler
@click.option("--journal", metavar="FILE", help="Keep finished games in this file, and resume from it.")
@click.option(
    "--trust-journal", is_flag=True, help="Resume although the bots' code or values may have changed."
)
@click.option("--records", metavar="FOLDER", help="Write each game's steps to a file in this folder.")
@click.option(
    "--output",
    metavar="FILE",
    callback=options.output_file("match", ".json", ".csv"),
    help="Also write the result, as .json or .csv.",
)
@options.force
@options.as_json
def arena(
    bots: tuple[str, ...],
    games: int,
    characters: list[str] | None,
    jobs: int,
    scheduler: str | None,
    output: str | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Play a match between bots, with a seat for each.

    A bot is random, greedy, cpsat, mcts, expectimax, best or py=module.Class, with options after a colon:
    time is the most seconds for a round's planning, turn for a turn; work is a limit that reads no clock.
    """
    from tqdm import tqdm

    if any(bot.startswith("py=") for bot in bots):
        sys.path.insert(0, os.getcwd())  # as under python -m
    match, status = None, DONE

    def on_progress(so_far: kingsolve.Match) -> None:
        nonlocal match
        match = so_far
        bar.update()

    try:
        # What a user's bot prints must stay out of the answer.
        with (
            redirect_stdout(sys.stderr),
            workers.pool_of(min(jobs, games), scheduler) as pool,
            tqdm(total=games, unit="game", leave=False, disable=None) as bar,
        ):
            kingsolve.arena(
                bots,
                games,
                characters=characters,
                executor=pool,
                on_progress=on_progress,
                force=options.is_forced(),
                **settings,
            )
    except (KeyboardInterrupt, kingsolve.KingsolveError) as error:  # such as a journal on a full disk
        if match is None:
            raise
        is_ctrl_c = isinstance(error, KeyboardInterrupt)
        complain("Interrupted." if is_ctrl_c else f"Error: {error}")
        if output is not None:
            complain(f"{output} was not written.")
        if settings["journal"]:
            complain("The same command resumes the match.")
        status, output = INTERRUPTED if is_ctrl_c else BAD_INPUT, None
    assert match is not None
    try:
        if output is not None and output.lower().endswith(".csv"):
            write_whole(match.to_csv(), output)
        elif output is not None:
            write_file(match.to_dict(), output)
    finally:
        answer(as_json, match.to_dict(), str(match))
    return status
