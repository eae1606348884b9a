"""Time to a proof over tests/cases/table, on one thread: python -m tests.benchmarks.proof_times

Each solve has a fresh process, so that the peak memory is its own. The time runs from the loaded position
to the answer, without imports. Progress goes to standard error, and Markdown tables to standard output.
"""

import argparse
import importlib
import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from statistics import median

import kingsolve
from tests.rules.known_cases import CASES

from .markdown import print_table
from .overruns import print_overruns

ENGINES = ("search", "cpsat")
ALONE = "cpsat, help off"


@dataclass(frozen=True)
class Run:
    position: str
    players: int
    round: int
    character: str
    objective: str
    solver: str
    value: int
    bound: int
    proved: bool
    seconds: float
    mebibytes: float


def solve(path, objective, solver, cap):
    if solver != "search":
        importlib.import_module("kingsolve.best_round.cpsat.solver")
    state = kingsolve.load(path)
    engine = "cpsat" if solver == ALONE else solver
    solution = kingsolve.solve_round(state, objective, engine, assist=solver != ALONE, time_limit=cap)
    return Run(
        position=path.stem,
        players=len(state.players),
        round=state.round,
        character=state.players[solution.player].character or "basic",
        objective=objective,
        solver=solver,
        value=solution.value,
        bound=solution.bound,
        proved=solution.status == "optimal",
        seconds=solution.seconds,
        mebibytes=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        / 2 ** (20 if sys.platform == "darwin" else 10),
    )


def measure(paths, options):
    jobs = [(objective, engine, options.cap) for objective in ("score", "cash") for engine in ENGINES]
    jobs += [("score", ALONE, options.alone_cap)] * options.alone
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for path in paths:
            for job in jobs:
                run = pool.submit(solve, path, *job).result()
                print(f"{run.position}, {run.objective}, {run.solver}: {seconds([run])} s", file=sys.stderr)
                yield run


def seconds(runs, summary=max):
    """A solve that met the cap would have taken longer, so a figure that rests on one is marked ``>``."""
    figure = summary(run.seconds for run in runs)
    exact = figure == summary(run.seconds if run.proved else float("inf") for run in runs)
    return f"{'' if exact else '> '}{figure:.3f}"


def grouped(runs, *keys):
    groups = {}
    for run in runs:
        groups.setdefault(tuple(getattr(run, key) for key in keys), []).append(run)
    return groups


def print_summary(runs):
    rows = [
        [
            *key,
            f"{sum(run.proved for run in group)} of {len(group)}",
            seconds(group, median),
            seconds(group),
            f"{max(run.mebibytes for run in group):.0f}",
        ]
        for key, group in grouped(runs, "solver", "objective").items()
    ]
    print_table("All positions", ["Engine", "Objective", "Proved", "Median s", "Worst s", "Peak MiB"], rows)


def print_positions(runs):
    rows = []
    for key, group in grouped(runs, "position", "objective").items():
        cells = [cell for run in group for cell in (seconds([run]), f"{run.mebibytes:.0f}")]
        value = max(run.value for run in group)
        rows.append([*key, value if any(run.proved for run in group) else f"≥ {value}", *cells])
    columns = [f"`{engine}` {unit}" for engine in ENGINES for unit in ("s", "MiB")]
    print_table("By position", ["Position", "Objective", "Optimum", *columns], rows)


def print_groups(runs, key):
    rows = []
    for (name,), group in sorted(grouped(runs, key).items()):
        by_engine = grouped(group, "solver").values()
        cells = [seconds(some, summary) for some in by_engine for summary in (median, max)]
        rows.append([name, len(group) // len(ENGINES), *cells])
    columns = [f"`{engine}` {what} s" for engine in ENGINES for what in ("median", "worst")]
    print_table(f"By {key}, both objectives", [key.capitalize(), "Solves", *columns], rows)


def print_ratios(runs):
    by_job, rows, ratios = grouped(runs, "position", "objective", "solver"), [], []
    for alone in (run for run in runs if run.solver == ALONE):
        (helped,) = by_job[alone.position, "score", "cpsat"]
        ratio = "both capped"
        if helped.proved:
            ratios.append(alone.seconds / helped.seconds)
            ratio = f"{'' if alone.proved else '> '}{ratios[-1]:.1f}"
        elif alone.proved:
            ratios.append(0)
            ratio = f"< {alone.seconds / helped.seconds:.1f}"
        rows.append([alone.position, seconds([helped]), seconds([alone]), alone.value, alone.bound, ratio])
    columns = ["Position", "`cpsat` s", "Help off s", "Its value", "Its bound", "Ratio"]
    print_table("CP-SAT with the help off, `score`", columns, rows)
    if ratios:
        print(f"The median ratio is at least {median(ratios):.1f}.\n")


def contradictions(runs):
    groups = grouped(runs, "position", "objective").items()
    return [key for key, group in groups if max(r.value for r in group) > min(r.bound for r in group)]


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="only positions with this in their name")
    parser.add_argument("--cap", type=float, metavar="S", help="a time limit for the two engines")
    parser.add_argument("--alone", action="store_true", help="also time cpsat with the help off")
    parser.add_argument("--alone-cap", type=float, default=60, metavar="S", help="its time limit")
    parser.add_argument("--limits", action="store_true", help="instead, time the time limits and Ctrl-C")
    options = parser.parse_args(arguments)
    paths = sorted(path for path in (CASES / "table").iterdir() if options.only in path.stem)
    if not paths:
        parser.error(f"--only: no table case has {options.only!r} in its name")
    if options.limits:
        print_overruns(paths)
        return
    runs = list(measure(paths, options))
    helped = [run for run in runs if run.solver != ALONE]
    print_summary(runs)
    print_positions(helped)
    for key in ("players", "round", "character"):
        print_groups(helped, key)
    if options.alone:
        print_ratios(runs)
    if wrong := contradictions(runs):
        raise SystemExit(f"the engines disagree on {wrong}")


if __name__ == "__main__":
    main()
