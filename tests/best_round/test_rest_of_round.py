"""Solving from a decision within the round, and from what the player can see."""

import random
from dataclasses import replace
from functools import cache

import pytest

import kingsolve
from kingsolve.game.names import STAGES
from tests import reference

from .positions import Question, known, moments, planning_position
from .referee import ENGINES, enumerated, proved

# Between them, these characters and their special cards reach every stage.
CAST = ("clint", "flora", "thaddeus", "isaac", "harvey", "sebastian", "eva", "eli")
MOMENTS = (*STAGES, "rival's turn", "reveal")


@cache
def late_moment(wanted):
    """The first seeded position, late enough to enumerate, where the player stands at this moment."""
    for seed in range(2000):
        rng = random.Random(seed)
        position, seat = planning_position(rng, "pocket", CAST[seed % len(CAST)])
        for game in moments(rng, position, hidden_from=seat):
            moment = (
                game.phase if game.phase != "turn" else game.stage if game.seat == seat else "rival's turn"
            )
            if moment == wanted and game.turn >= 3:
                return Question(wanted, reference.write(game), seat, ("score", "cash")[seed % 2])
    raise AssertionError(f"no game came to {wanted}")


@pytest.mark.parametrize("moment", MOMENTS)
def test_from_every_stage(moment):
    asked = late_moment(moment)
    optimum = enumerated(asked)
    for engine, assist in (("search", True), ("cpsat", True), ("cpsat", False)):
        assert proved(asked, engine, assist=assist).value == optimum


def laid(asked, *hands):
    state = kingsolve.load(asked.position)
    for card in (card for hand in hands for card in hand):
        state.apply({"do": "plan", "card": card})
    return replace(asked, position=state.to_dict())


@pytest.mark.parametrize("engine", ENGINES)
def test_laying_the_best_cards_one_by_one_keeps_the_value(engine):
    asked = known("example.toml")
    best = proved(asked, engine)
    for number in range(1, 5):
        rest = proved(laid(asked, best.cards[:number]), engine)
        assert (rest.value, rest.cards[:number]) == (best.value, best.cards[:number])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_laid_card_binds_like_a_fixed_one(engine):
    asked = known("example.toml")
    fixed = proved(asked, "cpsat", what_if=kingsolve.WhatIf(fix_cards={1: "5a", 2: "5b"}))
    assert proved(laid(asked, ["5a", "5b"]), engine).value == fixed.value < proved(asked, engine).value


def timeless(answer):
    written = answer.to_dict()
    for plan in (written, *written.get("alternatives", ())):
        del plan["seconds"]
    return written


@pytest.mark.parametrize("engine", [*ENGINES, "suggest"])
@pytest.mark.parametrize("phase", ["planning", "turn"])
def test_a_rivals_face_down_cards_change_no_answer(engine, phase):
    answers = []
    for secret in (["1b", "2b", "2c"], ["5a", "4a", "3a"], ["?", "?", "?"]):
        if phase == "planning":
            asked = replace(laid(known("example.toml"), ["1a", *secret]), seat=1)
        else:
            asked = laid(known("example.toml"), ["1a", "2a", "3b", "3c"], ["3b", *secret])
        assert asked.position.get("phase", "planning") == phase
        if engine == "suggest":
            answers.append(kingsolve.suggest_plan(asked.position, player=asked.seat, work=20_000))
        else:
            answers.append(asked.solve(engine))
    assert timeless(answers[0]) == timeless(answers[1]) == timeless(answers[2])


@pytest.mark.parametrize("engine", ENGINES)
def test_there_must_be_a_round_to_plan_and_own_cards_must_be_known(engine):
    with pytest.raises(kingsolve.BadInput, match="phase"):
        kingsolve.solve_round(kingsolve.new_game(2, seed=1, setup=False), engine=engine, player=0)
    with pytest.raises(kingsolve.BadInput, match="own cards"):
        laid(known("example.toml"), ["?"]).solve(engine)
