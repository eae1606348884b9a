"""Reading files. Errors quote a file that another file named only if it has the expected format."""

import json

import pytest

import kingsolve
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.plans import read_plan
from kingsolve.formats.positions import read_position
from kingsolve.formats.read import MAX_BYTES, named_path, read_file
from kingsolve.formats.values import read_value
from kingsolve.formats.write import dumps_json, write_file

from .samples import CASES, EDITION, EXAMPLE, MAP, changed, refusal


@pytest.mark.parametrize("name", ["p.json", "p.toml", "p"])
def test_a_byte_order_mark_and_windows_line_ends_change_nothing(tmp_path, name):
    text = (CASES / "example.toml").read_text() if name == "p.toml" else dumps_json(EXAMPLE)
    (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_position(tmp_path / name) == read_position(EXAMPLE)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.json", b" \n", "the file is empty"),
        ("p.json", b'{"round": 1,\n,}', "line 2, column 1: not valid JSON"),
        ("p.json", b'{"round": 1,\n"turn" 2}', "line 2, column 8: not valid JSON"),
        ("p.json", b'{"round": 1, "round": 2}', "'round' is repeated"),
        ("p.json", b"[1]", "must hold a table of keys"),
        ("p.json", b"[" * 100_000, "nested too deeply"),
        ("p.json", b'{"round": ' + b"9" * 5000 + b"}", "more than 100 digits"),
        ("p.json", '{"name": "Zoë"}'.encode("cp1252"), "save the file as UTF-8"),
        ("p.json", b" " * (MAX_BYTES + 1), "larger than 4 MiB"),
        ("p.toml", b"round = 1\nround = 2", "not valid TOML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    message = refusal(read_file, tmp_path / name)
    assert message.startswith(str(tmp_path / name)) and cause in message


def test_what_is_no_file_is_refused(tmp_path):
    assert "no such file" in refusal(read_position, tmp_path / "absent.json")
    assert "cannot be read" in refusal(read_position, tmp_path)
    assert "cannot be read: embedded null" in refusal(read_position, "a\0b")
    assert "must be a table of keys or a file's path, not 3" in refusal(read_position, 3)


def test_paths_start_from_the_folder_of_the_file_that_has_them(tmp_path):
    (tmp_path / "parts").mkdir()
    write_file(MAP, tmp_path / "parts" / "map.json")
    write_file(EDITION, tmp_path / "parts" / "edition.toml")
    write_file(
        changed(EXAMPLE, {"map": "parts/map.json", "edition": "parts/edition.toml"}), tmp_path / "p.toml"
    )
    assert read_position(tmp_path / "p.toml") == read_position(EXAMPLE)

    write_file(changed(MAP, {"factories.A4": "wool"}), tmp_path / "parts" / "map.json")
    assert "map.json: factories.A4: 'wool'" in refusal(read_position, tmp_path / "p.toml")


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
