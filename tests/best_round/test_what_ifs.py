"""Under a what-if, the search, CP-SAT with its help and CP-SAT alone find the same value."""

import random
from dataclasses import fields

import pytest

from kingsolve import NoPlan, WhatIf
from tests.rules.known_cases import ANSWERS

from .positions import known, question
from .referee import ENGINES, proved, round_of

KINDS = [field.name for field in fields(WhatIf)]
NAME = "pocket/basic-3.json"


def steps(plan, *kinds):
    return [step for turn in plan.turns for step in turn.steps if step.do in kinds]


def stops(plan):
    return [step.to for step in steps(plan, "fly", "refly", "adjust")]


def meets(plan, wish):
    sales = {sale for step in steps(plan, "ship") for sale in (step.to, (step.to, step.good))}
    flown = {*plan.cards, *(step.card for step in steps(plan, "refly"))}
    return (
        all(plan.cards[turn - 1] == card for turn, card in wish.fix_cards.items())
        and set(plan.cards).issuperset(wish.require_cards)
        and flown.isdisjoint(wish.forbid_cards)
        and sales.issuperset(wish.require_deliveries)
        and sales.isdisjoint(wish.forbid_deliveries)
        and set(stops(plan)).issuperset(wish.require_stops)
        and set(stops(plan)).isdisjoint(wish.forbid_stops)
        and plan.cash >= wish.keep_cash
        and not (wish.no_building and steps(plan, "build", "track"))
    )


def against(asked, best, kind, rng):
    """A what-if of this kind, which the best plan does not meet if there is such a one."""
    problem = round_of(asked)
    cities = problem.position.map.cities
    hand = [card.id for card in problem.board.hand(problem.player.team)]
    land = [at for at in problem.position.map.hexes if at not in {city.at for city in cities}]
    sales = [*(city.name for city in cities), *((city.name, city.wants) for city in cities)]
    things = {"cards": hand, "deliveries": sales, "stops": land}.get(kind.split("_")[1], ())
    values = {
        "fix_cards": [{turn: card} for turn in (1, 2, 3, 4) for card in hand],
        "keep_cash": [best.cash + 1, best.cash + 3],
        "no_building": [True],
    }.get(kind, [[thing] for thing in things])
    wishes = [WhatIf(**{kind: value}) for value in values]
    return rng.choice([wish for wish in wishes if not meets(best, wish)] or wishes)


def value_under(asked, wish, engine, assist=True):
    """None if no plan meets the wish."""
    try:
        solution = proved(asked, engine, what_if=wish, assist=assist)
    except NoPlan as error:
        assert error.impossible
        return None
    assert meets(solution, wish)
    return solution.value


def assert_all_agree(asked, *kinds):
    best, rng = proved(asked, "search"), random.Random(asked.name)
    wish = WhatIf(**{kind: getattr(against(asked, best, kind, rng), kind) for kind in kinds})
    value = value_under(asked, wish, "cpsat", assist=False)
    assert [value_under(asked, wish, engine) for engine in ENGINES] == [value, value], wish
    if meets(best, wish):
        assert value == best.value
    assert value is None or value <= best.value


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", [NAME, "pocket/victor-3.json"])
def test_each_kind_on_a_known_case(name, kind):
    assert_all_agree(known(name), kind)


@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
def test_each_kind_on_seeded_positions(seed):
    assert_all_agree(question("tiny", seed, varied=True), KINDS[seed % len(KINDS)])


@pytest.mark.parametrize("seed", range(100, 112))
def test_several_kinds_together(seed):
    assert_all_agree(question("tiny", seed, varied=True), *random.Random(seed).sample(KINDS, 3))


@pytest.mark.parametrize(("engine", "assist"), [("search", True), ("cpsat", True), ("cpsat", False)])
@pytest.mark.parametrize(
    "wish",
    [
        WhatIf(keep_cash=ANSWERS[NAME]["cash"]["value"] + 1),
        WhatIf(fix_cards={1: "1a", 2: "1a"}),
        WhatIf(require_cards=["1a"], forbid_cards=["1a"]),
        WhatIf(require_deliveries=["Albany"], forbid_deliveries=["Albany"]),
        WhatIf(require_stops=[known(NAME).position["map"]["cities"]["Albany"]["at"]]),
    ],
)
def test_an_impossible_wish_is_reported_as_that(wish, engine, assist):
    with pytest.raises(NoPlan, match="no legal plan") as caught:
        known(NAME).solve(engine, what_if=wish, assist=assist)
    assert caught.value.impossible


@pytest.mark.parametrize("engine", ENGINES)
def test_running_out_of_time_is_not_called_impossible(engine):
    with pytest.raises(NoPlan, match="limit") as caught:
        known(NAME).solve(engine, what_if=WhatIf(require_deliveries=["Albany"]), time_limit=0)
    assert not caught.value.impossible


@pytest.mark.parametrize("engine", ENGINES)
def test_alternatives_meet_the_wish_too(engine):
    wish = WhatIf(no_building=True)
    found = proved(known(NAME), engine, what_if=wish, best=3)
    alone = proved(known(NAME), "cpsat", what_if=wish, best=3, assist=False)
    values = [[plan.value for plan in (one, *one.alternatives)] for one in (found, alone)]
    assert values[0] == values[1]
    assert len(values[0]) == 3
    assert all(meets(plan, wish) for plan in found.alternatives)
