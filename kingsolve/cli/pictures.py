"""Pictures on their way to a terminal or a file."""

import os
import shutil
import sys

from kingsolve.cli.output import emit
from kingsolve.formats.write import write_whole
from kingsolve.game.plan import Plan
from kingsolve.game.state import State


def in_colour(asked: bool | None = None) -> bool:
    """An option outranks NO_COLOR, as no-color.org asks."""
    if asked is not None:
        return asked
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def terminal_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def print_map(state: State) -> None:
    from kingsolve.draw.terminal import map_lines

    emit("\n".join([*map_lines(state, colour=in_colour(), width=terminal_width()), ""]))


def save_svg(file: str | None, state: State, plan: Plan | None = None) -> None:
    if file is not None:
        from kingsolve.draw.svg import board_svg

        write_whole(board_svg(state, plan), file)
