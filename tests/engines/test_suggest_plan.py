import json

import pytest

import kingsolve
from tests.rules.known_cases import CASES

from .positions import known
from .referee import measure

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


def test_a_state_a_dict_and_a_path_give_the_same_plan():
    path = CASES / "example.toml"
    sources = (kingsolve.load(path), known("example.toml").position, path, str(path))
    first, *others = (kingsolve.suggest_plan(source, work=WORK, seed=3).turns for source in sources)
    assert others == [first] * 3


def test_the_written_form():
    suggestion = kingsolve.suggest_plan(CASES / "example.toml", work=10**6)
    written = json.loads(json.dumps(suggestion.to_dict()))
    assert written.keys() >= {"player", "turns", "seconds", "alternatives", "found_by"}
    assert tuple(turn["card"] for turn in written["turns"]) == suggestion.cards
    assert [len(other["turns"]) for other in written["alternatives"]] == [4, 4]
    assert written["found_by"] == "cpsat"
    assert all("path" in step for turn in written["turns"] for step in turn["steps"] if step["do"] == "fly")
