"""What the commands print."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import click

from kingsolve.cli.status import PIPE_CLOSED
from kingsolve.cli.streams import drop_output, safe
from kingsolve.formats.states import saved_text
from kingsolve.formats.write import drafted, dumps_json
from kingsolve.game.state import State


def answer(as_json: bool, data: dict[str, Any], words: str) -> None:
    """Print a command's one answer on standard output."""
    emit(dumps_json(data) if as_json else safe(words))


def emit(text: str) -> None:
    """Print text as it is, colour codes included. Users' text in it must be escaped already."""
    try:
        click.echo(text, color=True)
    except OSError as error:
        drop_output()
        if isinstance(error, BrokenPipeError):
            raise click.exceptions.Exit(PIPE_CLOSED) from None
        raise click.ClickException(f"the answer cannot be written: {error.strerror}") from None


def saving(state: State, file: str | None) -> AbstractContextManager[None]:
    """The file changes only once the block has printed the answer, so a call that failed can be repeated."""
    return nullcontext() if file is None else drafted(saved_text(state, file), file)


def commented(notation: str | None, *remarks: str) -> str:
    """A plan in notation with remarks below it, in such a way that all of it reads as that plan."""
    lines = (line for remark in remarks for line in remark.split("\n"))
    return "\n".join([notation or "", *(f"# {line}".rstrip() for line in lines)])
