import io
import sys

import pytest

from tests.game.games import EXAMPLE
from tests.notation.test_notation import BEST


@pytest.fixture
def text(tmp_path):
    (path := tmp_path / "plan.txt").write_text(BEST + "\n", encoding="utf-8-sig")
    return path


def test_check_takes_a_file_a_stream_or_the_text(run, text, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(BEST.encode())))
    for plan in (text, "-", BEST.replace("\n", " / ")):
        assert run("check", EXAMPLE, plan) == (0, "Legal: score 56, cash $36.\n", "")


def test_check_converts_both_ways(run, text, file):
    keys = run("check", EXAMPLE, text, "--json").json
    assert keys["turns"][0]["steps"][1] == {"do": "load", "good": "textiles", "count": 2}
    remarks = f"# Made for round 2, position {keys['made_for']['position']}.\n# Legal: score 56, cash $36.\n"
    assert run("check", EXAMPLE, file(keys), "--notation").out == f"{BEST}\n{remarks}"


def test_a_fault_names_the_file_and_the_line(run, text):
    text.write_text(BEST.replace("build", "biuld"))
    result = run("check", EXAMPLE, text)
    assert result.status == 2 and str(text) in result.err and "1. 2a fly A4" in result.err


@pytest.mark.parametrize(
    "command", [("solve", "--engine", "search", "--best", 2), ("suggest", "--work", 200, "--seed", 1)]
)
@pytest.mark.parametrize("player", ["Red", "Blue"])
def test_what_a_solver_prints_in_notation_is_its_plan(run, command, player):
    arguments = (*command, EXAMPLE, "--player", player, "--notation")
    keys, words = run(*arguments, "--json").json, run(*arguments).out
    checked = run("check", EXAMPLE, words, "--json").json
    assert [checked[key] for key in ("player", "turns", "notation")] == [
        keys[key] for key in ("player", "turns", "notation")
    ]


def test_apply_follows_notation_as_it_follows_json(run, text, file):
    plan = file(run("check", EXAMPLE, text, "--json").json, "plan.json")
    bare = "\n".join(line.split(" ", 2)[2] for line in BEST.split("\n"))
    news = [(), ("reveal Blue 5a",), ("Blue: fly A5 funds",), ("reveal Blue 4a",)]  # which forfeits the turn
    positions = dict.fromkeys((plan, text), EXAMPLE)
    for number, words in enumerate(news):
        results = [run("apply", at, "--plan", given, *words, "--json") for given, at in positions.items()]
        assert results[0].status == 0 and results[0] == results[1]
        positions = dict.fromkeys(positions, file(results[0].json, f"after-{number}.json"))
    assert results[0].json["turn"] == 3 and results[0].json["players"][0]["ship"] == "D4"
    laid = run("apply", EXAMPLE, "--plan", bare, "--json").json["players"][0]["cards"]
    assert [card[0] for card in laid] == list("2331")
