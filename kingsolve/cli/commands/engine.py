"""``kingsolve engine``"""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import click

from kingsolve.cli import options
from kingsolve.cli.status import DONE, PIPE_CLOSED
from kingsolve.cli.workers import MAX_JOBS


@click.command(epilog=options.examples("engine", "engine --jobs 4"))
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    default=1,
    show_default=True,
    metavar="N",
    help="The number of searches to run at once. Further ones wait their turn.",
)
def engine(jobs: int) -> int:
    """Answer another program's requests until its input ends, or that program does.

    It speaks JSON-RPC 2.0, one message a line, on standard input and output. Try this line:

    \b
    {"jsonrpc": "2.0", "id": 1, "method": "new_game", "params": {"players": 2}}
    """
    from kingsolve.adapters.engine.connection import Connection
    from kingsolve.adapters.engine.methods import METHODS
    from kingsolve.adapters.engine.server import Server

    try:
        with _own_streams() as (source, sink):
            client = Connection(source.fileno(), sink.fileno())
            Server(METHODS, sink, jobs).serve(io.BufferedReader(client), client.check)
    except BrokenPipeError:
        return PIPE_CLOSED
    except OSError as error:
        raise click.ClickException(f"standard input or output cannot be used: {error.strerror}") from None
    return DONE


@contextmanager
def _own_streams() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Standard input and output, out of the reach of all other code: what that prints goes to stderr."""
    for descriptor in (0, 1):
        os.fstat(descriptor)  # if one is closed, a copy of the other would take its number
    with open(os.devnull, "r+b") as nothing, open(os.dup(0), "rb") as source, open(os.dup(1), "wb") as sink:
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        try:
            yield source, sink
        finally:
            with suppress(OSError):
                sys.stdout.flush()
            os.dup2(source.fileno(), 0)
            os.dup2(sink.fileno(), 1)
