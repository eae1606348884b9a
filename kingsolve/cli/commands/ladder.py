"""``kingsolve ladder``"""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from kingsolve import lab
from kingsolve.cli import options, workers
from kingsolve.cli.output import answer, counter, examples
from kingsolve.lab.strength import ladder_text


@click.command(
    epilog=examples(
        "ladder mcts --times 0.01,0.04,0.16 --games 200 --jobs 2 --journals mcts-ladder",
        "ladder expectimax:time=0.5 --depths 1,2,3",
    )
)
@click.argument("bot", help="A bot as in the arena, with any options.")
@options.budgets("Seconds for a planning; a turn gets a fifth.  [default: 0.01,0.04,0.16]")
@options.count("--games", default=100, help="The number of games in each match.")
@options.seed(help="The first match's seed.  [default: the journals', or else a new one]")
@options.flag("--standard", help="Play the standard game, with teams dealt at random.")
@options.map_and_edition
@options.jobs()
@options.scheduler
@click.option(
    "--journals", metavar="FOLDER", help="Keep a journal of each match there, and resume from them."
)
@options.as_json
def ladder(jobs: int, scheduler: str | None, as_json: bool, **settings: Any) -> None:
    """Measure what time, work or depth is worth in play.

    The bot plays two-player matches against itself, each budget against the one below. It prints the Elo for
    each doubling (or each turn of depth) and the paired margin in points, with 95% intervals, and the depth
    that was really reached.
    """
    options.allow_local_bots([settings["bot"]])
    with redirect_stdout(sys.stderr), workers.executor(jobs, scheduler) as pool, counter() as on_progress:
        result = lab.ladder(executor=pool, on_progress=on_progress, **settings)
    answer(as_json, result, ladder_text(result))
