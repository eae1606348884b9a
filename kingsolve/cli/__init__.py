"""The ``kingsolve`` command. Each subcommand parses, calls the library and prints."""

import io
import sys
from collections.abc import Sequence

import click

from kingsolve.cli.apply import apply
from kingsolve.cli.arena import arena
from kingsolve.cli.bench import bench
from kingsolve.cli.check import check
from kingsolve.cli.engine import engine
from kingsolve.cli.fit import fit
from kingsolve.cli.new import new
from kingsolve.cli.options import examples
from kingsolve.cli.output import BAD_INPUT, INTERRUPTED, complain
from kingsolve.cli.play import play
from kingsolve.cli.puzzle import puzzle
from kingsolve.cli.puzzle_play import puzzle_play
from kingsolve.cli.schema import schema
from kingsolve.cli.show import show
from kingsolve.cli.solve import solve
from kingsolve.cli.suggest import suggest
from kingsolve.cli.validate import validate
from kingsolve.game.errors import KingsolveError

puzzle.add_command(puzzle_play)


@click.group(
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


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, by default on the process's arguments, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may have letters that the terminal lacks
    try:
        return int(command.main(arguments, "kingsolve", standalone_mode=False) or 0)
    except click.ClickException as error:
        complain(_usage_fault(error))
        return BAD_INPUT
    except KingsolveError as error:
        complain(f"Error: {error}")
        return BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        complain("Interrupted.")
        return INTERRUPTED


def _usage_fault(error: click.ClickException) -> str:
    """What click would print, as text that can be escaped first."""
    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        return error.format_message()
    context = error.ctx if isinstance(error, click.UsageError) else None
    advice = f"\nTry '{context.command_path} --help'." if context else ""
    return f"Error: {error.format_message()}{advice}"
