"""``kingsolve table``"""

from typing import Any

import click

from kingsolve.cli import options
from kingsolve.cli.output import examples
from kingsolve.cli.prompt import open_session, run_console


@click.command(
    epilog=examples(
        "table --players 3 --standard --player Blue",
        "table position.toml",
        "table kingsolve-game-1.json",
    )
)
@click.argument(
    "file", required=False, help="A game to go on with, or a position to start from.  [default: the set-up]"
)
@options.number("--players", help="2 to 7, you included.  [default: as --characters needs, or else 2]")
@options.player("the file's, or else 0", "You")
@options.characters
@options.map_and_edition
def table(file: str | None, **game: Any) -> None:
    """Follow a game at a real table, with advice, undo and corrections.

    Type what happens, or help for the commands. Every step is saved at once: in FILE if that is a game, and
    otherwise in a new kingsolve-game-N.json. Saving never replaces another file.
    """
    run_console(*open_session(file, None, **game))
