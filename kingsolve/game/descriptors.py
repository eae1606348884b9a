"""A board in a few numbers, from which a value's network makes the weights for that board."""

from collections.abc import Iterable
from functools import lru_cache
from math import fsum

from kingsolve.game.board import Board
from kingsolve.game.edition import Edition
from kingsolve.game.map import Map, distance
from kingsolve.game.names import GOODS

# Each descriptor with a typical amount. Money and points are in units, and distances in flights.
TYPICAL = {
    "rivals": 2,
    "links": 15,
    "links_each": 7,
    "sites_each": 10,
    "links_for_a_city": 1.2,
    "cities": 15,
    "factories": 12,
    "factories_each": 4,
    "goods_traded": 4,
    "demand": 5,
    "demand_each": 25,
    "supply_each": 20,
    "tile_demand": 3,
    "haul": 1,
    "short_hauls_each": 2,
    "next_factory": 1,
    "speed": 3,
    "top_speed": 5,
    "cards": 10,
    "diamonds": 0.5,
    "diamond_limit": 1,
    "hold_1": 3,
    "hold_3": 5,
    "hold_6": 10,
    "first_price": 0.7,
    "start": 2,
    "depot_price": 0.7,
    "shared_depot_price": 1.2,
    "funds": 0.5,
    "toll": 0.2,
    "upkeep": 0.2,
    "final_delivery": 0.7,
    "depot_points": 1.7,
    "depot_gain": 1,
    "airship_first_price": 0.7,
    "airship_price": 5,
    "airship_points": 2.6,
    "airship_gain": 1,
    "train_first_price": 0.7,
    "train_price": 5,
    "train_points": 5,
    "train_gain": 1,
}
DESCRIPTORS = tuple(TYPICAL)

_FAR = 12  # hexes, where there is no such place
_GOODS_FROM_A_FACTORY = 8  # in a game, on average


@lru_cache(maxsize=8)
def describe(board: Board, seats: int) -> tuple[float, ...]:
    """The descriptors, each scaled to between -2 and 2, with its typical amount at 0."""
    speed = max(1, _mean(card.speed for card in board.edition.cards))
    amounts = {"speed": speed} | _of_map(board.map, seats, speed) | _of_edition(board.edition)
    return tuple(
        2 * (amounts[name] - typical) / (amounts[name] + typical) for name, typical in TYPICAL.items()
    )


def _mean(numbers: Iterable[float]) -> float:
    listed = list(numbers)
    return fsum(listed) / max(1, len(listed))


def _of_map(map: Map, seats: int, speed: float) -> dict[str, float]:
    sites = {good: list[str]() for good in GOODS}  # where a depot sells that good with the first train
    wants = {city.name: city.wants for city in map.cities}
    for link in map.links:
        for city in link.cities:
            sites[wants[city]] += link.hexes
    linked = {city for link in map.links for city in link.cities}
    cities = [city for city in map.cities if city.name in linked]
    demand = {good: sum(city.demand for city in cities if city.wants == good) for good in GOODS}
    makers = {good: sum(factory.good == good for factory in map.factories) for good in GOODS}
    hauls = [min([_FAR, *(distance(each.at, at) for at in sites[each.good])]) for each in map.factories]
    gaps = [
        min([_FAR, *(distance(one.at, other.at) for other in map.factories if other != one)])
        for one in map.factories
    ]
    return {
        "rivals": seats - 1,
        "links": len(map.links),
        "links_each": len(map.links) / seats,
        "sites_each": sum(min(len(link.hexes), seats) for link in map.links) / seats,
        "links_for_a_city": len(map.links) / max(1, len(cities)),
        "cities": len(cities),
        "factories": len(map.factories),
        "factories_each": sum(makers[good] for good in GOODS if demand[good]) / seats,
        "goods_traded": sum(bool(makers[good] and demand[good]) for good in GOODS),
        "demand": _mean(city.demand for city in cities),
        "demand_each": sum(demand[good] for good in GOODS if makers[good]) / seats,
        "supply_each": sum(min(demand[good], _GOODS_FROM_A_FACTORY * makers[good]) for good in GOODS) / seats,
        "haul": _mean(hauls) / speed,
        "short_hauls_each": sum(haul <= speed for haul in hauls) / seats,
        "next_factory": _mean(gaps) / speed,
    }


def _of_edition(edition: Edition) -> dict[str, float]:
    money, points, ships = edition.money, edition.points, edition.ships
    unit = max(1, points.dollar * _mean(edition.track))
    dollar = points.dollar / unit
    amounts = {
        "tile_demand": edition.tile_demand,
        "top_speed": max(card.speed for card in edition.cards),
        "cards": len(edition.cards),
        "diamonds": _mean(card.diamonds for card in edition.cards),
        "diamond_limit": _mean(ship.diamonds[0] for ship in ships),
        **{f"hold_{level}": _mean(ship.hold[level - 1] for ship in ships) for level in (1, 3, 6)},
        "first_price": edition.track[0] * dollar,
        **{
            key: getattr(money, key) * dollar
            for key in ("start", "funds", "toll", "upkeep", "final_delivery")
        },
        "depot_price": money.depot * dollar,
        "shared_depot_price": money.shared_depot * dollar,
        "depot_points": points.depot / unit,
        "depot_gain": max(0, points.depot / unit - money.depot * dollar),
    }
    for name, prices, levels in (
        ("airship", edition.airship_prices, points.airship),
        ("train", edition.train_prices, points.train),
    ):
        gains = [
            (each - levels[0]) / unit - sum(prices[:level]) * dollar for level, each in enumerate(levels)
        ]
        amounts |= {f"{name}_first_price": prices[0] * dollar, f"{name}_price": sum(prices) * dollar}
        amounts |= {f"{name}_points": (levels[-1] - levels[0]) / unit, f"{name}_gain": max(gains)}
    return amounts
