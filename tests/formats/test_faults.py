"""``BadInput.faults``: the faults of files and of arguments, as data."""

import copy
import json
import pickle

import pytest

import kingsolve
from kingsolve.typing import Fault

from .samples import EDITION, EXAMPLE, changed


def error_of(call, *args, **options):
    with pytest.raises(kingsolve.BadInput) as caught:
        call(*args, **options)
    return caught.value


def places(error):
    return [(fault.origin, fault.field) for fault in error.faults]


def test_each_fault_has_its_own_file_and_field(tmp_path):
    edition, game = tmp_path / "my edition.json", tmp_path / "game.json"
    edition.write_text(json.dumps(changed(EDITION, {"cards.1.speed": -1})))
    changes = {"players.0.cash": "lots", "edition": edition.name, "map.cities.Albany.wants": "wool"}
    game.write_text(json.dumps(changed(EXAMPLE, changes)))
    error = error_of(kingsolve.load, game)
    assert places(error) == [
        (str(game), "players[0].cash"),
        (str(edition), "cards[1].speed"),
        (str(game), "map.cities.Albany.wants"),
    ]
    assert error.faults[0].cause == "must be a whole number, not 'lots'"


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
