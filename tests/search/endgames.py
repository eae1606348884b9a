"""Small endgames, and a plain expectimax that knows only the rules and the definition of utility."""

import math
import random
from collections import Counter
from functools import cache

import kingsolve
from kingsolve.game.names import GOODS
from tests.rules.known_cases import EDITION

from .playing import after

TRACK = [4, 5, 6]
MAP = {
    "rows": {"A": [1, 3], "B": [1, 3]},
    "cities": {
        "Albany": {"at": "A1", "wants": "food", "demand": 2},
        "Boston": {"at": "A3", "wants": "textiles", "demand": 2},
    },
    "factories": {"B3": "food"},
    "links": [
        {"cities": ["Albany", "Boston"], "hexes": ["A2"]},
        {"cities": ["Albany", "Boston"], "hexes": ["B1", "B2"]},
    ],
}
# The last card forfeits its turn.
CARDS = [{"id": f"c{n}", "order": n, "speed": int(n == 1), "diamonds": 9 * (n == 4)} for n in range(5)]
CASTS = [("sebastian", "flora", "ezekiel"), ("flora", "corey", "thaddeus"), ("bishop", "clint", "aurelia")]


class TooLarge(Exception):
    pass


def endgame(seed, players):
    """The mover's view in the game's last turn or, with face-down cards, just before it."""
    rng = random.Random(seed)
    cast = rng.choice([None, *CASTS])
    seats = []
    for seat, site in enumerate(rng.sample(["A2", "B1", "B2"], players)):
        cards = rng.sample(["c0", "c1", "c2", "c3"], 4)
        seats.append(
            {
                "cash": rng.choice([0, 1, 3, 5]),
                "ship": rng.choice([site, "B3", "A2"]),
                "depots": {site: {rng.choice(["food", "textiles"]): rng.choice([0, 1, 2])}},
                "hold": {"food": rng.choice([0, 0, 1])},
                "cards": [*cards[:3], rng.choice([cards[3], cards[3], "c4"])],
            }
            | ({"character": cast[seat]} if cast else {})
        )
    turn = rng.choice([3, 4])
    order = sorted(range(players), key=lambda seat: seats[seat]["cards"][turn - 1])
    mover = seats[order[-1 if turn == 3 else 0]]
    if turn == 4 and mover["cards"][3] == "c4":
        return endgame(seed + 10**6, players)
    position = {
        "edition": EDITION | {"cards": CARDS, "market": EDITION["market"] | {"track": TRACK}},
        "map": MAP,
        "round": 5,
        "market": {
            "prices": {good: rng.choice(TRACK) for good in GOODS},
            "deck": {},
            "discard": {"food": 2, "textiles": 1},
        },
        "factories": {"B3": rng.choice([0, 1])},
        "players": seats,
        "phase": "turn",
        "turn": turn,
        "to_move": order[-1 if turn == 3 else 0],
        "stage": "action" if turn == 3 else rng.choice(["flight", "transfer", "action"]),
    }
    state = kingsolve.load(position)
    return state.view(state.to_move)


def utilities(scores):
    top, unit = max(scores), sum(TRACK) / len(TRACK)
    broad = [math.exp((score - top) / (6 * unit)) for score in scores]
    return [
        0.75 * (score == top) / scores.count(top) + 0.25 * share / sum(broad)
        for score, share in zip(scores, broad, strict=True)
    ]


def plain(state, seen, most):
    """Each seat's utility. `seen` counts the nodes and the kinds of chance."""
    seen["nodes"] += 1
    if seen["nodes"] > most:
        raise TooLarge
    if state.is_over:
        return utilities(state.scores())
    if state.is_chance:
        seen[state.legal_moves()[0].do] += 1
        parts = [[p * u for u in plain(after(state, step), seen, most)] for step, p in state.chances()]
        return [sum(column) for column in zip(*parts, strict=True)]
    results = [plain(after(state, step), seen, most) for step in state.legal_moves()]
    return max(results, key=lambda result: result[state.to_move])


def worth(state, seat):
    return plain(state, Counter(), math.inf)[seat]


@cache
def solved(players, seeds, most):
    """Those endgames that have at most so many nodes, each with the mover's utility and what was seen."""
    found = []
    for seed in range(seeds):
        state, seen = endgame(seed, players), Counter()
        if state.perft(5) > most / 4:
            continue
        try:
            found.append((state, plain(state, seen, most)[state.to_move], seen))
        except TooLarge:
            continue
    return found
