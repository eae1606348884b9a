import pytest

from tests.formats.samples import EXAMPLE, GONE, cast, changed
from tests.game.games import ANSWERS
from tests.game.games import EXAMPLE as EXAMPLE_FILE

BEST_SCORE, BEST_CASH = (ANSWERS["example.toml"][objective]["plan"] for objective in ("score", "cash"))
SHIPMENT = "turns.1.steps.2"


def test_a_legal_plan_is_measured(run, file):
    result = run("check", EXAMPLE_FILE, file(BEST_SCORE), "--json")
    assert result.status == 0
    assert result.json.items() >= {"legal": True, "score": 56, "cash": 36, "value": 56}.items()
    assert run("check", EXAMPLE_FILE, file(BEST_SCORE)) == (0, "Legal: score 56, cash $36.\n", "")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({f"{SHIPMENT}.count": 0}, "at least 1"),
        ({f"{SHIPMENT}.count": 10**9}, "turn 2"),
        ({f"{SHIPMENT}.wager": 4}, "wager"),
        ({f"{SHIPMENT}.to": "Atlantis"}, "Atlantis"),
        ({"turns.0.steps.0.to": "Z99"}, "no hex 'Z99'"),
        ({"turns.0.steps.0.to": "nowhere"}, "no hex 'nowhere'"),
        ({"turns.0.steps.0.path": ["Z99"] * 40}, "path"),
        ({"turns.0.card": "9z"}, "no card '9z'"),
        ({SHIPMENT: GONE}, "incomplete"),
    ],
)
def test_an_illegal_plan_is_status_1_with_the_reason(run, file, changes, reason):
    position = file(changed(EXAMPLE, cast("sebastian", "eva")), "position.json")
    plan = file(changed(BEST_SCORE, changes))
    result = run("check", position, plan, "--json")
    assert (result.status, result.err, set(result.json)) == (1, "", {"legal", "reason", "turn", "possible"})
    assert result.json["legal"] is False and reason in result.json["reason"]
    assert result.json["reason"].startswith(f"turn {result.json['turn']}: ") and result.json["possible"]
    words = "Illegal: {reason}\nPossible there:\n{possible}\n".format_map(result.json)
    assert run("check", position, plan) == (1, words, "")


@pytest.mark.parametrize("changes", [{f"{SHIPMENT}.count": 2.5}, {f"{SHIPMENT}.good": GONE}, {"player": 5}])
def test_a_malformed_plan_is_status_2(run, file, changes):
    result = run("check", EXAMPLE_FILE, file(changed(BEST_SCORE, changes)), "--json")
    assert (result.status, result.out) == (2, "") and result.err.startswith("Error: ")


def test_the_player_is_the_plans_unless_one_is_given(run, file):
    swapped = file(EXAMPLE | {"players": EXAMPLE["players"][::-1]}, "position.json")
    assert run("check", swapped, file(BEST_SCORE)).status == 1
    assert run("check", swapped, file(BEST_SCORE | {"player": 1})).status == 0
    assert [run("check", swapped, file(BEST_SCORE), "--player", who).status for who in ("Red", 1)] == [0, 0]


def test_a_puzzle_gives_the_objective_and_the_mark_to_reach(run, file):
    puzzle = file(EXAMPLE | {"objective": "cash", "optimum": 40}, "puzzle.json")
    assert run("check", puzzle, file(BEST_CASH)).status == 0
    short = run("check", puzzle, file(BEST_SCORE), "--json")
    assert (short.status, short.json["legal"], short.json["value"], short.json["optimum"]) == (
        1,
        True,
        36,
        40,
    )
    assert "short of the value stated in the puzzle, 40" in run("check", puzzle, file(BEST_SCORE)).out
    assert run("check", puzzle, file(BEST_SCORE), "--objective", "cash").status == 1


def test_another_objective_is_not_held_to_the_puzzles_optimum(run, file):
    puzzle = file(EXAMPLE | {"objective": "score", "optimum": 56}, "puzzle.json")
    by_cash = run("check", puzzle, file(BEST_CASH), "--objective", "cash", "--json")
    assert (by_cash.status, by_cash.json["value"], "optimum" in by_cash.json) == (0, 40, False)
    by_weights = run("check", puzzle, file(BEST_SCORE), "--weight", "depots=3", "--weight", "train_2=1")
    assert by_weights.status == 0 and "value 7 by the weights" in by_weights.out
