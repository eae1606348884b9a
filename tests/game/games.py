"""Positions to start from, and a random player to play on from them."""

import json
import random
from collections import defaultdict
from pathlib import Path

CASES = Path(__file__).parents[1] / "cases"
EXAMPLE = CASES / "example.toml"
ANSWERS = json.loads((CASES / "answers.json").read_text())

_RARE = ("load", "unload", "ship", "steal", "track", "transform", "refly")


def choose(state, rng):
    """A legal move. The kind is drawn first, or the many building sites would crowd out the rest."""
    if state.is_chance:
        return rng.choices(*zip(*state.chances(), strict=True))[0]
    by_kind = defaultdict(list)
    for move in state.legal_moves():
        by_kind[move.do].append(move)
    [kind] = rng.choices(list(by_kind), [6 if kind in _RARE else 1 for kind in by_kind])
    return rng.choice(by_kind[kind])


def walk(state, seed):
    """Copies of the state at each decision of a random game, and at its end."""
    rng, state = random.Random(seed), state.copy()
    yield state.copy()
    while not state.is_over:
        state.apply(choose(state, rng))
        yield state.copy()


def lay(state, *hands):
    for hand in hands:
        for card in hand.split():
            state.apply({"do": "plan", "card": card})
    return state
