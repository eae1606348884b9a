"""The hint for an optional dependency that is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from kingsolve.game.errors import KingsolveError


class MissingExtra(KingsolveError, ImportError):
    """A feature needs an extra that is not installed."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Put it around the import of the extra's library."""
    try:
        yield
    except ModuleNotFoundError as error:
        hint = f"{feature} needs the extra '{extra}': pip install \"kingsolve[{extra}]\""
        raise MissingExtra(hint, name=error.name) from None
