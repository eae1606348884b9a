"""The ``kingsolve`` command. Each subcommand parses, calls the library and prints.

This module loads at once, so that Ctrl-C is in hand before the slow imports start.
"""

import contextvars
from collections.abc import Sequence

from kingsolve.cli import interrupts, streams
from kingsolve.cli.status import BAD_INPUT, INTERRUPTED
from kingsolve.cli.streams import complain


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, by default on the process's arguments, and return its exit status."""
    with interrupts.watched(to_the_end=arguments is None) as watch:
        try:
            streams.prepare()
            with interrupts.held():
                from kingsolve.cli.group import run
            return contextvars.copy_context().run(run, arguments)
        except (Exception, KeyboardInterrupt) as error:
            # A native library that is interrupted while it loads raises an error of its own.
            if watch.was_interrupted or isinstance(error, KeyboardInterrupt):
                complain("Interrupted.")
                return INTERRUPTED
            if (cause := _failing(error)) is None:
                raise
        finally:
            streams.finish()
        complain(f"Error: {cause}")  # only now is the memory free that the traceback held
        return BAD_INPUT


def _failing(error: Exception) -> str | None:
    """The cause, if it lies with the machine. A bug keeps its traceback."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError):
        return (f"{error.filename}: " if error.filename else "") + (error.strerror or str(error)).lower()
    if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
        return "out of memory or threads"
    if isinstance(error, ImportError):
        return "a library cannot be loaded: " + str(error).strip().rpartition("\n")[2]
    return None
