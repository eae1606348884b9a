"""A sample of the long run in agreement.py."""

from collections import Counter

from .lockstep import play_game
from .usage import EXPECTED

GAMES = 96


def test_kernels_and_reference_agree_in_games_that_use_every_rule(tmp_path):
    tally = Counter()
    for seed in range(GAMES):
        play_game(seed, tally, tmp_path)
    assert [name for name in EXPECTED if not tally[name]] == []
