"""The standard streams, which may be closed, full, or a pipe that nobody reads."""

import io
import os
import sys
from contextlib import suppress
from typing import Any, TextIO

from kingsolve.game.text import UNSAFE, plain


class _Messages(io.FileIO):
    """Losing a message must not end the work, nor change its status."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data) or len(data)
        return len(data)


def prepare() -> None:
    # The next file to be opened would take a closed stream's number. Using the stand-in fails as before.
    for descriptor, flags in enumerate((os.O_WRONLY, os.O_RDONLY, os.O_WRONLY)):
        try:
            os.fstat(descriptor)
        except OSError:
            os.set_inheritable(os.open(os.devnull, flags), True)
    out, err = sys.stdout, sys.stderr
    # Under python -u, which has no buffer, a write that is cut short would go unnoticed.
    if out is None or (isinstance(getattr(out, "buffer", None), io.FileIO) and sys.__stdout__ is out):
        sys.stdout = _text(io.FileIO(1, "w", closefd=False), out)
    elif isinstance(out, io.TextIOWrapper):
        out.reconfigure(errors="backslashreplace")  # a name may have letters that the terminal lacks
    # Files are read as UTF-8, and Windows would write a redirected answer in its code page.
    if isinstance(sys.stdout, io.TextIOWrapper) and not (
        sys.stdout.isatty() or os.getenv("PYTHONIOENCODING")
    ):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if err is None or (not err.isatty() and sys.__stderr__ is err):
        sys.stderr = _text(_Messages(2, "w", closefd=False), err)


def finish() -> None:
    """Python flushes once more on its way out, which must not fail."""
    try:
        sys.stdout.flush()
    except OSError:
        drop_output()


def drop_output() -> None:
    with open(os.devnull, "wb") as nothing:
        os.dup2(nothing.fileno(), sys.stdout.fileno())


def complain(words: str) -> None:
    with suppress(OSError):  # the terminal has gone
        print(safe(words), file=sys.stderr, flush=True)


def safe(words: str) -> str:
    """Whatever a name may hold stays as it is, such as a no-break space, so that notation reads back."""
    return UNSAFE.sub(lambda found: found[0] if found[0] == "\n" else plain(found[0]), words)


def _text(file: io.FileIO, like: TextIO | None) -> io.TextIOWrapper:
    encoding = like.encoding if like else None
    return io.TextIOWrapper(io.BufferedWriter(file), encoding, "backslashreplace", line_buffering=True)
