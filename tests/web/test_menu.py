"""Clicks reach every legal step, and nothing else."""

import random
from dataclasses import replace

import pytest

import kingsolve
from kingsolve.game.names import CHARACTERS
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.step import Step
from kingsolve.puzzles import list_puzzles
from kingsolve.puzzles.collection import stated_puzzle
from kingsolve.puzzles.puzzle import summary_of
from kingsolve.web.menu import choose, legal_steps
from kingsolve.web.plan_entry import PlanEntry


def reached(state, steps, picks=()):
    found = choose(state, steps, picks)
    if isinstance(found, Step):
        return [found]
    hexes = [option.hex for option in found.options if option.hex]
    assert len(hexes) == len(set(hexes)), "a click on a hex must mean one option"
    return [step for option in found.options for step in reached(state, steps, [*picks, option.label])]


def bare(steps):
    return {replace(step, via=None) for step in steps}


@pytest.mark.parametrize("seed", range(4))
def test_the_menu_reaches_the_legal_steps(seed):
    rng, kinds = random.Random(seed), set()
    state = kingsolve.new_game(
        4, seed, characters=CHARACTERS[seed % 2 :: 2][3 * (seed // 2) :][:4], setup=False
    )
    while not state.is_over:
        legal = state.legal_moves()
        if rng.random() < 20 / len(legal) ** 1.5:
            found = reached(state, legal_steps(state))
            assert bare(found) == bare(legal) and set(found) <= set(legal)
            kinds |= {step.do for step in found}
        useful = [
            step for step in legal if step.do in ("load", "unload", "ship") or state.factories.get(step.to)
        ]
        depots = state.players[state.to_move or 0].depots
        state.apply(rng.choice(useful + [step for step in legal if step.to in depots] or legal))
    assert {"draw", "fly", "load", "unload"} <= kinds


def test_solutions_played_step_by_step_reach_the_optimum():
    for listing in list_puzzles()[::6]:
        puzzle = stated_puzzle(listing.path)
        entry = PlanEntry(problem := summary_of(puzzle).problem)
        entry.follow(puzzle.solution)
        steps = [step.to_dict() for step in entry.steps]
        assert PlanEntry(problem, steps[:-1]).answer([])["menu"]["options"]
        assert puzzle.check(PlanEntry(problem, steps).answer([])["plan"]).solved


@pytest.mark.parametrize("character", ["eli", "eva", "harvey", "sebastian", "clint", "isaac"])
def test_any_clicks_make_a_legal_plan(character):
    state = kingsolve.new_game(2, 1, characters=[character, "thaddeus"])
    rng, answer = random.Random(character), {"steps": [], "picks": [], "plan": None}
    picks = []
    while answer["plan"] is None:
        answer = PlanEntry(RoundProblem(state, 0), answer["steps"]).answer(picks)
        picks = [
            *answer["picks"],
            *(option["label"] for option in rng.sample(answer["menu"]["options"], not answer["plan"])),
        ]
    assert kingsolve.check_plan(state, answer["plan"]).legal


def test_eli_may_fly_any_card_that_is_not_played():
    state = kingsolve.edit_player(kingsolve.new_game(2, 1, characters=["eli", "corey"]), 0, airship=6)
    entry = PlanEntry(RoundProblem(state, 0))
    flight = entry.answer(["Card for turn 1 1a"])["menu"]["options"][0]["label"]
    entry.answer([flight])
    cards = {option["text"] for option in entry.answer(["Action Fly another card"])["menu"]["options"]}
    assert cards >= {card.id for card in state.edition.cards} - {"1a"} and "1a" not in cards
