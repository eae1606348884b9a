"""``kingsolve apply``"""

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.inputs import given_plan, given_position
from kingsolve.cli.output import answer, saving
from kingsolve.cli.pictures import print_map
from kingsolve.cli.status import DONE, FALLS_SHORT
from kingsolve.cli.streams import complain
from kingsolve.formats.faults import fault
from kingsolve.formats.positions import puzzle_keys
from kingsolve.formats.reserved import release
from kingsolve.formats.sources import Embedded, open_source


@click.command(
    epilog=options.examples(
        "apply game.json -i --plan plan.json",
        "apply game.json -i reveal Blue 3b Green 1a",
        "apply game.json -i Green: fly C5 load 3 food upgrade train",
        "apply game.json -i ship 3 food A2 Boston draw textiles",
        "apply game.json --output next.json market food food luxuries",
    )
)
@click.argument("position")
@click.argument("steps", nargs=-1, metavar="[STEP]...")
@click.option(
    "--plan", "plan_file", metavar="PLAN", help="Lay and play this plan: a file, notation, or - for stdin."
)
@options.player("the position's to_plan")
@click.option(
    "--output",
    metavar="FILE",
    callback=options.writable(".json", ".toml"),
    help="Write the new position to a .json or .toml file.",
)
@click.option("-i", "--in-place", is_flag=True, help="Write the new position over POSITION.")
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
    from kingsolve.draw.overview import overview
    from kingsolve.draw.step_menu import menu
    from kingsolve.formats.step_input import read_arguments
    from kingsolve.table.follow import follow
    from kingsolve.table.script import script_of
    from kingsolve.table.story import waiting

    if in_place and output is not None:
        raise click.UsageError("Give --output or --in-place, not both.")
    if in_place and position == "-":
        raise click.UsageError("Standard input cannot be changed in place; give --output or --json.")
    release(position)
    opened = open_source(given_position(position), "position")
    state = kingsolve.load(Embedded(*opened))
    if in_place and (lost := puzzle_keys(opened.data)):
        cause = "would be lost, since the new position is no puzzle; give --output in place of --in-place"
        raise fault(opened.origin, ", ".join(lost), cause)
    seat = state.seat(player)
    try:
        plan = None if plan_file is None else script_of(state, given_plan(plan_file), seat)
        state, lines = follow(state, seat, read_arguments(state, steps), plan)
    except kingsolve.IllegalMove as error:
        if as_json:
            answer(True, {"legal": False, "reason": str(error)}, "")
        complain(f"{error}\nNothing was changed.")
        return FALLS_SHORT
    target, moved = position if in_place else output, bool(steps or lines)
    if plan and not moved:
        lines.append("The plan has nothing to play now.")
    lines += [*(overview(state, seat) if show else ()), waiting(state)]
    lines += menu(state) if show or not moved else ()
    if moved and target is None and not as_json:
        lines.append("Not saved: add --in-place or --output FILE.")
    with saving(state, target if moved or not in_place else None):
        if show and not as_json:
            print_map(state)
        answer(as_json, state.to_dict(), "\n".join(lines))
    if as_json:
        complain("\n".join(lines))
    return DONE
