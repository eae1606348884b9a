"""Each theme on a short plan that shows it, and on a near miss."""

import re

import pytest

import kingsolve
from kingsolve.game.round_problem import RoundProblem
from kingsolve.notation.plans import read_notation
from kingsolve.puzzles.positions import TEACHING
from kingsolve.puzzles.summary import PlanSummary, simplify
from kingsolve.puzzles.themes import shown_themes


def tags(line):
    return tuple(shown_themes(line)) or ("plain-haul",)


def line(text, character=None, round=1, **changes):
    """On Long line: Alder A2 A3 Birch A5 A6 Cedar B7 B8 Damson. The turns not given are idle."""
    red = {"cash": 20, "ship": "B2", "train": 3, "hold": {"food": 2}} | changes
    red.setdefault("depots", {"A2": {"food": 4, "chemicals": 2}, "B7": {}})
    blue = {"cash": 9, "ship": "B3", "hold": {"luxuries": 1}, "depots": {"A5": {}}}
    if character:
        red["character"], blue["character"] = character, "reginald"
    prices = dict.fromkeys(("chemicals", "food", "luxuries", "machinery", "textiles"), 5)
    position = {
        "edition": "reconstructed-1",
        "map": TEACHING[1],
        "round": round,
        "market": {"prices": prices, "deck": dict.fromkeys(prices, 3)},
        "factories": {"C1": 3},
        "cities": {"Birch": {"room": 2}},
        "players": [red, blue],
    }
    problem = RoundProblem(kingsolve.load(position), 0)
    turns, at = text.split(" / "), re.findall(r"(?:fly|adjust) (?:\w\w )?([A-C]\d)", text)[-1]
    for card in [card for card in ("1a", "1b", "2b", "2c", "3b") if card not in text][: 4 - len(turns)]:
        at = next(end for end in problem.board.flights(None, card, at) if end != "B3")
        turns.append(f"{card} fly {at}, funds")
    return PlanSummary(problem, problem.replay(read_notation(problem, "\n".join(turns)).turns))


SELL = "1a fly A2, ship 2 food A2 Birch"
FAR = "ship 4 food A2 Damson"


@pytest.mark.parametrize(
    ("text", "changes", "themes"),
    [
        (SELL, {}, "plain-haul"),
        (f"1a fly A2, {FAR}", {}, "toll-route"),
        ("1a fly A2, ship 4 food A2 B7", {}, "depot-relay toll-route"),
        (f"{SELL} / 1b fly B2, ship 2 food A2 Damson", {}, "toll-route split-delivery"),
        ("1a fly A2, ship 1 food A2 Birch / 1b fly B2, ship 1 food A2 Birch", {}, "plain-haul"),
        ("2b fly C1, load 3 chemicals jettison 2 food, funds", {}, "jettison"),
        ("2b fly C1, load 1 chemicals, funds", {}, "plain-haul"),
        ("1a fly A2, load 1 food, funds", {}, "reload"),
        ("1a fly B1, adjust C1", {}, "route-adjustment"),
        (f"1a fly A2, upgrade train / 1b fly B2, {FAR}", {"train": 2}, "upgrade-first toll-route"),
        (f"1a fly A2, upgrade train / 1b fly B2, {FAR}", {}, "toll-route"),
        ("1a fly B1, upgrade airship / 1b fly C1, load 2 chemicals, funds", {}, "upgrade-first"),
        ("1a fly A2, build A6 / 1b fly B2, ship 2 chemicals A2 via A6 Cedar", {}, "new-depot"),
        ("1a fly A2, build A6 / 1b fly B2, ship 2 food A2 Birch", {}, "plain-haul"),
        (SELL, {"round": 5}, "final-delivery"),
        (SELL, {"round": 5, "depots": {"A2": {"food": 2}}}, "plain-haul"),
        ("special fly B3, steal luxuries, funds", {"character": "thaddeus"}, "theft special-card"),
    ],
)
def test_a_plan_has_just_its_themes(text, changes, themes):
    assert tags(line(text, **changes)) == tuple(themes.split())


@pytest.mark.parametrize(
    ("character", "text"),
    [
        ("aurelia", "1a fly A2, transform A2 food luxuries"),
        ("isaac", "1a fly A2, funds, funds"),
        ("victor", "1a fly A2, build A6"),
        ("eva", "1a fly A2, track Birch Damson B4 over B4 B5 B6 C7 C8"),
        ("flora", f"{SELL} demand chemicals / 1b fly B2, ship 2 chemicals A2 Birch"),
        ("bishop", f"{SELL} withhold"),
        ("corey", f"{SELL} disguise chemicals"),
        ("clint", "2b fly A2, funds"),
        ("clint", "1a fly A2, funds / 1b unload 2 food, fly B2, funds"),
        ("eli", "1a fly A2, refly 1b B2"),
        ("thaddeus", f"1a fly A2, {FAR}"),
        ("ezekiel", "1a fly B3, funds"),
    ],
)
def test_an_ability_counts_only_where_it_is_used(character, text):
    assert tags(line(text, character)) == ("ability",)
    unused = f"{SELL} demand textiles" if character == "flora" else SELL
    assert tags(line(unused, character)) == ("plain-haul",)


def test_tidying_drops_a_flourish_that_gains_nothing():
    fancy = line("special fly B4, ship 1 food A2 Birch disguise chemicals", "corey")
    plain = PlanSummary(fancy.problem, simplify(fancy.problem, fancy.outcome))
    assert (tags(fancy), tags(plain)) == (("ability", "special-card"), ("plain-haul",))
    assert plain.outcome.value >= fancy.outcome.value
