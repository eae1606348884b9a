"""A sample of `python -m tests.best_round.agreement`, and each position where the engines once differed."""

from dataclasses import replace

import pytest

from . import agreement
from .corners import corner
from .positions import CHARACTERS, Question, question
from .referee import compare, disagreements, read_question

SAMPLE = [
    *(("pocket", seed, False) for seed in range(15, 15 + len(CHARACTERS))),
    *(("pocket", seed, True) for seed in range(30, 30 + 2 * len(CHARACTERS))),
    *(("table", seed, False) for seed in (0, 1, 2, 7)),
]


def assert_agreement(asked):
    verdict = compare(asked)
    assert (verdict.faults, verdict.unproved) == ([], [])


@pytest.mark.parametrize(("size", "seed", "varied"), SAMPLE)
def test_the_engines_agree(size, seed, varied):
    assert_agreement(question(size, seed, varied))


@pytest.mark.parametrize("seed", range(56))
def test_the_engines_agree_where_rare_plays_decide(seed):
    assert_agreement(corner(seed))


@pytest.mark.parametrize("asked", disagreements(), ids=lambda asked: asked.name)
def test_a_past_disagreement(asked):
    assert_agreement(asked)


def test_the_seeds_cover_every_character_objective_and_round():
    asked = [question("pocket", seed) for seed in range(60)]
    assert len({(one.character, one.objective) for one in asked}) == 2 * len(CHARACTERS)
    assert {one.position["round"] for one in asked} == {1, 2, 3, 4, 5}
    assert not any(one.assist for one in asked)
    assert asked[7] == question("pocket", 7)


def test_a_false_proof_is_reported_and_kept(monkeypatch, tmp_path, capsys):
    solve = Question.solve

    def hasty(self, engine, **options):
        if engine == "cpsat":
            return solve(self, engine, **options)
        idle = solve(self, engine, time_limit=0)
        return replace(idle, status="optimal", bound=idle.value)

    with monkeypatch.context() as patch:
        patch.setattr(Question, "solve", hasty)
        assert agreement.main(["--pocket", "1", "--seed", "2", "--keep", str(tmp_path)]) == 1
    assert "search says at most" in capsys.readouterr().out
    assert read_question(tmp_path / "pocket-2.json") == question("pocket", 2)
    assert agreement.main([str(tmp_path / "pocket-2.json")]) == 0
