"""``benchmark``: runs the chosen measurements and collects their figures."""

import os
import platform
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from importlib import metadata
from numbers import Real
from pathlib import Path

from kingsolve.formats.read import Source
from kingsolve.game.arguments import check_callback, check_players
from kingsolve.game.errors import BadInput
from kingsolve.game.state import State
from kingsolve.game.text import show, unknown
from kingsolve.lab.bench.compare import compare_runs, read_run
from kingsolve.lab.bench.kernels import measure_kernels
from kingsolve.lab.bench.positions import SUITE, Case, Row, Suite
from kingsolve.lab.bench.solvers import measure_bounds, measure_depths, measure_simulations, signatures

FORMAT = "kingsolve-bench/1"
PARTS = ("kernels", "threads", "signature", "expectimax", "mcts", "search", "cpsat")
SECONDS = 0.25
MAX_SECONDS = 3600

_TRIAL_SHARE = 0.06  # one trial of a kernel's loop, as a fraction of the run's seconds


def benchmark(
    positions: Sequence[State | Source] = (),
    *,
    seconds: float = SECONDS,
    only: Collection[str] = PARTS,
    players: int = 4,
    map: Source | None = None,
    edition: Source | None = None,
    compare: Source | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Row:
    """Measure the kernels' speed, and the searches' depth and quality against time.

    Args:
        positions: Names in the suite, paths, dicts or states. By default the whole suite.
        seconds: The time of one search, at most 3,600.
        only: The parts to measure. By default all of them.
        players: The number of players, 2 to 7, for the kernels' figures.
        map: The map for the kernels' figures and the suite: a bundled name, a path or a dict.
        edition: The edition for them, given likewise.
        compare: An earlier result, or the path of its JSON, to compare with.
        on_progress: Called with the number of measurements done and their total.

    Returns:
        The figures, as ``kingsolve bench --json`` prints them.

    Raises:
        BadInput: An argument is invalid, or a position has nothing to decide.
    """
    seconds, players = _check_seconds(seconds), check_players(players)
    _check_parts(only)
    check_callback("on_progress", on_progress)
    earlier = None if compare is None else read_run(compare)
    suite = Suite(map, edition)
    first = suite.case(next(iter(SUITE)))
    games = [engine for engine in ("expectimax", "mcts") if engine in only]
    rounds = [engine for engine in ("search", "cpsat") if engine in only]
    cases = suite.chosen(positions) if positions or games or rounds else []
    trial = min(seconds, SECONDS) * _TRIAL_SHARE
    parts: dict[str, Callable[[], Row]] = {
        "kernels": lambda: measure_kernels(players, map, edition, trial),
        "threads": lambda: measure_simulations(first, seconds),
        "signature": lambda: signatures(suite.cases()),
    }
    tasks: list[Callable[[], Row] | Case] = [*(parts[part] for part in parts if part in only), *cases]
    figures: Row = {"format": FORMAT, **_describe_machine(), "seconds": seconds}
    depths: list[Row] = []
    bounds: list[Row] = []
    for done, task in enumerate(tasks):
        if on_progress:
            on_progress(done, len(tasks))
        if callable(task):
            figures |= task()
        else:
            depths += measure_depths(task, games, seconds) if games else []
            bounds += measure_bounds(task, rounds, seconds) if rounds else []
    if on_progress:
        on_progress(len(tasks), len(tasks))
    figures |= {
        "suite_digest": first.to_dict()["digest"],
        "positions": [case.to_dict() for case in cases],
        "skipped": suite.skipped,
        "depth_vs_time": depths,
        "bound_vs_time": bounds,
    }
    return figures | ({"comparison": compare_runs(earlier, figures)} if earlier else {})


def _check_seconds(seconds: float) -> float:
    if isinstance(seconds, bool) or not (isinstance(seconds, Real) and 0 < seconds <= MAX_SECONDS):
        raise BadInput(f"seconds: {show(seconds)} is not a number above 0 and at most {MAX_SECONDS:,}")
    return float(seconds)


def _check_parts(only: Collection[str]) -> None:
    if isinstance(only, str) or not isinstance(only, Collection) or not len(only):
        raise BadInput(f"only: must list at least one of {', '.join(PARTS)}")
    for part in only:
        if part not in PARTS:
            raise BadInput(f"only: {unknown(part, 'a part of the benchmark', PARTS)}")


def _describe_machine() -> Row:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    system = f"{platform.system()} {platform.machine()}"
    libraries = {name: metadata.version(name) for name in ("kingsolve", "ortools", "numpy")}
    return {
        "machine": {"cpu": _processor(), "cores": cores, "system": system},
        "versions": libraries | {"python": platform.python_version()},
    }


def _processor() -> str:
    with suppress(OSError):  # on Linux, platform.processor() gives no model
        for line in Path("/proc/cpuinfo").read_text(errors="replace").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or "unknown"
