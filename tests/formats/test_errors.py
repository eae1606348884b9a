"""The faults that an error lists, in its message and in ``BadInput.faults``."""

import copy
import json
import pickle

import pytest

import kingsolve
from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.positions import read_position
from kingsolve.formats.read import read_file, table_from
from kingsolve.typing import Fault

from .samples import CASES, EDITION, EXAMPLE, MAP, SET_UP, TURN, changed, refusal


def error_of(call, *args, **options):
    with pytest.raises(kingsolve.BadInput) as caught:
        call(*args, **options)
    return caught.value


def places(error):
    return [(fault.origin, fault.field) for fault in error.faults]


@pytest.mark.parametrize(
    ("changes", "file", "field"),
    [
        ({"players.0.cash": "lots"}, "game.json", "players[0].cash"),
        ({"edition": "my edition.json"}, "my edition.json", "cards[1].speed"),
        ({"map.cities.Albany.demand": "lots"}, "game.json", "map.cities.Albany.demand"),
    ],
)
def test_a_fault_has_its_own_file_and_field(changes, file, field, tmp_path):
    (tmp_path / "my edition.json").write_text(json.dumps(changed(EDITION, {"cards.1.speed": "lots"})))
    (game := tmp_path / "game.json").write_text(json.dumps(changed(EXAMPLE, changes)))
    assert error_of(kingsolve.load, game).faults == (
        Fault(str(tmp_path / file), field, "must be a whole number, not 'lots'"),
    )


def test_a_syntax_error_has_its_line_as_the_field(tmp_path):
    (path := tmp_path / "game.toml").write_text("round = 1\nturn = ?\n")
    assert places(error_of(kingsolve.load, path)) == [(str(path), "line 2, column 8")]


def test_an_argument_is_a_field_without_an_origin():
    [fault] = error_of(kingsolve.new_game, players=9).faults
    assert fault.to_dict() == {
        "origin": "",
        "field": "players",
        "cause": "9 is not a whole number from 2 to 7",
    }


@pytest.mark.parametrize(
    ("message", "parts"),
    [
        ("players[1].cards: must be known", ("", "players[1].cards", "must be known")),
        ("a/b.json: steps[3]: step: to: is missing", ("a/b.json", "steps[3].step.to", "is missing")),
        ("game.toml: is there already", ("game.toml", "", "is there already")),
        ("seed: 'a: b' is no number", ("", "seed", "'a: b' is no number")),
        ("no turn is given: type one", ("", "", "no turn is given: type one")),
    ],
)
def test_a_plain_message_is_one_fault(message, parts):
    assert kingsolve.BadInput(message).faults == (Fault(*parts),)


def test_a_key_with_a_colon_or_an_escape_code_stays_one_printable_field():
    assert places(error_of(kingsolve.load, EXAMPLE | {"a: \x1b": 1})) == [("position", "a: \\x1b")]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda error: pickle.loads(pickle.dumps(error))])
def test_faults_survive_copying(clone):
    error = error_of(kingsolve.load, changed(EXAMPLE, {"players.0.cash": -1, "players.1.train": 9}))
    assert len(error.faults) == 2 and (clone(error).faults, str(clone(error))) == (error.faults, str(error))


def paths_in(data, outer=""):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if key not in ("map", "edition", "about"):
            yield f"{outer}{key}"
            if isinstance(value, dict | list):
                yield from paths_in(value, f"{outer}{key}.")


@pytest.mark.parametrize(
    ("read", "clean"),
    [
        *((read_position, position) for position in (EXAMPLE, TURN, SET_UP)),
        *((read_position, read_file(path)) for path in sorted(CASES.glob("pocket/*-1.json"))[::3]),
        (read_map, MAP),
        (read_edition, EDITION),
    ],
)
def test_one_wrong_value_is_one_fault(read, clean):
    for place in paths_in(clean):
        message = refusal(read, changed(clean, {place: 2.5}))
        assert "\n" not in message and "2.5" in message, place


def test_a_misspelt_key_that_others_depend_on_names_no_further_fault():
    laden = changed(EXAMPLE, {"players.0.airshp": 6, "players.0.hold.food": 7})
    assert refusal(read_position, laden).endswith("players[0].airshp: unknown key; did you mean 'airship'?")


def test_a_repeated_key_is_named_with_both_values():
    message = refusal(table_from, '{"players": [{}, {"cash": 1, "cash": 2}]}', "a")
    assert message == "a: the key 'cash' is repeated in one table, with 1 and with 2"


def test_type_errors_are_listed_together_and_stop_the_later_checks():
    changes = {"players.0.trian": 2, "players.1.hold": {"food": 1, "Food": 1}, "players.0.ship": "B1"}
    error = error_of(read_position, changed(EXAMPLE, changes))
    assert [fault.field for fault in error.faults] == ["players[0].trian", "players[1].hold.food"]
