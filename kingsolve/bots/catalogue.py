"""The bots by name, with the options of each. A new bot takes one row of ``KINDS``."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from decimal import Decimal, InvalidOperation
from typing import Any

from kingsolve.advice.planner import TOP_LEVEL
from kingsolve.bots import builtin
from kingsolve.bots.builtin import PARTS, CpSatBot, RandomBot, best
from kingsolve.bots.greedy import Greedy
from kingsolve.bots.protocol import Bot
from kingsolve.game.names import ROUNDS, TURNS
from kingsolve.search.budget import MAX_THREADS, MAX_WORK
from kingsolve.search.expectimax import POLICIES
from kingsolve.search.params import SearchParams

Reader = Callable[[str], Any]  # raises ValueError with what the value must be

MAX_SECONDS = 1_000_000


def seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value <= MAX_SECONDS:
        raise ValueError(f"a number of seconds above 0 and up to {MAX_SECONDS:,}")
    return value


def count(most: int) -> Reader:
    def read(text: str) -> int:
        with suppress(InvalidOperation):
            if 1 <= (number := Decimal(text)) <= most and number == int(number):
                return int(number)
        raise ValueError(f"a whole number from 1 to {most:,}")

    return read


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError("a number") from None


def _one_of(words: Mapping[str, object]) -> Reader:
    def read(text: str) -> object:
        if text.lower() not in words:
            raise ValueError(f"one of {', '.join(words)}")
        return words[text.lower()]

    return read


def _words(*words: str) -> Reader:
    return _one_of(dict(zip(words, words, strict=True)))


def _number_or_none(text: str) -> float | None:
    return None if text.lower() == "none" else _number(text)


@dataclass(frozen=True)
class Kind:
    """``make`` gets the options that the user gave, as keywords, but for those of ``LIMITS``."""

    make: Callable[..., Bot]
    options: Mapping[str, Reader] = field(default_factory=dict)
    frozen: bool = False  # its way of playing is the same in every version of kingsolve


LIMITS: dict[str, Reader] = {"time": seconds, "turn": seconds, "work": count(MAX_WORK)}
_PARAMS: dict[str, Reader] = {"value": str} | {param.name: _number for param in fields(SearchParams)}
_SEARCH = {"depth": count(ROUNDS * TURNS)} | _PARAMS
_FLAG = _one_of({"true": True, "false": False})
_MCTS = {"threads": count(MAX_THREADS), "memory": _number, "playouts": _words("purposeful", "random")}
_EXPECTIMAX = {"policy": _words(*POLICIES), "prune": _FLAG, "table": _FLAG} | dict.fromkeys(
    ("lines", "width", "rival_width", "cards", "beam", "tiles"), _number_or_none
)

KINDS = {
    "random": Kind(RandomBot, frozen=True),
    "greedy": Kind(Greedy, frozen=True),
    "cpsat": Kind(CpSatBot),
    "mcts": Kind(builtin.mcts, _SEARCH | _MCTS),
    "expectimax": Kind(builtin.expectimax, _SEARCH | _EXPECTIMAX),
    "best": Kind(
        best, {"level": count(TOP_LEVEL), "threads": count(MAX_THREADS), "without": _words(*PARTS)} | _PARAMS
    ),
}
