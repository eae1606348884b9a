"""The engine as a process, and the examples of its manual."""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import kingsolve
from kingsolve.adapters.engine.methods import METHODS
from kingsolve.adapters.engine.server import CHECK_SECONDS
from tests.adapters.engine_client import KINGSOLVE, Engine, request
from tests.game.games import EXAMPLE

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "engine.md").read_text(encoding="utf-8")
POSITION = kingsolve.new_game(2, 1).to_dict()
ENDLESS = request("long", "solve", position=POSITION, engine="search", best=1000, progress=True)


def answers(engine, count):
    found = {}
    while len(found) < count:
        if "id" in (message := engine.receive()):
            found[message["id"]] = message["result"]
    return found


def test_a_running_search_can_be_cancelled_and_the_end_of_input_ends_the_engine():
    with Engine() as engine:
        engine.send(ENDLESS)
        engine.send(request("queued", "suggest", position=POSITION, time_limit=1e6))
        assert engine.receive()["method"] == "progress"
        engine.send(request(1, "legal_moves", position=POSITION))
        assert list(answers(engine, 1)) == [1]
        for id in ("queued", "long"):
            engine.send(request(2, "cancel", id=id))
            found = answers(engine, 2)
            assert found[2] == {"cancelled": True} and kingsolve.check_plan(POSITION, found[id]).legal
        assert engine.communicate() == (b"", b"") and engine.returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_answers_the_running_search():
    with Engine(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler)) as engine:
        engine.send(ENDLESS)
        engine.receive()
        engine.send_signal(signal.SIGINT)
        assert "long" in answers(engine, 1) and engine.wait() == 130


def test_a_client_that_has_gone_ends_the_search_without_a_word():
    with Engine() as engine:
        engine.stdout.close()
        engine.send(ENDLESS)
        engine.stdin.close()
        assert (engine.wait(), engine.stderr.read()) == (141, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="cannot poll a pipe")
@pytest.mark.parametrize("input_ends", [True, False])
def test_a_silent_search_ends_when_the_client_has_gone(input_ends):
    with Engine() as engine:
        engine.send(request(1, "suggest", position=POSITION, time_limit=1e6))
        engine.call("version")
        engine.stdout.close()
        if input_ends:
            engine.stdin.close()
        assert (engine.wait(120), engine.stderr.read()) == (141, b"")


def test_a_client_that_only_closes_the_input_gets_its_answers():
    with Engine() as engine:
        engine.send(request(1, "suggest", position=POSITION, time_limit=3 * CHECK_SECONDS))
        engine.stdin.close()
        assert kingsolve.check_plan(POSITION, engine.receive()["result"]).legal and engine.wait() == 0


def test_only_the_protocol_reaches_the_standard_streams():
    script = """
import os, sys
from kingsolve.adapters.engine.methods import METHODS, Method
from kingsolve.cli import main
METHODS["noisy"] = Method(lambda *_: [print("Python"), os.write(1, b"native"), len(os.read(0, 9))])
sys.exit(main(["engine"]))
"""
    with Engine([sys.executable, "-c", script]) as engine:
        assert engine.call("noisy") == [None, 6, 0]
        out, err = engine.communicate()
    assert out == b"" and b"Python" in err and b"native" in err


def holds(actual, shown):
    """The manual leaves out keys, and the ends of lists."""
    if isinstance(shown, dict):
        return all(key in actual and holds(actual[key], value) for key, value in shown.items())
    if isinstance(shown, list):
        return len(actual) >= len(shown) and all(map(holds, actual, shown))
    return actual == shown


def test_the_manuals_exchanges(tmp_path):
    shutil.copy(EXAMPLE, tmp_path / "game.toml")
    said = re.findall(r"^(-->|<--) (.*)", PAGE, re.MULTILINE)
    assert len(said) > 10
    with Engine(cwd=tmp_path) as engine:
        for arrow, line in said:
            if arrow == "-->":
                engine.send(line.encode())
            else:
                shown, actual = json.loads(line), engine.receive()
                while "method" in actual and "method" not in shown:
                    actual = engine.receive()
                assert holds(actual, shown), actual


def test_the_manual_has_every_method():
    assert [name for name in METHODS if f"| `{name}` |" not in PAGE] == []


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_node_client():
    out = subprocess.check_output(["node", DOCS / "examples" / "client.mjs", *KINGSOLVE], text=True)
    score = kingsolve.suggest_plan(POSITION, work=20000).score
    assert (
        f"Legal: true, score {score}\n" in out and "seat 1 is to move" in out and "Error 1: steps[0]" in out
    )
    assert int(re.search(r"Solved: score (\d+)", out)[1]) >= score
