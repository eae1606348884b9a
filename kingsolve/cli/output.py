"""What the commands give back: exit statuses, answers, messages, pictures and progress bars.

``main`` needs this module before Ctrl-C is handled, so its slow imports are inside the functions.
"""

import io
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import click

from kingsolve.game.text import UNSAFE, plain

if TYPE_CHECKING:
    from kingsolve.game.plan import Plan
    from kingsolve.game.state import State

DONE = 0
FALLS_SHORT = 1
BAD_INPUT = 2
INTERRUPTED = 130  # 128 + SIGINT, as a shell reports it
PIPE_CLOSED = 141  # 128 + SIGPIPE

_REDRAW_SECONDS = 0.1


class _LossyFile(io.FileIO):
    """Ignores failed writes, so that a full stderr neither ends the work nor forfeits a bot that prints."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data) or len(data)
        return len(data)


def reopen_stderr() -> None:
    """Make standard error safe to write to, even if it is closed or full."""
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w", errors="backslashreplace")  # noqa: SIM115
    elif sys.__stderr__ and sys.stderr is sys.__stderr__ and not sys.stderr.isatty():
        file = io.BufferedWriter(_LossyFile(2, "w", closefd=False))
        sys.stderr = io.TextIOWrapper(file, sys.stderr.encoding, "backslashreplace", line_buffering=True)


@contextmanager
def standard_streams() -> Iterator[None]:
    """Set up standard output and error for a run of the command."""
    if sys.stdout is None:  # it is closed, so every write must fail
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115
    elif sys.__stdout__ and sys.stdout is sys.__stdout__:
        # Redirected output is UTF-8, like input files. The buffer reports short writes under python -u too.
        encoding = sys.stdout.encoding if sys.stdout.isatty() or os.getenv("PYTHONIOENCODING") else "utf-8"
        sys.stdout = open(1, "w", 1, encoding, "backslashreplace", closefd=False)  # noqa: SIM115
    reopen_stderr()
    try:
        yield
    finally:
        with suppress(OSError):  # or Python's own flush at exit would fail, and change the status
            echo("", newline=False)


def echo(text: str, newline: bool = True) -> None:
    """Print text as it is, colour codes included. Users' text in it must be escaped already."""
    try:
        click.echo(text, nl=newline, color=True)
    except OSError as error:
        with open(os.devnull, "wb") as null:  # later output is dropped, so that cleanup can go on
            os.dup2(null.fileno(), sys.stdout.fileno())
        raise OSError(error.errno, f"the answer cannot be written: {error.strerror}") from None


def say(text: str) -> None:
    """Print text on standard output, with control characters escaped."""
    echo(_escape(text))


def warn(text: str) -> None:
    """Print a message on standard error, with control characters escaped."""
    with suppress(OSError):  # the terminal has gone
        print(_escape(text), file=sys.stderr, flush=True)


def _escape(text: str) -> str:
    """Characters that a name may hold, such as a no-break space, stay, so that notation reads back."""
    return UNSAFE.sub(lambda found: found[0] if found[0] == "\n" else plain(found[0]), text)


def answer(as_json: bool, data: dict[str, Any], text: str = "") -> None:
    """Print a command's one answer: ``data`` as JSON, or else ``text``."""
    from kingsolve.formats.write import dumps_json

    echo(dumps_json(data) if as_json else _escape(text))


def commented(notation: str | None, *remarks: str) -> str:
    """A plan in notation with remarks below it as comments, so that the whole text reads as that plan."""
    lines = (line for remark in remarks for line in remark.split("\n"))
    return "\n".join([notation or "", *(f"# {line}".rstrip() for line in lines)])


def examples(*commands: str) -> str:
    """The epilog of a help page. The backspace tells Click not to rewrap the lines."""
    title = "Examples:" if len(commands) > 1 else "Example:"
    return "\n".join(["\b", title, *(f"  kingsolve {command}" for command in commands)])


def progress_bar(**settings: Any) -> Any:
    """A tqdm bar that is drawn only if standard error is a terminal."""
    from tqdm import tqdm

    return tqdm(leave=False, disable=None, **settings)


@contextmanager
def live_line(describe: Callable[[Any], str]) -> Iterator[Callable[[Any], None] | None]:
    """An ``on_progress`` that redraws one line of words on a terminal; None if there is no terminal."""
    with progress_bar(desc="thinking", bar_format="{desc} [{elapsed}]") as line:
        yield None if line.disable else lambda found: line.set_description_str(plain(describe(found)))


@contextmanager
def proof_line() -> Iterator[Callable[[Any], None]]:
    """An ``on_progress`` of a solve. A terminal shows its value and bound, and a clock that keeps running."""

    def tick() -> None:
        while not over.wait(_REDRAW_SECONDS):
            line.refresh()

    over = threading.Event()
    with progress_bar(desc="solving", bar_format="{desc} [{elapsed}]") as line:
        clock = threading.Thread(target=tick, daemon=True)
        try:
            clock.start()
            yield lambda now: line.set_description_str(f"best {now.value}, bound {now.bound}", refresh=False)
        finally:
            over.set()
            clock.join()


@contextmanager
def counter() -> Iterator[Callable[[int, int], None]]:
    """An ``on_progress`` that draws a bar from the number done and the total."""
    with progress_bar(bar_format="{l_bar}{bar}| {elapsed}", total=1) as bar:

        def on_progress(done: int, total: int) -> None:
            bar.total, bar.n = total, done
            bar.refresh()

        yield on_progress


def terminal_style(color: bool | None = None) -> dict[str, Any]:
    """The keywords for drawing on standard output. ``color`` outranks NO_COLOR, as no-color.org asks."""
    is_terminal = sys.stdout.isatty()
    if color is None:
        color = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return {"colour": color, "width": shutil.get_terminal_size().columns if is_terminal else None}


def print_map(state: "State") -> None:
    from kingsolve.draw.scene import Scene
    from kingsolve.draw.terminal import map_lines

    echo("\n".join([*map_lines(Scene(state.position), **terminal_style()), ""]))


def save_svg(file: str | None, state: "State", plan: "Plan | None" = None) -> None:
    if file is not None:
        from kingsolve.draw.svg import board_svg
        from kingsolve.formats.write import write_atomic

        write_atomic(board_svg(state, plan), file)
