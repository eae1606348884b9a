"""An output replaces only earlier output of its own kind, unless it is forced."""

import json
import shutil
from pathlib import Path

import pytest

import kingsolve
from kingsolve.formats.write import check_output
from tests.game.games import EXAMPLE

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/released/samples"
ARENA = "arena random random --games 2 --seed 1"
BENCH = "bench game.toml --only mcts --seconds 0.002"
FIT = "fit --games 2 --generations 1 --players 2"

DERIVED = {
    "show game.toml --svg out.svg": "out.svg",
    "solve game.toml --engine search --work 50 --svg out.svg": "out.svg",
    "puzzle show 6hgsyx --svg out.svg": "out.svg",
    f"{ARENA} --output out.csv": "out.csv",
    f"{ARENA} --output out.json": "out.json",
    f"{ARENA} --records .": "game-1-0001.json",
    f"{BENCH} --output out.csv": "out.csv",
    f"{BENCH} --output out.json": "out.json",
    f"{BENCH} --plots .": "quality.png",
    f"{FIT} out.json": "out.json",
    f"{FIT} out.toml": "out.toml",
}
POSITIONS = {
    "new --players 2 --output out.json": "out.json",
    "new --template map --output out.toml": "out.toml",
    "apply game.toml lay 1a 1b 2b 2c --output out.toml": "out.toml",
}
FOREIGN = {
    ".svg": b'<svg xmlns="http://www.w3.org/2000/svg"><title>kingsolve</title><circle r="4"/></svg>',
    ".csv": b"name,win_rate\nAda,0.5\n",
    ".json": (SAMPLES / "position.json").read_bytes(),
    ".toml": (SAMPLES / "edition.toml").read_bytes(),
    ".png": b"\x89PNG\r\n\x1a\n" + bytes(300),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLE, "game.toml")


def files():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(("command", "name"), (DERIVED | POSITIONS).items())
def test_another_file_needs_force_and_only_derived_output_is_replaced_again(run, command, name):
    Path(name).write_bytes(foreign := FOREIGN[Path(name).suffix])
    before = files()
    result = run(*command.split())
    assert (result.status, result.out, files()) == (2, "", before)
    assert name in result.err and "--force" in result.err
    assert run(*command.split(), "--force").status == 0 and Path(name).read_bytes() != foreign
    assert run(*command.split()).status == (0 if command in DERIVED else 2)


@pytest.mark.parametrize(
    ("path", "own"),
    [
        (ROOT / "docs/board.svg", "picture"),
        (ROOT / "docs/depth.png", "plot"),
        (SAMPLES / "bench.json", "bench"),
        (SAMPLES / "value.json", "value"),
        *((SAMPLES / name, None) for name in ("game.json", "journal.jsonl", "record.json", "position.toml")),
    ],
)
def test_a_released_file_is_replaced_only_by_its_own_kind(path, own):
    shutil.copyfile(path, "copy")
    for kind in {"position", "picture", "plot", "match", "bench", "value"} - {own}:
        with pytest.raises(kingsolve.BadInput, match="--force"):
            check_output("copy", kind)
    if own:
        check_output("copy", own)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(json.loads((SAMPLES / "value.json").read_text())).encode(),
        b'format = "kingsolve-value/1"\n# tuned by hand\n[fit]\ngames = 2\n',
        b'{"a":' * 100_000,
        b"\xff\xfe\0",
    ],
    ids=["typed", "commented", "deep", "binary"],
)
def test_typed_weights_and_unreadable_files_are_kept(content):
    Path("value").write_bytes(content)
    with pytest.raises(kingsolve.BadInput, match="is not a fitted value"):
        check_output("value", "value")


def test_an_empty_file_has_nothing_to_lose(run):
    Path("out.json").touch()
    assert run("new", "--players", 2, "--output", "out.json").status == 0


@pytest.mark.parametrize(
    "other", [{"bots": ["random", "greedy"]}, {"standard": True}, {"map": "continent-large-1"}]
)
def test_records_of_another_match_are_kept(other):
    match = {"bots": ["random", "random"], "games": 2, "seed": 1, "records": "."}
    kingsolve.arena(**match)
    kingsolve.arena(**match | {"games": 3})
    before = files()
    with pytest.raises(kingsolve.BadInput, match="not a game of this match"):
        kingsolve.arena(**match | other, on_progress=pytest.fail)
    assert files() == before
    kingsolve.arena(**match | other, force=True)
    assert files() != before


def test_a_journal_replaces_nothing(run):
    result = run(*ARENA.split(), "--journal", "game.toml")
    assert result.status == 2 and Path("game.toml").read_bytes() == EXAMPLE.read_bytes()
