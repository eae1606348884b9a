"""With no help from the kernels, the model proves the optimum."""

import pytest

import kingsolve
from kingsolve.best_round.shortlist import Shortlist
from tests import reference

from .model_cases import ANSWERS, CASES, POCKET, prove, round_of, steps_of, under_way

# One case for each character, with the objectives taking turns.
SAMPLE = [
    (name, ("score", "cash")[n % 2]) for n, name in enumerate(c for c in POCKET if c.endswith("-2.json"))
]


@pytest.mark.parametrize(("name", "objective"), SAMPLE)
def test_known_optimum(name, objective):
    assert prove(round_of(name, objective)).value == ANSWERS[name][objective]["value"]


@pytest.mark.parametrize("seed", range(len(POCKET)))
def test_rest_of_a_round_equals_trying_everything(seed):
    state, objective = under_way(seed)
    expected = reference.best_round(reference.load(state.to_dict()), 0, objective)
    assert prove(round_of(state, objective)).value == expected


def test_cards_already_laid_bind():
    state = kingsolve.load(CASES / "pocket/basic-3.json")
    laid = state.legal_moves()[-1]
    state.apply(laid)
    assert prove(round_of(state)).plan.cards[0] == laid.card


def shortlist_of(plan, with_places):
    ends = [
        frozenset(step["to"] for step in turn["steps"] if step["do"] in ("fly", "adjust"))
        for turn in plan["turns"]
    ]
    return Shortlist(tuple(ends), tuple(ends) if with_places else None)


@pytest.mark.parametrize("with_places", [False, True])
@pytest.mark.parametrize("name", ["table/basic-2p-round3.json", "table/basic-7p-round1.json"])
def test_a_shortlist_at_table_size(name, with_places):
    known = ANSWERS[name]["score"]
    shortlist = shortlist_of(known["plan"], with_places)
    outcome = prove(round_of(name), shortlist=shortlist, at_least=known["value"])
    assert outcome.value >= known["value"]
    for turn, hexes in zip(outcome.plan.turns, shortlist.stops, strict=True):
        for step in turn.steps:
            if step.do in ("fly", "adjust"):
                at = step.to
            if step.do in ("load", "unload") or with_places:
                assert at in hexes


def test_no_stops_means_no_transfers():
    outcome = prove(round_of("example.toml"), shortlist=Shortlist((frozenset(),) * 4))
    assert not steps_of(outcome, "load", "unload")
    assert outcome.value < ANSWERS["example.toml"]["score"]["value"]
