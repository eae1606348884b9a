import io
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.game.games import EXAMPLE
from tests.notation.test_notation import BEST

LINES = BEST.split("\n")


@pytest.fixture
def play(run, monkeypatch):
    def typed(*lines, options=()):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return run("puzzle", "play", EXAMPLE, *options)

    return typed


def test_a_slip_is_reviewed_undone_and_put_right(play):
    result = play(*LINES[:3], "B2 funds", "better", "undo", LINES[3])
    assert (result.status, result.err) == (0, "")
    told = ("Played 4. 1a fly B2, funds", "Turn 4 lost", "from turn 4 on", "Taken back", "Solved: 56")
    places = [result.out.index(words) for words in told]
    assert places == sorted(places)


def test_every_command_and_mistake_has_an_answer(play):
    answers = {
        "help": "restart",
        "hint": "Hint 1 of",
        "show": "Prices",
        "links": "Links",
        "": "Turn 1 of 4",
        "plan": "No turn is over",
        "undo": "nothing to take back",
        "better": "Finish the round first",
        "solution": "4. ",
        "hint 2": "takes nothing after it",
        "flu B2": "did you mean 'fly'",
        "\x1b[2J": "\\x1b",
        "A4 load 9": "Possible there",
        "A4 load": "this could be",
        "A4 load all": "its next step",
        "restart": "Taken back",
    }
    result = play(*answers)
    assert result.status == 1 and "\x1b" not in result.out
    for words, screen in zip(answers.values(), result.out.split("\n> ")[1:], strict=False):
        assert words in screen
    assert result.out.count("\n> ") == len(answers) + 1


def test_leaving_prints_the_turns_so_that_they_can_be_pasted_in(play):
    kept = play(*LINES[:3], "undo", "quit").out.partition("when you go on:\n")[2].splitlines()
    assert len(kept) == 2 and "Solved: 56" in play(*kept, *LINES[2:]).out


def test_the_picture_follows_the_play(play, tmp_path):
    pictures = set()
    for lines in ((), LINES[:1], (LINES[0], "D4"), LINES):
        play(*lines, "quit", options=("--svg", tmp_path / "board.svg"))
        pictures.add(ElementTree.tostring(ElementTree.parse(tmp_path / "board.svg").getroot()))
    assert len(pictures) == 4


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_in_a_terminal():
    ours, theirs = os.openpty()

    def until(end):
        screen = b""
        while end not in screen:
            screen += os.read(ours, 4096)
        return screen

    command = [sys.executable, "-m", "kingsolve", "puzzle", "play", str(EXAMPLE)]
    settings = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "vt100"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=settings) as process:
        os.close(theirs)
        try:
            for line in LINES:
                assert b"\x1b[0m" in until(b"> ")
                os.write(ours, line.encode() + b"\n")
            until(b"Solved: 56")
            assert process.wait(10) == 0
        finally:
            process.kill()
            os.close(ours)
