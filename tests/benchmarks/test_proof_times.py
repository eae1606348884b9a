from dataclasses import replace
from statistics import median

from tests.rules.known_cases import ANSWERS, CASES

from .proof_times import contradictions, seconds, solve


def test_a_capped_solve_is_never_shown_as_a_proof():
    run = solve(CASES / "example.toml", "score", "search", cap=None)
    assert (run.proved, run.value) == (True, ANSWERS["example.toml"]["score"]["value"])
    runs = [replace(run, seconds=1), replace(run, seconds=2), replace(run, seconds=60, proved=False)]
    assert (seconds(runs, median), seconds(runs)) == ("2.000", "> 60.000")
    assert seconds(runs[1:], median) == "> 31.000"
    assert contradictions(runs) == []
    assert contradictions([run, replace(run, value=run.bound + 1)]) == [("example", "score")]
