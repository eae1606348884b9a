"""A name stays text wherever it goes."""

import csv
import io
import json
import re
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

import kingsolve
from kingsolve.formats.write import dumps_csv
from kingsolve.game.text import plain
from kingsolve.puzzles.collection import BUNDLED
from tests.formats import samples
from tests.game.games import EXAMPLE

NAMES = [
    "<script>]]>&amp;",
    "=1+1;@a",
    "[bold]{0}%s$x^$",
    "\"a\", 'b' \\n # / c",
    "\ufffe\uffff",
    "東京\u3000都\xa0e\u0301\u200d",
    "W" * 199,
]
CODES = "\x1b[2J\x9b\x07\r\u202e"


class Rude:
    def choose(self, view, limits):
        raise RuntimeError(CODES + "\ud800")


@pytest.fixture
def say(run, tmp_path, monkeypatch):
    """Runs a command, which may not pass an escape code on."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def command(*arguments, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        result = run(*arguments)
        assert result.status == status, result.err
        assert not re.search("[\x1b\x9b\x07\r\u202e]", result.out + result.err)
        return result

    return command


def words_in(picture):
    root = ElementTree.parse(picture).getroot()
    assert not [node for node in root.iter() if node.tag.endswith("script")]
    return "".join(root.itertext())


def formulas_in(text):
    rows = (row for mark in ",;" for row in csv.reader(text.splitlines(), delimiter=mark))
    return [cell for row in rows for cell in row if re.match(r"\s*([=+@]|-(?![\d.]+$))", cell)]


@pytest.mark.parametrize("name", NAMES, ids=range(len(NAMES)))
def test_as_a_player_a_city_a_card_a_map_and_an_edition(say, file, name):
    keys = kingsolve.load(EXAMPLE).to_dict()
    text = json.dumps(keys)
    for mark, old in enumerate(("Red", "Camden", "2b", "1b", "Three towns", "reconstructed-1")):
        text = text.replace(json.dumps(old), json.dumps(f"{name}{mark}"))
    game = file(keys := json.loads(text))
    assert plain(name) in say("show", game).out
    solve = ("solve", game, "--engine", "search")
    best = say(*solve, "--json", "--notation", "--svg", "plan.svg").json
    assert f"{name}1" in [step.get("to") for turn in best["turns"] for step in turn["steps"]]
    assert plain(name)[:5] in words_in("plan.svg")
    Path("plan.txt").write_text(say(*solve, "--notation").out, encoding="utf-8")
    assert say("check", game, "plan.txt", "--json").json["value"] == best["value"]
    say("apply", game, "--plan", "plan.txt", "--show", "--output", "next.toml")
    assert kingsolve.load("next.toml").players[0].name == f"{name}0"
    say("puzzle", "hint", game, "--level", 4)
    say("puzzle", "play", game, "--svg", "plan.svg", typed="links\n" + best["notation"])
    parts = ("--map", file(keys["map"], "map.json"), "--edition", file(keys["edition"], "edition.json"))
    template = say("new", "--players", 2, "--template", "position", *parts).out
    assert f"{name}1" in kingsolve.load(tomllib.loads(template)).cities
    say("play", "--opponent", "random", *parts, typed=f"links\n{name}\nfly {name}\n")
    say("validate", "kingsolve-game-1.json")
    say("bench", game, "--only", "mcts", "--seconds", 0.002, *parts, "--output", "bench.csv")
    assert formulas_in(Path("bench.csv").read_text(encoding="utf-8")) == []


@pytest.mark.parametrize("name", NAMES[:3], ids=range(3))
def test_as_a_puzzles_id_and_theme(say, file, name):
    keys = json.loads((BUNDLED / "6hgsyx.json").read_text())
    keys["puzzle"] |= {"id": name, "themes": [name]}
    puzzle = file(keys)
    assert say("puzzle", "list", "--folder", ".").out.count(name) == 1  # the theme is not proved
    for verb in ("show", "hint", "solve"):
        say("puzzle", verb, puzzle, "--svg", "puzzle.svg")
        words_in("puzzle.svg")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a file's name")
@pytest.mark.filterwarnings("error::UserWarning")
def test_as_a_files_name(say):
    name = f"=<b>;=$^${{0}}%s東\uffff{CODES}\udcff.json"
    kingsolve.save(EXAMPLE, name)
    say("validate", name)
    say("puzzle", "solve", name, "--svg", "puzzle.svg")
    words_in("puzzle.svg")
    bench = ("bench", name, "--only", "mcts", "--seconds", 0.002)
    say(*bench, "--output", "bench.csv", "--output", "bench.json", "--plots", "plots")
    say(*bench, "--compare", "bench.json")
    assert formulas_in(Path("bench.csv").read_text(encoding="utf-8")) == []
    say("fit", f"v{name}", "--games", 1, "--generations", 1, "--players", 2)
    say("arena", f"mcts:work=1,value=v{name}", "random", "--games", 1, "--output", "a.csv", "--records", "r")
    assert formulas_in(Path("a.csv").read_text(encoding="utf-8")) == []
    say("validate", *Path("r").iterdir())


def test_as_a_bots_exception_and_from_the_journal(say):
    bot = f"py={__name__}.Rude"
    for _ in range(2):
        assert (
            plain(CODES) in say("arena", bot, "random", "--games", 1, "--journal", "j", "--records", "r").out
        )
    say("play", "--opponent", bot, "--seed", 1, typed="place K6\n", status=2)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a file's name")
def test_as_a_path_in_a_template(say, file):
    map = file(kingsolve.load(EXAMPLE).map.to_dict(), f"{CODES}\x7f.json")
    template = say("new", "--players", 2, "--template", "position", "--map", map).out
    assert tomllib.loads(template)["map"] == str(map)


def test_as_typed_input(say):
    typed = "".join(f"{verb}{CODES[:6]}{{0}}%s\0\n" for verb in ("", "place ", "save ", "save ~", "2b fly "))
    said = say("play", "--opponent", "random", typed=typed + "save -my game.json\n").out
    assert "kingsolve play './-my game.json'" in said
    say("puzzle", "play", "6hgsyx", typed=typed, status=1)


@pytest.mark.parametrize(
    "command",
    [
        *("{}", "new --players 2 --map {}", "new --players 2 --characters {},{}", "validate {}", "schema {}"),
        *("show GAME --plan {}", "show GAME --svg {}/a.svg", "check GAME {}", "solve GAME --player {}"),
        *("solve GAME --weight {}=1", "suggest --value {}", "apply GAME {}", "play --opponent {}"),
        *("puzzle show {}", "puzzle list --theme {}", "puzzle prove {}", "arena random mcts:{}=1"),
        *(
            "arena random py={}.Bot",
            "arena random random --journal {}/a",
            "bench --only {}",
            "fit a.json --name {}",
        ),
    ],
)
def test_as_an_argument(say, command):
    say(*(EXAMPLE if word == "GAME" else word.replace("{}", CODES) for word in command.split()), status=2)


def test_csv_marks_text_that_would_run_and_leaves_numbers():
    row = {"a": "=1", "b": " -1", "c": -1, "d": "x;@y", "e": "\t+1", "f": "\uff1d1", "g": "a=b"}
    assert dumps_csv([row]) == "a,b,c,d,e,f,g\n'=1,' -1,-1,x;'@y,\\t+1,'\uff1d1,a=b\n"


@pytest.mark.parametrize(("name", "places"), [("東京都", 6), ("Zoe\u0308", 3)])
def test_a_plans_cash_lines_up_under_any_name(name, places):
    def first_line(name):
        state = kingsolve.load(samples.changed(samples.EXAMPLE, {"players.0.name": name}))
        return str(kingsolve.solve_round(state, engine="search")).split("\n")[0].removeprefix(name)

    assert first_line(name) == first_line("x" * places)
