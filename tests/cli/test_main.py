"""What holds for every command."""

import os
import re
import shlex
import subprocess
import sys
from contextvars import copy_context
from importlib.metadata import entry_points, version

import pytest

import kingsolve
from kingsolve.cli import main
from tests.formats.samples import EXAMPLE, changed
from tests.game.games import EXAMPLE as EXAMPLE_FILE

KINGSOLVE = [sys.executable, "-m", "kingsolve"]


def test_the_script_and_the_module_are_the_same_command():
    [script] = entry_points(group="console_scripts", name="kingsolve")
    assert script.load() is main
    assert (
        subprocess.check_output([*KINGSOLVE, "--version"], text=True) == f"kingsolve {version('kingsolve')}\n"
    )


@pytest.mark.parametrize("name", ["", *main.commands])
def test_help_shows_an_example_that_parses(run, name):
    result = run(*name.split(), "--help")
    examples = re.findall(r"^ +kingsolve (.*)", result.out.partition("Example")[2], re.MULTILINE)
    assert result.status == 0 and examples
    for example in examples:
        verb, *arguments = shlex.split(example.partition(">")[0])
        assert verb == name or not name
        copy_context().run(main.commands[verb].make_context, verb, arguments)  # it reserves the outputs


@pytest.mark.parametrize("command", [*main.commands.values(), *main.commands["puzzle"].commands.values()])
def test_every_command_argument_and_option_has_help(command):
    assert command.help
    assert [parameter.name for parameter in command.params if not parameter.help] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Usage"),
        (["sovle"], "No such command"),
        (["new"], "--players"),
        (["new", "--players", "8"], "from 2 to 7"),
        (["new", "--players", "2", "--characters", "eva,isac"], "did you mean 'isaac'"),
        (["new", "--players", "2", "--map", "atlantis"], "neither a bundled map nor a file"),
        (["new", "--players", "2", "--output", "game.txt"], "must end in .json or .toml"),
        (["bench", "--players", "1"], "from 2 to 7"),
        (["suggest", "missing.json"], "missing.json: cannot be read"),
        (["suggest", "--time-limit", "nan"], "seconds"),
        (["check", EXAMPLE_FILE, EXAMPLE_FILE], "must be 'kingsolve-plan/1'"),
        (["solve", EXAMPLE_FILE.parent], "cannot be read"),
        (["solve", EXAMPLE_FILE, "--player", "Green"], "0 (Red), 1 (Blue)"),
        (["solve", EXAMPLE_FILE, "--time-limit", "-1"], "x>0"),
        (["solve", EXAMPLE_FILE, "--threads", "0"], "--threads"),
        (["solve", EXAMPLE_FILE, "--weight", "cash"], "NAME=N"),
        (["solve", EXAMPLE_FILE, "--weight", "cash=1.5"], "not a valid integer"),
        (["solve", EXAMPLE_FILE, "--weight", "cash=1", "--weight", "cash=2"], "given twice"),
        (["solve", EXAMPLE_FILE, "--weight", "cash=1", "--objective", "cash"], "not both"),
        (["solve", EXAMPLE_FILE, "--fix-card", "first=1a"], "not a valid integer"),
    ],
)
def test_bad_usage_or_input_is_status_2_with_a_message(run, arguments, message):
    result = run(*arguments, *(["--json"] if arguments else []))
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_fault_in_a_file_is_told_by_file_and_field(run, file):
    result = run("solve", file(changed(EXAMPLE, {"players.1.trian": 2}), "table.json"))
    assert "table.json: players[1].trian: unknown key; did you mean 'train'?" in result.err


@pytest.mark.parametrize("arguments", [["solve", "\x1b[2J"], ["solve", "--\x1b[2J"], ["bench", "\x1b[2J"]])
def test_an_argument_cannot_send_an_escape_code(run, arguments):
    result = run(*arguments)
    assert result.status == 2 and "\x1b" not in result.err and r"\x1b[2J" in result.err


def test_ctrl_c_is_a_short_message_and_status_130(run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(kingsolve, "new_game", interrupt)
    result = run("new", "--players", 2)
    assert (result.status, result.out, result.err.strip()) == (130, "", "Interrupted.")


@pytest.mark.skipif(os.name == "nt", reason="pipes fail in another way on Windows")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*KINGSOLVE, "new", "--players", "2"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_output_that_cannot_be_written_is_an_error(file):
    with open(file({})) as read_only:
        done = subprocess.run([*KINGSOLVE, "new", "--players", "2"], stdout=read_only, stderr=subprocess.PIPE)
    assert done.returncode == 2 and done.stderr.startswith(b"Error: the answer cannot be written")


def test_a_name_that_the_terminal_cannot_show_is_escaped(file):
    plan = file({"turns": [{"card": card} for card in ("\u4e00", "1a", "1b", "2b")]})
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    done = subprocess.run([*KINGSOLVE, "check", EXAMPLE_FILE, plan], capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (1, b"") and rb"\u4e00" in done.stdout


def test_redirected_output_is_utf8_in_any_locale(file):
    plan = file({"turns": [{"card": card} for card in ("\u4e00", "1a", "1b", "2b")]})
    ascii = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    done = subprocess.run(
        [*KINGSOLVE, "check", EXAMPLE_FILE, plan], capture_output=True, env=os.environ | ascii
    )
    assert "\u4e00" in done.stdout.decode()
