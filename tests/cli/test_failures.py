"""Files are written whole or not at all, and a failure gives a short message."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

import kingsolve
from kingsolve.bots.greedy import Greedy
from kingsolve.formats.values import read_value
from kingsolve.puzzles.collection import BUNDLED
from kingsolve.puzzles.mining import Trials
from kingsolve.session.game import GameSession
from tests.game.games import EXAMPLE

if sys.platform != "linux":
    pytest.skip("the failures are Linux's", allow_module_level=True)

from tests.cli import failures
from tests.cli.failures import contents, run_with

KINGSOLVE = [sys.executable, "-m", "kingsolve"]
ARENA = "arena random random --games 2 --seed 1"
BENCH = "bench game.toml --only mcts --seconds 0.002"
FIT = "fit --games 2 --generations 1 --players 2 --map map.json"
PLAY = "play --opponent random --seed 1"
SOLVE = "solve game.toml --engine search --work 50"

# Each command that writes, with the file that it writes.
WRITERS = {
    "new --players 2 --output out.json": "out.json",
    "apply game.toml lay 1a 1b 2b 2c --output out.toml": "out.toml",
    "show game.toml --svg out.svg": "out.svg",
    f"{SOLVE} --svg out.svg": "out.svg",
    "suggest game.toml --level 1 --work 10 --svg out.svg": "out.svg",
    **{f"puzzle {verb} 6hgsyx --svg out.svg": "out.svg" for verb in ("show", "hint", "solve", "play")},
    f"{ARENA} --output out.csv": "out.csv",
    f"{BENCH} --output out.json": "out.json",
    f"{FIT} out.json": "out.json",
}
IN_PLACE = "apply game.toml -i lay 1a 1b 2b 2c"
LATE_WRITERS = {IN_PLACE: "game.toml", f"{ARENA} --records .": "game-1-0000.json"}
PRINTERS = [
    *("--help", "--version", "puzzle list --help", "schema step", "validate game.toml", "new --players 2"),
    *("new --template map", "show game.toml", "check game.toml plan.json", SOLVE, IN_PLACE, PLAY),
    *("puzzle list --folder .", "puzzle check game.toml plan.json", "puzzle play 6hgsyx", ARENA, BENCH),
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLE, "game.toml")
    Path("map.json").write_text(json.dumps(kingsolve.load(EXAMPLE).map.to_dict()))
    Path("plan.json").write_text(json.dumps({"turns": [{"card": c} for c in ("1a", "1b", "2b", "2c")]}))
    return tmp_path


def is_short(message):
    return "Traceback" not in message and 0 < len(message.strip().splitlines()) <= 3


@pytest.mark.parametrize(("command", "name"), (WRITERS | LATE_WRITERS).items())
def test_a_full_disk_or_ctrl_c_keeps_the_old_file(folder, command, name):
    if not os.path.exists(name):
        Path(name).write_text("old")
        command += " --force"
    before = contents(folder)
    result = run_with(failures.full_disk, command, folder)
    assert result.status == 2 and is_short(result.err) and f"{name}: cannot be written" in result.err
    assert contents(folder) == before and not list(folder.glob("kingsolve-*"))
    result = run_with(failures.ctrl_c_while_writing, command, folder)
    assert (result.status, result.err.strip()) == (130, "Interrupted.")
    if command.startswith("fit"):  # a finished fit is worth more
        before[name] = read_value(name) and Path(name).read_bytes()
    assert contents(folder) == before


@pytest.mark.parametrize(("command", "name"), WRITERS.items())
def test_a_target_that_is_no_plain_file_is_refused_before_the_work(run, folder, command, name):
    for make, remove in (
        (os.mkdir, os.rmdir),
        (os.mkfifo, os.remove),
        (partial(os.symlink, name), os.remove),
    ):
        make(name)
        before = contents(folder)
        result = run(*command.split(), "--force")
        assert (result.status, result.out, contents(folder)) == (2, "", before) and name in result.err
        remove(name)


def test_a_link_is_followed_and_permissions_stay(folder):
    os.chmod("map.json", 0o640)
    os.symlink("map.json", "link.json")
    kingsolve.save(EXAMPLE, "link.json")
    assert os.path.islink("link.json") and os.stat("map.json").st_mode & 0o777 == 0o640
    assert kingsolve.load("map.json") == kingsolve.load(EXAMPLE)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("new --players 2 --output game.toml", "game.toml"),
        ("fit out.json", "."),
        ("arena random random --records .", "."),
        ("arena random random --output out.csv", "."),
    ],
)
def test_what_is_read_only_is_refused_before_the_work(folder, command, name):
    before = contents(folder)
    result = run_with(partial(failures.read_only, name), command, folder)
    assert (result.status, result.out, contents(folder)) == (2, "", before)
    assert "cannot be written" in result.err


@pytest.mark.parametrize("command", PRINTERS)
def test_an_answer_that_cannot_be_printed(folder, command):
    for failure, status in ((failures.full, 2), (failures.closed, 2), (failures.closed_pipe, 141)):
        result = run_with(partial(failure, 1), command, folder)
        assert result.status == status and (is_short(result.err) if status == 2 else not result.err)
        assert Path("game.toml").read_bytes() == EXAMPLE.read_bytes() and not list(folder.glob(".*"))


@pytest.mark.parametrize("failure", [failures.full, failures.closed, failures.closed_pipe])
def test_losing_the_messages_changes_nothing_else(folder, failure):
    failure = partial(failure, 2)
    assert run_with(failure, "show missing.toml", folder).status == 2
    assert run_with(failure, "apply game.toml --json", folder).status == 0
    result = run_with(failure, "arena py=tests.bots.own_bots.Chatty random --games 1 --json", folder)
    assert (result.status, result.json["forfeits"]) == (0, [])


@pytest.mark.parametrize("command", [PLAY, "puzzle play 6hgsyx", "show -", "engine"])
def test_a_closed_input(folder, command):
    result = run_with(partial(failures.closed, 0), command, folder)
    assert result.status == 2 and is_short(result.err) and "standard input" in result.err


@pytest.mark.parametrize(
    "command",
    [
        "new --players 2 --map map.json --output ./map.json",
        "apply game.toml --plan plan.json --output plan.json",
        "apply named.json --output map.json",
        "show game.toml --svg link.svg",
        f"{ARENA} --map map.json --output map.json",
        f"{ARENA} --journal new.json --output new.json",
        "arena mcts:value=map.json random --output map.json",
        "bench named.json --output named.json",
        "bench --compare plan.json --output plan.json",
        f"{FIT} map.json",
    ],
)
def test_an_input_is_never_replaced(run, file, folder, command):
    file(kingsolve.load(EXAMPLE).to_dict() | {"map": "map.json"}, "named.json")
    os.symlink("game.toml", "link.svg")
    before = contents(folder)
    result = run(*command.split(), "--force")
    assert (result.status, contents(folder)) == (2, before) and "is an input" in result.err


def test_a_journal_on_a_full_disk_keeps_whole_lines_and_resumes(run, folder):
    match = "arena random random --seed 1 --json --games"
    run(*match.split(), 1, "--journal", "games")
    before = contents(folder)
    cut = run_with(
        partial(failures.full_disk, len(before["games"]) + 99), f"{match} 3 --journal games", folder
    )
    assert (cut.status, cut.json["games"], contents(folder)) == (2, 1, before) and "resumes" in cut.err
    resumed, whole = run(*match.split(), 3, "--journal", "games"), run(*match.split(), 3)
    assert resumed.json["bots"][0]["mean_score"] == whole.json["bots"][0]["mean_score"]


def test_a_fit_that_cannot_be_written_goes_elsewhere(run, folder, monkeypatch):
    printed = run_with(failures.full_disk, f"{FIT} out.json", folder)
    assert "on standard output" in printed.err
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.setattr(
        "kingsolve.cli.options.reserve", lambda name, _: Path(name).write_text("mine")
    )  # in the way once the fit ends
    result = run(*FIT.split(), "out.json")
    [spare] = folder.glob("kingsolve-*/out.json")
    assert Path("out.json").read_text() == "mine"
    assert result.status == 2 and str(spare) in result.err and json.loads(spare.read_text()) == printed.json


def test_a_mined_puzzle_replaces_nothing(run, folder, monkeypatch):
    keys = json.loads((BUNDLED / "6hgsyx.json").read_text())
    monkeypatch.setattr(Trials, "run", lambda *_: keys)
    Path("6hgsyx.json").write_text(plan := Path("plan.json").read_text())
    result = run("puzzle", "generate", "--output", ".", "--count", 1)
    assert result.status == 2 and "rename it" in result.err and Path("6hgsyx.json").read_text() == plan


def test_a_game_is_never_lost(folder):
    result = run_with(failures.full_disk, PLAY, folder, "place K6\nquit\nlay 1a 1b 2b 2c\n")
    assert result.status == 2 and "Make room" in result.out and not list(folder.glob("*kingsolve*"))
    printed = GameSession.resume(json.loads(result.out[result.out.index("\n{\n") :]))
    assert printed.state.phase == "turn"
    result = run_with(failures.ctrl_c_while_writing, PLAY, folder, "place K6\nlay 1a 1b 2b 2c\n")
    assert result.status == 130 and GameSession.resume("kingsolve-game-1.json").state.players[0].ship == "K6"
    result = run_with(failures.ctrl_c_while_writing, PLAY, folder)  # this Ctrl-C comes while leaving
    assert result.status == 130 and kingsolve.load_game("kingsolve-game-2.json").entries


@pytest.mark.parametrize("command", ["arena greedy random --journal games", "suggest game.toml"])
def test_out_of_memory_is_a_short_message_and_no_forfeit(run, folder, monkeypatch, command):
    monkeypatch.setattr(Greedy, "choose", lambda *_: bytes(2**60))
    monkeypatch.setattr(kingsolve, "suggest_plan", lambda *_, **__: bytes(2**60))
    assert run(*command.split()) == (2, "", "Error: out of memory\n")


def test_ctrl_c_during_the_imports():
    code = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, on: event == "import" and on[0] == "pydantic" and signal.raise_signal(2))
runpy.run_module("kingsolve", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, "", "Interrupted.")


@pytest.mark.parametrize("moment", ["starting", "playing", "killed"])
def test_workers_end_with_the_command_and_without_a_word(folder, moment):
    def has_come():
        if moment == "starting":  # the tracker of resources, and both workers
            return len(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()) == 3
        return os.path.exists("games") and Path("games").read_bytes().count(b"\n") > 2

    Path("out.csv").write_text("old")
    command = "arena random random --games 100000 --jobs 2 --journal games --output out.csv --force"
    with subprocess.Popen(
        [*KINGSOLVE, *command.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while process.poll() is None and not has_come():
                time.sleep(0.05)
            if moment == "killed":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGINT)
            _, err = process.communicate(timeout=60)  # a worker that lived on would hold the pipes open
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert moment == "killed" or (process.returncode == 130 and is_short(err))
    assert Path("out.csv").read_text() == "old"
