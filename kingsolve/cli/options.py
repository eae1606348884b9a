"""The options that several commands share."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from kingsolve.formats.read import reserve
from kingsolve.formats.write import OutputKind, check_output

Command = TypeVar("Command", bound=Callable[..., Any])


def examples(*commands: str) -> str:
    """The end of a help page. The backspace tells click to leave the lines as they are."""
    title = "Examples:" if len(commands) > 1 else "Example:"
    return "\n".join(["\b", title, *(f"  kingsolve {command}" for command in commands)])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def pairs(key: click.ParamType[Any], value: click.ParamType[Any]) -> Callable[..., dict[Any, Any]]:
    """A callback that makes a dict of an option that is given as KEY=VALUE, once for each key."""

    def parse(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[Any, Any]:
        table = {}
        for text in texts:
            left, sign, right = text.partition("=")
            if not sign:
                raise click.BadParameter(f"{text!r} is not of the form {option.metavar}.")
            if (name := key.convert(left, option, context)) in table:
                raise click.BadParameter(f"{name!r} is given twice.")
            table[name] = value.convert(right, option, context)
        return table

    return parse


def _seconds(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter(f"{value:g} is not a number of seconds above 0.")
    return value


def is_forced() -> bool:
    """Whether the running command was given --force."""
    return bool(click.get_current_context().meta.get("kingsolve.force"))


def _note_force(context: click.Context, option: click.Parameter, value: bool) -> None:
    context.meta["kingsolve.force"] = value


def output_file(kind: OutputKind, *suffixes: str) -> Callable[..., str | None]:
    """A callback that checks an output before the work starts. The command also needs ``force``.

    Without --force the file may replace only earlier output of its kind. It may never be an input.
    """

    def check(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
        if name is None:
            return None
        if Path(name).suffix.lower() not in suffixes:
            raise click.BadParameter(f"{name!r} must end in {' or '.join(suffixes)}.")
        if os.path.isdir(name) or not os.path.isdir(Path(name).parent):
            raise click.BadParameter(f"{name!r} is not a file in a folder that exists.")
        check_output(name, kind, is_forced())
        reserve(name, option.opts[0] if isinstance(option, click.Option) else "the output")
        return name

    return check


def time_limit(
    default: float | None = None, help: str = "Answer after S seconds with the best plan so far."
) -> Callable[[Command], Command]:
    return click.option(
        "--time-limit",
        type=float,
        metavar="S",
        default=default,
        show_default=True,
        callback=_seconds,
        help=help,
    )


def count(
    name: str, help: str, default: int | None = None, metavar: str = "N"
) -> Callable[[Command], Command]:
    return click.option(
        name, type=click.IntRange(min=1), metavar=metavar, default=default, show_default=True, help=help
    )


def player(default: str) -> Callable[[Command], Command]:
    return click.option("--player", metavar="WHO", help=f"A seat, from 0, or a name.  [default: {default}]")


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
notation = click.option(
    "--notation", is_flag=True, help="Print the plan in notation, one line a turn, and all else as comments."
)
work = count("--work", "A limit that does not read the clock, so that a run on one thread repeats.")
force = click.option(
    "--force",
    is_flag=True,
    is_eager=True,  # the callbacks of the output files read it
    expose_value=False,
    callback=_note_force,
    help="Let the output replace a file that would otherwise be kept.",
)
svg = together(
    click.option(
        "--svg",
        metavar="FILE",
        callback=output_file("picture", ".svg"),
        help="Also draw the board, with any plan, in a .svg file.",
    ),
    force,
)
threads = count("--threads", "The number of threads to search with.", 1)

cast = together(
    click.option("--standard", is_flag=True, help="Play the standard game with teams dealt at random."),
    click.option(
        "--characters",
        metavar="A,B,...",
        callback=lambda context, option, names: None if names is None else names.split(","),
        help="Play the standard game with these, in seat order.",
    ),
)

components = together(
    click.option(
        "--map", metavar="NAME|FILE", help="The map.  [default: the bundled one for that many players]"
    ),
    click.option("--edition", metavar="NAME|FILE", help="The edition.  [default: reconstructed-1]"),
)

objective = together(
    click.option(
        "--objective",
        type=click.Choice(["score", "cash"]),
        help="What the round is measured by.  [default: the puzzle's, or else score]",
    ),
    click.option(
        "--weight",
        "weights",
        multiple=True,
        metavar="NAME=N",
        callback=pairs(click.STRING, click.INT),
        help="Measure by your own weights, as in depots=10. Give it once for each feature.",
    ),
)
