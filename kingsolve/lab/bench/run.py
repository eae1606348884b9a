"""``benchmark``: runs the chosen measurements and collects their figures."""

import builtins
import os
import platform
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from platformdirs import user_cache_path

from kingsolve.bots.spec import BotSpec, GivenBot, parse_bot
from kingsolve.formats.read import Source, check_path
from kingsolve.game.arguments import (
    check_callback,
    check_choice,
    check_count,
    check_executor,
    check_players,
    seed_bits,
)
from kingsolve.game.errors import BadInput
from kingsolve.game.text import show
from kingsolve.lab.bench.compare import compare_runs, read_run
from kingsolve.lab.bench.engines import Effort, check_time, efforts_for, read_efforts, run_engines
from kingsolve.lab.bench.kernels import measure_kernels
from kingsolve.lab.bench.positions import (
    SAMPLE,
    SUITE,
    Positions,
    Row,
    Suite,
    checked_list,
    sample_positions,
)
from kingsolve.lab.bench.referee import LONGER, Referee
from kingsolve.lab.bench.solvers import measure_bounds, measure_simulations, signatures
from kingsolve.lab.bench.summary import TIME_SHARES, describe_referee, differences, summarize
from kingsolve.search.budget import MAX_WORK

FORMAT = "kingsolve-bench/1"
SEARCHES = ("expectimax", "mcts", "best")
SOLVERS = ("search", "cpsat")
PARTS = ("kernels", "threads", "signature", *SEARCHES, *SOLVERS)
SECONDS = 0.25

_MAX_REPEATS = 1000
_WORK_PER_SECOND = 1_600_000  # roughly, of one core; it only sizes the referee's budget
_LEAST_REFEREE_WORK = 100_000
_TRIAL_SHARE = 0.06  # one trial of a kernel's loop, as a fraction of the run's seconds


def benchmark(
    positions: Positions = (),
    *,
    engines: Sequence[GivenBot] = (),
    sample: int | None = None,
    seed: int = 0,
    seconds: float = SECONDS,
    times: Sequence[float] | None = None,
    work: Sequence[int] | None = None,
    depths: Sequence[int] | None = None,
    repeats: int = 1,
    referee_work: int | None = None,
    cache: bool | str | os.PathLike[str] = True,
    executor: Executor | None = None,
    only: Collection[str] | None = None,
    players: int = 4,
    map: Source | None = None,
    edition: Source | None = None,
    compare: Source | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Row:
    """Measure the searches' depth and quality against time, and the kernels' speed.

    Args:
        positions: Names in the suite, paths, dicts or states: in a list, or in a dict by name, as
            ``sample_positions`` gives them.
        engines: Bots as ``arena`` takes them. One that names its own time or work is measured at that alone.
        sample: Add this many positions from played games. By default 10, if there are no ``positions``.
        seed: The seed of the sample and of the engines.
        seconds: The time of the longest search, at most 3,600. It also limits a search to a depth.
        times: The time limits. By default a 64th, a 16th, a quarter and all of ``seconds``.
        work: Limits of work instead.
        depths: Depths in turns instead.
        repeats: Searches of each position at each budget, with different seeds.
        referee_work: The referee's budget. By default about 8 times the largest that it judges.
        cache: The folder for the referee's verdicts. True is your cache folder, and False keeps none.
        executor: Lets the referee work in parallel, once the engines have been timed.
        only: The parts to measure. By default all of them or, with ``engines``, only those.
        players: The number of players, 2 to 7, for the kernels' figures.
        map: The map for the kernels' figures, the sample and the suite: a bundled name, a path or a dict.
        edition: The edition for them, given likewise.
        compare: An earlier result, or the path of its JSON, to compare with.
        on_progress: Called with the number of measurements done and their total.

    Returns:
        The figures, as ``kingsolve bench --json`` prints them.

    Raises:
        BadInput: An argument is invalid, or a position has nothing to decide.
    """
    seconds, players, seed = check_time("seconds", seconds), check_players(players), seed_bits(seed)
    repeats, parts = check_count("repeats", repeats, _MAX_REPEATS), chosen_parts(only, engines)
    check_callback("on_progress", on_progress)
    check_executor(executor)
    efforts = read_efforts(times, work, depths) or [Effort("seconds", seconds * s) for s in TIME_SHARES]
    searches = [part for part in SEARCHES if part in parts and (only or not depths or part != "best")]
    bots = _named([*engines, *searches], efforts)
    referee = _referee(bots, efforts, seconds, referee_work, cache)
    earlier = None if compare is None else read_run(compare)
    suite, solvers = Suite(map, edition), [part for part in SOLVERS if part in parts]
    first, cases = suite.case(next(iter(SUITE))), suite.chosen(positions)
    if sample is not None or (not cases and (bots or solvers)):
        count = SAMPLE if sample is None else sample
        cases += suite.chosen(sample_positions(count, seed=seed, map=map, edition=edition))

    measures: dict[str, Callable[[], Row]] = {
        "kernels": lambda: measure_kernels(players, map, edition, min(seconds, SECONDS) * _TRIAL_SHARE),
        "threads": lambda: measure_simulations(first, seconds),
        "signature": lambda: signatures(suite.cases()),
    }
    singles = [measure for part, measure in measures.items() if part in parts]
    report = _reporter(len(singles) + len(cases) * (1 + bool(bots)), on_progress)
    next(report)
    figures: Row = {"format": FORMAT, **_describe_machine(), "seconds": seconds, "seed": seed}
    for measure in singles:
        figures |= measure()
        next(report)
    trials, bounds, rows = [], [], []
    for case in cases:
        trials += [run_engines(case, bots, efforts, repeats, seconds, seed)] if bots else []
        bounds += measure_bounds(case, solvers, seconds) if solvers else []
        next(report)
    choices = [[trial.choice for trial in each] for each in trials]
    judged = (executor.map if executor else builtins.map)(referee.judge, cases, choices)
    for each, verdicts in zip(trials, judged, strict=True):
        rows += [trial.row | verdict for trial, verdict in zip(each, verdicts, strict=True)]
        next(report)

    figures |= {
        "suite_digest": first.to_dict()["digest"],
        "positions": [case.to_dict() for case in cases],
        "skipped": suite.skipped,
        "referee": describe_referee(rows) if rows else None,
        "summary": summarize(rows),
        "differences": differences(rows),
        "depth_vs_time": rows,
        "bound_vs_time": bounds,
    }
    return figures | ({"comparison": compare_runs(earlier, read_run(figures))} if earlier else {})


def chosen_parts(only: Collection[str] | None, engines: Sequence[GivenBot]) -> Sequence[str]:
    if isinstance(engines, str) or not isinstance(engines, Sequence):
        raise BadInput(f"engines: must be a list, not {show(engines)}")
    parts = checked_list(
        "only", only, lambda part: check_choice("only", part, "a part of the benchmark", PARTS)
    )
    return parts or (() if engines else PARTS)


def _named(engines: Sequence[GivenBot], efforts: Sequence[Effort]) -> list[BotSpec]:
    """The engines with different names, since rows are grouped by name."""
    bots, seen = [], Counter[str]()
    for bot in map(parse_bot, engines):
        if efforts[0].unit == "depth":
            bot.with_depth(1)  # raises now for a bot that takes no depth
        seen[bot.name] += 1
        bots.append(replace(bot, name=f"{bot.name} ({seen[bot.name]})") if seen[bot.name] > 1 else bot)
    return bots


def _referee(
    bots: Sequence[BotSpec],
    efforts: Sequence[Effort],
    seconds: float,
    work: int | None,
    cache: bool | str | os.PathLike[str],
) -> Referee:
    if work is None:
        budgets = [
            budget if unit == "work" else _WORK_PER_SECOND * (budget if unit == "seconds" else seconds)
            for bot in bots
            for unit, budget in efforts_for(bot, efforts)
        ]
        work = min(MAX_WORK, max(_LEAST_REFEREE_WORK, round(LONGER * max(budgets, default=0))))
    if isinstance(cache, bool):
        folder = user_cache_path("kingsolve") if cache else None
    else:
        check_path("cache", cache)
        folder = Path(cache)
    return Referee(check_count("referee_work", work, MAX_WORK), folder)


def _reporter(total: int, on_progress: Callable[[int, int], None] | None) -> Iterator[None]:
    for done in range(total + 1):
        yield on_progress(done, total) if on_progress else None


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
