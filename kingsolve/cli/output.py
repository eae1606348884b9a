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
    emit(dumps_json(data) if as_json else _safe(words))


def emit(text: str) -> None:
    """Print text as it is, colour codes included. Users' text in it must be escaped already."""
    try:
        click.echo(text, color=True)
    except OSError as error:
        # Python flushes once more on its way out, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise click.exceptions.Exit(PIPE_CLOSED) from None
        raise click.ClickException(f"the answer cannot be written: {error.strerror}") from None


def commented(notation: str | None, *remarks: str) -> str:
    """A plan in notation with remarks below it, in such a way that all of it reads as that plan."""
    lines = (line for remark in remarks for line in remark.split("\n"))
    return "\n".join([notation or "", *(f"# {line}".rstrip() for line in lines)])


def complain(words: str) -> None:
    click.echo(_safe(words), err=True)


def _safe(words: str) -> str:
    return "\n".join(map(plain, words.split("\n")))
