"""No bound, at the root or inside the tree, is below what enumeration without pruning finds."""

import random
from itertools import islice

import pytest

from .audit import audit
from .corners import corner
from .positions import CHARACTERS, Question, planning_position, play_into_round, random_weights
from .referee import ENGINES, disagreements, enumerated, proved

NODES = 200_000


def seeded(size, character, seed, from_turn=None):
    name = f"{size}-{character}-{seed}-{from_turn}"
    rng = random.Random(name)
    position, seat = planning_position(rng, size, character, varied=True)
    if from_turn:
        position = play_into_round(rng, position, seat, from_turn)
    return Question(name, position, seat, ("score", "cash", random_weights(rng))[seed % 3])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("character", CHARACTERS)
def test_the_last_turns_against_the_reference(character, seed):
    asked = seeded("pocket" if seed else "tiny", character, seed, from_turn=3 if seed else 2)
    optimum = enumerated(asked)
    assert audit(asked) == (optimum, [])
    assert [proved(asked, engine).value for engine in ENGINES] == [optimum, optimum]


@pytest.mark.parametrize("character", CHARACTERS)
def test_whole_rounds_on_tiny_boards(character):
    """The first two seeded positions that are small enough to enumerate."""
    seeds = (seeded("tiny", character, seed) for seed in range(100))
    small = list(islice(((asked, result) for asked in seeds if (result := audit(asked, NODES))), 2))
    assert len(small) == 2
    for asked, result in small:
        assert result == (proved(asked, "cpsat", assist=False).value, []), asked.name


def test_no_bound_is_too_low_where_rare_plays_decide():
    audits = {seed: result for seed in range(200) if (result := audit(corner(seed), 20_000))}
    assert len(audits) > 100
    assert {seed: faults for seed, (_, faults) in audits.items() if faults} == {}


@pytest.mark.parametrize("asked", disagreements("bound-*"), ids=lambda asked: asked.name)
def test_a_bound_that_was_once_too_low(asked):
    assert audit(asked) == (proved(asked, "cpsat", assist=False).value, [])
