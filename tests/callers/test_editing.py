"""Building and changing a position in code."""

import pytest

import kingsolve
from kingsolve import edit, edit_player
from tests.game.games import EXAMPLE

STATE = kingsolve.load(EXAMPLE)


def test_a_files_position_can_be_built_from_a_new_game():
    state = edit(
        kingsolve.new_game(2, seed=4, map=STATE.map),
        round=2,
        start_player="Red",
        prices={"chemicals": 5, "food": 6, "luxuries": 5, "machinery": 5, "textiles": 5},
        face_up={"food": 1, "luxuries": 1, "textiles": 1},
        factories={"A4": 2, "C2": 3},
        rooms={"Albany": 4},
    )
    state = edit_player(state, 1, cash=14, ship="A4", depots={"C4": {"textiles": 1}})
    state = edit_player(state, "Red", cash=9, train=2, ship="B2", hold={"food": 1}, depots={"B2": {}})
    assert state == STATE


def test_an_edit_changes_a_copy_and_only_what_it_names():
    before, expected = STATE.to_dict(), STATE.to_dict()
    expected["factories"]["A4"] = 0
    expected["players"][1] |= {"name": "Ada", "cash": 0, "depots": {}}
    changed = edit_player(edit(STATE, factories={"A4": 0}), 1, name="Ada", cash=0, depots={})
    assert changed.to_dict() == expected and STATE.to_dict() == before and edit(STATE) == STATE


def test_a_tile_comes_from_the_discard_pile_and_goes_back():
    tiled = edit(STATE, tiles={"Boston": "food"}, rooms={"Boston": 1})
    assert (tiled.cities["Boston"].tile, tiled.cities["Boston"].room) == ("food", 1)
    assert tiled.market.discard["food"] == STATE.market.discard["food"] - 1
    assert edit(tiled, tiles={"Boston": None}) == STATE


def test_another_asker_does_not_change_who_lays_the_next_card():
    state = STATE.copy()
    state.apply({"do": "plan", "card": "1a"})
    asked = edit(state, to_plan="Blue")
    assert (asked.to_plan, asked.to_move) == (1, 0) and asked == state


def test_tracks():
    state = kingsolve.new_game(2, seed=1, characters=["eva", "eli"], map=STATE.map)
    track = {"cities": ["Boston", "Camden"], "hexes": ["B4", "C5"]}
    assert edit(edit_player(state, 0, tokens=4), tracks=[track]).to_dict()["tracks"] == [track]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda: edit(STATE, prices={"food": 7}), "market.prices.food: 7 is not on the track"),
        (lambda: edit(STATE, rooms={"Albani": 1}), "did you mean 'Albany'"),
        (lambda: edit(STATE, factories=["A4"]), "factories: must be a table"),
        (lambda: edit_player(STATE, 0, hold={"food": 50}), r"players\[0\].hold"),
        (lambda: edit_player(STATE, 2, cash=1), "is not in this game"),
    ],
)
def test_an_edit_is_checked(change, words):
    with pytest.raises(kingsolve.BadInput, match=words):
        change()
