"""``kingsolve apply``"""

import os
from contextlib import AbstractContextManager
from pathlib import Path

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.inputs import given_plan, given_position
from kingsolve.cli.output import answer, saving
from kingsolve.cli.pictures import print_map
from kingsolve.cli.status import DONE, FALLS_SHORT
from kingsolve.cli.streams import complain
from kingsolve.formats.errors import fault
from kingsolve.formats.position_edit import edited_file, stale_keys
from kingsolve.formats.read import Embedded, Opened, open_source, release
from kingsolve.formats.write import drafted
from kingsolve.game.state import State, with_viewer


def _is_own(position: str, output: str | None) -> bool:
    return position != "-" and output is not None and os.path.realpath(output) == os.path.realpath(position)


def _check_output(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    """The position's own file is edited, as by --in-place, and so needs no --force."""
    if _is_own(context.params["position"], name):
        return name
    return options.output_file("position", ".json", ".toml")(context, option, name)


@click.command(
    epilog=options.examples(
        "apply game.json -i --plan plan.json",
        "apply game.json -i reveal Blue 3b Green 1a",
        "apply game.json -i Green: fly C5 load 3 food upgrade train",
        "apply game.json -i ship 3 food A2 Boston draw textiles",
        "apply game.json --output next.json market food food luxuries",
    )
)
@click.argument("position", is_eager=True)
@click.argument("steps", nargs=-1, metavar="[STEP]...")
@click.option(
    "--plan", "plan_file", metavar="PLAN", help="Lay and play this plan: a file, notation, or - for stdin."
)
@options.player("the position's to_plan")
@click.option(
    "--output",
    metavar="FILE",
    callback=_check_output,
    help="Write the new position to a .json or .toml file.",
)
@click.option("-i", "--in-place", is_flag=True, help="Edit POSITION; its comments and layout stay.")
@options.force
@click.option("--show", is_flag=True, help="Also print the board, a summary, and the legal steps.")
@options.as_json
def apply(
    position: str,
    steps: tuple[str, ...],
    plan_file: str | None,
    player: str | None,
    output: str | None,
    in_place: bool,
    show: bool,
    as_json: bool,
) -> int:
    """Advance a position by steps, a plan or the market's tiles.

    Steps are short words, or JSON. With none, it lists those that are legal. Nothing is written without
    --output or --in-place, nor if a step is illegal, which gives exit status 1.
    """
    from kingsolve.notation.describe import overview
    from kingsolve.notation.inputs import read_arguments
    from kingsolve.notation.menus import menu
    from kingsolve.session.follow import follow, plan_to_follow
    from kingsolve.session.narration import status_line

    if in_place and output is not None:
        raise click.UsageError("Give --output or --in-place, not both.")
    if in_place and position == "-":
        raise click.UsageError("Standard input cannot be changed in place; give --output or --json.")
    in_place = in_place or _is_own(position, output)
    release(position)
    opened = open_source(given_position(position), "position")
    state = start = kingsolve.load(Embedded(*opened))
    if in_place and not options.is_forced() and (lost := stale_keys(opened.data)):
        cause = "would be lost, since the new position is no puzzle; give --output with another file"
        raise fault(opened.origin, ", ".join(lost), cause)
    viewer = state.viewer if player is None else state.seat(player)
    seat = state.seat(viewer)
    state = with_viewer(state, viewer)  # a seat that was only assumed is not saved as the user's
    try:
        plan = None if plan_file is None else plan_to_follow(state, given_plan(plan_file), seat)
        state, lines = follow(state, seat, read_arguments(state, steps), plan)
    except kingsolve.IllegalMove as error:
        if as_json:
            answer(True, {"legal": False, "reason": str(error)}, "")
        complain(f"{error}\nNothing was changed.")
        return FALLS_SHORT
    target, moved = position if in_place else output, bool(steps or lines)
    if plan and not moved:
        lines.append("The plan has nothing to play now.")
    lines += [*(overview(state) if show else ()), status_line(state)]
    lines += menu(state.view()) if show or not moved else ()
    if moved and target is None and not as_json:
        lines.append("Not saved: add --in-place or --output FILE.")
    with _saving(opened, start, state, target if moved or not in_place else None):
        if show and not as_json:
            print_map(state)
        answer(as_json, state.to_dict(), "\n".join(lines))
    if as_json:
        complain("\n".join(lines))
    return DONE


def _saving(file: Opened, old: State, new: State, target: str | None) -> AbstractContextManager[None]:
    """A file in the input's own format is an edit of its text. Any other is written out in full."""
    is_file = file.folder is not None and os.path.isfile(file.origin)
    if target is not None and is_file and Path(target).suffix.lower() == Path(file.origin).suffix.lower():
        return drafted(edited_file(file, old, new, target), target)
    return saving(new, target)
