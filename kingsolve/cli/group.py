"""All the subcommands, and the message for each fault that they raise."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from kingsolve.cli.commands.apply import apply
from kingsolve.cli.commands.arena import arena
from kingsolve.cli.commands.bench import bench
from kingsolve.cli.commands.check import check
from kingsolve.cli.commands.engine import engine
from kingsolve.cli.commands.fit import fit
from kingsolve.cli.commands.new import new
from kingsolve.cli.commands.play import play
from kingsolve.cli.commands.puzzle import puzzle
from kingsolve.cli.commands.puzzle_play import puzzle_play
from kingsolve.cli.commands.schema import schema
from kingsolve.cli.commands.show import show
from kingsolve.cli.commands.solve import solve
from kingsolve.cli.commands.suggest import suggest
from kingsolve.cli.commands.validate import validate
from kingsolve.cli.options import examples
from kingsolve.cli.status import BAD_INPUT, PIPE_CLOSED
from kingsolve.cli.streams import complain
from kingsolve.game.errors import KingsolveError

puzzle.add_command(puzzle_play)


@contextmanager
def _minding_the_pipe() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise click.exceptions.Exit(PIPE_CLOSED) from None


class _Group(click.Group):
    """Left to itself, click gives status 1 when its help meets a closed pipe."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _minding_the_pipe():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _minding_the_pipe():
            return super().invoke(ctx)


@click.group(
    cls=_Group,
    commands=[
        new,
        validate,
        show,
        check,
        solve,
        suggest,
        apply,
        play,
        puzzle,
        arena,
        bench,
        fit,
        engine,
        schema,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "suggest",
        "new --players 4 --seed 1 --output game.json",
        "solve game.json --time-limit 10",
    ),
)
@click.version_option(package_name="kingsolve", message="kingsolve %(version)s")
def command() -> None:
    """An exact, fast solver for the board game Kings of Air and Steam.

    Exit status: 0 done; 1 the plan is illegal or the answer falls short; 2 bad input or usage.
    """


def run(arguments: Sequence[str] | None) -> int:
    try:
        return int(command.main(arguments, "kingsolve", standalone_mode=False) or 0)
    except click.ClickException as error:
        complain(_usage_fault(error))
        return BAD_INPUT
    except KingsolveError as error:
        complain(f"Error: {error}")
        return BAD_INPUT
    except click.Abort:
        raise KeyboardInterrupt from None


def _usage_fault(error: click.ClickException) -> str:
    """What click would print, as text that can be escaped first."""
    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        return error.format_message()
    context = error.ctx if isinstance(error, click.UsageError) else None
    advice = f"\nTry '{context.command_path} --help'." if context else ""
    return f"Error: {error.format_message()}{advice}"
