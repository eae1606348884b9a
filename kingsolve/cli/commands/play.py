"""``kingsolve play``"""

import io
import math
import secrets
import signal
import sys
from contextlib import AbstractContextManager, suppress
from typing import Any

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import examples, print_map, say
from kingsolve.session.console import Console
from kingsolve.session.game import GameSession


@click.command(
    epilog=examples(
        "play",
        "play --players 4 --standard --level 2",
        "play --opponent greedy --opponent mcts:time=0.5 --seed 1",
        "play kingsolve-game-1.json",
    )
)
@click.argument("saved", required=False, metavar="[SAVED_GAME]", help="The file of a game to go on with.")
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

    Type help at the prompt. The game is saved at its end, or when you leave by quit, Ctrl-C or Ctrl-D. Saving
    never replaces another file.

    A saved game takes only --level or --opponent, which replace its opponents. A py= bot must be named again,
    so that a file never chooses code to run.
    """
    if level is not None and opponent:
        raise click.UsageError("Give --level or --opponent, not both.")
    bots = opponent if level is None else (f"best:level={level}",)
    options.allow_local_bots(bots)
    if saved is None:
        player, seed = game.pop("player"), game.pop("seed")
        if game["players"] is None:
            game["players"] = len(game["characters"]) if game["characters"] else max(2, len(bots) + 1)
        start = kingsolve.new_game(setup=False, **game)
        seed = secrets.randbelow(10**9) if seed is None else seed
        session = GameSession(start, start.seat(player or 0), bots or ("best",), seed)
    elif options.any_given(game):
        raise click.UsageError("A saved game is set up already; only its opponents can be changed.")
    else:
        session = GameSession.resume(saved, bots)
    with interactive():
        Console(session, saved, input, say, print_map).run()


def interactive() -> AbstractContextManager[object]:
    """Turn on line editing. In the block a closed window or a kill acts as Ctrl-C, so the game is saved."""
    if sys.stdin is None:
        raise click.ClickException("standard input is closed, and the moves are typed there")
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    signals = [getattr(signal, name) for name in ("SIGINT", "SIGHUP", "SIGTERM") if hasattr(signal, name)]
    return stop_on_interrupt(*signals, abort=True, debounce=math.inf)
