"""The teaching boards: small enough to take in at a glance. A puzzle on one carries the map with it."""

from typing import Any


def _board(
    name: str, rows: str, columns: int, cities: dict[str, str], factories: dict[str, str], *links: str
) -> dict[str, Any]:
    """A city is its hex and its good; a link is its two cities with its hexes between them."""
    places = {city: words.split() for city, words in cities.items()}
    return {
        "name": name,
        "rows": {row: [1, columns] for row in rows},
        "cities": {city: {"at": at, "wants": good, "demand": 5} for city, (at, good) in places.items()},
        "factories": factories,
        "links": [{"cities": [a, b], "hexes": hexes} for a, *hexes, b in map(str.split, links)],
    }


TEACHING = (
    _board(
        "Corner",
        "ABCD",
        5,
        {"Ashby": "A1 food", "Brill": "A5 textiles", "Corwen": "D3 machinery"},
        {"C1": "textiles", "B2": "machinery", "D5": "food"},
        "Ashby A2 A3 A4 Brill",
        "Brill B4 C4 Corwen",
    ),
    _board(
        "Long line",
        "ABC",
        9,
        {"Alder": "A1 luxuries", "Birch": "A4 food", "Cedar": "A7 chemicals", "Damson": "C9 food"},
        {"C1": "chemicals", "C5": "luxuries", "A9": "food"},
        "Alder A2 A3 Birch",
        "Birch A5 A6 Cedar",
        "Cedar B7 B8 Damson",
    ),
    _board(
        "Horseshoe",
        "ABCDE",
        6,
        {"Anvil": "A2 machinery", "Bellows": "A5 luxuries", "Cinder": "E5 textiles", "Dross": "E2 machinery"},
        {"C3": "textiles", "C6": "machinery", "E1": "luxuries"},
        "Anvil A3 A4 Bellows",
        "Bellows B5 C5 D5 Cinder",
        "Anvil B1 C1 D1 Dross",
    ),
    _board(
        "Junction",
        "ABCDEF",
        7,
        {
            "Hub": "C4 food",
            "Weston": "C1 chemicals",
            "Easton": "C7 textiles",
            "Sutton": "F3 luxuries",
            "Norton": "A4 machinery",
        },
        {"A1": "textiles", "A7": "luxuries", "E1": "machinery", "E5": "chemicals", "F7": "food"},
        "Hub C3 C2 Weston",
        "Hub C5 C6 Easton",
        "Hub D3 E3 Sutton",
        "Norton A5 B5 B6 Easton",
    ),
)
