"""``kingsolve play``"""

from typing import Any

import click

from kingsolve.cli import options
from kingsolve.cli.output import examples
from kingsolve.cli.prompt import open_session, run_console


@click.command(
    epilog=examples(
        "play",
        "play --players 4 --standard --level 2",
        "play --opponent greedy --opponent mcts:time=0.5 --seed 1",
        "play kingsolve-game-1.json",
    )
)
@click.argument(
    "saved", required=False, metavar="[FILE]", help="A game to go on with, or a position to start from."
)
@options.number("--players", help="2 to 7, you included.  [default: as the other options need, or else 2]")
@click.option(
    "--opponent",
    multiple=True,
    metavar="BOT",
    help="In place of --level, a bot as in the arena: once for all the other seats, or once for each.",
)
@options.number(
    "--level", type=click.IntRange(1, 4), help="The opponents' strength.  [default: 4, the strongest]"
)
@options.player("0", "You")
@options.characters
@options.seed(help="The same seed deals the same game.  [default: a new one, which is shown]")
@options.map_and_edition
def play(saved: str | None, opponent: tuple[str, ...], level: int | None, **game: Any) -> None:
    """Play a whole game against the bots, or go on with a saved one.

    Type help at the prompt. The game is saved after each of your steps, and when you leave by quit, Ctrl-C or
    Ctrl-D. Saving never replaces another file.

    A saved game takes only --level or --opponent, which replace its opponents. A py= bot must be named again,
    so that a file never chooses code to run.
    """
    if level is not None and opponent:
        raise click.UsageError("Give --level or --opponent, not both.")
    bots = opponent if level is None else (f"best:level={level}",)
    options.allow_local_bots(bots)
    run_console(*open_session(saved, bots, **game))
