"""Steps, plans, what-ifs and weights take any number that stands for a whole one."""

import json

import numpy as np
import pytest

import kingsolve
from kingsolve import BadInput, Step, WhatIf
from kingsolve.game.plan import Plan, Turn
from tests.formats.samples import EXAMPLE, TURN, changed

NUMBERS = [float, np.int64, np.uint8, np.float32]


def numbered_cards():
    edition = kingsolve.load(EXAMPLE).edition.to_dict()
    edition["cards"] = [card | {"id": str(n)} for n, card in enumerate(edition["cards"])]
    return kingsolve.load(EXAMPLE | {"edition": edition})


@pytest.mark.parametrize("number", NUMBERS)
def test_counts(number):
    keys = {"do": "load", "good": "food", "count": number(2), "jettison": {"textiles": number(1)}}
    made = Step("load", good="food", count=number(2), jettison=(("textiles", number(1)),))
    assert json.dumps(made.to_dict()) == json.dumps(Step.from_dict(keys).to_dict())
    for step in (
        {"do": "load", "good": "food", "count": number(2)},
        Step("load", good="food", count=number(2)),
    ):
        state = kingsolve.load(changed(TURN, {"stage": "transfer", "players.0.ship": "C2"}))
        state.apply(step)
        assert state.players[0].hold == {"food": 3}


@pytest.mark.parametrize(
    ("count", "error"),
    [(1e6, kingsolve.IllegalMove), *((bad, BadInput) for bad in (2.5, np.nan, np.inf, True, np.True_))],
)
def test_a_large_count_is_illegal_and_a_fraction_is_bad_input(count, error):
    state = kingsolve.load(changed(TURN, {"stage": "transfer", "players.0.ship": "C2"}))
    for step in ({"do": "load", "good": "food", "count": count}, Step("load", good="food", count=count)):
        with pytest.raises(error):
            state.apply(step)


@pytest.mark.parametrize("number", [int, *NUMBERS])
def test_a_number_for_a_cards_id(number):
    state = numbered_cards()
    best = kingsolve.solve_round(state, engine="search")
    plan = Plan(number(0), tuple(Turn(number(int(turn.card)), turn.steps) for turn in best.turns))
    assert (
        kingsolve.check_plan(state, plan).value
        == kingsolve.check_plan(state, plan.to_dict()).value
        == best.value
    )
    state.apply({"do": "plan", "card": number(0)})
    state.apply(Step("plan", card=number(3)))
    assert state.players[0].cards == ("0", "3")


def test_what_ifs():
    what_if = WhatIf(
        fix_cards={np.int64(1): 3, 2.0: np.int8(0), 3: None},
        forbid_cards=[1.0],
        keep_cash=np.float64(12),
        no_building=np.True_,
    )
    plan = kingsolve.solve_round(numbered_cards(), what_if=what_if)
    assert plan.cards[:2] == ("3", "0") and "1" not in plan.cards and plan.cash >= 12
    assert all(step.do != "build" for turn in plan.turns for step in turn.steps)
    assert kingsolve.solve_round(EXAMPLE, engine="search", what_if=WhatIf(fix_cards=None)).status == "optimal"
    with pytest.raises(BadInput, match="no_building"):
        kingsolve.solve_round(EXAMPLE, what_if=WhatIf(no_building="false"))


@pytest.mark.parametrize("number", NUMBERS)
def test_weights(number):
    weights = {"cash": 200, "train_3": 200, "train_4": 200}
    plan = kingsolve.solve_round(EXAMPLE, {key: number(n) for key, n in weights.items()}, "search")
    assert plan == kingsolve.solve_round(EXAMPLE, weights, "search") and type(plan.value) is int
