"""The edition format: the numbers that are printed on the game's components."""

from collections import Counter
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from kingsolve.formats.errors import Faults, Strict, checking_types, fault, validate
from kingsolve.formats.fields import BASIC, WHOLE, Amount, Diamonds, Name, Room, ShipName, Tiles, table
from kingsolve.formats.normalize import card_key, validate_lenient
from kingsolve.formats.read import DATA, bundled_names, open_part, read_file
from kingsolve.game import limits
from kingsolve.game.edition import Airship, Card, Edition, Money, Points
from kingsolve.game.names import LEVELS, SPECIAL, TEAMS, TILES_A_ROUND, TURNS, UNKNOWN
from kingsolve.game.text import show

_BY_LEVEL = Field(min_length=LEVELS, max_length=LEVELS)
_BY_UPGRADE = Field(min_length=LEVELS - 1, max_length=LEVELS - 1)

Order = Annotated[int, Field(ge=0, le=limits.ORDER), WHOLE]


class CardEntry(Strict):
    id: Name
    order: Order
    speed: Annotated[int, Field(ge=0, le=limits.SPEED), WHOLE]
    diamonds: Diamonds


class TrackEntry(Strict):
    track: Annotated[list[Amount], Field(min_length=1, max_length=limits.PRICE_SPACES)]
    # Five goods share the fifteen draws of a game.
    deck_per_good: Annotated[int, Field(ge=TILES_A_ROUND, le=limits.TILES), WHOLE]
    spare_per_good: Tiles
    tile_demand: Room


class UpgradesEntry(Strict):
    airship: Annotated[list[Amount], _BY_UPGRADE]
    train: Annotated[list[Amount], _BY_UPGRADE]


class SpecialEntry(Strict):
    order: Order
    diamonds: Diamonds


class ShipEntry(Strict):
    hold: Annotated[list[Annotated[int, Field(ge=0, le=limits.HOLD), WHOLE]], _BY_LEVEL]
    diamonds: Annotated[list[Diamonds], _BY_LEVEL]
    special: SpecialEntry | None = None


_SUMS: dict[str, Any] = {name: (Amount, default) for name, default in vars(Money()).items()}
MoneyEntry: Any = create_model("MoneyEntry", __base__=Strict, **_SUMS)


class PointsEntry(Strict):
    dollar: Amount = Points.dollar
    depot: Amount = Points.depot
    airship: Annotated[list[Amount], _BY_LEVEL] = Field(default=list(Points.airship))
    train: Annotated[list[Amount], _BY_LEVEL] = Field(default=list(Points.train))


class EditionFile(Strict):
    format: Literal["kingsolve-edition/1"] = "kingsolve-edition/1"
    name: Name = "unnamed"
    cards: Annotated[list[CardEntry], Field(min_length=TURNS, max_length=limits.CARDS)]
    market: TrackEntry
    upgrades: UpgradesEntry
    ships: Annotated[dict[ShipName, ShipEntry], Field(min_length=1), table((BASIC, *TEAMS), {})]
    money: MoneyEntry = Field(default_factory=MoneyEntry)
    points: PointsEntry = Field(default_factory=PointsEntry)


def read_edition(source: object, origin: str = "edition", folder: Path | None = None) -> Edition:
    """Return a checked edition from a bundled name, a file's path, a dict or an ``Edition``."""
    if isinstance(source, str) and source in bundled_names("edition"):
        return _bundled(source)
    if isinstance(source, Edition):
        with checking_types(origin):
            return _rebuilt(source, origin)
    data, origin, _ = open_part(source, origin, folder, "edition")
    return _build(validate_lenient(EditionFile, data, origin), origin)


@lru_cache(maxsize=64)
def _rebuilt(edition: Edition, origin: str) -> Edition:
    """Read an ``Edition`` as its own file, so that the kernels get nothing that a file could not hold."""
    if len({ship.team for ship in edition.ships}) < len(edition.ships):  # to_dict would keep only one
        raise fault(origin, "ships", "a team has two airships")
    return _build(validate(EditionFile, edition.to_dict(), origin), origin)


@cache
def _bundled(name: str) -> Edition:
    return _build(validate(EditionFile, read_file(DATA / "editions" / f"{name}.toml"), name), name)


def _build(file: EditionFile, origin: str) -> Edition:
    _check_numbers(file, Faults(origin))
    return unchecked_edition(file)


def unchecked_edition(file: EditionFile) -> Edition:
    """Its numbers may contradict each other, so it must not reach a kernel."""
    market, points = file.market, file.points
    ships = []
    for team in (BASIC, *TEAMS):
        if ship := file.ships.get(team):
            special = (ship.special.order, ship.special.diamonds) if ship.special else ()
            ships.append(Airship(team, tuple(ship.hold), tuple(ship.diamonds), *special))
    return Edition(
        name=file.name,
        cards=tuple(Card(card.id, card.order, card.speed, card.diamonds) for card in file.cards),
        track=tuple(market.track),
        deck_per_good=market.deck_per_good,
        spare_per_good=market.spare_per_good,
        tile_demand=market.tile_demand,
        airship_prices=tuple(file.upgrades.airship),
        train_prices=tuple(file.upgrades.train),
        ships=tuple(ships),
        money=Money(**vars(file.money)),
        points=Points(points.dollar, points.depot, tuple(points.airship), tuple(points.train)),
    )


def _check_numbers(file: EditionFile, faults: Faults) -> None:
    for card, copies in Counter(card_key(card.id) for card in file.cards).items():
        if copies > 1:
            faults.add("cards", f"{copies} cards have the id {show(card)}")
        if card in (SPECIAL, UNKNOWN):
            faults.add("cards", f"the id {show(card)} is reserved")

    market = file.market
    if any(low >= high for low, high in pairwise(market.track)):
        faults.add("market.track", "each price must be higher than the one before")
    # All of a good's tiles may end up in the discard pile.
    if market.deck_per_good + market.spare_per_good > limits.TILES:
        faults.add("market", f"deck_per_good and spare_per_good together may be at most {limits.TILES}")

    by_level = {"points.airship": file.points.airship, "points.train": file.points.train}
    for team, ship in file.ships.items():
        by_level |= {f"ships.{team}.hold": ship.hold, f"ships.{team}.diamonds": ship.diamonds}
        if (ship.special is None) != (team == BASIC):
            faults.add(
                f"ships.{team}.special",
                "the basic airship has no special card" if ship.special else "is missing",
            )
    for field, numbers in by_level.items():
        for level, (below, here) in enumerate(pairwise(numbers), 2):
            if here < below:
                faults.add(field, f"may not fall, but goes from {below} to {here} at level {level}")
    faults.raise_any()
