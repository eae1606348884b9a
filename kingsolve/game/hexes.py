"""Hex labels such as ``C5``, and the geometry behind them."""

import re
from functools import lru_cache

_LABEL = re.compile(r"([A-Z]{1,2})([1-9][0-9]{0,2})")

# Axial steps, clockwise from east, so that neighbouring entries differ by a 60 degree bend.
DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def is_label(text: str) -> bool:
    return _LABEL.fullmatch(text) is not None


def row_number(letters: str) -> int:
    """Row ``A`` is 0, and ``AA`` is 26."""
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def row_letters(row: int) -> str:
    high, low = divmod(row, 26)
    return (chr(ord("A") + high - 1) if high else "") + chr(ord("A") + low)


@lru_cache(maxsize=8192)
def axial(label: str) -> tuple[int, int]:
    """The coordinates ``(q, r)`` in which each direction is the same step on every row."""
    match = _LABEL.fullmatch(label)
    if match is None:
        raise ValueError(f"{label!r} is not a hex")
    row = row_number(match[1])
    return int(match[2]) - row // 2, row


def label_at(q: int, r: int) -> str:
    return f"{row_letters(r)}{q + r // 2}"


def distance(one: str, other: str) -> int:
    (q1, r1), (q2, r2) = axial(one), axial(other)
    return (abs(q1 - q2) + abs(r1 - r2) + abs(q1 - q2 + r1 - r2)) // 2
