"""``kingsolve show``"""

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.inputs import given_plan, given_position
from kingsolve.cli.output import emit
from kingsolve.cli.pictures import in_colour, save_svg, terminal_width
from kingsolve.cli.status import DONE, FALLS_SHORT
from kingsolve.cli.streams import complain
from kingsolve.draw.scene import view_and_plan


@click.command(epilog=options.examples("show game.json", "show game.json --plan plan.json --svg board.svg"))
@click.argument("position")
@click.option("--plan", "plan_file", metavar="FILE", help="Draw this plan too; - is stdin.")
@options.player("the plan's player, or the position's to_plan")
@options.svg
@click.option(
    "--color/--no-color", default=None, help="[default: colour on a terminal, unless NO_COLOR is set]"
)
def show(
    position: str, plan_file: str | None, player: str | None, svg: str | None, color: bool | None
) -> int:
    """Print the board, the market and the players' figures.

    Face-down cards are shown only for your own seat. The exit status is 1 if the plan is illegal, and nothing
    is drawn.
    """
    from kingsolve.draw.terminal import board_text

    state = kingsolve.load(given_position(position))
    try:
        state, plan = view_and_plan(state, None if plan_file is None else given_plan(plan_file), player)
    except kingsolve.IllegalMove as error:
        complain(f"Illegal: {error}")
        return FALLS_SHORT
    save_svg(svg, state, plan)
    emit(board_text(state, plan, colour=in_colour(color), width=terminal_width()))
    return DONE
