"""What the commands print, and their exit statuses."""

import os
import sys
from typing import Any

import click

from kingsolve.formats import dumps_json
from kingsolve.game.text import plain

DONE = 0
FALLS_SHORT = 1
BAD_INPUT = 2
# What a shell reports for a program that is ended by SIGINT, or by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141


def answer(as_json: bool, data: dict[str, Any], words: str) -> None:
    """Print a command's one answer on standard output."""
    try:
        click.echo(dumps_json(data) if as_json else _safe(words))
    except OSError as error:
        # Python flushes once more on its way out, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise click.exceptions.Exit(PIPE_CLOSED) from None
        raise click.ClickException(f"the answer cannot be written: {error.strerror}") from None


def complain(words: str) -> None:
    click.echo(_safe(words), err=True)


def _safe(words: str) -> str:
    return "\n".join(map(plain, words.split("\n")))
