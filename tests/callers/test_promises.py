"""What a program that imports kingsolve may rely on."""

import importlib.util
import inspect
import os
import pickle
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import kingsolve
from kingsolve import puzzles
from tests.game.games import EXAMPLE

PACKAGE = Path(kingsolve.__file__).parent
STATE = kingsolve.load(EXAMPLE)


@pytest.mark.skipif(not importlib.util.find_spec("mypy"), reason="needs the extra 'lint'")
def test_a_callers_script_passes_strict_mypy(tmp_path):
    shutil.copy(Path(__file__).with_name("script.py"), tmp_path)
    # No public type comes from these, and reading them is most of mypy's time.
    skipped = "ortools.*,numpy.*,networkx.*,matplotlib.*,tqdm.*"
    (tmp_path / "mypy.ini").write_text(
        f"[mypy]\n[mypy-{skipped}]\nfollow_imports = skip\nfollow_imports_for_stubs = True\n"
    )
    # On PYTHONPATH mypy treats the package as installed, and so ignores it unless it has py.typed.
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(PACKAGE.parent)}, "text": True}
    result = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "script.py"], capture_output=True, **options
    )
    assert result.returncode == 0, result.stdout
    assert int(subprocess.check_output([sys.executable, "script.py"], **options)) >= 0


def test_the_import_is_silent_and_leaves_the_process_as_it_was():
    script = """
import logging, os, random, signal, sys, threading, warnings
def settings():
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    return (
        [signal.getsignal(number) for number in signal.valid_signals()],
        [handler for logger in loggers for handler in getattr(logger, "handlers", [])],
        [name for name in logging.root.manager.loggerDict if "kingsolve" in name], logging.root.level,
        sys.excepthook, threading.excepthook, sys.stdout, sys.stderr, sys.getrecursionlimit(),
        threading.active_count(), dict(os.environ), random.getstate(), list(warnings.filters),
    )
before = settings()
import kingsolve, kingsolve.puzzles
assert settings() == before
kingsolve.solve_round(kingsolve.new_game(2, 1), engine="search", work=100)
assert "ortools" not in sys.modules
"""
    result = subprocess.run([sys.executable, "-W", "error", "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def caught(call, *arguments, **keywords):
    with pytest.raises(kingsolve.KingsolveError) as error:
        call(*arguments, **keywords)
    return error.value


def calls_with_keywords():
    plan = {"turns": [{"card": "1a"}] * 4}
    quick = {"state": STATE, "work": 100}
    return [
        (kingsolve.load, {"source": EXAMPLE}),
        (kingsolve.save, {"state": STATE, "path": "game.json"}),
        (kingsolve.new_game, {}),
        (kingsolve.edit, {"state": STATE}),
        (kingsolve.edit_player, {"state": STATE, "player": 0}),
        (kingsolve.check_plan, {"state": STATE, "plan": plan}),
        (kingsolve.to_svg, {"state": STATE}),
        (kingsolve.solve_round, quick | {"engine": "search"}),
        (kingsolve.suggest_plan, quick),
        (kingsolve.suggest_move, quick),
        (kingsolve.Mcts, {}),
        (kingsolve.Mcts().search, quick),
        (kingsolve.Expectimax, {}),
        (kingsolve.Expectimax().search, quick),
        (kingsolve.arena, {"bots": ["random", "random"], "games": 1}),
        (kingsolve.replay, {}),
        (kingsolve.review, {"game": kingsolve.GameRecord(STATE), "work": 100}),
        (kingsolve.GameRecord(STATE).at, {"round": STATE.round}),
        (kingsolve.GameRecord(STATE).play, {"step": {"do": "funds"}}),
        (kingsolve.Step.from_dict, {}),
        (puzzles.load_puzzle, {"source": STATE}),
        *((method, {}) for method in (STATE.copy().apply, STATE.view, STATE.resample, STATE.perft)),
    ]


@pytest.mark.parametrize(
    ("call", "keywords"), calls_with_keywords(), ids=lambda value: getattr(value, "__qualname__", "")
)
def test_an_argument_of_a_wrong_kind_raises_nothing_outside_the_family(call, keywords, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    strays, refused = [], 0
    for name in inspect.signature(call).parameters:
        for value in (object(), [[]], -0.5):
            try:
                call(**keywords | {name: value})
            except kingsolve.KingsolveError:
                refused += 1
            except Exception as error:
                strays.append((name, value, error))
    assert refused and strays == []


def samples():
    """An object of every public class, with the parts that they hand out."""
    progress = []
    solution = kingsolve.solve_round(STATE, engine="search", best=2, on_progress=progress.append)
    return [
        *(STATE, STATE.position, STATE.map, STATE.edition, STATE.legal_moves()[0]),
        *(solution, solution.turns[0], progress[0], progress[0].plan, kingsolve.check_plan(STATE, solution)),
        kingsolve.suggest_plan(STATE, work=5000),
        kingsolve.evaluate_plan(STATE, solution, work=5000),
        kingsolve.Mcts().search(STATE, work=2000),
        kingsolve.Expectimax().search(STATE, depth=1),
        kingsolve.arena(["random", "random"], 2, seed=1),
        kingsolve.Limits(work=5),
        kingsolve.SearchParams(tree_width=3),
        kingsolve.WhatIf(fix_cards={1: "2b"}),
        puzzles.list_puzzles()[0],
        puzzles.course()[0],
    ]


def test_every_public_object_pickles_into_another_process():
    values, puzzle = samples(), puzzles.load_puzzle(STATE)
    attempt = puzzles.Attempt(puzzle)
    first, *later = puzzle.notation.split("\n")
    flight, _, rest = first.partition(", ")
    attempt.say(flight)
    values += [puzzle.check(puzzle.solution), puzzles.Review(1, 2)]
    errors = [
        kingsolve.KingsolveError("base"),
        kingsolve.NoPlan("none in time", impossible=False),
        caught(kingsolve.load, {}),
        caught(STATE.apply, {"do": "funds"}),
        caught(kingsolve.to_svg, STATE, {"turns": [{"card": "1a"}] * 4}),
    ]
    searchers = [kingsolve.Mcts(memory=8), kingsolve.Expectimax(width=2)]
    expected = [searcher.search(STATE, work=2000, seed=1).options for searcher in searchers]
    record = kingsolve.GameRecord(STATE)
    for card in puzzle.solution.cards:
        record.play({"do": "plan", "card": card})
    values.append(kingsolve.review(record, work=500))
    exercise = kingsolve.Exercise(record, 0)
    sent = [values, errors, searchers, [puzzle, attempt], [kingsolve.Evaluator()], [record, exercise]]
    script = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer), sys.stdout.buffer)"
    back = pickle.loads(subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(sent)))

    assert back[0] == values
    for error, copy in zip(errors, back[1], strict=True):
        assert (type(copy), str(copy)) == (type(error), str(error))
    assert back[1][1].impossible is False
    assert [searcher.search(STATE, work=2000, seed=1).options for searcher in back[2]] == expected
    assert back[4][0].values(STATE) == kingsolve.Evaluator().values(STATE)
    assert back[5][0].to_dict() == record.to_dict() and back[5][1].state == exercise.state
    copy = back[3][0]
    assert (copy.notation, copy.hints, copy.explanation) == (
        puzzle.notation,
        puzzle.hints,
        puzzle.explanation,
    )
    resumed = back[3][1]
    assert resumed.in_turn and resumed.choices() == attempt.choices()
    resumed.say("\n".join([rest, *later]))
    assert copy.check(resumed.plan).solved

    public = {getattr(module, name) for module in (kingsolve, puzzles) for name in module.__all__}
    covered = {type(item) for group in sent for item in group}
    assert {kind for kind in public if isinstance(kind, type)} - covered == set()


SEARCHES = {
    "suggest_plan": lambda state, **limits: kingsolve.suggest_plan(state, seed=1, **limits),
    "search": lambda state, **limits: kingsolve.solve_round(state, engine="search", **limits),
    "cpsat": lambda state, **limits: kingsolve.solve_round(state, **limits),
    "mcts": lambda state, **limits: kingsolve.Mcts(memory=8).search(state, seed=1, **limits),
    "expectimax": lambda state, **limits: kingsolve.Expectimax().search(state, **limits),
}


def timeless(data):
    if isinstance(data, dict):
        return {key: timeless(value) for key, value in data.items() if key != "seconds"}
    return [timeless(item) for item in data] if isinstance(data, list) else data


def test_calls_from_several_threads_answer_as_they_do_alone():
    shared = kingsolve.new_game(2, seed=5)
    jobs = [(name, STATE if name == "cpsat" else shared, seat) for name in SEARCHES for seat in (0, 1)]

    def answer(job):
        name, state, seat = job
        return timeless(SEARCHES[name](state, player=seat, work=20_000).to_dict())

    with ThreadPoolExecutor(2 * len(jobs)) as pool:
        together = list(pool.map(answer, jobs * 2))
    assert together == [answer(job) for job in jobs] * 2


def is_searching(name, code):
    if name == "cpsat":
        return (Path(code.co_filename).name, code.co_name) == ("cp_model.py", "solve")
    return Path(code.co_filename).parent in (PACKAGE / "search", PACKAGE / "best_round", PACKAGE / "advice")


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_gives_the_gil_back(name):
    """With forced switches off, this thread runs during the search only if the search lets go by itself."""
    state, stop, inside = kingsolve.new_game(4, seed=1), threading.Event(), []
    SEARCHES[name](state, work=100)  # imports and files let go of it too

    def search():
        for _ in range(20):  # a proof is soon over, and a busy machine may miss it
            if not stop.is_set():
                SEARCHES[name](state, work=3_000_000, stop=stop)

    worker = threading.Thread(target=search)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        while worker.is_alive():
            if any(is_searching(name, frame.f_code) for frame in sys._current_frames().values()):
                inside.append(name)
                stop.set()
            worker.join(0.001)
    finally:
        sys.setswitchinterval(interval)
    assert inside
