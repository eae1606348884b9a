"""Input as people type or pass it means what the clean file means, and is never misread."""

import json
import tomllib
import unicodedata

import numpy as np
import pytest

import kingsolve
from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan, read_step, step_for
from kingsolve.formats.positions import read_position
from kingsolve.formats.read import table_from
from kingsolve.formats.templates import map_template
from kingsolve.formats.values import read_value
from kingsolve.formats.write import dumps_json

from .samples import CASES, EDITION, EXAMPLE, GONE, MAP, PLAN, TURN, cast, changed, refusal


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-8-sig"])
@pytest.mark.parametrize("name", ["p.json", "p.toml"])
def test_windows_encodings(tmp_path, name, encoding):
    text = (CASES / "example.toml").read_text() if name == "p.toml" else dumps_json(EXAMPLE)
    (tmp_path / name).write_bytes(text.replace('"Red"', '"Zoë 王"').replace("\n", "\r\n").encode(encoding))
    assert read_position(tmp_path / name) == read_position(changed(EXAMPLE, {"players.0.name": "Zoë 王"}))


def test_bare_carriage_returns_end_lines(tmp_path):
    (tmp_path / "p.toml").write_bytes((CASES / "example.toml").read_bytes().replace(b"\n", b"\r"))
    assert read_position(tmp_path / "p.toml") == read_position(EXAMPLE)


def test_comments_and_last_commas_go_but_not_from_strings():
    text = '# mine\n// "open\n{"a": "x//y,]\\" /*", /* b\n, */ "c": [1, 2, /**/ ], # }\n}'
    assert table_from(text, "t") == {"a": 'x//y,]" /*', "c": [1, 2]}
    assert refusal(table_from, '/*\n*/ {"a": ?}', "t").startswith("t: line 2, column 10: ")


@pytest.mark.parametrize("text", ['{"a": [,]}', '{"a": [1,,]}', "{,}", '{"a": 1} /* ', '{"a": 1/**/2}'])
def test_a_gap_in_json_is_still_a_fault(text):
    assert "not valid JSON" in refusal(table_from, text, "t")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ({"round": GONE, " Round": 2.0}, {}),
        ({"To plan": "1"}, {"to_plan": 1}),
        ({"players.0.cash": "$9", "players.1.cash": " 14.00"}, {}),
        ({"players.0.ship": " b2", "factories": {"a4 ": 2, "c2": "3"}}, {}),
        ({"players.0.hold": {"Food": 1, "luxury": 0, "Chemical": None}}, {}),
        ({"players.1.depots": {"c4": {" TEXTILE": 1}}, "players.1.hold": []}, {}),
        ({"market.prices.luxuries": GONE, "market.prices.Luxury": "$5"}, {}),
        ({"players.0.depots": ["b2"], "players.1.hold": None, "tracks": None}, {}),
        ({"players.0.depots.B2": None, "cities.Boston": None}, {}),
        ({"cities": {"Albany ": {"delivered": 1}}}, {}),
        ({"cities.Albany.delivered": 1}, {}),
        ({"cities.Boston": {"tile": "Food", "delivered": 2}}, {"cities.Boston": {"tile": "food", "room": 1}}),
        (cast("Corey McQueen", " ISAAC"), cast("corey", "isaac")),
        ({"map.factories": {"a4": "Textile", "C2": "FOOD"}, "map.links.0.cities": [" Albany", "Boston"]}, {}),
    ],
)
def test_a_typed_position_is_the_clean_one(typed, clean):
    assert read_position(changed(EXAMPLE, typed)) == read_position(changed(EXAMPLE, clean))


def test_cards_are_found_in_any_case_so_two_may_not_differ_only_in_that():
    typed = changed(TURN, {"players.0.cards": ["1A", " 1b", "2B ", "2c"], "stage": "Flight"})
    assert read_position(typed) == read_position(TURN)
    assert "2 cards have the id '1a'" in refusal(read_edition, changed(EDITION, {"cards.7.id": "1A"}))
    assert "'special' is reserved" in refusal(read_edition, changed(EDITION, {"cards.7.id": "Special"}))


def test_the_order_of_keys_changes_no_answer():
    backwards = json.loads(json.dumps(EXAMPLE), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    one, other = kingsolve.load(EXAMPLE), kingsolve.load(backwards)
    assert one == other and dumps_json(one.to_dict()) == dumps_json(other.to_dict())


def test_spaces_around_a_name_are_dropped():
    text = json.dumps(EXAMPLE | {"edition": EDITION})
    for name in ("Albany", "Blue", "2b"):
        text = text.replace(f'"{name}"', f'" {name} "')
    assert read_position(json.loads(text)) == read_position(EXAMPLE)


@pytest.mark.parametrize("twin", ["Zürich ", "Zu\u0308rich"])
def test_names_that_look_alike_are_repeats(twin):
    city = {"wants": "food", "demand": 5}
    cities = {"Zürich": city | {"at": "D1"}, twin: city | {"at": "A1"}}
    assert "is repeated" in refusal(read_map, MAP | {"cities": MAP["cities"] | cities})
    named = changed(EXAMPLE, {"players.0.name": "Zürich", "players.1.name": twin})
    assert "also the name of seat 0" in refusal(read_position, named)
    assert kingsolve.load(changed(EXAMPLE, {"players.1.name": "Zürich"})).seat(twin) == 1


def test_a_grid_takes_a_good_in_the_singular():
    def typed(word):
        return tomllib.loads(map_template().replace(" lux ", f" {word} "))

    assert read_map(typed("Luxury")) == read_map(typed("lux"))
    assert "did you mean 'food'?" in refusal(read_map, typed("fod"))


@pytest.mark.parametrize("line", ["New York = 1", "Zürich = 1", "[cities.New York]", "cities.北京 = 1"])
def test_a_name_without_quotes_is_told_so(line):
    assert "put quotes around a name" in refusal(table_from, line, "a.toml")
    assert "quotes" not in refusal(table_from, "name = New York", "a.toml")


@pytest.mark.parametrize(("data", "kind"), [(MAP, "a map"), (EDITION, "an edition"), (PLAN, "a plan")])
def test_another_kind_of_file_is_no_position(data, kind):
    assert refusal(read_position, data) == f"position: is {kind}, where a position was expected"


def test_an_accent_may_be_encoded_either_way():
    data = json.loads(json.dumps(EXAMPLE).replace("Albany", "Orléans"))
    typed = data | {"cities": {unicodedata.normalize("NFD", "Orléans"): {"room": 4}}}
    assert read_position(typed) == read_position(data)


def test_editions_and_layouts():
    typed = changed(EDITION, {"ships.da-vinci": GONE, "ships.Da Vinci": EDITION["ships"]["da-vinci"]})
    assert read_edition(changed(typed, {"market.track": ["$4", "$5", 6.0, 8]})) == read_edition(EDITION)
    layout = tomllib.loads(map_template())
    typed = changed(layout, {"boards.1.at": "a6", "boards.1.rotation": "180"})
    typed["boards"][1]["board"]["cities"]["1"]["wants"] = "Food"
    assert read_map({key.title(): value for key, value in typed.items()}) == read_map(layout)


def test_a_typed_plan_is_the_clean_one():
    typed = {
        "turns.0.card": " 1A",
        "turns.0.steps.0": {"Do": "Fly", "TO": " c2"},
        "player": GONE,
        "Player": "0",
    }
    typed["turns.0.steps.1"] = {"do": "load", "good": "Food", "count": 2.0, "jettison": {"Textile": None}}
    verdict = kingsolve.check_plan(EXAMPLE, changed(PLAN, typed))
    assert verdict.value is not None and verdict.to_dict() == kingsolve.check_plan(EXAMPLE, PLAN).to_dict()
    assert read_plan({"Player": 1, "turns": PLAN["turns"]}).player == 1
    assert "is repeated" in refusal(read_plan, PLAN | {"Player": 1})
    assert "is repeated" in refusal(read_step, {"do": "fly", "to": "A1", "To": "A2"})


def test_a_step_finds_its_cities_and_depots():
    state, ship = kingsolve.load(EXAMPLE), {"do": "ship", "from": "b2", "good": "food", "count": 1}
    assert [step_for(state, read_step(ship | {"to": to})).to for to in ("Albany ", "c4")] == ["Albany", "C4"]
    track = {"do": "track", "cities": [" Albany", "Boston"], "hexes": ["A2", "A3"], "at": "A2"}
    assert step_for(state, read_step(track)).cities == ("Albany", "Boston")


def test_an_edit_in_another_spelling_replaces_what_was_there():
    state = kingsolve.edit(EXAMPLE, prices={"Food": "$5"}, factories={"a4": 5})
    assert (state.market.prices["food"], state.factories["A4"]) == (5, 5)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"Round": 2}, "round: is repeated, as 'round' and as 'Round'"),
        ({"players.0.hold": {"textile": 1, "Textiles": 1}}, "players[0].hold.textiles: is repeated"),
        ({"players.0.depots": ["B2", "b2"]}, "players[0].depots.B2: is repeated"),
        ({"cities.Albany ": {}}, "cities.Albany: is repeated"),
        ({"players.0.hold": ["food"]}, "must be a table of keys"),
        ({"players.0.cash": "1.000"}, "must be a whole number, not '1.000'"),
        ({"players.0.cash": "$2.50"}, "must be a whole number"),
        ({"players.0.cash": float("inf")}, "must be a whole number"),
        ({"players.0.cash": None}, "must be a whole number, not null"),
        ({"players.0.trian": None}, "did you mean 'train'?"),
        (cast("Eva Kingston", "eli"), "'Eva Kingston' is not known here"),
        ({"cities.Albany": {"delivered": 6}}, "delivered: 6 is more than its printed demand of 5"),
        ({"cities.Albany.delivered": 2}, "2 of 5 leaves room for 3, not 4"),
        ({"players.0.round": 2}, "players[0].round: unknown key here (it belongs in the top level)"),
        ({"prices": {}}, "prices: unknown key here (it belongs in market)"),
        ({"format": "kingsolve-position/2", "weather": 1}, "a newer version, so upgrade kingsolve"),
        ({"map": changed(MAP, {"cities.Albany.at": "z9"})}, "Z9 is not on the board"),
    ],
)
def test_what_is_unclear_is_refused(changes, message):
    assert message in refusal(read_position, changed(EXAMPLE, changes))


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
