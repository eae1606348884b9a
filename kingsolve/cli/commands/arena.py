"""``kingsolve arena``"""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

import kingsolve
from kingsolve.cli import options, workers
from kingsolve.cli.output import BAD_INPUT, DONE, INTERRUPTED, answer, examples, progress_bar, warn
from kingsolve.formats.write import write_atomic, write_file
from kingsolve.lab.arena.run import GRACE


def _win_rates(context: click.Context, option: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    try:
        return None if text is None else tuple(map(float, text.split(",")))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not two win rates, as in 0.5,0.6.") from None


@click.command(
    epilog=examples(
        "arena greedy random --games 200 --seed 1",
        "arena mcts:time=0.1,turn=0.02 greedy --sprt 0.5,0.6 --games 1000 --jobs 2",
        "arena py=my_bots.Cautious greedy greedy --standard --journal match.jsonl",
    )
)
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...", help="2 to 7 bots, one for each seat.")
@options.count("--games", default=100, help="The number of games, unless --sprt stops sooner.")
@options.seed(help="The same seed deals the same games.  [default: the journal's, or else a new one]")
@options.characters
@options.map_and_edition
@click.option(
    "--sprt",
    metavar="LOW,HIGH",
    callback=_win_rates,
    help="Stop once a sequential test decides between these two win rates for the first bot.",
)
@options.number(
    "--grace", type=float, metavar="S", default=GRACE, help="Seconds over a limit before a forfeit."
)
@options.jobs()
@options.scheduler
@click.option("--journal", metavar="FILE", help="Append finished games to this file, and resume from it.")
@options.flag("--trust-journal", help="Resume although the bots' code or values may have changed.")
@click.option("--records", metavar="FOLDER", help="Write each game's record there, as game-SEED-NUMBER.json.")
@click.option(
    "--output",
    metavar="FILE",
    callback=options.output_file("match", ".json", ".csv"),
    help="Also write the result, as .json or .csv. It may replace a match's result.",
)
@click.option(
    "--by", type=click.Choice(["seat", "character"]), multiple=True, help="Also print the results by this."
)
@options.force
@options.as_json
def arena(
    jobs: int, scheduler: str | None, output: str | None, by: tuple[str, ...], as_json: bool, **settings: Any
) -> int:
    """Play a match between bots.

    It prints win rates, Elo and margins in points with intervals, scores, the mean depth of the tree and of
    the horizon, forfeits, the time used and the seed. Ctrl-C prints the result so far.

    A bot is random, greedy, cpsat, mcts, expectimax, best or py=module.Class, with options after a colon:
    time is the most seconds for a round's planning, turn for a turn; work is a limit that reads no clock.

    Without --force, --records replaces only records with the same bots, fingerprints, seed, map, edition and
    characters. A journal never replaces another file.
    """
    options.allow_local_bots(settings["bots"])
    match, status = None, DONE

    def on_progress(so_far: kingsolve.Match) -> None:
        nonlocal match
        match = so_far
        bar.update()

    try:
        with (
            redirect_stdout(sys.stderr),  # what a bot prints must stay out of the answer
            workers.executor(min(jobs, settings["games"]), scheduler) as pool,
            progress_bar(total=settings["games"], unit="game") as bar,
        ):
            kingsolve.arena(executor=pool, on_progress=on_progress, force=options.is_forced(), **settings)
    except (KeyboardInterrupt, kingsolve.KingsolveError) as error:  # such as a journal on a full disk
        if match is None:
            raise
        is_ctrl_c = isinstance(error, KeyboardInterrupt)
        warn("Interrupted." if is_ctrl_c else f"Error: {error}")
        if output is not None:
            warn(f"{output} was not written.")
        if settings["journal"]:
            warn("The same command resumes the match.")
        status, output = INTERRUPTED if is_ctrl_c else BAD_INPUT, None
    assert match is not None
    try:
        if output is not None and output.lower().endswith(".csv"):
            write_atomic(match.to_csv(), output)
        elif output is not None:
            write_file(match.to_dict(), output)
    finally:
        answer(as_json, match.to_dict(), "\n\n".join([str(match), *map(match.table_text, by)]))
    return status
