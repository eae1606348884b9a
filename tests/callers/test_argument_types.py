"""Every public call takes NumPy numbers and whole floats as it takes ints, and refuses text for a flag."""

import json

import numpy as np
import pytest

import kingsolve as k
from kingsolve import puzzles
from kingsolve.adapters.batch import Batch
from kingsolve.lab import benchmark

STATE = k.new_game(2, 1)
FACTORY, CITY = STATE.map.factories[0].at, STATE.map.cities[0].name
LEGAL = k.suggest_plan(STATE, work=100)


def applied(step):
    state = k.new_game(2, setup=False)
    state.apply(step)
    return state


def answer(result):
    """As JSON, which refuses a NumPy number that was kept, and tells 2.0 from 2."""

    def plain(value):
        value = value.to_dict() if hasattr(value, "to_dict") else value
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items() if key != "seconds"}
        return [plain(item) for item in value] if isinstance(value, list | tuple) else value

    return json.dumps(plain(result))


# Each call passes its whole numbers through n, and gives the same answer every time.
WITH_NUMBERS = {
    "new_game": lambda n: k.new_game(n(3), n(1)),
    "load": lambda n: k.load(STATE.to_dict() | {"to_plan": n(1)}),
    "edit": lambda n: k.edit(
        STATE, round=n(2), to_plan=n(1), start_player=n(1), factories={FACTORY: n(3)}, rooms={CITY: n(1)}
    ),
    "edit_player": lambda n: k.edit_player(STATE, n(1), cash=n(9), train=n(2), hold={"food": n(1)}),
    "seat": lambda n: STATE.seat(n(1)),
    "view": lambda n: STATE.view(n(1)),
    "resample": lambda n: STATE.resample(n(1)),
    "perft": lambda n: STATE.perft(n(2)),
    "apply a dict": lambda n: applied({"do": "start", "seat": n(1)}),
    "apply a Step": lambda n: applied(k.Step("start", seat=n(1))),
    "Step.from_dict": lambda n: k.Step.from_dict({"do": "load", "good": "food", "count": n(2)}),
    "check_plan": lambda n: k.check_plan(
        STATE, k.Plan(n(0), LEGAL.turns), objective={"cash": n(2)}, player=n(0)
    ),
    "suggest_plan": lambda n: k.suggest_plan(
        STATE, player=n(1), time_limit=n(1), work=n(1000), seed=n(1), threads=n(1), level=n(2)
    ),
    "suggest_move": lambda n: k.suggest_move(
        STATE, player=n(1), work=n(1000), seed=n(0), threads=n(1), level=n(4)
    ),
    "Mcts": lambda n: k.Mcts(threads=n(2), memory=n(4096)).search(
        STATE, player=n(1), time_limit=n(10**6), work=n(1000), depth=n(2), seed=n(1)
    ),
    "Expectimax": lambda n: k.Expectimax(
        lines=n(2), width=n(2), rival_width=n(1), cards=n(1), beam=n(2)
    ).search(STATE, player=n(1), work=n(1000), depth=n(1), seed=n(1)),
    "solve_round": lambda n: k.solve_round(
        STATE,
        {"cash": n(1)},
        "search",
        player=n(1),
        time_limit=n(10**6),
        work=n(1000),
        threads=n(1),
        seed=n(1),
    ),
    "WhatIf": lambda n: (
        k.solve_round(
            STATE,
            what_if=k.WhatIf(
                fix_cards={n(turn + 1): t.card for turn, t in enumerate(LEGAL.turns)}, keep_cash=n(1)
            ),
            best=n(1),
            seed=n(1),
        ).value
    ),
    "Limits": lambda n: [(limits := k.Limits(n(1), n(10), n(3))).work, limits.seed],
    "arena": lambda n: k.arena(["random", "random"], n(2), seed=n(1), grace=n(2)).to_dict()["games"],
    "list_puzzles": lambda n: puzzles.list_puzzles(difficulty=n(1)),
    "load_puzzle": lambda n: puzzles.load_puzzle(STATE.to_dict(), objective={"cash": n(1)}, player=n(1)),
    "Batch": lambda n: [part.tolist() for part in Batch(n(2), n(3), n(1)).observe()],
}

WITH_A_FLAG = {
    "new_game standard": lambda flag: k.new_game(standard=flag),
    "new_game setup": lambda flag: k.new_game(setup=flag),
    "arena standard": lambda flag: k.arena(["random", "random"], 2, standard=flag),
    "Batch standard": lambda flag: Batch(1, standard=flag),
    "Expectimax prune": lambda flag: k.Expectimax(prune=flag),
    "Expectimax table": lambda flag: k.Expectimax(table=flag),
    "solve_round assist": lambda flag: k.solve_round(STATE, engine="search", work=100, assist=flag),
    "WhatIf no_building": lambda flag: k.solve_round(STATE, time_limit=0, what_if=k.WhatIf(no_building=flag)),
    "Step.from_dict won": lambda flag: k.Step.from_dict({"do": "wager", "won": flag}),
}


@pytest.mark.parametrize("call", WITH_NUMBERS)
def test_any_type_of_whole_number_gives_the_same_answer(call):
    expected = answer(WITH_NUMBERS[call](int))
    for number in (np.int32, np.float32, float):
        assert answer(WITH_NUMBERS[call](number)) == expected, number


def test_seconds_may_be_a_numpy_float():
    seconds = np.float32(0.01)
    assert k.check_plan(STATE, k.suggest_plan(STATE, time_limit=seconds)).legal
    assert k.suggest_move(STATE, time_limit=seconds) in STATE.legal_moves()
    assert benchmark(seconds=seconds, only=["kernels"], players=np.int64(2))


@pytest.mark.parametrize("call", WITH_A_FLAG)
@pytest.mark.parametrize("text", ["false", "true", ""])
def test_text_is_refused_for_a_flag(call, text):
    with pytest.raises(k.BadInput, match=call.split()[-1]):
        WITH_A_FLAG[call](text)
