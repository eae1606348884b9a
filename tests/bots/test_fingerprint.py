"""Journals and workers know a bot by its content."""

import importlib
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

import kingsolve
from kingsolve import BadInput, arena
from kingsolve.formats.values import read_value

SAMPLES = Path(__file__).parents[1] / "released" / "samples"
VALUE = read_value("fitted-1").to_dict()
SEARCHER = ["mcts:work=300,value=v.json", "random"]
MINE = ["py=mine.bot.Bot", "random"]
FILES = {
    "mine/__init__.py": "",
    "mine/bot.py": """
import json, random
import shared

PLACE = 0
CACHE, DICE = {}, random.Random()

class Bot(shared.Base):
    made = 0

    def __init__(self):
        Bot.made += 1
        with open("weights.json") as file:
            self.weights = json.load(file)

    def choose(self, view, limits):
        from .parts import late

        CACHE[view.key] = DICE.random()
        return view.legal_moves()[PLACE + self.shift() + late.SHIFT]
""",
    "mine/parts/late.py": "from deep import SHIFT",
    "deep.py": "SHIFT = 0",
    "shared.py": "class Base:\n    def shift(self):\n        return 0",
    "weights.json": "[0]",
    "v.json": json.dumps(VALUE),
}
NOTEBOOK = """
import dataclasses, enum, functools, typing
import numpy as np
import kingsolve.typing

DEPTH = 0
WEIGHTS = {"build": np.array([1.0])}

class Mood(enum.Enum):
    CALM = 1

class Pair(typing.NamedTuple):
    first: int

@functools.cache
def place(extra=0):
    return Pair(DEPTH + extra).first

def factory(shift):
    @dataclasses.dataclass
    class Bot(kingsolve.typing.Bot):
        scale = 1

        @property
        def weight(self):
            return WEIGHTS["build"] * self.scale * Mood.CALM.value

        def choose(self, view, limits):
            return view.legal_moves()[place() + shift if view.phase in {"turn", "upkeep"} else 0]

    return Bot

Bot = factory(0)
"""


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def restart():
    """Forget the user's modules, as a new process would."""
    for name in list(sys.modules):
        if name.partition(".")[0] in ("mine", "deep", "shared"):
            del sys.modules[name]
    importlib.invalidate_caches()


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    yield
    restart()


def resume(bots, games=1, **more):
    match = arena(bots, games, seed=1, journal="journal", **more)
    assert match.to_dict()["forfeits"] == []
    return match.bots[0].mean_score


def refuses(bots, words):
    before = Path("journal").read_bytes()
    with pytest.raises(BadInput, match=words):
        resume(bots, 2)
    return Path("journal").read_bytes() == before


def from_cell(text):
    scope = {"__name__": "__main__"}
    exec(text, scope)
    return [scope["Bot"], "random"]


def test_a_value_counts_by_its_weights():
    first = resume(SEARCHER)
    Path("v.json").write_text(json.dumps(VALUE | {"name": "renamed"}, indent=2))
    assert resume(SEARCHER) == first
    Path("v.json").write_text(json.dumps(VALUE | {"weights": {}}))
    assert refuses(SEARCHER, "played with another value")
    assert resume(SEARCHER, trust_journal=True) == first != arena(SEARCHER, 1, seed=1).bots[0].mean_score


def test_records_of_a_bot_with_another_value_are_another_matchs():
    for _ in range(2):
        arena(SEARCHER, 2, seed=1, records="games")
    Path("v.json").write_text(json.dumps(VALUE | {"weights": {}}))
    with pytest.raises(BadInput, match="not a game of this match"):
        arena(SEARCHER, 2, seed=1, records="games")


def test_a_value_is_read_once_for_a_match():
    def spoil(match):
        Path("v.json").write_text(json.dumps(VALUE | {"weights": {}}))

    assert arena(SEARCHER, 2, seed=1).bots[0].mean_score == resume(SEARCHER, 2, on_progress=spoil)


@pytest.mark.parametrize("name", ["mine/bot.py", "shared.py", "deep.py", "weights.json"])
def test_a_change_in_any_file_of_a_bot_is_noticed(name):
    resume(MINE)
    edit(name, "0", "-1")
    restart()
    assert refuses(MINE, "played with other code or data")


def test_a_data_file_that_changed_in_mid_match_is_noticed_on_resuming():
    resume(MINE, on_progress=lambda match: edit("weights.json", "0", "1"))
    assert refuses(MINE, "other code or data")


def test_a_bots_comments_caches_and_counters_do_not_count():
    resume(MINE, 1)
    resume(MINE, 2)
    edit("mine/bot.py", "PLACE = 0", "# the first\nPLACE = 0")
    command = [sys.executable, "-m", "kingsolve", "arena", *MINE, "--games", "3", "--journal", "journal"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert len(Path("journal").read_text().splitlines()) == 4


def test_games_of_a_module_that_was_edited_after_its_import_are_not_the_new_codes():
    importlib.import_module("mine.bot")
    edit("mine/bot.py", "PLACE = 0", "PLACE = -1")
    resume(MINE)
    restart()
    assert refuses(MINE, "other code")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("DEPTH = 0", "DEPTH = -1"),
        ("[1.0]", "[2.0]"),
        ("extra=0", "extra=-1"),
        ("DEPTH + extra", "DEPTH - extra"),
        ("scale = 1", "scale = 2"),
        ("CALM = 1", "CALM = 2"),
        ("factory(0)", "factory(-1)"),
    ],
)
def test_a_class_without_a_file_counts_by_what_it_refers_to(old, new):
    first = resume(from_cell(NOTEBOOK))
    assert resume(from_cell(NOTEBOOK + "games = 200")) == first
    assert refuses(from_cell(NOTEBOOK.replace(old, new)), "other code or data")


@pytest.mark.parametrize("statement", ["import deep", "from mine.parts import late"])
def test_a_class_without_a_file_counts_by_the_modules_that_its_methods_import(statement):
    cell = f"class Bot:\n def choose(self, view, limits):\n  {statement}\n  return view.legal_moves()[0]"
    first = resume(from_cell(cell))
    assert resume(from_cell(cell)) == first
    edit("deep.py", "0", "-1")
    restart()
    assert refuses(from_cell(cell), "other code or data")


def test_a_class_that_is_sent_by_value_keeps_its_code():
    cloudpickle = pytest.importorskip("cloudpickle")
    from kingsolve.bots.spec import parse_bot

    entrant = parse_bot(from_cell(NOTEBOOK.replace("@functools.cache", ""))[0])
    script = "import pickle, sys; entrant, code = pickle.load(sys.stdin.buffer); entrant.check_code(code)"
    subprocess.run(
        [sys.executable, "-c", script], input=cloudpickle.dumps((entrant, entrant.code())), check=True
    )


def test_a_worker_plays_only_the_code_that_was_entered():
    alone = arena(MINE, 2, seed=1).bots[0].mean_score
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert arena(MINE, 2, seed=1, executor=pool).bots[0].mean_score == alone
        sys.modules["mine.bot"].PLACE = -1
        with pytest.raises(BadInput, match=r"on a worker: py=mine\.bot\.Bot: its code"):
            arena(MINE, 2, executor=pool)
        edit("deep.py", "0", "-1")  # the worker keeps the module that it has imported
        restart()
        with pytest.raises(BadInput, match="on a worker"):
            arena(MINE, 2, executor=pool)


def test_a_module_that_changes_before_its_first_import_ends_the_match():
    edit("mine/bot.py", "Bot.made += 1", 'with open("deep.py", "w") as file: file.write("SHIFT = -1")')
    with pytest.raises(BadInput, match="differs from the one that was entered"):
        resume(MINE)
    assert len(Path("journal").read_text().splitlines()) == 1


@pytest.mark.parametrize(
    ("bot", "file", "old", "new", "words"),
    [
        ("mcts:work=100", "builtin.py", "seed=limits.seed", "seed=0", "another version or build"),
        ("random", "builtin.py", "(limits.seed)", "(0)", "plays game 0 differently"),
        ("random", "builtin.py", "seed=limits.seed", "seed=0", None),
    ],
)
def test_a_change_in_kingsolve_is_noticed_unless_the_bots_are_frozen(bot, file, old, new, words):
    resume([bot, "random"])
    shutil.copytree(Path(kingsolve.__file__).parent, "kingsolve")
    edit(f"kingsolve/bots/{file}", old, new)
    command = [
        sys.executable,
        "-m",
        "kingsolve",
        "arena",
        bot,
        "random",
        "--games",
        "2",
        "--journal",
        "journal",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, (words or "") in done.stderr) == (2 if words else 0, True)


def test_a_journal_without_fingerprints_needs_trust_for_a_bot_that_may_have_changed():
    text = (SAMPLES / "journal.jsonl").read_text().replace('"greedy"', '"mcts"', 1)
    Path("journal").write_text(text)
    settings = {"map": SAMPLES / "map.json", "standard": True, "journal": "journal"}
    with pytest.raises(BadInput, match=r"does not record which code.*--trust-journal"):
        arena(["mcts", "random"], 1, **settings)
    assert arena(["mcts", "random"], 1, trust_journal=True, **settings).bots[0].mean_score == 179
    assert Path("journal").read_text() == text
