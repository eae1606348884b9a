"""Hexes as a player at a table names them: by a link, by a factory's good, or by a city beside them."""

import math
from dataclasses import dataclass

from kingsolve.game.map import axial, distance
from kingsolve.game.names import GOODS
from kingsolve.game.state import State
from kingsolve.notation.describe import goods_words, rail_links

_DIRECTIONS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")


@dataclass(frozen=True)
class Place:
    """Words that stand for any of these hexes."""

    hexes: frozenset[str]
    is_link: bool = False


def links_by_ends(state: State) -> dict[tuple[str, str], Place]:
    """In both orders. Parallel links share their entry."""
    hexes: dict[tuple[str, str], frozenset[str]] = {}
    for link in rail_links(state):
        for ends in (link.cities, link.cities[::-1]):
            hexes[ends] = hexes.get(ends, frozenset()).union(link.hexes)
    return {ends: Place(each, is_link=True) for ends, each in hexes.items()}


def landmark(state: State, name: str) -> Place:
    """The factories of a good, or the hexes beside a city."""
    map = state.map
    if name in GOODS:
        return Place(frozenset(factory.at for factory in map.factories if factory.good == name))
    centre = next(city.at for city in map.cities if city.name == name)
    return Place(frozenset(at for at in map.hexes if distance(at, centre) == 1))


def describe_hex(state: State, at: str) -> str:
    """What stands on a hex, and where it lies from the nearest city."""
    parts = [f"factory with {state.factories[at]} {f.good}" for f in state.map.factories if f.at == at]
    parts += ["-".join(link.cities) for link in rail_links(state) if at in link.hexes]
    for player in state.players:
        if at in player.depots:
            goods = goods_words(player.depots[at])
            parts.append(f"{player.name}'s depot" + f" with {goods}" * bool(goods))
    if city := min(state.map.cities, key=lambda city: distance(at, city.at), default=None):
        parts.append(f"{distance(at, city.at)} {_direction(city.at, at)} of {city.name}")
    return ", ".join(parts)


def _direction(start: str, end: str) -> str:
    q, r = (to - at for at, to in zip(axial(start), axial(end), strict=True))
    angle = math.atan2(r * math.sqrt(3) / 2, q + r / 2)
    return _DIRECTIONS[round(angle / (math.pi / 4)) % len(_DIRECTIONS)]
