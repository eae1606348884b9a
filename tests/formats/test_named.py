"""Errors quote a file that another file or a request named only if it is of the expected format."""

import json

import pytest

import kingsolve
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan
from kingsolve.formats.read import named_path
from kingsolve.formats.values import read_value

from .samples import EDITION, EXAMPLE, MAP, changed, refusal

# "zq" is in every key and value that must not be shown.
OTHER_FILES = [
    "ZQ_TOKEN=zq-123\n",
    "zq_user:zq_password:0:0\n",
    '{"zq_key": "zq_value"}',
    '{"zq_key": "zq_1", "zq_key": "zq_2"}',
    '{"zq_key": ' + "9" * 200 + "}",
    '{"zq_key": zq_value}',
    '"zq_value"',
    '["zq_value"]',
    'zq_key = "zq_value"',
    "[zq_table]\n[zq_table]\n",
    '["zq\'s (table)"]\n["zq\'s (table)"]\n',
    "a = {zq_key = 1, zq_key = 2}",
    'edition = "zq_2021"\nname = "zq_crate"\nformat = "zq_format"',
    '{"rows": ["zq_row"], "links": {"zq_next": 1}}',
    '{"boards": ["zq_board"], "zq_token": 1}',
    '{"name": "x", "boards": [{"zq_id": 1}]}',
    '{"grid": "zq_style", "zq_token": 1}',
    '{"turns": [{"zq_role": "zq_text"}], "zq_model": 1}',
    '{"cards": [{"zq_number": 1}], "players": "zq_name", "weights": {"zq_layer": 1}}',
]
RECORD = {"format": "kingsolve-record/1", "steps": []}
READERS = {
    "edition": lambda path: kingsolve.load(EXAMPLE | {"edition": path}),
    "map": lambda path: kingsolve.load(EXAMPLE | {"map": path}),
    "board": lambda path: kingsolve.load(EXAMPLE | {"map": {"boards": [path]}}),
    "record": lambda path: kingsolve.replay(RECORD | {"start": EXAMPLE | {"edition": path}}),
    "new game": lambda path: kingsolve.new_game(map=path),
    "value": read_value,
    "position": lambda path: kingsolve.load(named_path(path, "position")),
    "plan": lambda path: read_plan(named_path(path, "plan")),
}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("name", ["other.json", "other.toml", "other.env"])
def test_a_file_of_another_kind_is_not_quoted(reader, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in OTHER_FILES:
        (tmp_path / name).write_text(text)
        with pytest.raises(kingsolve.BadInput) as caught:
            READERS[reader](f"./{name}")
        said = f"{caught.value} {caught.value.faults}".replace(str(tmp_path), "")
        assert name in said and "zq" not in said.lower(), text


def test_a_position_named_as_an_edition_is_not_quoted(tmp_path):
    (path := tmp_path / "game.json").write_text(json.dumps(EXAMPLE))
    assert "is not an edition file" in refusal(READERS["edition"], str(path))


@pytest.mark.parametrize(
    ("reader", "content", "cause"),
    [
        ("edition", changed(EDITION, {"cards.0.speed": "fast"}), "cards[0].speed: must be a whole number"),
        ("edition", {"format": "kingsolve-edition/1", "crads": []}, "did you mean 'cards'?"),
        ("map", {key.replace("links", "lnks"): MAP[key] for key in MAP}, "did you mean 'links'?"),
        ("map", {"Boards": ["laks-1"]}, "did you mean 'lakes-1'?"),
        ("board", {"grid": ". fod"}, "did you mean 'food'?"),
        ("position", EXAMPLE | {"rond": 1}, "did you mean 'round'?"),
        ("plan", {"turns": [{"card": "1a", "stps": []}] * 4}, "did you mean 'steps'?"),
    ],
)
def test_a_typo_in_a_file_of_the_expected_format_is_quoted(reader, content, cause, tmp_path):
    (path := tmp_path / "own.json").write_text(json.dumps(content))
    assert cause in refusal(READERS[reader], str(path))


def test_a_syntax_error_has_its_place_and_only_the_users_own_file_its_line(tmp_path):
    (path := tmp_path / "own.toml").write_text('name = "mine"\nrows 5\n')
    message = refusal(read_map, path)
    assert "line 2, column 6: not valid TOML: Expected '='" in message and "validate --as map" in message
    assert "rows 5" not in message and "rows 5" in refusal(kingsolve.load, path)
