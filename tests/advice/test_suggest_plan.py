import json
import pickle
import threading

import pytest

import kingsolve
from kingsolve.advice.planner import Planner, Request
from kingsolve.advice.proposals import Solvers
from kingsolve.formats.read import EXAMPLE
from kingsolve.game.names import CHARACTERS
from kingsolve.search.budget import Budget
from tests.best_round.positions import known
from tests.best_round.referee import measure
from tests.game.games import walk
from tests.game.largest import largest_position
from tests.rules.known_cases import CASES
from tests.search.playing import VALUE

from .positions import race

TABLE = sorted(f"table/{path.name}" for path in (CASES / "table").iterdir())
WORK = 5000


def assert_legal(asked, suggestion):
    for plan in (suggestion, *suggestion.alternatives):
        assert measure(asked, plan.to_dict())[:2] == (plan.score, plan.cash)


@pytest.mark.parametrize("name", TABLE)
def test_legal_on_every_table_case(name):
    assert_legal(known(name), kingsolve.suggest_plan(CASES / name, work=WORK))


def test_legal_with_no_time_and_for_another_player():
    asked = known("example.toml")
    assert_legal(asked, kingsolve.suggest_plan(asked.position, time_limit=0))
    assert kingsolve.suggest_plan(asked.position, player="Blue", work=WORK).player == 1


def test_legal_with_the_least_work():
    plan = kingsolve.suggest_plan(EXAMPLE, work=1)
    assert kingsolve.check_plan(EXAMPLE, plan).legal and "cpsat" not in plan.engines


def test_a_state_a_dict_and_a_path_give_the_same_plan():
    path = CASES / "example.toml"
    sources = (kingsolve.load(path), known("example.toml").position, path, str(path))
    first, *others = (kingsolve.suggest_plan(source, work=WORK, seed=3).turns for source in sources)
    assert others == [first] * 3


def test_the_written_form():
    suggestion = kingsolve.suggest_plan(CASES / "example.toml", work=2_500_000)
    written = json.loads(json.dumps(suggestion.to_dict()))
    assert written.keys() >= {"player", "turns", "seconds", "alternatives", "found_by"}
    assert tuple(turn["card"] for turn in written["turns"]) == suggestion.cards
    assert [len(other["turns"]) for other in written["alternatives"]] == [4, 4]
    assert written["engines"] == ["beam", "cpsat", "mcts"]
    assert written["found_by"] == written["proposed_by"][-1]
    assert len({suggestion.cards, *(other.cards for other in suggestion.alternatives)}) == 3
    for plan in (written, *written["alternatives"]):
        assert plan["expected_score"] > plan["score"] and plan["score_deviation"] > 0
        assert 0 < plan["win_chance"] < 1 and 0 < plan["win_error"] < 0.5
    assert pickle.loads(pickle.dumps(suggestion)) == suggestion
    assert all("path" in step for turn in written["turns"] for step in turn["steps"] if step["do"] == "fly")


def test_work_and_seed_repeat_exactly():
    first, second = (kingsolve.suggest_plan(EXAMPLE, work=2_500_000, seed=5).to_dict() for _ in range(2))
    assert "cpsat" in first["engines"]
    for plan in (first, second, *first["alternatives"], *second["alternatives"]):
        del plan["seconds"]
    assert first == second


def test_a_stop_leaves_a_legal_plan():
    stop = threading.Event()
    stop.set()
    suggestion = kingsolve.suggest_plan(EXAMPLE, time_limit=1000, stop=stop)
    assert kingsolve.check_plan(EXAMPLE, suggestion).legal and "cpsat" not in suggestion.engines


@pytest.mark.parametrize("game", range(4))
def test_within_a_round_the_laid_cards_stay_and_the_rest_is_legal(game):
    characters = CHARACTERS[game % 2 :: 2][game // 2 * 3 :][:4]
    states = [s for s in walk(kingsolve.new_game(4, game, characters=characters), game) if not s.is_over]
    asked = 0
    for number, state in enumerate(states):
        if state.phase in ("planning", "turn") and (number % 9 == 0 or state.is_chance):
            view = state.view(number % 4)
            plan = kingsolve.suggest_plan(view, work=70_000 if number % 180 == 0 else 1500)
            laid = state.players[number % 4].cards
            assert plan.cards[: len(laid)] == laid
            assert kingsolve.check_plan(view, plan).score == plan.score
            asked += 1
    assert asked > 20


def test_it_races_for_contested_goods_with_the_quicker_card():
    contested = kingsolve.suggest_plan(race("B1"), work=900_000, seed=1)
    # Alone, 2b to B3 is better by an action. Only order 1 is sure to be there before Blue.
    assert contested.cards[0] == "1a" and contested.risk is None
    assert [step.do for step in contested.turns[0].steps] == ["fly", "adjust", "load"]


def test_the_risk_names_the_rival_and_gives_a_fallback_with_the_same_cards():
    state = kingsolve.load(race("B2"))
    for card in ("2b", "2c", "1a", "1b"):
        state.apply({"do": "plan", "card": card})
    plan = kingsolve.suggest_plan(state, player="Red", work=60_000, seed=1)
    assert plan.risk.words == "Blue can reach B3 first" and plan.risk.chance > 0.5
    assert [turn.card for turn in plan.risk.fallback] == list(plan.cards[plan.risk.turn - 1 :])
    assert plan.risk.fallback[0].steps[0].do == "fly" and plan.risk.words in str(plan)


def test_with_no_rival_in_reach_there_is_no_risk_and_the_round_is_the_best():
    position = race("B40")
    plan = kingsolve.suggest_plan(position, work=100_000, seed=1)
    assert plan.risk is None and plan.win_chance > 0.9
    assert plan.score == kingsolve.solve_round(position, engine="search").score


@pytest.mark.parametrize(
    ("name", "solver"),
    [("basic-4p-round4", "cpsat"), ("corey-4p-round5", "cpsat"), ("corey-4p-round5", "search")],
)
def test_each_solver_improves_on_a_narrow_beam(name, solver):
    state = kingsolve.load(CASES / "table" / f"{name}.json")
    search = Planner(value=VALUE).run(Request(state, state.to_plan), Budget(None, 1), 0)
    ranking, kernel, solvers = search.ranking, search.decision.kernel, Solvers(search.decision, None, 0)
    if solver == "search":
        lines, _ = solvers.round_search(ranking, Budget(None, 10_000))
    else:
        lines = solvers.cpsat(kernel, solvers.next_idea(ranking), Budget(None, 10**6))
    best = max(kernel.prepare(line, 1, False, False).value for line in lines)
    assert best > ranking.estimates[0].line.value + 1


def test_a_position_at_the_limits():
    state = kingsolve.load(largest_position(["harvey", "isaac", "eva"]))
    assert kingsolve.check_plan(state, kingsolve.suggest_plan(state, time_limit=0.05)).legal


@pytest.mark.parametrize(
    "bad",
    [{"level": 0}, {"level": 5}, {"threads": 0}, {"time_limit": -1}, {"work": 0}, {"seed": "x"}],
    ids=str,
)
@pytest.mark.parametrize("call", [kingsolve.suggest_plan, kingsolve.suggest_move])
def test_a_bad_argument_is_named(call, bad):
    with pytest.raises(kingsolve.BadInput, match=next(iter(bad))):
        call(EXAMPLE, **bad)
