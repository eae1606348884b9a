"""``kingsolve puzzle``: finding and solving puzzles."""

from typing import TYPE_CHECKING, Any

import click

from kingsolve.cli import options
from kingsolve.cli.commands.puzzle_mining import generate, prove
from kingsolve.cli.inputs import given_plan, given_position
from kingsolve.cli.output import answer, emit
from kingsolve.cli.pictures import in_colour, save_svg, terminal_width
from kingsolve.cli.status import DONE, FALLS_SHORT
from kingsolve.game.text import lined_up

if TYPE_CHECKING:  # the package loads on first use, so that the command starts quickly
    from kingsolve.puzzles import Puzzle

which = options.together(
    click.argument("source", metavar="ID|FILE"),
    options.player("the position's to_plan"),
    click.option(
        "--objective",
        type=click.Choice(["score", "cash"]),
        help="What the round is measured by.  [default: the puzzle's, or else score]",
    ),
)


def open_puzzle(source: str, player: str | None, objective: str | None) -> "Puzzle":
    from kingsolve.puzzles import load_puzzle

    return load_puzzle(given_position(source), objective=objective, player=player)


@click.group(
    commands=[generate, prove], epilog=options.examples("puzzle list --difficulty 1", "puzzle show game.json")
)
def puzzle() -> None:
    """Solve best-round puzzles, or mine more.

    A puzzle is named by its id. Any position's file will do in its place, and is solved on the spot.
    """


@puzzle.command("list", epilog=options.examples("puzzle list --theme toll-route --difficulty 2"))
@click.option(
    "--theme", "themes", multiple=True, metavar="NAME", help="Only with this theme; may be repeated."
)
@click.option(
    "--difficulty", type=click.IntRange(1, 5), metavar="N", help="Only of this computed difficulty."
)
@click.option("--character", metavar="NAME", help="Only for this character; none is the basic game.")
@click.option("--folder", metavar="DIR", help="List a folder that generate has filled.")
@options.as_json
def list_(as_json: bool, **traits: Any) -> None:
    """List the puzzles, easiest first."""
    from kingsolve.puzzles import list_puzzles

    found = list_puzzles(**traits)
    rows = [("Id", "Difficulty", "Round", "Players", "Goal", "Character", "Themes")]
    for one in found:
        goal = one.objective if isinstance(one.objective, str) else "weights"
        figures = str(one.difficulty), str(one.round), str(one.players)
        rows.append((one.id, *figures, goal, one.character or "none", ", ".join(one.themes)))
    table = "\n".join(lined_up(rows))
    answer(as_json, {"puzzles": [one.to_dict() for one in found]}, table if found else "No puzzle matches.")


@puzzle.command(epilog=options.examples("puzzle show game.json --svg board.svg"))
@which
@click.option(
    "--color/--no-color", default=None, help="[default: colour on a terminal, unless NO_COLOR is set]"
)
@options.svg
@options.as_json
def show(color: bool | None, svg: str | None, as_json: bool, **asked: Any) -> None:
    """Show a puzzle's board, its goal and your cards."""
    from kingsolve.draw.terminal import board_text
    from kingsolve.puzzles.puzzle import briefing

    shown = open_puzzle(**asked)
    save_svg(svg, shown.state)
    if not as_json:
        emit(board_text(shown.state, colour=in_colour(color), width=terminal_width()) + "\n")
    answer(as_json, shown.to_dict(), briefing(shown))


@puzzle.command(epilog=options.examples("puzzle hint game.json --level 2"))
@which
@click.option("--level", type=click.IntRange(1, 4), default=1, metavar="N", help="The first N of 4 hints.")
@options.svg
@options.as_json
def hint(level: int, svg: str | None, as_json: bool, **asked: Any) -> None:
    """Give hints: the idea, then the deliveries, the stops and the cards."""
    hinted = open_puzzle(**asked)
    save_svg(svg, hinted.state)
    hints, total = hinted.hints[:level], len(hinted.hints)
    lines = [f"Hint {number} of {total}: {words}" for number, words in enumerate(hints, 1)]
    if level < total:
        lines.append(f"For the next, add --level {level + 1}.")
    answer(as_json, {"id": hinted.id, "hints": list(hints), "total": total}, "\n".join(lines))


@puzzle.command(epilog=options.examples("puzzle check game.json plan.txt"))
@which
@click.argument("plan", metavar="PLAN")
@options.svg
@options.as_json
def check(plan: str, svg: str | None, as_json: bool, **asked: Any) -> int:
    """Say whether a plan solves a puzzle.

    PLAN is a file in JSON or notation, the notation itself, or - for standard input. Any plan that reaches
    the optimum is right. The exit status is 1 if it is illegal or falls short.
    """
    checked = open_puzzle(**asked)
    grade = checked.check(given_plan(plan))
    save_svg(svg, checked.state, grade.plan)
    answer(as_json, {"id": checked.id} | grade.to_dict(), str(grade))
    return DONE if grade.solved else FALLS_SHORT


@puzzle.command(epilog=options.examples("puzzle solve game.json --svg solution.svg"))
@which
@options.svg
@options.as_json
def solve(svg: str | None, as_json: bool, **asked: Any) -> None:
    """Show a puzzle's solution, and explain it."""
    solved = open_puzzle(**asked)
    save_svg(svg, solved.state, solved.solution)
    keys = {key: getattr(solved, key) for key in ("id", "objective", "optimum", "notation", "explanation")}
    words = [str(solved), str(solved.solution), solved.explanation, f"In notation:\n{solved.notation}"]
    answer(as_json, solved.solution.to_dict() | keys, "\n\n".join(words))
