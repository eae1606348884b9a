"""Seeded positions in which each number is the least or the most that is accepted, on odd boards."""

import random
from functools import cache

from kingsolve.game import limits
from kingsolve.game.map import row_letters
from kingsolve.game.names import CHARACTERS, DEPOTS, GOODS, TEAMS
from tests.game.largest import at, largest_map
from tests.rules.known_cases import EDITION
from tests.rules.settings import small_map

MONEY = ("start", "depot", "shared_depot", "victor_discount", "funds", "toll", "upkeep", "final_delivery")
MONEY += ("track_hex", "wager", "wager_bonus", "ezekiel")


def one_hex():
    return {"rows": {"A": [1, 1]}, "cities": {}, "factories": {}, "links": []}


def one_long_link():
    """It winds through nearly half of the largest board."""
    hexes = []
    for row in range(0, 32, 2):
        columns = list(range(2, 65))[:: -1 if row % 4 else 1]
        hexes += [*(at(row, column) for column in columns), at(row + 1, columns[-1])]
    first, *rail, last = hexes
    cities = {name: {"at": hex, "wants": "food", "demand": 9} for name, hex in (("A", first), ("Z", last))}
    rows = {row_letters(row): [1, 64] for row in range(32)}
    links = [{"cities": ["A", "Z"], "hexes": rail}]
    return {"rows": rows, "cities": cities, "factories": {"B5": "food"}, "links": links}


def crowded(railed):
    """The most cities, two hexes apart: with all the rail that is allowed, or with room for Eva's."""
    places = [(2 * down, 1 + 2 * across) for down in range(8) for across in range(8)]
    cities = {f"C{n}.": {"at": at(*p), "wants": GOODS[n % 5], "demand": 1 + n} for n, p in enumerate(places)}
    links, factories = [], {}
    for n, (row, column) in enumerate(places):
        if n % 8 < 7 and (railed or n < 8):
            links.append({"cities": [f"C{n}.", f"C{n + 1}."], "hexes": [at(row, column + 1)]})
        if n < 56 and railed:
            links.append({"cities": [f"C{n}.", f"C{n + 8}."], "hexes": [at(row + 1, column)]})
        factories[at(row + 1, column + 1)] = GOODS[n % 5]
    rows = {row_letters(row): [1, 16] for row in range(16)}
    return {"rows": rows, "cities": cities, "factories": factories, "links": links}


def thin():
    """The last row, out to the last column."""
    cities = {name: {"at": f"ZZ{n}", "wants": "food", "demand": 1} for name, n in (("A", 990), ("Z", 999))}
    links = [{"cities": ["A", "Z"], "hexes": [f"ZZ{n}" for n in range(991, 999)]}]
    return {"rows": {"ZZ": [1, 999]}, "cities": cities, "factories": {"ZZ989": "food"}, "links": links}


@cache
def maps():
    return (largest_map(), one_hex(), one_long_link(), crowded(True), crowded(False), thin())


def extreme_edition(rng):
    def either(most, least=0):
        return rng.choice([least, most, rng.randint(least, min(most, 6))])

    def rising(most):
        return sorted(either(most) for _ in range(6))

    def ship():
        return {"hold": rising(limits.HOLD), "diamonds": rising(limits.DIAMONDS)}

    def card():
        return {"order": either(limits.ORDER), "diamonds": rng.choice([0, 0, 1, either(limits.DIAMONDS)])}

    most, deck = limits.AMOUNT, either(limits.TILES, 3)
    return {
        "cards": [
            card() | {"id": f"c{n}", "speed": rng.choice([either(limits.SPEED), n % (limits.SPEED + 1)])}
            for n in range(either(limits.CARDS, 4))
        ],
        "market": {
            "track": rng.choice(
                [[0], [most], [0, most], sorted(rng.sample(range(most), limits.PRICE_SPACES))]
            ),
            "deck_per_good": deck,
            "spare_per_good": either(limits.TILES - deck),
            "tile_demand": either(limits.DEMAND, 1),
        },
        "upgrades": {what: [either(most) for _ in range(5)] for what in ("airship", "train")},
        "ships": {"basic": ship()} | {team: ship() | {"special": card()} for team in TEAMS},
        "money": {key: either(most) for key in MONEY},
        "points": {
            "dollar": either(most),
            "depot": either(most),
            "airship": rising(most),
            "train": rising(most),
        },
    }


def extreme_position(seed):
    rng = random.Random(seed)
    map = rng.choice([*maps(), small_map(seed % 60), small_map(seed % 59)])
    edition = rng.choice([EDITION, extreme_edition(rng), extreme_edition(rng)])
    teams = rng.sample(range(len(TEAMS)), rng.choice([2, 2, 4, 7]))
    standard, taken = rng.random() < 0.8, set()
    players = []
    for team in teams:
        levels = {what: rng.choice([1, 3, 6]) for what in ("airship", "train")}
        hold = edition["ships"][TEAMS[team] if standard else "basic"]["hold"][levels["airship"] - 1]
        heap = rng.choice([0, 1, 4, (limits.GOODS - limits.HOLD) // (DEPOTS * len(GOODS))])
        depots = {}
        for link in rng.sample(map["links"][:30], min(len(map["links"]), rng.choice([1, 4, 9, DEPOTS]))):
            if free := [hex for hex in link["hexes"] if hex not in taken]:
                taken.add(site := rng.choice(free))
                depots[site] = dict.fromkeys(rng.sample(GOODS, rng.choice([1, 5])), heap)
        players.append(
            levels
            | {
                "character": CHARACTERS[2 * team + rng.randrange(2)] if standard else None,
                "cash": rng.choice([0, 20, 2000, limits.CASH]),
                "ship": rng.choice([*depots, *map["factories"]] or ["A1"]),
                "hold": {good: hold // 5 * rng.randrange(2) for good in GOODS},
                "depots": depots,
            }
        )
    tiles = dict.fromkeys(GOODS, rng.choice([3, limits.TILES]))
    return {
        "edition": edition,
        "map": map,
        "round": rng.randint(1, 5),
        "market": {
            "prices": {good: rng.choice(edition["market"]["track"]) for good in GOODS},
            "deck": tiles,
            "discard": rng.choice([tiles, {}]),
        },
        "factories": {hex: rng.choice([0, 3, limits.STOCK]) for hex in map["factories"]},
        "players": players,
    }
