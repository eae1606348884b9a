"""``kingsolve show``"""

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import DONE, FALLS_SHORT, echo, examples, save_svg, terminal_style, warn
from kingsolve.draw.scene import view_and_plan
from kingsolve.draw.terminal import board_text


@click.command(epilog=examples("show game.json", "show game.json --plan plan.json --svg board.svg"))
@options.position
@click.option("--plan", metavar="PLAN", help=f"Draw this plan too. {options.PLAN_HELP}")
@options.player(
    "the plan's player, or the position's to_plan, or else nobody", "Whose face-down cards to show"
)
@options.svg("the picture")
@options.color
def show(position: str, plan: str | None, player: str | None, svg: str | None, color: bool | None) -> int:
    """Print the board, the market and the players' figures.

    An illegal plan gives exit status 1, and no picture.
    """
    state = kingsolve.load(options.read_position(position))
    try:
        view, drawn = view_and_plan(state, None if plan is None else options.read_plan(plan), player)
    except kingsolve.IllegalMove as error:
        warn(f"Illegal: {error}")
        return FALLS_SHORT
    save_svg(svg, view, drawn)
    echo(board_text(view, drawn, **terminal_style(color)))
    return DONE
