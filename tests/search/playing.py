"""A hand-set value, so that no test leans on the fitted weights, and ways to check an analysis."""

import random

from kingsolve import Expectimax, Mcts
from kingsolve.formats.values import read_value
from tests.game.games import choose, walk

_FADING = {"useful_hold": 0.6, "best_room": 0.03, "cargo_wanted": 0.2, "next_wanted_load": 0.15, "haul": 0.1}
_LASTING = {"for_sale": 0.5, "cargo_for_sale": 0.25, "next_unload": 0.15, "next_last_unload": 0.1}

VALUE_FILE = {
    "format": "kingsolve-value/1",
    "name": "hand-set",
    "spread": [2.0] * 20,
    "error": [4.0] * 20,
    "weights": {name: [weight * min(1, (40 - m) / 8) for m in range(41)] for name, weight in _FADING.items()}
    | {name: [weight] * 40 + [0.0] for name, weight in _LASTING.items()}
    | {"last_delivery": [0.0] * 38 + [0.5, 0.5, 1.0]},
}
VALUE = read_value(VALUE_FILE)


def mcts(**options):
    return Mcts(**{"value": VALUE, "memory": 2} | options)


def expectimax(**options):
    return Expectimax(value=VALUE, **options)


def decisions(state, seed):
    """The states of a random game at which a player decides."""
    return [s for s in walk(state, seed) if not s.is_chance and not s.is_over]


def after(state, *steps):
    state = state.copy()
    for step in steps:
        state.apply(step)
    return state


def check(state, analysis):
    """The figures make sense, and the rules accept every option and the principal line."""
    seen = state.view(analysis.player)
    for option in analysis.options:
        assert option.steps
        assert 0 <= option.value <= 1 + 1e-9
        assert 0 <= option.win_chance <= 1 + 1e-9
        assert abs(option.expected_score) + abs(option.lead) < 1e15
        replay(seen, [(analysis.player, step) for step in option.steps])
    assert analysis.line[: len(analysis.steps)] == tuple((analysis.player, step) for step in analysis.steps)
    replay(seen, analysis.line)


def replay(state, line):
    """A line leaves out the cards that are laid face down."""
    state = state.copy()
    for seat, step in line:
        while state.phase == "planning" and not (step.do == "plan" and state.to_move == seat):
            state.apply({"do": "plan", "card": "?"})
        assert state.to_move == seat, (step, line)
        state.apply(step)


def play(state, engines, seed, work, stray=0.0):
    """Plays to the end with the engines in turn, and with random steps among theirs. Yields each analysis."""
    rng, state = random.Random(seed), state.copy()
    while not state.is_over:
        if state.is_chance or rng.random() < stray:
            state.apply(choose(state, rng))
            continue
        analysis = rng.choice(engines).search(state.view(state.to_move), work=work, seed=seed)
        assert analysis.player == state.to_move
        check(state, analysis)
        yield state.copy(), analysis
        # A part of the steps only, so that the next search starts in the middle of a turn.
        for step in analysis.steps[: 1 if rng.random() < stray else None]:
            state.apply(step)
