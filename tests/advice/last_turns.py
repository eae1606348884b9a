"""Last turns of played games, and brute force over `legal_moves()` that knows only the rules."""

import random
from collections import Counter

import kingsolve
from kingsolve.game.names import CHARACTERS
from tests.game.games import choose
from tests.search.playing import after


class TooLarge(Exception):
    pass


def last_turn(seed):
    """The view of the game's last mover, after weak play. Every seat has a chance to win. Or None."""
    rng = random.Random(seed)
    players = 2 + seed % 6
    teams = rng.sample(range(7), players)
    characters = [CHARACTERS[2 * team + rng.randrange(2)] for team in teams] if seed // 6 % 2 else None
    state, last = kingsolve.new_game(players, seed, characters=characters), None
    while not state.is_over:
        is_last = (state.round, state.position.turn, state.phase) == (5, 4, "turn") and not state.is_chance
        if is_last and (last is None or last.position.to_move != state.position.to_move):
            last = state.copy()
        if state.is_chance or state.round < 4 or rng.random() < 0.2:
            state.apply(choose(state, rng))
        else:
            for step in kingsolve.rank_moves(state, level=2, work=1, seed=seed, best=1)[0].steps:
                state.apply(step)
    if last is None:
        return None
    # Level the cash, so that the choice decides the game.
    top, keys = max(state.scores()), last.to_dict()
    for player, score in zip(keys["players"], state.scores(), strict=True):
        player["cash"] += max(0, top - score - rng.randrange(4))
    return kingsolve.load(keys).view(last.to_move)


def brute_force(state, seat, seen=None, most=60_000):
    """The seat's share of the win and its lead, when every player does its best for its own."""
    return _results(state, Counter() if seen is None else seen, most)[seat]


def _results(state, seen, most):
    seen["nodes"] += 1
    if seen["nodes"] > most:
        raise TooLarge
    if state.is_over:
        scores, winners = state.scores(), state.winners()
        return [
            ((seat in winners) / len(winners), score - max(scores[:seat] + scores[seat + 1 :]))
            for seat, score in enumerate(scores)
        ]
    if state.is_chance:
        seen[state.legal_moves()[0].do] += 1
        parts = [(chance, _results(after(state, step), seen, most)) for step, chance in state.chances()]
        return [
            tuple(sum(chance * results[seat][i] for chance, results in parts) for i in (0, 1))
            for seat in range(len(parts[0][1]))
        ]
    mover = state.to_move
    seen[mover] += len(state.legal_moves()) > 1
    results = [_results(after(state, step), seen, most) for step in state.legal_moves()]
    return max(results, key=lambda result: (round(result[mover][0], 9), result[mover][1]))


def up_to_a_draw(state, steps):
    """The state after the steps, or after those before the first draw."""
    state = state.copy()
    for step in steps:
        if state.is_chance or state.is_over:
            break
        state.apply(step)
    return state


def check_last_turn(state, most):
    """Asserts that all four searches choose as brute force does. Returns whether they called it exact."""
    seat, seen = state.to_move, Counter()
    win, lead = brute_force(state, seat, seen, most)
    rivals_decide = any(seen[rival] for rival in range(len(state.players)) if rival != seat)
    plan = kingsolve.suggest_plan(state, work=10**8)
    assert plan.exact == (len(state.players) == 2 or not rivals_decide)
    if not plan.exact:
        return False
    assert abs(plan.win_chance - win) < 1e-6 and abs(sum(plan.win_chances) - 1) < 1e-6
    assert abs(brute_force(up_to_a_draw(state, plan.turns[3].steps), seat, None, most)[0] - win) < 1e-6
    analyses = [search.search(state, work=10**8) for search in (kingsolve.Mcts(), kingsolve.Expectimax())]
    for steps in {*(found.steps for found in analyses), (kingsolve.suggest_move(state, work=10**8),)}:
        reached = brute_force(up_to_a_draw(state, steps), seat, None, most)
        assert abs(reached[0] - win) < 1e-6 and abs(reached[1] - lead) < 1e-6
    return True
