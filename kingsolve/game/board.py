"""A map and an edition, with the kernels' tables for them and the indices of hexes, cities and cards."""

from dataclasses import asdict
from functools import cached_property, lru_cache
from typing import Any

from kingsolve._kernels.rules.geometry import Tables
from kingsolve.game.edition import Card, Edition, hand
from kingsolve.game.map import DIRECTIONS, Map, axial
from kingsolve.game.names import CHARACTERS, GOODS, SPECIAL, TEAMS


def number(names: tuple[str, ...], name: str | None) -> int:
    """The index of a team or a character. The kernels number None after the last name."""
    return len(names) if name is None else names.index(name)


class Board:
    def __init__(self, edition: Edition, map: Map) -> None:
        self.edition = edition
        self.map = map
        self.hexes = map.hexes
        self.cities = tuple(city.name for city in map.cities)
        self.cards = (*(card.id for card in edition.cards), SPECIAL)
        self.hex_number = {at: i for i, at in enumerate(self.hexes)}
        self.city_number = {name: i for i, name in enumerate(self.cities)}
        self.card_number = {card: i for i, card in enumerate(self.cards)}
        places = {axial(at): i for i, at in enumerate(self.hexes)}
        self._geometry = [(q, r, [places.get((q + dq, r + dr)) for dq, dr in DIRECTIONS]) for q, r in places]
        self.tables = Tables(self._layout(), self._numbers())
        self._flights: dict[tuple[str | None, str, str], tuple[str, ...]] = {}

    def _layout(self) -> dict[str, Any]:
        at, city = self.hex_number, self.city_number
        return {
            "hexes": self._geometry,
            "cities": [(at[c.at], GOODS.index(c.wants), c.demand) for c in self.map.cities],
            "factories": [(at[f.at], GOODS.index(f.good)) for f in self.map.factories],
            "links": [([city[c] for c in ln.cities], [at[h] for h in ln.hexes]) for ln in self.map.links],
        }

    def _numbers(self) -> dict[str, Any]:
        edition = self.edition
        return asdict(edition) | {
            "cards": [(card.order, card.speed, card.diamonds) for card in edition.cards],
            "ships": {
                (*TEAMS, "basic").index(s.team): (s.hold, s.diamonds, (s.special_order, s.special_diamonds))
                for s in edition.ships
            },
        }

    @cached_property
    def neighbours(self) -> dict[str, tuple[str, ...]]:
        return {
            at: tuple(self.hexes[i] for i in around if i is not None)
            for at, (_, _, around) in zip(self.hexes, self._geometry, strict=True)
        }

    def hand(self, team: str | None) -> tuple[Card, ...]:
        return hand(self.edition, team)

    def _flight_indices(self, character: str | None, card: str, *hexes: str) -> tuple[int, ...]:
        return number(CHARACTERS, character), self.card_number[card], *(self.hex_number[at] for at in hexes)

    def flights(self, character: str | None, card: str, start: str) -> tuple[str, ...]:
        """Every hex on which one flight by this card can end."""
        key = (character, card, start)
        if key not in self._flights:
            self._flights[key] = tuple(
                self.hexes[i] for i in self.tables.flights(*self._flight_indices(*key))
            )
        return self._flights[key]

    def path(self, character: str | None, card: str, start: str, end: str) -> tuple[str, ...]:
        """The hexes entered by one flight to a legal end."""
        return tuple(
            self.hexes[i] for i in self.tables.path(*self._flight_indices(character, card, start, end))
        )

    def is_path(self, character: str | None, card: str, start: str, end: str, path: tuple[str, ...]) -> bool:
        if not all(at in self.hex_number for at in path):
            return False
        who, flown, first, last = self._flight_indices(character, card, start, end)
        return self.tables.is_path(who, flown, first, last, [self.hex_number[at] for at in path])


@lru_cache(maxsize=16)
def board_for(edition: Edition, map: Map) -> Board:
    return Board(edition, map)
