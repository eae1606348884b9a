"""``kingsolve play``"""

import io
import os
import secrets
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import answer
from kingsolve.cli.pictures import print_map


@click.command(
    epilog=options.examples(
        "play",
        "play --players 4 --standard --level 2",
        "play --opponent greedy --opponent mcts:time=0.5 --seed 1",
        "play kingsolve-game-1.json",
    )
)
@click.argument("saved", required=False, metavar="[SAVED_GAME]")
@click.option("--players", type=int, metavar="N", help="2 to 7, you included.  [default: as needed, or 2]")
@click.option(
    "--opponent",
    "opponents",
    multiple=True,
    metavar="BOT",
    help="A bot as in the arena: one for all the other seats, or one for each.",
)
@click.option(
    "--level", type=click.IntRange(1, 4), metavar="1-4", help="The opponents' strength.  [default: 4]"
)
@options.player("0")
@options.cast
@click.option("--seed", type=int, metavar="N", help="The same seed deals the same game.")
@options.components
def play(
    saved: str | None,
    players: int | None,
    opponents: tuple[str, ...],
    level: int | None,
    player: str | None,
    standard: bool,
    characters: list[str] | None,
    seed: int | None,
    map: str | None,
    edition: str | None,
) -> None:
    """Play a whole game against the bots, or go on with a saved one.

    Type help at the prompt. The game is saved at its end, or when you leave by quit, Ctrl-C or Ctrl-D.
    """
    from kingsolve.session.console import Console
    from kingsolve.session.game import GameSession

    if level is not None and opponents:
        raise click.UsageError("Give --level or --opponent, not both.")
    bots = opponents if level is None else (f"best:level={level}",)
    if any(bot.startswith("py=") for bot in bots) and os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    if saved is None:
        seats = len(characters) if characters else max(2, len(bots) + 1)
        start = kingsolve.new_game(
            seats if players is None else players,
            characters=characters,
            standard=standard,
            map=map,
            edition=edition,
            setup=False,
        )
        seed = secrets.randbelow(10**9) if seed is None else seed
        sitting = GameSession(start, start.seat(player or 0), bots or ("best",), seed)
    elif standard or any(given is not None for given in (players, player, characters, seed, map, edition)):
        raise click.UsageError("A saved game is set up already; only its opponents can be changed.")
    else:
        sitting = GameSession.resume(saved, bots)
    with terminal():
        Console(sitting, saved, input, lambda words: answer(False, {}, words), print_map).run()


@contextmanager
def terminal() -> Iterator[None]:
    """Line editing, and a closed window or a kill that ends the game as Ctrl-C does, so that it is saved."""
    if sys.stdin is None:
        raise click.ClickException("standard input is closed, and the moves are typed there")
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    endings = [getattr(signal, name) for name in ("SIGINT", "SIGHUP", "SIGTERM") if hasattr(signal, name)]

    def leave(*_: object) -> None:
        for ending in endings:
            signal.signal(ending, signal.SIG_IGN)  # a second Ctrl-C must not cut the saving short
        raise KeyboardInterrupt

    handlers = {ending: signal.signal(ending, leave) for ending in endings}
    try:
        yield
    finally:
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
