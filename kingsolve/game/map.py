"""A map: its hexes, cities, factories and rail network."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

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


@dataclass(frozen=True)
class City:
    name: str
    at: str
    wants: str
    demand: int


@dataclass(frozen=True)
class Factory:
    at: str
    good: str


@dataclass(frozen=True)
class Link:
    cities: tuple[str, str]
    hexes: tuple[str, ...]  # in order, from the first city

    def to_dict(self) -> dict[str, Any]:
        return {"cities": list(self.cities), "hexes": list(self.hexes)}


@dataclass(frozen=True, repr=False)
class Map:
    """A board of hexes. ``kingsolve.new_game`` takes one.

    Attributes:
        name: The map's name.
        rows: Each row's letters, first column and last column, from top to bottom.
        holes: The hexes within those rows that are not on the board.
        cities: Each has a ``name``, a hex ``at``, the good that it ``wants``, and its printed ``demand``.
        factories: Each has a hex ``at``, and the ``good`` that it makes.
        links: Each has its two ``cities``, and its ``hexes`` in order from the first.
    """

    name: str
    rows: tuple[tuple[str, int, int], ...]
    holes: tuple[str, ...]
    cities: tuple[City, ...]
    factories: tuple[Factory, ...]
    links: tuple[Link, ...]

    def __repr__(self) -> str:
        return f"<Map {self.name!r}: {len(self.hexes)} hexes, {len(self.cities)} cities>"

    @cached_property
    def hexes(self) -> tuple[str, ...]:
        """Every hex on the board, in reading order."""
        holes = set(self.holes)
        labels = (f"{row}{column}" for row, first, last in self.rows for column in range(first, last + 1))
        return tuple(label for label in labels if label not in holes)

    def to_dict(self) -> dict[str, Any]:
        """The map in its file format."""
        return {
            "name": self.name,
            "rows": {row: [first, last] for row, first, last in self.rows},
            **({"holes": list(self.holes)} if self.holes else {}),
            "cities": {c.name: {"at": c.at, "wants": c.wants, "demand": c.demand} for c in self.cities},
            "factories": {factory.at: factory.good for factory in self.factories},
            "links": [link.to_dict() for link in self.links],
        }
