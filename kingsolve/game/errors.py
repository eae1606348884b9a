"""The exceptions that kingsolve raises."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from kingsolve.game.text import plain, readable

# An argument or a path of keys, such as ``time_limit``, ``--seed`` or ``players[0].cards``.
_FIELD = re.compile(r"[a-z_-][a-z0-9_-]*+(?:\[[0-9]++\](?:\.\w++)*+)*+")
_LABELS = re.compile(r"(?:[^\s'\"]+: )*")


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong with an input.

    Attributes:
        origin: The file, or what a dict stands for, such as ``position``; empty for a plain argument.
        field: An argument, a path of keys such as ``players[0].cash``, or a line and column; empty if the
            fault is in the input as a whole.
        cause: What is wrong.
    """

    origin: str
    field: str
    cause: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.origin, self.field, self.cause) if part)

    def to_dict(self) -> dict[str, str]:
        """The three strings, by name."""
        return asdict(self)


class KingsolveError(Exception):
    """The base of every error that kingsolve raises on purpose."""

    def __str__(self) -> str:
        return readable(super().__str__())


class BadInput(KingsolveError, ValueError):
    """A file, a dict or an argument is malformed, or is past a limit.

    The message names the file, the field and the cause.
    """

    def __init__(self, message: str = "", faults: Iterable[Fault] = ()) -> None:
        super().__init__(message)
        self._faults = tuple(faults) or (_parsed(str(self)),)

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The same as data: at least one ``Fault``."""
        return tuple(map(_normalized, self._faults))


class IllegalMove(KingsolveError, ValueError):
    """A well-formed step breaks a rule of the game, which the message names."""


class NoPlan(KingsolveError):
    """No plan meets a what-if, or a limit came before a puzzle was proved.

    Attributes:
        impossible: True if that is proved, and False if a limit ended the search first.
    """

    def __init__(self, message: str, impossible: bool = True) -> None:
        super().__init__(message)
        self.impossible = impossible


def _parsed(message: str) -> Fault:
    """The fault in a message of the form "origin: field: cause"."""
    cause = _LABELS.sub("", message, count=1)
    labels = message.removesuffix(cause).removesuffix(": ")
    return Fault("", labels, cause) if _FIELD.fullmatch(labels) else Fault(labels, "", cause)


def _normalized(fault: Fault) -> Fault:
    """Printable, and with the keys of a nested input, as in "game.toml: edition", moved to the field."""
    origin, field = fault.origin, fault.field
    while (parts := origin.rpartition(": "))[0] and _FIELD.fullmatch(parts[2]):
        origin, field = parts[0], f"{parts[2]}.{field}" if field else parts[2]
    return Fault(readable(plain(origin)), readable(plain(field)), readable(fault.cause))


class MissingExtra(KingsolveError, ImportError):
    """A feature needs an extra that is not installed."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import of an extra's library into ``MissingExtra``, with the command to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        hint = f"{feature} needs the extra '{extra}': pip install \"kingsolve[{extra}]\""
        raise MissingExtra(hint, name=error.name) from None
