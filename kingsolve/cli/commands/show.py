"""``kingsolve show``"""

from pathlib import Path

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import DONE, FALLS_SHORT, echo, examples, save_svg, terminal_style, warn
from kingsolve.draw.scene import Scene, boards_scene, view_and_plan
from kingsolve.draw.svg import map_svg
from kingsolve.draw.terminal import board_text, map_lines
from kingsolve.formats.maps.grid import read_unfinished_board
from kingsolve.formats.maps.layout import is_layout, placed_boards
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.read import Embedded, kind_of, open_source
from kingsolve.formats.write import write_atomic


@click.command(
    epilog=examples("show game.json", "show game.json --plan plan.json --svg board.svg", "show board.toml")
)
@options.position
@click.option("--plan", metavar="PLAN", help=f"Draw this plan too. {options.PLAN_HELP}")
@options.player(
    "the plan's player, or the position's to_plan, or else nobody", "Whose face-down cards to show"
)
@options.svg("the picture")
@options.color
def show(position: str, plan: str | None, player: str | None, svg: str | None, color: bool | None) -> int:
    """Print the board, the market and the players' figures.

    An illegal plan gives exit status 1, and no picture. The file may also be a single board or a map, which
    is drawn without pieces, even if its rail does not connect yet.
    """
    keys = Embedded(*open_source(options.read_position(position), "position"))
    if kind_of(keys) in ("board", "map"):
        if plan is not None or player is not None:
            raise click.UsageError("--plan and --player need a position, not a board or a map.")
        scene = _bare_scene(keys)
        if svg is not None:
            write_atomic(map_svg(scene, scene.map.name), svg)
        echo("\n".join(map_lines(scene, **terminal_style(color))))
        return DONE
    state = kingsolve.load(keys)
    try:
        view, drawn = view_and_plan(state, None if plan is None else options.read_plan(plan), player)
    except kingsolve.IllegalMove as error:
        warn(f"Illegal: {error}")
        return FALLS_SHORT
    save_svg(svg, view, drawn)
    echo(board_text(view, drawn, **terminal_style(color)))
    return DONE


def _bare_scene(keys: Embedded) -> Scene:
    if kind_of(keys) == "board":
        board = read_unfinished_board(keys, keys.origin, Path(keys.origin).stem)
        return boards_scene(board.name, [board])
    if is_layout(keys):
        return boards_scene(*placed_boards(keys, keys.folder, keys.origin))
    return Scene(read_map(keys))
