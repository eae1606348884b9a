"""``kingsolve apply``"""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import DONE, FALLS_SHORT, answer, examples, print_map, warn
from kingsolve.formats.errors import fault
from kingsolve.formats.position_edit import edited_file, stale_keys
from kingsolve.formats.read import MOMENT, Embedded, Opened, open_source, release
from kingsolve.formats.records import is_game
from kingsolve.formats.states import saved_text
from kingsolve.formats.write import staged_write, text_for
from kingsolve.game.names import TURNS, UNKNOWN
from kingsolve.game.state import State, state_at, with_viewer
from kingsolve.game.step import Step
from kingsolve.notation.describe import overview
from kingsolve.notation.inputs import read_arguments
from kingsolve.notation.menus import menu
from kingsolve.notation.step_match import Ambiguous
from kingsolve.notation.syntax import StepText
from kingsolve.session.events import events_from
from kingsolve.session.follow import FollowedPlan, follow, plan_to_follow
from kingsolve.session.narration import narrate, status_line


def _is_same_file(position: str, output: str | None) -> bool:
    return position != "-" and output is not None and os.path.realpath(output) == os.path.realpath(position)


def _check_output(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    """The position's own file is edited, as by --in-place, and so needs no --force."""
    if not _is_same_file(context.params["position"], name):
        options.output_file("position", ".json", ".toml")(context, option, name)
    return name


@click.command(
    epilog=examples(
        "apply game.json -i --plan plan.json",
        "apply game.json -i reveal Blue 3b Green 1a",
        "apply game.json -i Green: fly C5 load 3 food upgrade train",
        "apply game.json -i ship 3 food A2 Boston draw textiles",
        "apply game.json --output next.json market food food luxuries",
    )
)
@click.argument("position", is_eager=True, help=options.POSITION_HELP)
@click.argument(
    "steps", nargs=-1, metavar="[STEP]...", help="Steps in short words, or each as a JSON object."
)
@click.option(
    "--plan",
    metavar="PLAN",
    help=f"Check this plan, lay its cards, and play its turns as they come up. {options.PLAN_HELP}",
)
@options.player(role="You, as saved in the position")
@click.option(
    "--output",
    metavar="FILE",
    callback=_check_output,
    help="Write the position to a new .json or .toml file. POSITION's own file is edited, as by -i.",
)
@options.flag("-i", "--in-place", help="Edit POSITION. A puzzle needs --force, since its own keys are lost.")
@options.force
@options.flag("--show", help="Also print the board, a summary of the position, and the legal steps.")
@options.as_json
def apply(
    position: str,
    steps: tuple[str, ...],
    plan: str | None,
    player: str | None,
    output: str | None,
    in_place: bool,
    show: bool,
    as_json: bool,
) -> int:
    """Advance a position by steps, a plan or the market's tiles.

    It tells what happened and what the game waits for. With no steps it lists the legal ones. Once your cards
    are laid, those that rivals have not laid become "?". Nothing is written without --output or --in-place,
    nor if the answer cannot be printed. The JSON is the new position; the text then goes to standard error.

    An illegal or ambiguous step gives exit status 1, lists the possible steps and writes nothing; the JSON is
    then legal: false and the reason. A word that cannot be read gives status 2.

    A game gets the steps added, and is written as a game. Of a position, --in-place rewrites only the values
    that changed. Comments, key order, layout, line ends, encoding, your spellings and the references to the
    edition and the map stay. A missing key is added only when its default no longer holds. The result is
    loaded again before it replaces the file. --output in the input's format does the same, and adjusts
    relative paths. In the other format, or from standard input, it writes the whole position, with the
    edition and the map and without comments.
    """
    if in_place and output is not None:
        raise click.UsageError("Give --output or --in-place, not both.")
    if in_place and position == "-":
        raise click.UsageError("Standard input cannot be changed in place; give --output or --json.")
    in_place = in_place or _is_same_file(position, output)
    release(position)
    opened = open_source(options.read_position(position), "position")
    keys = Embedded(*opened)
    has_record = is_game(keys) and MOMENT not in keys
    if in_place and MOMENT in keys:
        raise click.UsageError("A game is changed in place only at its end; give --output.")
    start = kingsolve.load(keys)
    record = kingsolve.load_game(keys) if has_record else kingsolve.GameRecord(start)
    if "opponents" in record.tags:
        raise click.UsageError("A game against bots goes on with kingsolve play.")
    if in_place and not options.is_forced() and (lost := stale_keys(opened.data)):
        cause = "would be lost, since the new position is no puzzle; give --output with another file"
        raise fault(opened.origin, ", ".join(lost), cause)
    # A seat that was only assumed is not saved as the user's.
    record.player = start.viewer if player is None else start.seat(player)
    seat, state = start.seat(record.player), record.state
    try:
        script = None if plan is None else plan_to_follow(state, options.read_plan(plan), seat)
        state, lines = followed(record, seat, read_arguments(state, steps), script)
    except kingsolve.IllegalMove as error:
        if as_json:
            answer(True, {"legal": False, "reason": str(error)})
        warn(f"{error}\nNothing was changed.")
        return FALLS_SHORT
    target, moved = position if in_place else output, bool(steps or lines)
    if script and not moved:
        lines.append("The plan has nothing to play now.")
    lines += [*(overview(state) if show else ()), status_line(state)]
    lines += menu(state.view()) if show or not moved else ()
    if moved and target is None and not as_json:
        lines.append("Not saved: add --in-place or --output FILE.")
    # The file changes only once the answer is printed, so a call that failed can be repeated.
    saving: AbstractContextManager[None] = nullcontext()
    if target and (moved or not in_place):
        text = text_for(record.to_dict(), target) if has_record else _text(opened, start, state, target)
        saving = staged_write(text, target)
    with saving:
        if show and not as_json:
            print_map(state)
        answer(as_json, state.to_dict(), "\n".join(lines))
    if as_json:
        warn("\n".join(lines))
    return DONE


def followed(
    record: kingsolve.GameRecord,
    seat: int,
    steps: Iterable[StepText | Step],
    plan: FollowedPlan | None = None,
) -> tuple[State, list[str]]:
    """The new position, with ``seat`` to plan, and the story. An ``IllegalMove`` has the story so far."""
    first = len(record)
    try:
        follow(record, seat, steps, plan)
    except kingsolve.IllegalMove as error:
        lines = [*_story(record, first), f"Illegal: {error}"]
        if not isinstance(error, Ambiguous):
            lines += [status_line(record.state), *menu(record.state.view())]
        raise kingsolve.IllegalMove("\n".join(lines)) from None
    lines = _story(record, first)
    # A user who lays a seat's cards by name owns that seat, and so becomes its viewer.
    for entry, before, _ in events_from(record, first):
        is_own = (
            entry.step and entry.step.do == "plan" and entry.step.card != UNKNOWN and entry.player == seat
        )
        if is_own and record.player is None and not before.players[seat].cards:
            record.player = seat
    position = replace(record.state.position, to_plan=seat)
    if position.phase == "planning" and len(position.players[seat].cards) < TURNS:
        position = replace(position, to_move=seat)
    return with_viewer(state_at(position), record.player), lines


def _story(record: kingsolve.GameRecord, first: int) -> list[str]:
    """The narration, which names the cards that were typed, but none that was face down before."""
    start, lines = record.before(first).view(), []
    for event in events_from(record, first):
        told, (entry, before, _) = narrate(event), event
        if told and entry.step and entry.step.do == "plan" and entry.player is not None:
            player = before.players[entry.player]
            seen = start.players[entry.player].cards if before.round == start.round else ()
            told[0] = (
                f"{player.name}: lay {' '.join((*seen, *player.cards[len(seen) :], entry.step.card or ''))}"
            )
        lines += told
    return lines


def _text(file: Opened, old: State, new: State, target: str) -> str | bytes:
    """A position in the input's own format is an edit of its text. Any other is written out in full."""
    is_file = file.folder is not None and os.path.isfile(file.origin) and MOMENT not in file.data
    is_edit = is_file and Path(target).suffix.lower() == Path(file.origin).suffix.lower()
    return edited_file(file, old, new, target) if is_edit else saved_text(new, target)
