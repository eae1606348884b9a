"""Seeded tables for the agreement games: who plays, on which map and by which numbers."""

import random
from functools import cache

from tests.reference.board import Board
from tests.reference.position import GOODS, TEAMS

from .known_cases import EDITION

# Unsorted, so that the order of the map and that of the alphabet differ.
CITY_NAMES = ["Reno", "Albany", "Macon", "Boston", "Fargo", "Camden", "Dayton", "Salem", "Ithaca", "Omaha"]
SMALL_MAPS = 60
EDITIONS = 24


def setting(seed):
    """The keywords of `new_game` for one seed."""
    rng = random.Random(seed)
    players = 2 + seed % 6
    keywords = {"players": players}
    mode = seed // 6 % 4
    if mode == 1:
        keywords["standard"] = True
    elif mode > 1:
        keywords["characters"] = [rng.choice(TEAMS[team]) for team in rng.sample(list(TEAMS), players)]
    if rng.random() < 0.85:
        maps = [small_map(number) for number in range(SMALL_MAPS)]
        keywords["map"] = rng.choice([board for board in maps if len(board["links"]) > players])
    if rng.random() < 0.6:
        keywords["edition"] = house_edition(rng.randrange(EDITIONS))
    return keywords


@cache
def small_map(number):
    """A crowded map with holes, parallel links, few kinds of goods and small demands."""
    rng = random.Random(number)
    height, width = rng.choice([(2, 9), (3, 6), (4, 5), (5, 5), (5, 6), (6, 6), (6, 7), (6, 8)])
    rows = {row: [1, width] for row in "ABCDEF"[:height]}
    holes = rng.sample(Board({"rows": rows, "cities": {}}).hexes, rng.randrange(3))
    board = Board({"rows": rows, "holes": holes, "cities": {}})
    free = rng.sample(board.hexes, len(board.hexes))
    goods = rng.sample(GOODS, rng.choice([2, 2, 3]))
    cities = {
        name: {"at": free.pop(), "wants": rng.choice(goods), "demand": rng.choice([1, 1, 2, 2, 3, 5])}
        for name in CITY_NAMES[: max(3, len(board.hexes) * 2 // 9)]
    }
    factories = {free.pop(): goods[n % len(goods)] for n in range(2 + len(cities) // 3)}
    links = []
    for length in [1] * rng.choice([1, 4, 12]) * len(cities) + [2, 2, 3] * rng.choice([1, 3]) * len(cities):
        a, b = rng.sample(list(cities), 2)
        if chains := _chains(board, cities[a]["at"], cities[b]["at"], free, length):
            hexes = rng.choice(chains)
            links.append({"cities": [a, b], "hexes": hexes})
            free = [at for at in free if at not in hexes]
    return {
        "name": f"Small {number}",
        "rows": rows,
        "holes": holes,
        "cities": cities,
        "factories": factories,
        "links": links,
    }


def _chains(board, start, end, free, length):
    """Every chain of `length` free hexes from one hex to another."""
    if length == 0:
        return [[]] if end in board.neighbours(start) else []
    return [
        [at, *rest]
        for at in board.neighbours(start)
        if at in free
        for rest in _chains(board, at, end, [other for other in free if other != at], length - 1)
    ]


@cache
def house_edition(number):
    rng = random.Random(number)
    money = {
        "start": [2, 12, 30, 60],
        "reginald_start": [9, 70],
        "depot": [0, 1, 3],
        "shared_depot": [2, 5],
        "victor_discount": [0, 2, 4],
        "funds": [1, 2, 6],
        "toll": [0, 2, 3, 5],
        "upkeep": [0, 2, 3],
        "final_delivery": [2, 3, 7],
        "track_hex": [0, 2],
        "wager": [0, 2, 3],
        "wager_bonus": [1, 5],
        "ezekiel": [1, 5],
    }
    points = {
        "dollar": [2, 3],
        "depot": [0, 6],
        "airship": [[0, 1, 2, 3, 5, 8]],
        "train": [[0, 2, 2, 4, 9, 9]],
    }
    return EDITION | {
        "name": f"house-{number}",
        # Five cards can leave Eli without one, and with equal orders the ranks decide.
        "cards": rng.choice(
            [
                EDITION["cards"],
                EDITION["cards"][1:10:2],
                [c | {"order": c["speed"]} for c in EDITION["cards"]],
            ]
        ),
        "market": {
            "track": rng.choice([[4, 5, 6, 8], [2, 3, 7], [1, 2, 3, 5, 9]]),
            "deck_per_good": rng.choice([3, 3, 4]),
            "spare_per_good": rng.choice([0, 0, 0, 2]),
            "tile_demand": rng.choice([1, 2, 3]),
        },
        "upgrades": rng.choice([EDITION["upgrades"], {"airship": [1, 1, 2, 2, 3], "train": [0, 1, 1, 2, 4]}]),
        "money": {key: rng.choice(values) for key, values in money.items() if rng.random() < 0.6},
        "points": {key: rng.choice(values) for key, values in points.items() if rng.random() < 0.5},
    }
