"""What the interactive commands share: line editing, and the game that a session starts from."""

import io
import math
import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import print_map, say
from kingsolve.formats.normalize import lookup
from kingsolve.formats.read import MOMENT, Embedded, open_source
from kingsolve.formats.records import is_game
from kingsolve.session.console import Console
from kingsolve.session.game import GameSession


def interactive(words: Callable[[], Iterable[str]] = tuple) -> AbstractContextManager[object]:
    """Turn on line editing, history, and the completion of ``words``.

    In the block a closed window or a kill acts as Ctrl-C, so the game is saved.
    """

    def complete(start: str, number: int) -> str | None:
        found = sorted({word for word in words() if word.casefold().startswith(start.casefold())})
        return f"{found[number]} " if number < len(found) else None

    if sys.stdin is None:
        raise click.ClickException("standard input is closed, and the moves are typed there")
    if sys.stdin.isatty() and sys.platform != "win32":
        with suppress(ImportError):
            import readline

            readline.set_completer(complete)
            readline.set_completer_delims(" ,;")
            is_libedit = "libedit" in (readline.__doc__ or "")
            readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    signals = [getattr(signal, name) for name in ("SIGINT", "SIGHUP", "SIGTERM") if hasattr(signal, name)]
    return stop_on_interrupt(*signals, abort=True, debounce=math.inf)


def open_session(
    file: str | None, bots: Sequence[str] | None, player: str | None, seed: int | None = None, **game: Any
) -> tuple[GameSession, str | None]:
    """The session, and the file that it goes on in. ``bots`` is None at a table; empty means the default."""
    if file is None:
        if game["players"] is None:
            game["players"] = len(game["characters"]) if game["characters"] else max(2, len(bots or ()) + 1)
        start = kingsolve.new_game(setup=False, **game)
    elif options.any_given(game):
        raise click.UsageError("The file's game is set up already.")
    elif is_game(keys := Embedded(*open_source(file, "game"))) and MOMENT not in keys:
        return _resume(keys, bots, player, seed), file
    else:
        start = kingsolve.load(keys)
    record = kingsolve.GameRecord(start)
    record.player = start.seat(player) if file else start.seat(player or 0)
    return GameSession(record, () if bots is None else bots or ("best",), seed), None


def _resume(keys: Embedded, bots: Sequence[str] | None, player: str | None, seed: int | None) -> GameSession:
    has_bots = lookup(keys, "opponents") is not None
    if has_bots and (player is not None or seed is not None):
        raise click.UsageError("A saved game is set up already; only its opponents can be changed.")
    if has_bots == (bots is None):
        command = "play" if has_bots else "table"
        hint = "" if has_bots else ". To have bots take over, name a moment, as in GAME@3"
        raise click.UsageError(f"This game goes on with kingsolve {command}{hint}.")
    return GameSession.resume(keys, bots or (), player)


def run_console(session: GameSession, file: str | None) -> None:
    console = Console(session, file, input, say, print_map)
    with interactive(console.words):
        console.run()
