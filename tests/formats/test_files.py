import json
import os

import pytest

from kingsolve.formats.positions import read_position
from kingsolve.formats.read import MOST_BYTES, read_file
from kingsolve.formats.write import dumps_json, write_file

from .samples import CASES, EDITION, EXAMPLE, MAP, changed, refusal


@pytest.mark.parametrize("name", ["p.json", "p.toml", "P.JSON"])
def test_a_written_position_reads_back(tmp_path, name):
    position = read_position(changed(EXAMPLE, {"players.0.name": 'Zoë "Z" 王'}))
    write_file(position.to_dict(), tmp_path / name)
    assert read_position(tmp_path / name) == position
    assert os.listdir(tmp_path) == [name]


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
        ("p.json", b" " * (MOST_BYTES + 1), "larger than 4 MiB"),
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
    assert "not a valid file name" in refusal(read_position, "a\0b")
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


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "p.json"
    write_file({"round": 1}, path)
    assert "cannot be written" in refusal(write_file, {"round": object()}, path)
    monkeypatch.setattr(os, "fsync", disk_full)
    assert "no space left" in refusal(write_file, {"round": 2}, path)
    assert read_file(path) == {"round": 1} and os.listdir(tmp_path) == ["p.json"]


def test_a_write_keeps_the_link_and_the_permissions(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_file({"round": 2}, link)
    assert link.is_symlink() and read_file(real) == {"round": 2} and real.stat().st_mode & 0o777 == 0o600


def test_a_write_needs_a_known_suffix_and_a_folder(tmp_path):
    assert ".json or .toml" in refusal(write_file, {}, tmp_path / "p.yaml")
    assert "cannot be written" in refusal(write_file, {}, tmp_path / "absent" / "p.json")


def test_json_is_compact_and_loses_nothing():
    data = read_position(CASES / "table" / "basic-7p-round3.json").to_dict()
    lines = dumps_json(data).splitlines()
    assert json.loads("\n".join(lines)) == data
    assert max(map(len, lines)) <= 110
    assert len(lines) < json.dumps(data, indent=2).count("\n") / 3
