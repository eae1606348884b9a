import math

import pytest

from kingsolve import BadInput, arena
from kingsolve.lab import ladder


def test_a_step_is_a_match_with_its_elo_for_each_doubling():
    [step] = ladder("expectimax", work=[2000, 250], games=6, seed=3)["steps"]
    bots = arena(["expectimax:work=2000", "expectimax:work=250"], 6, seed=3).bots
    assert (step["wins"], step["margin"], step["size"]) == (bots[0].wins, bots[0].margin, 3)
    assert step["low"] == pytest.approx(400 * math.log10(bots[0].low / (1 - bots[0].low)) / 3, abs=0.1)
    assert step["depth"] == bots[0].depth > step["depth_against"]


def test_a_ladder_of_depths_reports_the_depth_really_reached():
    steps = ladder("expectimax:work=20000", depths=[1, 12], games=2, seed=1)["steps"]
    assert steps[0]["depth_against"] <= 1 < steps[0]["depth"] < 6
    assert steps[0]["cut_short"] > 0.5


def test_a_ladder_resumes_from_its_journals(tmp_path, monkeypatch):
    first = ladder("mcts", work=[20, 40, 80], games=2, journals=tmp_path)
    monkeypatch.delattr("kingsolve.lab.arena.game.MatchConfig.play")
    assert ladder("mcts", work=[20, 40, 80], games=2, journals=tmp_path) == first


def test_a_bot_that_crashes_gets_no_rating():
    class Crash:
        def choose(self, view, limits):
            raise ZeroDivisionError

    with pytest.raises(BadInput, match="Crash: round 1: ZeroDivisionError"):
        ladder(Crash, games=2)


@pytest.mark.parametrize(
    ("bot", "keywords", "words"),
    [
        ("mcts", {"times": [1, 1.0]}, "two different budgets"),
        ("mcts:time=1", {}, "name neither"),
        ("best", {"depths": [1, 2]}, "takes no depth"),
    ],
)
def test_a_ladder_that_cannot_be_played_is_refused(bot, keywords, words):
    with pytest.raises(BadInput, match=words):
        ladder(bot, **keywords)
