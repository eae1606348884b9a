"""Composed positions: drawn at random on any map, with more to work with than a game would give."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kingsolve.game.edition import Edition
from kingsolve.game.map import Map
from kingsolve.game.names import GOODS, TILES_A_ROUND, TOKEN_HOLDERS
from kingsolve.game.position import Demand, Market, Player, Position
from kingsolve.game.setup import empty_table

_MOST_DEPOTS = 4


def compose(
    edition: Edition, map: Map, cast: Sequence[str], seats: int, round: int, dice: random.Random
) -> Position:
    """A position at planning for seat 0. An empty ``cast`` makes it a basic game."""
    table = empty_table(edition, map, seats, cast, False)
    market = _market(edition, round, dice)
    discard, cities = Counter(market.discard), {}
    for city in map.cities:
        if discard.total() and dice.random() < 0.06 * (round - 1):
            tile = dice.choice(list(discard.elements()))
            discard -= Counter([tile])
            cities[city.name] = Demand(dice.randint(0, edition.tile_demand), tile)
        else:
            cities[city.name] = Demand(dice.choice((city.demand, dice.randint(1, city.demand))))
    taken: set[str] = set()
    return replace(
        table,
        round=round,
        phase="planning",
        to_move=0,
        market=replace(market, discard=dict(discard)),
        factories={factory.at: dice.randint(1, 2 + round) for factory in map.factories},
        cities=cities,
        players=tuple(_player(table, player, round, taken, dice) for player in table.players),
    )


def _market(edition: Edition, round: int, dice: random.Random) -> Market:
    deck = Counter(dict.fromkeys(GOODS, edition.deck_per_good))
    tiles = dice.sample(list(deck.elements()), round * TILES_A_ROUND)
    prices = {good: edition.track[min(tiles.count(good), len(edition.track) - 1)] for good in GOODS}
    discard = Counter(dict.fromkeys(GOODS, edition.spare_per_good)) + Counter(tiles[TILES_A_ROUND:])
    return Market(prices, dict(Counter(tiles[:TILES_A_ROUND])), dict(deck - Counter(tiles)), dict(discard))


def _player(table: Position, player: Player, round: int, taken: set[str], dice: random.Random) -> Player:
    map, ship = table.map, table.edition.ship(player.team)
    assert ship is not None
    goods = [factory.good for factory in map.factories] or list(GOODS)

    def some(most: int, chance: float) -> dict[str, int]:
        return {dice.choice(goods): dice.randint(1, most)} if most and dice.random() < chance else {}

    depots = {}
    links = dice.sample(map.links, len(map.links))
    for link in links[: dice.randint(1, min(_MOST_DEPOTS, round + 1, max(1, len(links) - 1)))]:
        if free := [at for at in link.hexes if at not in taken]:
            taken.add(at := dice.choice(free))
            depots[at] = some(4, 0.4)
    airship = dice.randint(1, min(round, 4))
    cities = {city.at for city in map.cities}
    return replace(
        player,
        cash=dice.randint(0, 6 + 2 * round),
        airship=airship,
        train=dice.randint(1, min(round + 1, 4)),
        tokens=dice.randint(1, 3) if player.character in TOKEN_HOLDERS else 0,
        ship=dice.choice([at for at in map.hexes if at not in cities] or map.hexes),
        hold=some(ship.hold[airship - 1], 0.45),
        depots=depots,
    )
