"""The ``kingsolve`` command: the Click group ``main``, and the exit status for each kind of error.

This module imports nothing slow, so that Ctrl-C is handled before NumPy and Pydantic start to load.
"""

import contextvars
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from typing import Any, cast

import click

from kingsolve.cli import output
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.game.errors import KingsolveError

# Each is a function in the module of the same name in commands/.
COMMANDS = (
    *("new", "validate", "show", "check", "solve", "suggest", "evaluate", "apply", "table", "play"),
    *("review", "puzzle", "serve", "arena", "bench", "plot", "ladder", "fit", "engine", "schema"),
)


@contextmanager
def _exit_on_closed_pipe() -> Iterator[None]:
    """Click itself would exit with status 1, which here means an illegal plan."""
    try:
        yield
    except BrokenPipeError:
        raise click.exceptions.Exit(output.PIPE_CLOSED) from None


def _import_command(name: str) -> click.Command:
    with stop_on_interrupt():  # an interrupted import can leave a native library half loaded
        return cast(click.Command, getattr(import_module(f"{__name__}.commands.{name}"), name))


class _Main(click.Group):
    """A group that imports only the command that runs. Calling it returns the exit status."""

    make_context = _exit_on_closed_pipe()(click.Group.make_context)
    invoke = _exit_on_closed_pipe()(click.Group.invoke)

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        del self.commands  # the empty dict would hide the property

    @cached_property
    def commands(self) -> dict[str, click.Command]:  # type: ignore[override]
        return {name: _import_command(name) for name in COMMANDS}

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _import_command(cmd_name) if cmd_name in COMMANDS else None

    def __call__(self, arguments: Sequence[str] | None = None) -> int:
        with stop_on_interrupt(abort=True, then_ignore=arguments is None) as stop, output.standard_streams():
            try:
                # The copy keeps the output files that one run reserves apart from those of the next.
                run = contextvars.copy_context().run
                return int(run(self.main, arguments, "kingsolve", standalone_mode=False) or output.DONE)
            except (click.Abort, KeyboardInterrupt):
                message = None
            except click.exceptions.NoArgsIsHelpError as error:
                message = error.format_message()
            except click.ClickException as error:  # not error.show(), which would pass on escape codes
                context = getattr(error, "ctx", None)
                advice = f"\nTry '{context.command_path} --help'." if context else ""
                message = f"Error: {error.format_message()}{advice}"
            except KingsolveError as error:
                message = f"Error: {error}"
            except MemoryError:
                message = "Error: out of memory"
            except OSError as error:
                file = f"{error.filename}: " if error.filename else ""
                message = f"Error: {file}{(error.strerror or str(error)).lower()}"
            except Exception as error:
                if stop.is_set():  # a native library may turn Ctrl-C into an error of its own
                    message = None
                elif isinstance(error, ImportError):
                    message = "Error: a library cannot be loaded: " + str(error).strip().rpartition("\n")[2]
                else:
                    raise
            output.warn(message or "Interrupted.")
            return output.BAD_INPUT if message else output.INTERRUPTED


@click.group(
    "kingsolve",
    cls=_Main,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=output.examples(
        "suggest",
        "evaluate game.json 2b,1a,3c,2c",
        "new --players 4 --seed 1 --output game.json",
        "solve game.json --time-limit 10",
    ),
)
@click.version_option(package_name="kingsolve", message="kingsolve %(version)s")
def main() -> None:
    """An exact, fast solver for the board game Kings of Air and Steam.

    Positions, puzzles and plans are JSON or TOML files. In place of a file, - reads standard input, and paths
    in it start from the working folder; play and puzzle play read your moves there instead. Messages go to
    standard error; if that is closed or full, only the messages are lost.

    \b
    Exit status:
      0    Done.
      1    A plan or a step is illegal, or the answer falls short.
      2    Bad input or usage, output cannot be written, or memory ran out.
      130  Ctrl-C.
      141  The reader of a pipe has closed it. There is no message.

    An output file is checked before the work starts, and is written whole or not at all. Without --force it
    replaces only an empty file or earlier output of its own kind, judged by content. Even with --force it
    may not be a file that the command reads, a folder, a pipe, a device or a read-only file. A symbolic link
    is followed, and a replaced file keeps its permissions. In CSV, text that a spreadsheet would run as a
    formula gets a ' in front.
    """
