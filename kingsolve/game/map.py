"""A map: the field of hexes with its cities, factories and rail."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any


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
    name: str
    rows: tuple[tuple[str, int, int], ...]  # letters, first column, last column; top to bottom
    holes: tuple[str, ...]
    cities: tuple[City, ...]
    factories: tuple[Factory, ...]
    links: tuple[Link, ...]

    def __repr__(self) -> str:
        return f"<Map {self.name!r}: {len(self.hexes)} hexes, {len(self.cities)} cities>"

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached hexes, which no check would look at."""
        return {key: value for key, value in vars(self).items() if key != "hexes"}

    @cached_property
    def hexes(self) -> tuple[str, ...]:
        """Every hex on the board, in reading order."""
        holes = set(self.holes)
        labels = (f"{row}{column}" for row, first, last in self.rows for column in range(first, last + 1))
        return tuple(label for label in labels if label not in holes)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rows": {row: [first, last] for row, first, last in self.rows},
            **({"holes": list(self.holes)} if self.holes else {}),
            "cities": {c.name: {"at": c.at, "wants": c.wants, "demand": c.demand} for c in self.cities},
            "factories": {factory.at: factory.good for factory in self.factories},
            "links": [link.to_dict() for link in self.links],
        }
