"""``kingsolve engine``"""

import sys

import click

from kingsolve.adapters.engine.methods import METHODS
from kingsolve.adapters.engine.server import serve_standard_streams
from kingsolve.cli import options
from kingsolve.cli.output import examples


@click.command(epilog=examples("engine", "engine --jobs 4"))
@options.jobs(help="The number of searches to run at once. Further ones wait their turn.")
def engine(jobs: int) -> None:
    """Answer another program's requests until its input ends, or that program does.

    It speaks JSON-RPC 2.0, one message a line, on standard input and output. Try this line:

    \b
    {"jsonrpc": "2.0", "id": 1, "method": "new_game", "params": {"players": 2}}
    """
    if sys.stdin is None:
        raise click.ClickException("standard input is closed, and the requests are read there")
    try:
        serve_standard_streams(METHODS, jobs)
    except OSError as error:
        raise OSError(error.errno, f"standard input or output cannot be used: {error.strerror}") from None
