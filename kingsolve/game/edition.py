"""An edition: the numbers printed on the cards and boards, and any house rules."""

from dataclasses import asdict, dataclass, field
from typing import Any

from kingsolve._kernels.rules.geometry import SPECIAL_FLIGHTS
from kingsolve.game.names import SPECIAL, TEAMS

EDITION_FORMAT = "kingsolve-edition/1"


@dataclass(frozen=True)
class Card:
    id: str
    order: int
    speed: int
    diamonds: int


def card_class(card: Card) -> tuple[bool, int, int]:
    """A key that is equal for cards that are interchangeable in a best round, where order is irrelevant."""
    return card.id == SPECIAL, card.speed, card.diamonds


@dataclass(frozen=True)
class Airship:
    """Hold and diamond limit by level. ``team`` is ``basic`` for the airship with no special card."""

    team: str
    hold: tuple[int, ...]
    diamonds: tuple[int, ...]
    special_order: int = 0
    special_diamonds: int = 0

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"hold": list(self.hold), "diamonds": list(self.diamonds)}
        if self.team != "basic":
            data["special"] = {"order": self.special_order, "diamonds": self.special_diamonds}
        return data


@dataclass(frozen=True)
class Money:
    """The sums of money in the rules."""

    start: int = 12
    reginald_start: int = 20
    depot: int = 4
    shared_depot: int = 7
    victor_discount: int = 1
    funds: int = 3
    toll: int = 1
    upkeep: int = 1
    final_delivery: int = 4
    track_hex: int = 1
    wager: int = 1
    wager_bonus: int = 2
    ezekiel: int = 3


@dataclass(frozen=True)
class Points:
    """The points in the rules; ``airship`` and ``train`` go by level."""

    dollar: int = 1
    depot: int = 10
    airship: tuple[int, ...] = (0, 0, 0, 0, 0, 15)
    train: tuple[int, ...] = (0, 0, 0, 5, 15, 30)


@dataclass(frozen=True, repr=False)
class Edition:
    """The numbers printed on the cards and boards, and any house rules. ``kingsolve.new_game`` takes one.

    Attributes:
        name: The edition's name.
        cards: The movement cards, each with its ``id``, ``order``, ``speed`` and ``diamonds``.
        track: The market's prices in dollars, lowest first.
        deck_per_good: The tiles of each good in the deck at set-up.
        spare_per_good: The tiles of each good in the discard pile at set-up.
        tile_demand: The number of goods that a city takes for a tile.
        airship_prices: The dollars to reach levels 2 to 6.
        train_prices: The same for the train.
        ships: The airships. An edition may leave out teams that nobody plays.
        money: The sums of money in the rules.
        points: The points for cash, depots and levels.
    """

    name: str
    cards: tuple[Card, ...]
    track: tuple[int, ...]
    deck_per_good: int
    spare_per_good: int
    tile_demand: int
    airship_prices: tuple[int, ...]
    train_prices: tuple[int, ...]
    ships: tuple[Airship, ...]
    money: Money = field(default_factory=Money)
    points: Points = field(default_factory=Points)

    def __repr__(self) -> str:
        return f"<Edition {self.name!r}>"

    def ship(self, team: str | None) -> Airship | None:
        """An airship, with its ``hold`` and ``diamonds`` by level; None if the edition lacks it.

        Args:
            team: A team's name, or None for the basic game's airship.
        """
        return next((ship for ship in self.ships if ship.team == (team or "basic")), None)

    def to_dict(self) -> dict[str, Any]:
        """The edition in its file format."""
        data: dict[str, Any] = {
            "format": EDITION_FORMAT,
            "name": self.name,
            "cards": [asdict(card) for card in self.cards],
            "market": {
                "track": list(self.track),
                "deck_per_good": self.deck_per_good,
                "spare_per_good": self.spare_per_good,
                "tile_demand": self.tile_demand,
            },
            "upgrades": {"airship": list(self.airship_prices), "train": list(self.train_prices)},
            "ships": {ship.team: ship.to_dict() for ship in self.ships},
        }
        if self.money != Money():
            data["money"] = asdict(self.money)
        if self.points != Points():
            levels = {"airship": list(self.points.airship), "train": list(self.points.train)}
            data["points"] = asdict(self.points) | levels
        return data


def hand(edition: Edition, team: str | None) -> tuple[Card, ...]:
    """A team's cards. The special card's speed is its highest."""
    ship = edition.ship(team)
    if team is None or ship is None:
        return edition.cards
    speed = SPECIAL_FLIGHTS[TEAMS.index(team)][1]
    return (*edition.cards, Card(SPECIAL, ship.special_order, speed, ship.special_diamonds))
