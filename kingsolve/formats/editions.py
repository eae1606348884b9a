"""Reading and checking an edition."""

from collections import Counter
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from kingsolve.formats.definitions import EditionFile
from kingsolve.formats.errors import Faults, fault, validate
from kingsolve.formats.fields import BASIC
from kingsolve.formats.normalize import card_key, read_on
from kingsolve.formats.read import DATA, Source, open_part, open_source
from kingsolve.game import limits
from kingsolve.game.edition import Airship, Card, Edition, Money, Points
from kingsolve.game.names import SPECIAL, TEAMS, UNKNOWN
from kingsolve.game.text import show

_BUNDLED = DATA / "editions"
_STAND_INS = {"name": "-", "order": 1, "speed": 1, "diamonds": 0, "tile_demand": 1, "money": {}}


def read_edition(source: Source | Edition) -> Edition:
    """A checked edition from a bundled name, a file's path, a dict or an ``Edition``."""
    return edition_from(source, "edition", None)


def edition_from(source: object, origin: str, folder: Path | None) -> Edition:
    if isinstance(source, Edition):
        check_edition(source, origin)
        return source
    if isinstance(source, str) and source in bundled_edition_names():
        return _bundled(source)
    data, origin, _ = open_part(source, origin, folder, "edition", bundled_edition_names())
    return _build(read_on(EditionFile, data, faults := Faults(origin), _STAND_INS), faults)


def check_edition(edition: Edition, origin: str) -> None:
    """Raise ``BadInput`` unless an edition made in code is one that a file could give."""
    try:
        _check(edition, origin)
    except (TypeError, AttributeError) as error:
        cause = f"an Edition is made of tuples and of the types in kingsolve.game.edition ({error})"
        raise fault(origin, "", cause) from None


@lru_cache(maxsize=64)
def _check(edition: Edition, origin: str) -> None:
    if len({ship.team for ship in edition.ships}) < len(edition.ships):
        raise fault(origin, "ships", "a team has two airships")
    built = _build(validate(EditionFile, edition.to_dict(), origin), Faults(origin))
    if set(built.ships) != set(edition.ships):  # its keys left something out, which the kernels would read
        raise fault(origin, f"ships.{BASIC}", "the basic airship has no special card")


@cache
def bundled_edition_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _BUNDLED.glob("*.toml")))


@cache
def _bundled(name: str) -> Edition:
    return _build(
        validate(EditionFile, open_source(_BUNDLED / f"{name}.toml", name).data, name), Faults(name)
    )


def _build(file: EditionFile, faults: Faults) -> Edition:
    _check_numbers(file, faults)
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
