from collections import Counter

import pytest

import kingsolve

from .games import EXAMPLE, lay


def in_turn_one(blue="3b 1a 1b 2b"):
    return lay(kingsolve.load(EXAMPLE), "1a 1b 2b 2c", blue)


def test_a_view_hides_only_the_rivals_face_down_cards():
    state = in_turn_one()
    assert [p.cards for p in state.view(0).players] == [("1a", "1b", "2b", "2c"), ("3b", "?", "?", "?")]
    assert [p.cards for p in state.view("Blue").players] == [("1a", "?", "?", "?"), ("3b", "1a", "1b", "2b")]
    assert state.view("Blue").to_plan == 1
    assert state == in_turn_one()


def test_nothing_in_a_view_depends_on_what_it_hides():
    one, other = in_turn_one().view(0), in_turn_one("3b 5a 4a 2c").view(0)
    assert one == other and one.key == other.key and one.to_dict() == other.to_dict()


def test_resampling_fills_in_what_is_hidden_and_repeats_by_seed():
    view = in_turn_one().view(0)
    guess = view.resample(7)
    assert guess == view.resample(7) != view.resample(8)
    assert "?" in view.players[1].cards and "?" not in guess.players[1].cards
    assert guess.view(0) == view
    assert in_turn_one().resample(7) == in_turn_one()


def test_each_card_that_could_be_hidden_is_as_likely():
    view = in_turn_one().view(0)
    hands = [view.resample(seed).players[1].cards for seed in range(2200)]
    assert all(len(set(hand)) == 4 for hand in hands)
    for place in (1, 2, 3):
        counts = Counter(hand[place] for hand in hands)
        assert len(counts) == 11 and all(140 < count < 260 for count in counts.values())


def test_a_seed_is_a_whole_number():
    with pytest.raises(kingsolve.BadInput, match="seed"):
        in_turn_one().resample("7")
