"""What both searches promise: secrets, repeats, stopping, and clear refusals."""

import json
import math
import pickle
import signal
import threading
from functools import partial

import pytest

import kingsolve
from tests.game.games import lay, walk
from tests.rules.settings import small_map

from .playing import check, decisions, expectimax, mcts

pytestmark = pytest.mark.parametrize(
    "engine", [mcts, expectimax, partial(mcts, threads=2)], ids=["mcts", "expectimax", "threads"]
)
# No search of this position ends by itself.
START = kingsolve.new_game(4, seed=1)


def test_a_rivals_face_down_cards_change_nothing(engine):
    changed = 0
    for state in decisions(kingsolve.new_game(3, 1, map=small_map(7), standard=True), 1)[::9]:
        seen = state.view(state.to_move)
        other = seen.resample(1)
        changed += other != state
        first, *rest = (
            engine().search(s, player=state.to_move, work=3000, seed=1) for s in (state, seen, other)
        )
        assert rest == [first, first]
    assert changed >= 10


def test_work_and_seed_repeat_exactly_also_after_pickling(engine):
    used = engine()
    first = used.search(START, work=40_000, seed=5)
    assert 40_000 <= first.work < 50_000
    assert engine().search(START.to_dict(), work=40_000, seed=5) == first
    assert pickle.loads(pickle.dumps(used)).search(START, work=40_000, seed=5) == first
    assert pickle.loads(pickle.dumps(first)) == first
    assert json.loads(json.dumps(first.to_dict(), allow_nan=False))["value"] == first.value


@pytest.mark.parametrize("limit", [{"work": 1}, {"time_limit": 0}, {"time_limit": 0.02}])
def test_the_smallest_limits_still_give_an_answer(engine, limit):
    check(START, engine().search(START, **limit))


@pytest.mark.parametrize("limit", [{"time_limit": math.inf}, {"work": 10**15}])
@pytest.mark.parametrize("delay", [0, 0.05])
def test_stop(engine, limit, delay):
    stop = threading.Event()
    threading.Timer(delay, stop.set).start()
    check(START, engine().search(START, stop=stop, **limit))
    assert stop.is_set()


def test_ctrl_c_ends_the_search_and_leaves_the_engine_usable(engine):
    searcher, before = engine(), threading.active_count()
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            searcher.search(START, time_limit=math.inf)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, handler)
    assert threading.active_count() <= before
    check(START, searcher.search(START, work=1000))


@pytest.mark.parametrize(
    "argument",
    [
        {"time_limit": -1},
        {"time_limit": math.nan},
        {"work": 0},
        {"depth": 0},
        {"depth": 21},
        {"seed": "1"},
        {"player": 4},
    ],
)
def test_bad_arguments(engine, argument):
    with pytest.raises(kingsolve.BadInput, match=f"^{next(iter(argument))}: "):
        engine().search(START, **{"work": 100} | argument)


def test_positions_with_nothing_to_decide(engine):
    *_, over = walk(kingsolve.new_game(seed=1, map=small_map(7)), 1)
    for state, player, words in [
        (over, None, "the game is over"),
        (kingsolve.new_game(setup=False), None, "chance decides"),
        (lay(START.copy(), "1a 1b 2a 2b"), 0, "seat 0 has nothing to decide now; seat 1 has"),
        (lay(START.copy(), "?"), 0, "own cards must be known"),
    ]:
        with pytest.raises(kingsolve.BadInput, match=words):
            engine().search(state, player=player, work=100)
