"""A position as plain, read-only data, with every default filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

from kingsolve.game.edition import Edition
from kingsolve.game.map import Link, Map
from kingsolve.game.names import TEAMS

Item = TypeVar("Item")


class ReadOnly(dict[str, Item]):
    def _refuse(self, *args: Any, **keywords: Any) -> NoReturn:
        raise TypeError(
            "a state's fields are read-only; change a position with kingsolve.edit or edit_player"
        )

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, Item]]]:
        return ReadOnly, (dict(self),)


POSITION_FORMAT = "kingsolve-position/1"

Goods = Mapping[str, int]  # counts by good; a good with none is left out


@dataclass(frozen=True)
class Market:
    prices: Mapping[str, int]
    face_up: Goods
    deck: Goods
    discard: Goods


@dataclass(frozen=True)
class Demand:
    """What a city takes now: the tile's good if it has a tile, else its printed one. Room 0 is closed."""

    room: int
    tile: str | None = None


@dataclass(frozen=True)
class Pending:
    """What a shipment has left to settle before its turn goes on."""

    wager: int = 0
    winnings: int = 0
    city: str | None = None
    drawn: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return _used(wager=self.wager, winnings=self.winnings, city=self.city, drawn=list(self.drawn))


@dataclass(frozen=True)
class Player:
    name: str
    cash: int
    team: str | None = None
    character: str | None = None
    tokens: int = 0
    airship: int = 1
    train: int = 1
    ship: str | None = None
    hold: Goods = field(default_factory=dict)
    depots: Mapping[str, Goods] = field(default_factory=dict)
    cards: tuple[str, ...] = ()
    extra_cards: tuple[str, ...] = ()
    diamonds: int = 0
    owes: int = 0

    def to_dict(self) -> dict[str, Any]:
        who = {"character": self.character, "tokens": self.tokens} if self.character else {}
        return {
            "name": self.name,
            **(who or _used(team=self.team)),
            "cash": self.cash,
            "airship": self.airship,
            "train": self.train,
            **_used(ship=self.ship),
            "hold": dict(self.hold),
            "depots": {at: dict(goods) for at, goods in self.depots.items()},
            **_used(cards=list(self.cards), extra_cards=list(self.extra_cards)),
            **_used(diamonds=self.diamonds, owes=self.owes),
        }


@dataclass(frozen=True)
class Position:
    edition: Edition
    map: Map
    round: int
    market: Market
    factories: Mapping[str, int]  # every factory's stock, by hex
    cities: Mapping[str, Demand]  # every city
    players: tuple[Player, ...]
    tracks: tuple[Link, ...] = ()
    start_player: int = 0
    to_plan: int = 0
    phase: str = "planning"
    turn: int | None = None  # 1 to 4, in the phases reveal and turn
    to_move: int | None = None  # in the phases planning and turn
    stage: str | None = None  # in the phase turn
    pending: Pending | None = None

    def to_dict(self) -> dict[str, Any]:
        """The position in its file format, with the edition and the map written out."""
        return {
            "format": POSITION_FORMAT,
            "round": self.round,
            "start_player": self.start_player,
            "to_plan": self.to_plan,
            **self._progress(),
            "market": {
                "prices": dict(self.market.prices),
                "face_up": dict(self.market.face_up),
                "deck": dict(self.market.deck),
                "discard": dict(self.market.discard),
            },
            "factories": dict(self.factories),
            "cities": {name: _used(tile=c.tile) | {"room": c.room} for name, c in self.cities.items()},
            **_used(tracks=[track.to_dict() for track in self.tracks]),
            "players": [player.to_dict() for player in self.players],
            "map": self.map.to_dict(),
            "edition": self.edition.to_dict(),
        }

    def _progress(self) -> dict[str, Any]:
        if self.phase == "planning" and self.to_move in (None, self.to_plan):
            return {}
        keys = {
            "phase": self.phase,
            "turn": self.turn,
            "to_move": self.to_move,
            "stage": self.stage,
            "pending": self.pending.to_dict() if self.pending else None,
        }
        return {key: value for key, value in keys.items() if value is not None}


def rank(position: Position, seat: int) -> int:
    """The lower goes first. It is for checking a position, before the kernels may see it."""
    team = position.players[seat].team
    return TEAMS.index(team) if team else (seat - position.start_player) % len(position.players)


def _used(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
