"""A position at every limit at once."""

from kingsolve.formats.editions import read_edition
from kingsolve.game import limits
from kingsolve.game.map import row_letters
from kingsolve.game.names import DEPOTS, GOODS, TEAMS

ROWS, COLUMNS = 32, limits.HEXES // 32
CASTS = {
    "basic": [None] * 7,
    "first": ["harvey", "aurelia", "eva", "flora", "sebastian", "eli", "ezekiel"],
    "second": ["reginald", "isaac", "victor", "bishop", "corey", "clint", "thaddeus"],
}


def at(row, column):
    return f"{row_letters(row)}{column}"


def largest_map():
    """Eight rows of eight cities, joined across and down, out to the last row and column."""
    cities, factories, links, doubles = {}, {}, [], []

    def link(one, other, hexes):
        return {"cities": [f"City {one}", f"City {other}"], "hexes": [at(*hex) for hex in hexes]}

    for n in range(limits.CITIES):
        down, across = divmod(n, 8)
        row, column = 2 + 4 * down, COLUMNS - 28 + 4 * across
        cities[f"City {n}"] = {"at": at(row, column), "wants": GOODS[n % 5], "demand": limits.DEMAND}
        factories[at(row - 2, column - 2)] = GOODS[n % 5]
        if across < 7:
            links.append(link(n, n + 1, [(row, column + step) for step in (1, 2, 3)]))
        if down < 7:
            links.append(link(n, n + 8, [(row + step, column) for step in (1, 2, 3)]))
        if across < 7 and down in (0, 7):
            doubles.append(link(n, n + 1, [(row + (1 if down else -1), column + step) for step in range(4)]))
        if across == 0 and down < 2:
            doubles.append(link(n, n + 8, [(row + step, column - 1) for step in (1, 2, 3)]))
    rows = {row_letters(row): [1, COLUMNS] for row in range(ROWS)}
    return {"rows": rows, "cities": cities, "factories": factories, "links": doubles + links}


def largest_edition(upkeep):
    most = limits.AMOUNT
    edition = read_edition("reconstructed-1")
    ship = {"hold": [limits.HOLD] * 6, "diamonds": [limits.DIAMONDS] * 6}
    special = {"order": limits.ORDER, "diamonds": 1}
    return {
        "cards": [
            {"id": f"c{n}", "order": limits.ORDER - n, "speed": n % (limits.SPEED + 1), "diamonds": n % 3 * 5}
            for n in range(limits.CARDS - 1)
        ]
        + [{"id": "last", "order": 0, "speed": limits.SPEED, "diamonds": limits.DIAMONDS}],
        "market": {
            "track": list(range(most - limits.PRICE_SPACES + 1, most + 1)),
            "deck_per_good": limits.TILES,
            "spare_per_good": 0,
            "tile_demand": limits.DEMAND,
        },
        "upgrades": {"airship": [most] * 5, "train": [most] * 5},
        "ships": {"basic": ship} | {team: ship | {"special": special} for team in TEAMS},
        "money": dict.fromkeys(vars(edition.money), most) | {"upkeep": upkeep},
        "points": {"dollar": most, "depot": most, "airship": [most] * 6, "train": [most] * 6},
    }


def largest_position(characters, upkeep=0, round=1):
    """Players with all the cash and goods allowed. Seat 0 has its goods in one heap."""
    map = largest_map()
    stored = limits.GOODS - limits.HOLD
    players = []
    for seat, character in enumerate(characters):
        links = map["links"][::-1][seat // 3 * DEPOTS :][: DEPOTS - (character == "eva")]
        sites = [link["hexes"][seat % 3] for link in links]
        depots = {site: dict.fromkeys(GOODS, stored // 50 if seat else 0) for site in sites}
        if seat == 0:
            depots[sites[0]] = {GOODS[62 % 5]: stored}
        player = {
            "cash": limits.CASH,
            "airship": 5,
            "train": 4 if seat else 6,
            "ship": sites[0],
            "depots": depots,
        }
        players.append(player | {"hold": {"food": limits.HOLD}, "character": character})
    full = dict.fromkeys(GOODS, limits.TILES)
    return {
        "edition": largest_edition(upkeep),
        "map": map,
        "round": round,
        "market": {"prices": dict.fromkeys(GOODS, limits.AMOUNT - 1), "deck": full, "discard": full},
        "factories": dict.fromkeys(map["factories"], limits.STOCK),
        "players": players,
    }
