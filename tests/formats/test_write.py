"""Writing files."""

import json
import os

import pytest

from kingsolve.formats.positions import read_position
from kingsolve.formats.read import read_file
from kingsolve.formats.write import dumps_json, write_file

from .samples import CASES, EXAMPLE, changed, refusal


@pytest.mark.parametrize("name", ["p.json", "p.toml", "P.JSON"])
def test_a_written_position_reads_back(tmp_path, name):
    position = read_position(changed(EXAMPLE, {"players.0.name": 'Zoë "Z" 王'}))
    write_file(position.to_dict(), tmp_path / name)
    assert read_position(tmp_path / name) == position
    assert os.listdir(tmp_path) == [name]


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
