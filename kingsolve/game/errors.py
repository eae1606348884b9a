"""The one family of exceptions that kingsolve raises."""


class KingsolveError(Exception):
    """The base of every error that kingsolve raises on purpose."""


class BadInput(KingsolveError, ValueError):
    """A file, a dict or an argument is malformed, or is past a limit."""


class IllegalMove(KingsolveError, ValueError):
    """A well-formed step breaks a rule of the game."""
