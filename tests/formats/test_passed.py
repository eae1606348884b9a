"""Names for seats, numbers for names, NumPy numbers, TOML 1.1, and text in place of a path."""

import json

import numpy as np
import pytest

import kingsolve
from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.read import table_from
from kingsolve.formats.values import read_value

from .samples import CASES, EDITION, EXAMPLE, TURN, changed, refusal

TOML = (CASES / "example.toml").read_text()


def with_numbers(data, convert, kind=int):
    if isinstance(data, dict):
        return {key: with_numbers(item, convert, kind) for key, item in data.items()}
    if isinstance(data, list):
        return [with_numbers(item, convert, kind) for item in data]
    return convert(data) if type(data) is kind else data


@pytest.mark.parametrize("key", ["to_plan", "start_player", "to_move"])
@pytest.mark.parametrize("name", ["Ann Lee", " ann  lee"])
def test_a_name_stands_for_its_seat(key, name):
    named = changed(EXAMPLE, {"players.1.name": "Ann Lee"})
    assert kingsolve.load(named | {key: name}) == kingsolve.load(named | {key: 1})
    assert kingsolve.load(named | {key: name}) != kingsolve.load(named | {key: 0})


def test_a_default_name_stands_for_its_seat_and_a_number_stays_a_seat():
    keys = kingsolve.new_game(3, 1).to_dict()
    del keys["players"][2]["name"], keys["to_plan"]
    keys["players"][0]["name"] = "1"
    assert [kingsolve.load(keys | {"To plan": seat}).to_plan for seat in ("Green", "1")] == [2, 1]


@pytest.mark.parametrize("position", [EXAMPLE, TURN])
def test_an_unknown_name_is_the_only_fault(position):
    message = refusal(kingsolve.load, changed(position, {"players.1.name": "Blue", "to_move": "Bleu"}))
    assert message == "position: to_move: 'Bleu' is not a seat or a player's name; did you mean 'Blue'?"


def test_a_number_stands_for_a_cards_id():
    def load(spell):
        cards = [card | {"id": spell(number)} for number, card in enumerate(EDITION["cards"])]
        laid = {"edition": EDITION | {"cards": cards}, "players.0.cards": [spell(0), spell(1)]}
        return kingsolve.load(changed(EXAMPLE, laid))

    assert load(int) == load(float) == load(np.int8) == load(str)
    assert load(int).players[0].cards == ("0", "1")
    for bad in (True, 1.5):
        assert "must be text" in refusal(read_edition, changed(EDITION, {"cards.0.id": bad}))


@pytest.mark.parametrize("number", [np.int64, np.uint8, np.float32, np.float64, float])
def test_a_dict_may_hold_any_type_of_whole_number(number):
    keys = kingsolve.load(TURN).to_dict() | {"edition": EDITION}
    state = kingsolve.load(with_numbers(keys, number))
    assert json.dumps(state.to_dict()) == json.dumps(kingsolve.load(keys).to_dict())
    assert read_map("continent-1", number(3)) == read_map("continent-1", 3)


def test_a_value_may_hold_numpy_floats():
    keys = with_numbers(read_value(None).to_dict(), np.float32, float)
    assert json.dumps(read_value(keys).to_dict()) == json.dumps(with_numbers(keys, float, np.float32))


@pytest.mark.parametrize("bad", [np.True_, np.float32(2.5), np.float32("nan"), float("inf")])
def test_what_is_not_a_whole_number_is_refused(bad):
    assert "must be a whole number" in refusal(kingsolve.load, changed(EXAMPLE, {"players.0.cash": bad}))


@pytest.mark.parametrize("table", ["{ food = 1, }", "{\n  food = 1,  # mine\n}"])
def test_an_inline_table_may_end_with_a_comma(table):
    assert table_from(f'hold = {table}\nname = "a, }}"', "t") == {"hold": {"food": 1}, "name": "a, }"}


@pytest.mark.parametrize("read", [kingsolve.load, kingsolve.replay, read_edition, read_map])
@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (json.dumps(EXAMPLE), "json.loads"),
        (json.dumps(EXAMPLE, indent=1), "json.loads"),
        (TOML, "tomllib.loads"),
    ],
    ids=["one line", "indented", "toml"],
)
def test_text_in_place_of_a_path_gets_one_short_line(read, text, advice):
    message = refusal(read, text)
    assert advice in message and "\n" not in message and len(message) < 110


def test_a_missing_file_with_an_odd_name_is_not_taken_for_text():
    assert "no such file" in refusal(kingsolve.load, "seed=3.json")
