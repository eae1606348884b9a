"""Calls behave as a Python programmer would guess."""

import copy
import json
import pickle

import numpy as np
import pytest

import kingsolve
from kingsolve.game import limits
from kingsolve.puzzles import generate_puzzles, list_puzzles, load_puzzle, prove_puzzles
from tests.game.games import EXAMPLE, lay

STATE = kingsolve.load(EXAMPLE)


def test_a_states_fields_refuse_changes_but_copy_like_dicts():
    player = STATE.players[0]
    tables = (player.hold, player.depots, *player.depots.values(), STATE.factories, STATE.cities)
    for table in (*tables, *vars(STATE.market).values()):
        for change in (lambda t: t.update(food=1), lambda t: t.__setitem__("food", 1), lambda t: t.clear()):
            with pytest.raises(TypeError, match="read-only"):
                change(table)
        assert pickle.loads(pickle.dumps(table)) == copy.deepcopy(table) == dict(table)
    assert json.loads(json.dumps(player.depots)) == player.depots


def test_a_puzzles_objective_is_the_default():
    path = next(one.path for one in list_puzzles(difficulty=1) if one.objective == "cash")
    best = kingsolve.solve_round(path, engine="search")
    assert (best.objective, best.value) == ("cash", load_puzzle(path).optimum)
    assert kingsolve.check_plan(path, best).value == best.cash != best.score
    assert kingsolve.check_plan(path, best, objective="score").value == best.score


def test_a_verdict_is_true_if_legal_and_a_grade_if_solved():
    puzzle = load_puzzle(list_puzzles(difficulty=1)[0].id)
    idle = kingsolve.solve_round(puzzle.state, engine="search", time_limit=0)
    illegal = kingsolve.Plan(puzzle.player, idle.turns[:1] * 4)
    assert [bool(kingsolve.check_plan(puzzle.state, plan)) for plan in (idle, illegal)] == [True, False]
    assert [bool(puzzle.check(plan)) for plan in (puzzle.solution, idle, illegal)] == [True, False, False]


def test_repeated_answers_are_equal():
    assert kingsolve.suggest_plan(STATE, work=3000, seed=1) == kingsolve.suggest_plan(
        STATE, work=3000, seed=np.int64(1)
    )
    assert kingsolve.solve_round(STATE, engine="search") == kingsolve.solve_round(
        STATE, engine="search", time_limit=10**400
    )


def test_an_empty_what_if_is_none():
    assert (
        kingsolve.solve_round(STATE, engine="search", what_if=kingsolve.WhatIf(forbid_cards=[])).status
        == "optimal"
    )


def test_names_are_read_as_in_files():
    best = kingsolve.solve_round(STATE, engine="search")
    stop = best.turns[0].steps[0].to
    wishes = kingsolve.WhatIf(forbid_stops=[f" {stop.lower()}"], fix_cards={4: "1A"})
    other = kingsolve.solve_round(STATE, what_if=wishes)
    assert other.cards[3] == "1a" and all(
        step.to != stop for turn in other.turns for step in turn.steps if step.do == "fly"
    )
    assert list_puzzles(character="Eva Blane") == list_puzzles(character="eva") != []
    match = kingsolve.arena(["random", "random"], 1, characters=["Isaac", "Eva Blane"], seed=1)
    assert [bot.forfeits for bot in match.bots] == [0, 0]


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda: list_puzzles(folder=3), "folder"),
        (lambda: list_puzzles(themes=None), "themes"),
        (lambda: list_puzzles(themes=[[]]), "theme"),
        (lambda: generate_puzzles(1, executor=3), "executor"),
        (lambda: generate_puzzles(1, on_progress=3), "on_progress"),
        (lambda: list(prove_puzzles("abcdef")), "sources"),
        (
            lambda: kingsolve.solve_round(STATE, what_if=kingsolve.WhatIf(keep_cash=10**30)),
            "what-if: keep_cash",
        ),
    ],
)
def test_a_wrong_argument_is_named(call, field):
    with pytest.raises(kingsolve.BadInput, match=f"^{field}: "):
        call()


def test_a_state_that_could_not_be_read_again_is_not_saved(tmp_path):
    state = lay(kingsolve.edit_player(STATE, 0, cash=limits.CASH), "1a 1b 2a 2b", "1a 1b 2a 2b")
    kingsolve.save(state, path := tmp_path / "game.json")
    saved = state.copy()
    while state.players[0].cash <= limits.CASH:
        state.apply(min(state.legal_moves(), key=lambda step: step.do != "funds"))
    with pytest.raises(kingsolve.BadInput, match=r"is not written.*cash: must be at most"):
        kingsolve.save(state, path)
    assert kingsolve.load(path) == saved
