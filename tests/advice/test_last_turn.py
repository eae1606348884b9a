from contextlib import suppress

import pytest

import kingsolve
from tests.search.endgames import endgame

from .last_turns import TooLarge, brute_force, check_last_turn, last_turn
from .positions import FORCED, LAST_SALE, WAGER


def test_played_last_turns_equal_brute_force():
    exact = 0
    for state in filter(None, map(last_turn, range(6, 14))):
        with suppress(TooLarge):
            exact += check_last_turn(state, 20_000)
    assert exact >= 2


@pytest.mark.parametrize("players", [2, 3])
def test_small_last_turns_with_draws_and_wagers_equal_brute_force(players):
    exact = 0
    for seed in range(200):
        state = endgame(seed, players)
        if state.position.turn == 4:
            order = sorted(range(players), key=lambda seat: state.players[seat].cards[3])
            second, last = (state.players[seat].cards[3] for seat in order[-2:])
            if second < last < "c4":
                keys = state.to_dict() | {"to_move": order[-1], "to_plan": order[-1], "stage": "transfer"}
                with suppress(TooLarge, kingsolve.BadInput):
                    exact += check_last_turn(kingsolve.load(keys), 5000)
    assert exact >= 10


def test_the_only_winning_sale_is_found():
    plan = kingsolve.suggest_plan(LAST_SALE, work=50_000)
    assert (plan.exact, plan.win_chances, plan.win_error, plan.expected_score) == (True, (1, 0), 0, 77)
    assert plan.alternatives and not any(other.exact or other.win_chance for other in plan.alternatives)


def test_the_last_turn_stays_exact_under_a_prohibition():
    plan = kingsolve.suggest_plan(
        LAST_SALE, what_if=kingsolve.WhatIf(forbid_deliveries=["Boston"]), work=50_000
    )
    assert plan.exact and plan.win_chance == 0 and all(step.to != "Boston" for step in plan.turns[3].steps)


def test_a_losing_last_turn_is_measured_exactly():
    evaluation = kingsolve.evaluate_plan(LAST_SALE, "4. 2c fly D2, funds", work=50_000)
    state = kingsolve.load(LAST_SALE)
    for step in evaluation.turns[3].steps:
        state.apply(step)
    red, blue = state.scores()
    assert evaluation.exact and evaluation.win_chance == 0
    assert (evaluation.points_lost, evaluation.points_lost_error) == (1 - (red - blue), 0)


def test_a_plan_wagers_when_only_that_can_win():
    state = kingsolve.load(WAGER)
    plan = kingsolve.suggest_plan(state, work=50_000)
    assert plan.turns[3].steps[-1].wager and "wager" in plan.notation
    assert 0 < plan.win_chance == pytest.approx(brute_force(state, 0)[0])
    assert kingsolve.evaluate_plan(state, plan, work=50_000).points_lost == 0
    assert kingsolve.to_svg(state, plan).startswith("<svg")


def test_of_the_allowed_steps_the_exact_best_is_taken():
    state = kingsolve.load(WAGER)
    allowed = state.legal_moves()[1:]
    best = state.copy()
    best.apply(kingsolve.suggest_move(state, allowed=allowed, work=50_000))
    assert brute_force(best, 0) == pytest.approx(brute_force(state, 0))


def test_with_a_rival_still_to_move_nothing_is_exact():
    red, blue = LAST_SALE["players"]
    players = [red | {"cards": blue["cards"]}, blue | {"cards": red["cards"]}]
    plan = kingsolve.suggest_plan(LAST_SALE | {"players": players}, work=50_000)
    assert not plan.exact and "search" in plan.engines


def test_where_rivals_cannot_interfere_nothing_is_subtracted():
    red, blue = (kingsolve.suggest_plan(FORCED, player=seat, work=50_000) for seat in (0, 1))
    assert (red.expected_score, blue.expected_score) == (97, 96)
    assert red.win_chances == blue.win_chances == (1, 0)
