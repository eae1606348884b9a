"""The arguments and options that several commands share, and the reading of the files that they name."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial, reduce
from pathlib import Path
from typing import Any

import click

from kingsolve.best_round.request import RoundRequest, read_request
from kingsolve.formats.read import STANDARD_INPUT, Embedded, Source, read_standard_input, reserve, table_from
from kingsolve.formats.values import DEFAULT_VALUE
from kingsolve.formats.write import OutputKind, check_output
from kingsolve.notation.inputs import GivenPlan, open_plan, plan_from_text

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def read_position(argument: str) -> Source:
    """A file's name as it is or, for ``-``, the data on standard input."""
    if argument != "-":
        return argument
    return Embedded(table_from(_standard_input(), STANDARD_INPUT), STANDARD_INPUT, None)


def read_plan(argument: str) -> GivenPlan:
    return plan_from_text(_standard_input(), STANDARD_INPUT) if argument == "-" else open_plan(argument)


def _standard_input() -> str:
    meta = click.get_current_context().meta
    if meta.get(STANDARD_INPUT):
        raise click.UsageError("Only one file can be -, which is standard input.")
    meta[STANDARD_INPUT] = True
    return read_standard_input()


def read_round_request(
    position: str, player: str | GivenPlan | None, objective: str | None, weights: dict[str, int]
) -> RoundRequest:
    if objective and weights:
        raise click.UsageError("Give --objective or --weight, not both.")
    return read_request(read_position(position), player, weights or objective)


def allow_local_bots(bots: Iterable[str]) -> None:
    """Let a ``py=`` bot be imported from the working folder, as under ``python -m``."""
    if any(bot.startswith("py=") for bot in bots):
        sys.path.insert(0, os.getcwd())


def any_given(values: dict[str, Any]) -> bool:
    """Whether any of these options, which have no defaults, was given. A 0 counts."""
    return any(value is not None and value is not False for value in values.values())


def combine(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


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


def listed(flag: str, each: click.ParamType[Any], metavar: str = "N,...", **more: Any) -> Decorator:
    """An option whose value is a list with commas."""

    def parse(context: click.Context, option: click.Parameter, text: str | None) -> list[Any] | None:
        return (
            None
            if text is None
            else [each.convert(part.strip(), option, context) for part in text.split(",")]
        )

    return click.option(flag, metavar=metavar, callback=parse, **more)


def budgets(times: str) -> Decorator:
    return combine(
        listed("--times", click.FLOAT, metavar="S,...", help=times),
        listed("--work", click.FLOAT, help="Limits of work, in place of times."),
        listed(
            "--depths",
            click.INT,
            help="Depths in turns, in place of times. The time limit can cut them short.",
        ),
    )


def is_forced() -> bool:
    """Whether the running command was given --force."""
    return bool(click.get_current_context().meta.get("kingsolve.force"))


def output_file(kind: OutputKind, *suffixes: str) -> Callable[..., Any]:
    """A callback that checks output files before the work starts. The command also needs ``force``.

    Without --force a file may replace only earlier output of its kind. It may never be an input.
    """

    def check(context: click.Context, option: click.Parameter, value: Any) -> Any:
        for name in [value] if isinstance(value, str) else value or ():
            if Path(name).suffix.lower() not in suffixes:
                raise click.BadParameter(f"{name!r} must end in {' or '.join(suffixes)}.")
            if os.path.isdir(name) or not os.path.isdir(Path(name).parent):
                raise click.BadParameter(f"{name!r} is not a file in a folder that exists.")
            check_output(name, kind, is_forced())
            reserve(name, option.opts[0] if isinstance(option, click.Option) else "the output")
        return value

    return check


def player(default: str = "the position's to_plan", role: str = "The player to plan for") -> Decorator:
    return click.option(
        "--player", metavar="WHO", help=f"{role}: a seat, from 0, or a name.  [default: {default}]"
    )


def svg(what: str) -> Decorator:
    text = f"Also draw {what} in this .svg file. It may replace a picture that kingsolve drew."
    return combine(
        click.option("--svg", metavar="FILE", callback=output_file("picture", ".svg"), help=text), force
    )


# Kinds of option. A command adds the help, and any name or default.
flag = partial(click.option, is_flag=True)
number = partial(click.option, type=int, metavar="N", show_default=True)
count = partial(number, type=click.IntRange(min=1))
seed = partial(number, "--seed")
time_limit = partial(number, "--time-limit", type=click.FloatRange(0, min_open=True), metavar="S")

PLAN_HELP = "A file in JSON, TOML or notation, the notation itself, or - for standard input."
POSITION_HELP = (
    "The file of a position, a puzzle or a game, or - for standard input. GAME@3 is round 3's planning, and "
    "GAME@3.2 its turn 2."
)
position = click.argument("position", help=POSITION_HELP)
plan = click.argument("plan", help=PLAN_HELP)
as_json = flag("--json", "as_json", help="Print one JSON object, and nothing else, on standard output.")
notation = flag(
    "--notation",
    help="Print the plan in notation, a line a turn, and all else as comments. JSON gets the key notation.",
)
work = count(
    "--work", help="Limit the search by work done, not by the clock, so that a run on one thread repeats."
)
threads = count("--threads", default=1, help="The number of threads to search with.")
value = click.option(
    "--value",
    metavar="NAME|FILE",
    help=f"The evaluation's weights, as fit writes them.  [default: {DEFAULT_VALUE}]",
)
advice = combine(
    time_limit(default=1.0, help="Seconds to think. --work takes its place."),
    work,
    threads,
    seed(help="The seed of the search's random choices."),
    value,
)
color = click.option(
    "--color/--no-color",
    default=None,
    help="Draw in colour.  [default: on a terminal, unless NO_COLOR is set]",
)
force = flag(
    "--force",
    is_eager=True,  # the callbacks of the output files read it
    expose_value=False,
    callback=lambda context, option, value: context.meta.update({"kingsolve.force": value}),
    help="Let the output replace a file that would otherwise be kept.",
)
characters = combine(
    flag("--standard", help="Play the standard game, with teams dealt at random.  [default: the basic game]"),
    click.option(
        "--characters",
        metavar="A,B,...",
        callback=lambda context, option, names: None if names is None else names.split(","),
        help="Play the standard game with these characters, in seat order.",
    ),
)
edition = click.option("--edition", metavar="NAME|FILE", help="The edition.  [default: reconstructed-1]")
map_and_edition = combine(
    click.option(
        "--map", metavar="NAME|FILE", help="The map.  [default: the bundled one for that many players]"
    ),
    edition,
)
objective = click.option(
    "--objective",
    type=click.Choice(["score", "cash"]),
    help="What the round is measured by.  [default: the puzzle's, or else score]",
)
weights = click.option(
    "--weight",
    "weights",
    multiple=True,
    metavar="NAME=N",
    callback=pairs(click.STRING, click.INT),
    help="In place of --objective, a weight of your own, as in depots=10. Give it once for each feature.",
)
jobs = partial(
    number,
    "--jobs",
    type=click.IntRange(1, 256),
    default=1,
    help="Work in N processes (on Windows, at most 61). They end with the command, even if it is killed.",
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="In place of --jobs, work on the Dask cluster at this address."
)
