"""``kingsolve puzzle play``"""

from typing import Any

import click

from kingsolve.cli import options
from kingsolve.cli.commands.play import terminal
from kingsolve.cli.commands.puzzle import open_puzzle, which
from kingsolve.cli.output import answer, emit
from kingsolve.cli.pictures import in_colour, save_svg, terminal_width
from kingsolve.cli.status import DONE, FALLS_SHORT
from kingsolve.game.plan import Plan
from kingsolve.game.state import State


@click.command("play", epilog=options.examples("puzzle play game.json --svg board.svg"))
@which
@options.time_limit(10.0, "The most seconds for each proof of where points were lost.")
@options.svg
def puzzle_play(time_limit: float, svg: str | None, **asked: Any) -> int:
    """Solve a puzzle a turn at a time, with hints and undo.

    Type help at the prompt. At the end it says how many points were left, and at which turns. The --svg file
    follows the play. The exit status is 1 if you leave the puzzle unsolved.
    """
    from kingsolve.draw.terminal import board_text
    from kingsolve.puzzles import Attempt
    from kingsolve.session.puzzle_console import PuzzleConsole

    def draw(state: State, plan: Plan | None, printed: bool) -> None:
        save_svg(svg, state, plan)
        if printed:
            emit(f"\n{board_text(state, plan, colour=in_colour(), width=terminal_width())}\n")

    if asked["source"] == "-":
        raise click.UsageError("Standard input is where the turns are typed, so give a file or an id.")
    attempt = Attempt(open_puzzle(**asked))
    with terminal():
        solved = PuzzleConsole(attempt, time_limit, input, lambda words: answer(False, {}, words), draw).run()
    return DONE if solved else FALLS_SHORT
