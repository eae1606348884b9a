"""Random maps, editions and house rules, on which a value learns to suit any board."""

import random
from collections import deque
from dataclasses import asdict, replace
from itertools import accumulate, combinations

from kingsolve.formats.states import new_game
from kingsolve.game.edition import Airship, Card, Edition, Money, Points
from kingsolve.game.errors import BadInput
from kingsolve.game.map import DIRECTIONS, City, Factory, Link, Map, axial, distance, label_at, row_letters
from kingsolve.game.names import GOODS
from kingsolve.game.state import State

_BUNDLED_MAP, _THINNED_MAP, _BUNDLED_EDITION = 0.15, 0.2, 0.35  # shares of the games
_HEIGHTS = (4, 4, 4, 5, 5, 6, 6, 8, 10, 12, 14, 17, 20)  # small maps differ most, and play fastest
_EXTREME = 0.15  # the chance that a changed amount may be up to three times as far out
_LONGEST_LINK = 4


def random_table(rng: random.Random, players: int) -> State:
    """A game before its set-up, basic or standard."""
    standard = rng.random() < 0.6
    bundled = new_game(players, standard=standard, setup=False)
    while True:
        draw = rng.random()
        if draw < _BUNDLED_MAP + _THINNED_MAP:
            map = bundled.map if draw < _BUNDLED_MAP else _thinned(rng, bundled.map)
        else:
            map = _random_map(rng)
        edition = bundled.edition if rng.random() < _BUNDLED_EDITION else _varied(rng, bundled.edition)
        try:
            return new_game(
                players, standard=standard, map=map.to_dict(), edition=edition.to_dict(), setup=False
            )
        except BadInput:  # such as too few depot sites for the players
            continue


def _thinned(rng: random.Random, map: Map) -> Map:
    """The map with some of its factories and links, and perhaps other demands."""
    factories, links = (
        tuple(rng.sample(items, round(len(items) * min(1, rng.uniform(0.12, 1.3)))))
        for items in (map.factories, map.links)
    )
    demands = _demands(rng)
    cities = tuple(replace(city, demand=rng.choice(demands)) for city in map.cities)
    return replace(map, cities=cities, factories=factories, links=links)  # type: ignore[arg-type]


def _demands(rng: random.Random) -> range:
    least = rng.choice((2, 3, 4, 5, 5, 5, 5, 5, 6, 8))
    return range(least, least + rng.choice((1, 1, 2, 3)))


def _random_map(rng: random.Random) -> Map:
    height = rng.choice(_HEIGHTS)
    width = max(7, round(height * rng.uniform(0.9, 1.6)) + rng.randrange(4))
    rows = tuple((row_letters(row), 1, width) for row in range(height))
    hexes = [f"{row}{column}" for row, _, _ in rows for column in range(1, width + 1)]
    rng.shuffle(hexes)
    count, apart = min(45, max(3, round(len(hexes) / rng.uniform(6, 16)))), rng.choice((2, 2, 3, 3))
    places: list[str] = []
    for at in hexes:
        if len(places) < count and all(distance(at, other) >= apart for other in places):
            places.append(at)
    demands = _demands(rng)
    wants = zip(places, _goods(rng, len(places)), strict=True)
    cities = tuple(City(f"City {at}", at, good, rng.choice(demands)) for at, good in wants)
    free, links = set(hexes) - set(places), list[Link]()
    most = len(cities) * rng.uniform(0.6, 1.9)
    pairs = sorted(combinations(cities, 2), key=lambda pair: distance(pair[0].at, pair[1].at) + rng.random())
    for one, other in pairs[: 4 * len(cities)]:
        if len(links) < most and (rail := _rail(one.at, other.at, free)):
            links.append(Link((one.name, other.name), rail))
            free -= set(rail)
    sites = [at for at in hexes if at in free][: min(60, max(2, round(len(cities) * rng.uniform(0.3, 1.4))))]
    factories = tuple(map(Factory, sites, _goods(rng, len(sites))))
    return Map("generated", rows, (), cities, factories, tuple(links))


def _goods(rng: random.Random, count: int) -> list[str]:
    """Usually each good in turn, as on the bundled boards."""
    if rng.random() < 0.2:
        return rng.choices(GOODS, k=count)
    return (rng.sample(GOODS, len(GOODS)) * count)[:count]


def _rail(start: str, end: str, free: set[str]) -> tuple[str, ...]:
    """The hexes of a shortest link between two cities, or none."""
    paths, seen = deque[tuple[str, ...]]([(start,)]), {start}
    while paths:
        path = paths.popleft()
        if len(path) > 1 and distance(path[-1], end) == 1:
            return path[1:]
        q, r = axial(path[-1])
        for at in (label_at(q + dq, r + dr) for dq, dr in DIRECTIONS if r + dr >= 0):
            if at in free and at not in seen and len(path) - 1 + distance(at, end) <= _LONGEST_LINK:
                seen.add(at)
                paths.append((*path, at))
    return ()


def _varied(rng: random.Random, edition: Edition) -> Edition:
    """Each group of numbers changes with one chance, so some editions are near the given one and some far."""
    chance = rng.choice((0.15, 0.35, 0.6))

    def changes() -> bool:
        return rng.random() < chance

    def scaled(numbers: tuple[int, ...], low: float, high: float) -> tuple[int, ...]:
        factor = rng.uniform(low, high * (3 if rng.random() < _EXTREME else 1)) if changes() else 1
        return tuple(round(number * factor) for number in numbers)

    def prices(given: tuple[int, ...]) -> tuple[int, ...]:
        if not changes():
            return given
        first, rise = rng.choice((0, 1, 1, 2, 2, 3, 4, 5, 6, 8, 10)), rng.choice((0, 0, 0.5, 1, 1, 2, 3))
        return tuple(first + round(rise * level) for level in range(len(given)))

    def levels(given: tuple[int, ...]) -> tuple[int, ...]:
        if rng.random() < chance / 2:
            return tuple(accumulate([0, *(rng.choice((0, 0, 2, 5, 5, 10, 15)) for _ in given[1:])]))
        return scaled(given, 0, 2.2)

    track = edition.track
    if changes():
        rises = (rng.choice((1, 1, 2, 3)) for _ in range(rng.randint(2, 5)))
        track = tuple(accumulate(rises, initial=rng.randint(2, 8)))
    money = {key: scaled((amount,), 0, 2.4)[0] for key, amount in asdict(edition.money).items()}
    money["shared_depot"] = max(money["shared_depot"], money["depot"])
    dollar = rng.choice((2, 2, 3)) if rng.random() < chance / 3 else 1
    points = edition.points
    return replace(
        edition,
        cards=_cards(rng) if changes() else edition.cards,
        track=track,
        deck_per_good=rng.randint(3, 5) if changes() else edition.deck_per_good,
        tile_demand=rng.randint(1, 6) if changes() else edition.tile_demand,
        airship_prices=prices(edition.airship_prices),
        train_prices=prices(edition.train_prices),
        ships=_ships(rng, edition.ships) if changes() else edition.ships,
        money=Money(**money),
        points=Points(
            dollar, scaled((points.depot,), 0, 2.2)[0], levels(points.airship), levels(points.train)
        ),
    )


def _cards(rng: random.Random) -> tuple[Card, ...]:
    fastest, count = rng.randint(3, 7), rng.choice((6, 8, 10, 12, 12, 12, 14))
    speeds = sorted(rng.randint(1, fastest) for _ in range(count))
    return tuple(
        Card(f"c{order}", order, speed, sum(rng.random() < speed / fastest / 2 for _ in range(2)))
        for order, speed in enumerate(speeds, 1)
    )


def _ships(rng: random.Random, ships: tuple[Airship, ...]) -> tuple[Airship, ...]:
    more, growth, diamonds = rng.randint(-1, 3), rng.uniform(0.3, 1.6), rng.randint(-1, 2)
    return tuple(
        replace(
            ship,
            hold=tuple(
                max(1, round(ship.hold[0] + more + growth * (size - ship.hold[0]))) for size in ship.hold
            ),
            diamonds=tuple(max(0, limit + diamonds) for limit in ship.diamonds),
        )
        for ship in ships
    )
