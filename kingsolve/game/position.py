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
    """The prices and the piles of tiles. A pile is a count by good, without the goods that it lacks.

    Attributes:
        prices: Dollars by good.
        face_up: This round's tiles.
        deck: The tiles still to be drawn. Their order is never stored.
        discard: The pile from which cities get their tiles.
    """

    prices: Mapping[str, int]
    face_up: Goods
    deck: Goods
    discard: Goods


@dataclass(frozen=True)
class Demand:
    """What a city takes now.

    Attributes:
        room: The number of goods that it still takes; 0 if it is closed.
        tile: The good of the tile on it, or None while its printed demand holds.
    """

    room: int
    tile: str | None = None


@dataclass(frozen=True)
class Pending:
    """The wager and the tile draw that a shipment has left open, to be settled before the turn goes on."""

    wager: int = 0
    winnings: int = 0
    city: str | None = None
    drawn: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return _non_empty(wager=self.wager, winnings=self.winnings, city=self.city, drawn=list(self.drawn))


@dataclass(frozen=True)
class Player:
    """One player's holdings.

    Attributes:
        name: The player's name.
        cash: Dollars.
        team: The team; None in the basic game.
        character: The character; None in the basic game.
        tokens: The ability tokens left.
        airship: The airship's level, from 1 to 6.
        train: The train's level, from 1 to 6.
        ship: The airship's hex; None before the opening depot.
        hold: The goods in the airship, as counts by good.
        depots: The goods in each depot, by hex.
        cards: The cards laid this round, in turn order; ``"?"`` for one that is hidden.
        extra_cards: The further cards that Eli has flown this round.
        diamonds: The diamonds on the cards flown this round.
        owes: The number of goods still to be given up for unpaid upkeep.
    """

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
        """The player as an entry of the position format."""
        who = {"character": self.character, "tokens": self.tokens} if self.character else {}
        return {
            "name": self.name,
            **(who or _non_empty(team=self.team)),
            "cash": self.cash,
            "airship": self.airship,
            "train": self.train,
            **_non_empty(ship=self.ship),
            "hold": dict(self.hold),
            "depots": {at: dict(goods) for at, goods in self.depots.items()},
            **_non_empty(cards=list(self.cards), extra_cards=list(self.extra_cards)),
            **_non_empty(diamonds=self.diamonds, owes=self.owes),
        }


@dataclass(frozen=True)
class Position:
    """Every field of a state, as read-only data.

    Attributes:
        edition: The numbers on the cards and boards.
        map: The hexes, cities, factories and rail links.
        round: The round, from 1 to 5.
        market: The prices and the piles of tiles.
        factories: Every factory's stock, by hex.
        cities: Every city's demand, by name.
        players: The players, in seat order.
        tracks: The links that Eva has laid.
        start_player: The seat that starts in the basic game; 0 in the standard game.
        to_plan: The default seat for advice.
        phase: The phase, as the position format names it.
        turn: From 1 to 4 in the phases ``reveal`` and ``turn``; otherwise None.
        to_move: The seat that plays in the phases ``planning`` and ``turn``; otherwise None.
        stage: What may come next in the phase ``turn``; otherwise None.
        pending: A wager or a tile draw that a shipment has left open.
    """

    edition: Edition
    map: Map
    round: int
    market: Market
    factories: Mapping[str, int]
    cities: Mapping[str, Demand]
    players: tuple[Player, ...]
    tracks: tuple[Link, ...] = ()
    start_player: int = 0
    to_plan: int = 0
    phase: str = "planning"
    turn: int | None = None
    to_move: int | None = None
    stage: str | None = None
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
            "cities": {name: _non_empty(tile=c.tile) | {"room": c.room} for name, c in self.cities.items()},
            **_non_empty(tracks=[track.to_dict() for track in self.tracks]),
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
    """The seat's rank in turn order, lowest first, for positions that are not yet safe for the kernels."""
    team = position.players[seat].team
    return TEAMS.index(team) if team else (seat - position.start_player) % len(position.players)


def _non_empty(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
