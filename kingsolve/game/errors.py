"""The one family of exceptions that kingsolve raises."""

from kingsolve.game.text import readable


class KingsolveError(Exception):
    """The base of every error that kingsolve raises on purpose."""

    def __str__(self) -> str:
        return readable(super().__str__())


class BadInput(KingsolveError, ValueError):
    """A file, a dict or an argument is malformed, or is past a limit."""

    _faults: tuple[str, ...] = ()  # if it lists several, each with its origin


class IllegalMove(KingsolveError, ValueError):
    """A well-formed step breaks a rule of the game."""


class NoPlan(KingsolveError):
    """No plan meets a what-if: it is ``impossible``, or else none was found within the limit."""

    def __init__(self, message: str, impossible: bool = True) -> None:
        super().__init__(message)
        self.impossible = impossible
