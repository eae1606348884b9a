"""Late moments on a cramped board, with small holds and odd sums, where rare plays decide the optimum.

Dear upkeep, for example, makes it pay to load a good only so as to jettison another.
"""

import random
from collections import Counter

import kingsolve
from tests.reference.position import GOODS
from tests.rules.known_cases import EDITION

from .positions import TEAM_OF, TOKEN_HOLDERS, Question

IN_PLAY = ("food", "textiles", "chemicals")
LINKS = (("A2", "A3"), ("A5", "A6"))
HEXES = (*LINKS[0], *LINKS[1], "B1", "B2", "B3", "B4", "B5")
CARDS = ("c0", "c1", "c2", "c3", "c4")
PRICES = (1, 2, 4, 8)
SUMS = {
    "depot": (0, 1, 4),
    "shared_depot": (0, 2, 7),
    "funds": (0, 0, 1, 3),
    "toll": (0, 1, 2, 5),
    "upkeep": (0, 1, 1, 3, 6),
    "final_delivery": (0, 4, 9),
    "ezekiel": (0, 1, 5),
    "track_hex": (0, 1),
}


def corner(seed):
    rng = random.Random(f"corner-{seed}")
    character = list(TEAM_OF)[seed % len(TEAM_OF)]
    while True:
        try:
            position = kingsolve.load(_position(rng, character)).to_dict()
        except kingsolve.BadInput:  # a stage or a card that does not go with the rest
            continue
        weights = {
            f"{at}_{good}": rng.choice([0, 0, 2, 7, 15]) for at in ("hold", "depot") for good in IN_PLAY
        }
        weights |= {"cash": 1, "tokens": rng.choice([0, 2])}
        return Question(f"corner-{seed}", position, 0, rng.choice(["cash", "cash", "score", weights]), False)


def _heap(rng, most):
    return dict(Counter(rng.choices(rng.sample(IN_PLAY, rng.randint(1, 3)), k=rng.randint(0, most))))


def _edition(rng, hold):
    cards = [
        {"id": card, "order": order, "speed": rng.choice([0, 1, 1, 2, 2]), "diamonds": 0}
        for order, card in enumerate(CARDS, 1)
    ]
    limits = {"hold": [hold, hold + 1, *[hold + 3] * 4], "diamonds": [2] * 6}
    return EDITION | {
        "name": "corner",
        "cards": cards,
        "ships": {team: ship | limits for team, ship in EDITION["ships"].items()},
        "upgrades": {what: [rng.choice([0, 1, 4])] * 5 for what in ("airship", "train")},
        "market": EDITION["market"] | {"track": list(PRICES), "tile_demand": rng.randint(1, 3)},
        "money": {name: rng.choice(sums) for name, sums in SUMS.items()},
    }


def _map(rng):
    cities = {"Albany": ("A1", 0), "Boston": ("A4", 1), "Reno": ("A7", 0), "Cary": ("B6", 2)}
    return {
        "name": "corner",
        "rows": {"A": [1, 7], "B": [1, 7]},
        "cities": {
            name: {"at": at, "wants": IN_PLAY[good], "demand": 3} for name, (at, good) in cities.items()
        },
        "factories": {"B2": rng.choice(IN_PLAY), "B4": rng.choice(IN_PLAY)},
        "links": [
            {"cities": ["Albany", "Boston"], "hexes": list(LINKS[0])},
            {"cities": ["Boston", "Reno"], "hexes": list(LINKS[1])},
        ],
    }


def _position(rng, character):
    hold, turn, team = rng.randint(1, 4), rng.choice([2, 3, 3, 3, 4]), TEAM_OF[character]
    mine, theirs = zip(*(rng.sample(link, 2) for link in LINKS), strict=True)
    cards = rng.sample(CARDS, 4)
    if rng.random() < 0.3:
        cards[rng.randint(turn - 1, 3)] = "special"
    player = {
        "character": character,
        "cash": rng.choice([0, 2, 5, 30]),
        "tokens": rng.choice([1, 2, 5]) * (character in TOKEN_HOLDERS),
        "train": rng.randint(1, 2),
        "depots": {at: _heap(rng, 4) for at in rng.sample(mine, rng.choice([1, 2, 2]))},
        "cards": cards,
        "diamonds": EDITION["ships"][team]["special"]["diamonds"] * (cards[turn - 1] == "special"),
    }
    rival = {
        "character": "victor" if team == "imperial" else "harvey",
        "cash": 0,
        "depots": {at: _heap(rng, 2) for at in theirs if rng.random() < 0.6},
        "cards": list(CARDS[:4]),
    }
    return {
        "format": "kingsolve-position/1",
        "edition": _edition(rng, hold),
        "map": _map(rng),
        "round": rng.choice([4, 5]),
        "phase": "turn",
        "turn": turn,
        "to_move": 0,
        "stage": rng.choice(["flight", "transfer", "action"]),
        "market": {
            "prices": {good: rng.choice(PRICES) for good in GOODS},
            "deck": dict.fromkeys(GOODS, 1),
            "discard": dict.fromkeys(rng.sample(IN_PLAY, 2), 1),
        },
        "factories": {"B2": rng.randint(0, 6), "B4": rng.randint(0, 3)},
        "cities": {city: {"room": rng.randint(1, 3)} for city in ("Albany", "Boston", "Reno")},
        "players": [who | {"ship": rng.choice(HEXES), "hold": _heap(rng, hold)} for who in (player, rival)],
    }
