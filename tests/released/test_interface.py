"""A program that was written against a release's manual keeps working."""

import json
import subprocess
import sys

import pytest

import kingsolve

from .interface import HERE, breaks, current, released

BOT_OPTIONS = {
    "time": 60,
    "turn": 60,
    "work": 20,
    "depth": 1,
    "value": "fitted-1",
    "threads": 1,
    "level": 1,
    "without": "cpsat",
}
# Every other parameter of the engine is sent as null, which means its default.
ARGUMENTS = {
    "position": str(HERE.parent / "cases" / "example.toml"),
    "plan": "C2 funds / B2 funds / A4 funds / B2 funds",
    "steps": [],
    "work": 100,
    "engine": "search",
    "id": "none",
}


def test_names_parameters_flags_and_result_keys_are_kept():
    assert list(breaks(released("kingsolve", "command", "result"), current())) == []


@pytest.mark.parametrize(("name", "words"), released("bot").items())
def test_a_bot_takes_its_options(name, words):
    options = ",".join(f"{word}={BOT_OPTIONS[word]}" for word in words[1:])
    match = kingsolve.arena([f"{name.split()[1]}:{options}", "random"], games=1, seed=1)
    assert match.bots[0].forfeits == 0


def test_the_engine_takes_its_methods_and_parameters():
    requests = []
    for name, words in released("method").items():
        params = {key: ARGUMENTS.get(key) for key in (word.removesuffix("=") for word in words[1:])}
        requests.append({"jsonrpc": "2.0", "id": name, "method": name.split()[1], "params": params})
    command = [sys.executable, "-m", "kingsolve", "engine"]
    responses = json.loads(subprocess.check_output(command, input=json.dumps(requests) + "\n", text=True))
    assert len(responses) == len(requests)
    assert [response for response in responses if "result" not in response] == []


@pytest.mark.parametrize(
    ("new", "fault"),
    [
        ({}, "is gone"),
        ({"f()": "b=1 a * c=2"}, "no longer starts with"),
        ({"f()": "a * b=1 c=2"}, "no longer starts with"),
        ({"f()": "a b=1 * c=3"}, "has lost c=2"),
        ({"f()": "a b=1 * c=2 d"}, "now needs d"),
        ({"f()": "a=0 b=1 * c=2"}, None),
        ({"f()": "a b=1 e=0 * c=2 d=4", "g()": "* x"}, None),
    ],
)
def test_a_break_is_told_from_an_addition(new, fault):
    found = list(
        breaks({"f()": ["a", "b=1", "*", "c=2"]}, {name: text.split() for name, text in new.items()})
    )
    assert found == [] if fault is None else fault in found[0]
