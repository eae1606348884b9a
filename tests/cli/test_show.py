import io
import sys

import pytest

import kingsolve
from tests.game.games import ANSWERS, EXAMPLE

PLAN = ANSWERS["example.toml"]["score"]["plan"]
ROW = "[t4]-#R@R-[l5]"


def test_show_prints_the_board_and_writes_the_picture(run, file, tmp_path):
    assert ROW in run("show", EXAMPLE).out
    result = run("show", EXAMPLE, "--plan", file(PLAN), "--svg", tmp_path / "a.svg")
    assert result.status == 0 and "t2>1" in result.out and "4: 1a" in result.out
    assert (tmp_path / "a.svg").read_text() == kingsolve.to_svg(EXAMPLE, PLAN)


def test_show_reads_notation_from_standard_input(run, monkeypatch):
    lines = b"2a fly A4 load 2 textiles funds\n1a fly A3 funds\n1b fly A2 funds\n2b fly A4 funds\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines)))
    assert "t>14" in run("show", EXAMPLE, "--plan", "-").out


def test_an_illegal_plan_is_not_drawn(run, file, tmp_path):
    plan = file(PLAN | {"turns": PLAN["turns"][::-1]})
    result = run("show", EXAMPLE, "--plan", plan, "--svg", tmp_path / "a.svg")
    assert (result.status, result.out) == (1, "") and "Illegal: turn 1" in result.err
    assert not (tmp_path / "a.svg").exists()


@pytest.mark.parametrize(
    ("terminal", "no_color", "flags", "coloured"),
    [
        (False, "", [], False),
        (True, "", [], True),
        (True, "1", [], False),
        (True, "", ["--no-color"], False),
        (False, "1", ["--color"], True),
    ],
)
def test_colour(run, monkeypatch, terminal, no_color, flags, coloured):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    assert ("\x1b[" in run("show", EXAMPLE, *flags).out) == coloured


@pytest.mark.parametrize(
    "command", [("solve", "--engine", "search"), ("suggest", "--work", 2000, "--level", 1)]
)
def test_the_solvers_draw_their_answer(run, tmp_path, command):
    result = run(*command, EXAMPLE, "--player", "Blue", "--json", "--svg", tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text() == kingsolve.to_svg(EXAMPLE, result.json)
    for name in ("a.png", "no/a.svg"):
        refused = run(*command, EXAMPLE, "--svg", tmp_path / name)
        assert (refused.status, refused.out) == (2, "") and "--svg" in refused.err


def test_apply_and_play_show_the_board(run, monkeypatch, tmp_path):
    assert ROW in run("apply", EXAMPLE, "--show").out and ROW not in run("apply", EXAMPLE).out
    assert run("apply", EXAMPLE, "--show", "--json").json["round"] == 2
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO("show\n"))
    assert run("play", "--opponent", "random", "--seed", 1).out.count("f3 factory, stock") == 2
