"""The files that a command will write, so that it stops before it takes one of them as an input."""

import os
from contextlib import suppress
from contextvars import ContextVar

from kingsolve.formats.faults import fault

# Each is a path, and the option that named it. The check comes at the reading, since files name other files.
_RESERVED: ContextVar[tuple[tuple[str, str], ...]] = ContextVar("reserved", default=())


def reserve(path: str, option: str) -> None:
    """From now on, in this context, the file may not be read."""
    _RESERVED.set((*_RESERVED.get(), (path, option)))


def release(path: str) -> None:
    """For an input whose next version is the output."""
    _RESERVED.set(tuple(entry for entry in _RESERVED.get() if not _is_same(entry[0], path)))


def check_not_reserved(path: str) -> None:
    for reserved, option in _RESERVED.get():
        if _is_same(reserved, path):
            raise fault(path, "", f"is an input, which {option} would replace; write to another file")


def _is_same(one: str, other: str) -> bool:
    with suppress(ValueError):  # no file has such a name
        with suppress(OSError):
            return os.path.samefile(one, other)
        return os.path.realpath(one) == os.path.realpath(other)
    return False
