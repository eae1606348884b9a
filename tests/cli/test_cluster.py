"""``--scheduler``, on a real cluster that is started with the manual's own commands."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

import kingsolve
from kingsolve.cli import workers
from kingsolve.formats.values import read_value
from kingsolve.puzzles.positions import TEACHING
from tests.bots.own_bots import First

distributed = pytest.importorskip("distributed")

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "arena.md").read_text(encoding="utf-8").partition("## On a cluster")[2]
SHOWN = "tcp://127.0.0.1:8786"


class Mortal(First):
    """On the cluster, the first worker to reach round 3 of its second game with this bot is killed."""

    games = 0

    def __init__(self):
        Mortal.games += 1

    def choose(self, view, limits):
        if "GRAVE" in os.environ and Mortal.games == 2 and view.round == 3:
            try:
                Path(os.environ["GRAVE"]).touch(exist_ok=False)
            except FileExistsError:
                pass
            else:
                os.kill(os.getpid(), signal.SIGKILL)
        return super().choose(view, limits)


class Cluster(NamedTuple):
    address: str
    grave: Path


def shown(start):
    return re.search(rf"^{start} .*", PAGE, re.MULTILINE)[0]


@contextmanager
def running(command, folder, *more):
    settings = {
        "PYTHONPATH": str(ROOT),
        "GRAVE": str(folder / "grave"),
        "DASK_TEMPORARY_DIRECTORY": str(folder),
    }
    arguments = [sys.executable, "-m", *command.split(), *more]
    process = subprocess.Popen(arguments, cwd=folder, env=os.environ | settings, start_new_session=True)
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def scheduler_in(folder):
    note = folder / "scheduler.json"
    with running(shown("dask scheduler").replace("8786", "0"), folder, "--scheduler-file", note) as process:
        while not (note.exists() and note.read_text().endswith("}")):
            assert process.poll() is None
            time.sleep(0.05)
        yield json.loads(note.read_text())["address"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with scheduler_in(folder) as address, running(shown("dask worker").replace(SHOWN, address), folder):
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield Cluster(address, folder / "grave")


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def tasks_run(cluster):
    def count(dask_scheduler):
        return dask_scheduler.n_tasks

    with distributed.Client(cluster.address) as client:
        return client.run_on_scheduler(count)


def files_in(folder):
    return {path.relative_to(folder): path.read_text() for path in folder.rglob("*.json")}


def test_the_manuals_cluster_listens_on_this_machine_only(cluster):
    def hosts():
        import psutil

        return {each.laddr.ip for each in psutil.Process().net_connections() if each.status == "LISTEN"}

    with distributed.Client(cluster.address) as client:
        client.wait_for_workers(2, timeout=120)
        found = [client.run_on_scheduler(hosts), *client.run(hosts).values()]
    assert found == [{"127.0.0.1"}] * 3


def test_the_manuals_python_example(cluster, capsys):
    [example] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(example.replace(SHOWN, cluster.address), {})
    assert "greedy  100.0%" in capsys.readouterr().out


def test_a_worker_that_lacks_a_bot_is_an_error_and_no_forfeit(run, cluster, tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text("from tests.bots.own_bots import First")
    monkeypatch.chdir(tmp_path)
    result = run("arena", "py=only_here.First", "random", "--games", 2, "--scheduler", cluster.address)
    assert (result.status, result.out) == (2, "")
    assert "on a worker: py=only_here.First: only_here cannot be imported" in result.err


def test_a_worker_without_kingsolve_is_an_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "kingsolve.bots.fingerprint", None)
    with pytest.raises(ImportError, match="a worker lacks this kingsolve"):
        workers._task_runner("any")(b"")


def test_a_worker_with_other_code_of_the_same_version_is_an_error(run, cluster, monkeypatch):
    monkeypatch.setattr(workers, "package_digest", lambda: "edited")
    result = run("arena", "random", "random", "--games", 2, "--scheduler", cluster.address)
    assert result.status == 2 and "on a worker: kingsolve's code differs" in result.err


def test_a_worker_with_another_file_of_a_bots_name_is_an_error(run, cluster, tmp_path, monkeypatch):
    code = "class Bot:\n    def choose(self, view, limits):\n        return view.legal_moves()[{}]"
    (tmp_path / "namesake.py").write_text(code.format(0))
    (cluster.grave.parent / "namesake.py").write_text(code.format(-1))
    monkeypatch.chdir(tmp_path)
    result = run("arena", "py=namesake.Bot", "random", "--games", 2, "--scheduler", cluster.address)
    assert (result.status, result.out) == (2, "") and "on a worker: py=namesake.Bot: its code" in result.err


def test_a_worker_plays_with_the_value_that_was_sent(cluster, tmp_path, monkeypatch):
    value = read_value(None).to_dict()
    (tmp_path / "v.json").write_text(json.dumps(value))
    (cluster.grave.parent / "v.json").write_text(json.dumps(value | {"weights": {}}))
    monkeypatch.chdir(tmp_path)
    bots = ["mcts:work=300,value=v.json", "random"]
    kingsolve.arena(bots, 2, seed=1, records="alone")
    with distributed.Client(cluster.address) as client:
        kingsolve.arena(bots, 2, seed=1, records="spread", executor=client.get_executor(pure=False))
        with pytest.raises(kingsolve.BadInput, match=r"^executor: .*pass client\.get_executor"):
            kingsolve.arena(bots, 2, executor=client)
    assert files_in(tmp_path / "alone") == files_in(tmp_path / "spread")


def test_a_worker_killed_in_mid_game_loses_and_doubles_none(run, cluster, tmp_path):
    match = ("arena", f"py={__name__}.Mortal:work=1", "random", "--games", 10, "--seed", 2, "--json")
    alone = run(*match, "--records", tmp_path / "alone")
    assert not cluster.grave.exists()
    kept = ("--records", tmp_path / "spread", "--journal", tmp_path / "journal")
    spread = run(*match, *kept, "--scheduler", cluster.address)
    assert cluster.grave.exists()
    games = [json.loads(line)["game"] for line in (tmp_path / "journal").read_text().splitlines()[1:]]
    assert sorted(games) == list(range(10))
    assert files_in(tmp_path / "alone") == files_in(tmp_path / "spread")
    figures = [[(bot["wins"], bot["mean_score"]) for bot in each.json["bots"]] for each in (alone, spread)]
    assert (figures[0], spread.json["forfeits"]) == (figures[1], [])


@pytest.mark.parametrize(
    ("command", "more"), [("arena", ["--records", "games"]), ("fit", []), ("puzzle generate", [])]
)
def test_the_manuals_commands_write_what_a_single_process_does(
    run, file, cluster, tmp_path, monkeypatch, command, more
):
    file(TEACHING[1], "my-map.json")
    line = shown(f"kingsolve {command}").replace(SHOWN, cluster.address).replace("my-map", "../my-map")
    words = line.split()[1:]
    before = tasks_run(cluster)
    for place, arguments in (("alone", words[:-2]), ("spread", words)):
        (tmp_path / place).mkdir()
        monkeypatch.chdir(tmp_path / place)
        result = run(*arguments, *more)
        assert result.status == 0 and "Traceback" not in result.err
    assert files_in(tmp_path / "alone") == files_in(tmp_path / "spread") != {}
    assert tasks_run(cluster) >= before + 4


def test_a_scheduler_that_is_lost_is_an_error(run, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "TIMEOUT", 2.0)
    with ExitStack() as scheduler:
        address = scheduler.enter_context(scheduler_in(tmp_path))
        submit = workers._Cluster.submit

        def submit_and_lose(*arguments):
            future = submit(*arguments)
            scheduler.close()
            return future

        monkeypatch.setattr(workers._Cluster, "submit", submit_and_lose)
        result = run("arena", "random", "random", "--games", 1, "--scheduler", address)
    assert result.status == 2 and f"Waiting for a worker to join {address}" in result.err
    assert result.err.endswith(f"the connection to the scheduler at {address} was lost\n")


def test_a_scheduler_that_does_not_answer_is_named(run, monkeypatch):
    monkeypatch.setattr(workers, "TIMEOUT", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        result = run("arena", "random", "random", "--scheduler", address)
    assert result == (2, "", f"Error: --scheduler: no Dask scheduler answered at {address} in 0.2 s\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([""], "is not an address"),
        (["tcp://127.0.0.1"], "is not an address"),
        (["tcp://127.0.0.1:99999"], "is not an address"),
        (["pigeon://loft"], "is not an address"),
        (["", "--jobs", 2], "not both"),
    ],
)
def test_bad_input_is_refused_before_connecting(run, arguments, cause):
    result = run("arena", "random", "random", "--scheduler", *arguments)
    assert (result.status, result.out) == (2, "") and cause in result.err


def test_the_missing_extra_is_one_line(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    hint = "Error: --scheduler needs the extra 'dask': pip install \"kingsolve[dask]\"\n"
    assert run("arena", "random", "random", "--scheduler", "") == (2, "", hint)
