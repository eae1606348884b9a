"""Checks of the arguments that several public calls share. Each returns a plain Python value."""

import secrets
from collections.abc import Collection, Hashable
from numbers import Integral, Real

from kingsolve.game.errors import BadInput
from kingsolve.game.limits import FEWEST_PLAYERS, MOST_PLAYERS
from kingsolve.game.text import show, unknown


def as_int(value: object) -> int | None:
    """The int that a number stands for, such as 2 for ``2.0`` or ``np.int64(2)``; otherwise None."""
    if isinstance(value, int):  # first, because the checks against abstract types are slow
        return None if isinstance(value, bool) else int(value)
    if isinstance(value, Integral):
        return int(value)
    return int(float(value)) if isinstance(value, Real) and float(value).is_integer() else None


def check_count(name: str, value: object, most: int, least: int = 1) -> int:
    number = as_int(value)
    if number is None or not least <= number <= most:
        raise BadInput(f"{name}: {show(value)} is not a whole number from {least} to {most:,}")
    return number


def check_players(players: object) -> int:
    return check_count("players", players, MOST_PLAYERS, FEWEST_PLAYERS)


def check_seconds(name: str, value: object) -> float:
    """Infinity is allowed, and means no limit."""
    if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or value != value:
        raise BadInput(f"{name}: {show(value)} is not a number of seconds from 0 up")
    return float(value) if value < 10**9 else float("inf")


def check_flag(name: str, value: object) -> bool:
    """Truthiness would read the text "false" as true."""
    if not isinstance(value, Hashable) or value not in (False, True):
        raise BadInput(f"{name}: must be true or false, not {show(value)}")
    return bool(value)


def check_choice(name: str, value: object, what: str, choices: Collection[str]) -> str:
    """``what`` is like "a good"."""
    if not isinstance(value, str) or value not in choices:
        raise BadInput(f"{name}: {unknown(value, what, choices)}")
    return str(value)


def check_callback(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise BadInput(f"{name}: {show(value)} is not a function")


def check_executor(executor: object) -> None:
    if hasattr(executor, "get_executor"):
        raise BadInput("executor: this is a Dask client; pass client.get_executor(pure=False)")
    if executor is not None and not hasattr(executor, "submit"):
        raise BadInput(f"executor: {show(executor)} is not a concurrent.futures.Executor")


def seed_bits(seed: object) -> int:
    """The seed as 64 unsigned bits. None draws a random one."""
    if seed is None:
        return secrets.randbits(64)
    if (number := as_int(seed)) is None:
        raise BadInput(f"seed: {show(seed)} is not a whole number")
    return number % 2**64
