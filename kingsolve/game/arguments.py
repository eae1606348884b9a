"""Checks of the arguments that several public calls share."""

import secrets
from numbers import Integral

from kingsolve.game.errors import BadInput
from kingsolve.game.limits import FEWEST_PLAYERS, MOST_PLAYERS
from kingsolve.game.text import show


def check_count(name: str, value: object, most: int, least: int = 1) -> None:
    if type(value) is not int or not least <= value <= most:
        raise BadInput(f"{name}: {show(value)} is not a whole number from {least} to {most:,}")


def check_players(players: object) -> None:
    check_count("players", players, MOST_PLAYERS, FEWEST_PLAYERS)


def check_callback(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise BadInput(f"{name}: {show(value)} is not a function")


def check_executor(executor: object) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        raise BadInput(f"executor: {show(executor)} is not a concurrent.futures.Executor")


def seed_bits(seed: int | None) -> int:
    """A seed as the kernels take it. None draws a new one."""
    if seed is None:
        return secrets.randbits(64)
    if not isinstance(seed, Integral) or isinstance(seed, bool):
        raise BadInput(f"seed: {show(seed)} is not a whole number")
    return int(seed) % 2**64
