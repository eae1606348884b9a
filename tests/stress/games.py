"""Random games in the kernels, for the sanitizer build: python -m tests.stress.games --games 1000000"""

import argparse
import os
import random
import sys
import time
from collections import Counter

import kingsolve
from kingsolve._kernels.rules.speed import playouts
from kingsolve.game.state import State, board_of, kernel_of
from tests.game.largest import CASTS, largest_position
from tests.rules.settings import setting

from .extremes import extreme_position

KINDS = ("bundled", "cramped", "extreme", "cramped", "extreme", "largest")
GAMES = {"bundled": 500, "cramped": 500, "extreme": 200, "largest": 50}  # from each start


def start(seed):
    """The kind of a seed's start, and its state."""
    kind, number = KINDS[seed % len(KINDS)], seed // len(KINDS)
    if kind == "bundled":
        return kind, kingsolve.new_game(2 + number % 6, standard=number // 6 % 3 > 0, setup=False)
    if kind == "cramped":
        return kind, kingsolve.new_game(**setting(seed + number), setup=False)
    if kind == "extreme":
        return kind, kingsolve.load(extreme_position(seed))
    cast = list(CASTS.values())[number % len(CASTS)]
    return kind, kingsolve.load(largest_position(cast, upkeep=number // 3 % 2, round=1 + number % 5))


def decisions(state, seed):
    """The states of a random game at which a player decides. It goes by single choices, so lists no steps."""
    rng, game, names = random.Random(seed), kernel_of(state).copy(), [p.name for p in state.players]
    while choices := game.choices():
        if game.asks_for_cards_or_turn:
            yield State(board_of(state), game.copy(), names)
        game.choose(rng.choice(choices))


def fail_on_bounds_checks():
    """In a kernel that cannot raise, one that fails would only be printed."""

    def report(failure):
        sys.__unraisablehook__(failure)
        os.abort()

    sys.unraisablehook = report


def play(games, share=1):
    played, steps, seed = Counter(), 0, 0
    while played.total() < games:
        kind, state = start(seed)
        steps += playouts(kernel_of(state), count := max(1, int(GAMES[kind] * share)), seed)[0]
        played[kind] += count
        seed += 1
    return played, steps, seed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    fail_on_bounds_checks()
    began = time.monotonic()
    played, steps, starts = play(parser.parse_args().games)
    print(
        f"{played.total():,} games from {starts:,} starts, {steps:,} steps, {time.monotonic() - began:.0f} s"
    )
    print(", ".join(f"{count:,} {kind}" for kind, count in played.items()))
