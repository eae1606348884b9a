"""Narrowed lists of steps against the whole list, and positions whose whole list is too long."""

import signal
import threading
from dataclasses import replace

import pytest

import kingsolve
from kingsolve.game import limits
from kingsolve.game.state import filtered_moves
from kingsolve.notation.menus import menu
from kingsolve.notation.step_match import match_step, rival_stops
from kingsolve.notation.syntax import parse_steps
from tests.rules.settings import setting

from .games import walk
from .largest import CASTS, largest_position


@pytest.fixture(scope="module")
def shipping():
    """Decisions with shipments, in games in which the trains are long and the depots full."""
    found = []
    for seed in range(12, 36):
        *_, state = (
            s for s in walk(kingsolve.new_game(**setting(seed), seed=seed), seed) if s.phase == "planning"
        )
        for seat, player in enumerate(state.players):
            depots = {at: dict.fromkeys(state.market.prices, 3) for at in player.depots}
            state = kingsolve.edit_player(state, seat, train=4, depots=depots, cash=seed % 3 * 4)
        found += [s for s in walk(state, seed) if s.position.stage == "transfer" and not s.position.pending][
            :2
        ]
    return [(state, state.legal_moves()) for state in found]


def test_a_narrowed_list_has_exactly_the_steps_that_fit(shipping):
    for state, steps in shipping:
        for do in {step.do for step in steps}:
            assert filtered_moves(state, do) == [step for step in steps if step.do == do]
        for one in [step for step in steps if step.do == "ship"][::97]:
            for keys in (["source"], ["good", "to"], ["count"], ["source", "good", "to", "count"]):
                said = {key: getattr(one, key) for key in keys}
                fitting = [s for s in steps if s.do == "ship" and all(getattr(s, k) == said[k] for k in said)]
                assert filtered_moves(state, "ship", said) == fitting


def test_a_brief_list_has_each_shipments_range_and_least_toll(shipping):
    def lots(state, steps):
        found = {}
        for step in steps:
            lot = replace(step, count=None, via=None, wager=None, new_demand=None)
            found.setdefault(lot, []).append((step.count, rival_stops(state, step)))
        return {
            lot: (min(ways)[0], max(ways)[0], min(toll for _, toll in ways)) for lot, ways in found.items()
        }

    tolls = 0
    for state, steps in shipping:
        brief = filtered_moves(state, "ship", few_counts=True, one_way=True)
        assert set(brief) <= set(steps)
        assert lots(state, brief) == lots(state, [step for step in steps if step.do == "ship"])
        tolls += sum(rival_stops(state, step) > 0 for step in brief)
    assert tolls > 100


@pytest.fixture(scope="module")
def richest():
    state = kingsolve.load(largest_position(CASTS["basic"]))
    while (state.to_move, state.position.stage) != (0, "transfer"):
        state.apply((filtered_moves(state, "funds") or state.legal_moves())[0])
    return state


def test_too_many_steps_are_refused(richest):
    exact = kingsolve.Expectimax(lines=None, width=None), kingsolve.Expectimax(rival_width=None)
    for call in (richest.legal_moves, *(lambda e=e: e.search(richest, depth=2) for e in exact)):
        with pytest.raises(kingsolve.BadInput, match=f"more than {limits.LISTED_STEPS:,} legal steps"):
            call()


def test_words_and_menus_need_no_whole_list(richest):
    [(source, goods)] = [(at, goods) for at, goods in richest.players[0].depots.items() if goods]
    [good] = goods
    assert f"1-{limits.DEMAND} {good} {source} City 62" in " ".join(" ".join(menu(richest)).split())
    [phrase] = parse_steps(richest, f'ship all {good} to "City 62"')
    step = match_step(richest, phrase)
    assert (step.source, step.count, step.via) == (source, limits.DEMAND, ())
    allowed = [step, kingsolve.Step("funds")]
    assert kingsolve.suggest_move(richest, allowed=allowed, work=1000) in allowed


def test_ctrl_c_ends_an_endless_count(richest):
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            richest.perft(20)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, handler)
