"""evaluate_plan, what-ifs, and what hosts get."""

import json
import pickle

import pytest

import kingsolve
from kingsolve import WhatIf
from kingsolve.formats.read import EXAMPLE
from tests.game.games import lay

from .positions import FORCED, race

GAME = kingsolve.new_game(2, 3)
WORK = 40_000


@pytest.fixture(scope="module")
def best():
    return kingsolve.suggest_plan(GAME, work=WORK)


def steps_of(plan):
    return [step for turn in plan.turns for step in turn.steps]


def test_the_advised_plan_loses_little_and_an_idle_one_a_lot(best):
    assert kingsolve.evaluate_plan(GAME, best, work=WORK).points_lost < 3
    idle = kingsolve.solve_round(GAME, {"cash": 1}, what_if=WhatIf(no_building=True, keep_cash=20))
    found = kingsolve.evaluate_plan(GAME, idle, work=WORK)
    assert found.turns == idle.turns and found.proposed_by == ("given",)
    assert found.points_lost == pytest.approx(found.best.lead - found.lead)
    assert found.points_lost > 3 * found.points_lost_error > 0
    assert found.simulations == found.best.simulations and found.win_chance < found.best.win_chance


def test_a_wasted_action_loses_exactly_its_funds():
    plan = kingsolve.solve_round(FORCED, engine="search", player=1).to_dict()
    ship = plan["turns"][3]["steps"][0]["to"]
    state = kingsolve.load(FORCED)
    for to in state.map.hexes:
        plan["turns"][3]["steps"][1:] = [{"do": "adjust", "to": to}]
        if to != ship and kingsolve.check_plan(state, plan):
            break
    found = kingsolve.evaluate_plan(state, plan, work=WORK)
    assert (found.player, found.points_lost, found.points_lost_error) == (1, 3, 0)


@pytest.mark.parametrize(
    "form",
    [
        ["5a", "1a", "1b", "2b"],
        "5a 1a 1b 2b",
        "5A, 1a, 1b, 2b",
        "5a/1a/1b/2b",
        "Red: 5a 1a 1b 2b",
        {"cards": ("5a", "1a", "1b", "2b")},
        "1. 5a\n2. 1a\n3. 1b\n4. 2b  # mine\n",
        {"cards": ["5a", "1a", "1b", "2b"]},
        {"turns": [{"card": card} for card in ("5a", "1a", "1b", "2b")]},
    ],
    ids=str,
)
def test_four_cards_get_their_best_steps(form):
    found = kingsolve.evaluate_plan(GAME, form, work=5000)
    assert found.cards == ("5a", "1a", "1b", "2b") and kingsolve.check_plan(GAME, found).legal


def test_the_rest_of_a_round(best):
    state = lay(GAME.copy(), *([" ".join(best.cards), "5a 4a 3b 2b"][:: 1 if GAME.to_move == 0 else -1]))
    while state.position.turn < 3:
        state.apply(state.legal_moves()[0] if state.is_chance else kingsolve.suggest_move(state, work=500))
    rest = kingsolve.suggest_plan(state, player=0, work=5000)
    found = kingsolve.evaluate_plan(state, "\n".join(rest.notation.split("\n")[-2:]), player=0, work=5000)
    assert found.turns == rest.turns


@pytest.mark.parametrize(
    ("plan", "error"),
    [
        (["1a", "1a", "2b", "2c"], kingsolve.IllegalMove),
        (["1a", "9z", "2b", "2c"], kingsolve.IllegalMove),
        ("1a fly A1 funds / 1b A2 funds / 2b A4 funds / 2c A6 funds", kingsolve.KingsolveError),
        (["1a", "1b"], kingsolve.BadInput),
        (7, kingsolve.BadInput),
    ],
    ids=str,
)
def test_a_bad_plan_is_refused(plan, error):
    with pytest.raises(error):
        kingsolve.evaluate_plan(GAME, plan, work=1)


def test_a_mistyped_card_is_named():
    with pytest.raises(kingsolve.IllegalMove, match="zz"):
        kingsolve.evaluate_plan(GAME, "2b,1a,3c,zz", work=1)


def test_every_plan_meets_the_what_if(best):
    stop = next(step.to for step in steps_of(best) if step.do == "fly")
    what_if = WhatIf(
        fix_cards={2: "3b"},
        require_cards=["5a"],
        forbid_cards=[card for card in best.cards if card not in ("3b", "5a")],
        forbid_stops=[stop],
        no_building=True,
        keep_cash=10,
    )
    found = kingsolve.suggest_plan(GAME, what_if=what_if, work=WORK)
    assert found.lead < best.lead
    for plan in (found, *found.alternatives):
        assert (
            plan.cards[1] == "3b" and "5a" in plan.cards and not set(what_if.forbid_cards) & set(plan.cards)
        )
        assert plan.cash >= 10 and not any(s.do == "build" or s.to == stop for s in steps_of(plan))


def test_a_required_and_a_forbidden_delivery():
    def cities(**wishes):
        plan = kingsolve.suggest_plan(race("B40"), what_if=WhatIf(**wishes), work=WORK)
        return {step.to for step in steps_of(plan) if step.do == "ship"}

    assert "East" in cities(require_deliveries=[("East", "food")])
    assert "West" in cities() and "West" not in cities(forbid_deliveries=["West"])


def test_cpsat_finds_a_plan_where_no_beam_does():
    plan = kingsolve.suggest_plan(race("B40"), what_if=WhatIf(require_stops=["B21"]), work=10**6, level=1)
    assert plan.found_by == "cpsat" and any(step.to == "B21" for step in steps_of(plan))


def test_an_impossible_what_if_is_proved_so():
    with pytest.raises(kingsolve.NoPlan) as error:
        kingsolve.suggest_plan(FORCED, what_if=WhatIf(keep_cash=40), work=10**6)
    assert error.value.impossible


def test_the_reasons_say_what_the_plan_does():
    plan = kingsolve.suggest_plan(kingsolve.new_game(2, 1, characters=["isaac", "eva"]), work=WORK)
    second_actions = sum(sum(s.do not in ("fly", "load", "unload") for s in t.steps) - 1 for t in plan.turns)
    earns, prepares, spends, compares = plan.reasons
    assert f"{plan.score - 22:+} points" in earns and prepares.startswith("For later rounds")
    assert f"{second_actions} of ISAAC's tokens" in spends
    assert f"{plan.lead - plan.alternatives[0].lead:+.1f}" in compares


def test_a_rival_is_expected_at_the_only_factory():
    [blue] = kingsolve.suggest_plan(race("B1"), work=WORK).rivals
    assert blue.player == 1 and blue.words.startswith("Blue loads food on B3") and blue.chance > 0.5


def test_answers_load_again_from_json_and_pickles():
    plan = kingsolve.suggest_plan(EXAMPLE, player="Blue", work=100_000)
    evaluation = kingsolve.evaluate_plan(race("B2"), "2b 2c 1a 1b", work=WORK)
    assert evaluation.risk
    for answer in (plan, evaluation):
        loaded = type(answer).from_dict(json.loads(json.dumps(answer.to_dict())))
        assert loaded == answer == pickle.loads(pickle.dumps(answer))
        assert (loaded.to_dict(), str(loaded)) == (answer.to_dict(), str(answer))
    assert kingsolve.check_plan(EXAMPLE, plan.notation).to_dict()["turns"] == plan.to_dict()["turns"]
    for bad, key in (({"win_chance": "high"}, "win_chance"), ({"risk": {"words": 3}}, "risk")):
        with pytest.raises(kingsolve.BadInput, match=key):
            kingsolve.Suggestion.from_dict(plan.to_dict() | bad)


def test_jupyter_gets_the_board_and_the_figures_with_names_as_text():
    position = race("B2")
    position["players"][1]["name"] = "<b>Blue</b>"
    plan = kingsolve.suggest_plan(position, work=WORK)
    page = plan._repr_html_()
    assert "<b>" not in page and "&lt;b&gt;Blue" in page and "data:image/svg+xml" in page
    assert page.count("<tr>") == 2 + len(plan.alternatives) and f"{plan.win_chance:.0%}" in page


def test_a_depot_on_evas_link_gets_its_reason():
    state = kingsolve.new_game(2, 1, characters=["harvey", "eva"])
    while not (
        tracks := [step for step in state.legal_moves() if step.do == "track" and len(step.hexes) > 1]
    ):
        state.apply(state.legal_moves()[0])
    state.apply(track := tracks[0])
    while state.phase != "planning":
        state.apply(state.legal_moves()[-1])
    site = next(at for at in track.hexes if at != track.at)
    what_if = WhatIf(no_building=True, forbid_deliveries=[*state.cities])
    idle = kingsolve.solve_round(state, "cash", "search", player=0, what_if=what_if)
    text = json.dumps(kingsolve.Plan(0, idle.turns).to_dict())
    plan = json.loads(text.replace('"do": "funds"', f'"do": "build", "at": "{site}"', 1))
    found = kingsolve.evaluate_plan(state, plan, work=5000)
    assert f"the depot on {site} reaches" in " ".join(found.reasons)
