"""How often ``kingsolve bench --compare`` is right. Run: python -m tests.benchmarks.comparisons"""

import time
from itertools import pairwise

import click

import kingsolve
from kingsolve.lab import benchmark
from kingsolve.lab.bench.compare import compare_runs, read_run


class Slowed:
    """MCTS that searches for a part of its time, and spins for the rest."""

    name = "mcts"

    def __init__(self, factor):
        self.factor = factor

    def search(self, view, *, time_limit, work, seed):
        started = time.perf_counter()
        found = kingsolve.Mcts().search(view, time_limit=time_limit / self.factor, work=work, seed=seed)
        end = started + (time.perf_counter() - started) * self.factor
        while time.perf_counter() < end:
            pass
        return found


def claims(before, now):
    rows = compare_runs(read_run(before), read_run(now))["figures"]
    return [f"{row['figure']} {row['change']}" for row in rows if row["differs"]]


@click.command()
@click.option("--repeats", default=20)
@click.option("--slowed", default=5)
def command(repeats, slowed):
    """Compare default runs with their repeats, and then with runs in which MCTS is 30% slower."""
    runs = [benchmark() for _ in range(repeats + 1)]
    found = [claims(*pair) for pair in pairwise(runs)]
    print(f"{sum(map(bool, found))} of {repeats} repeats differ:", [each for each in found if each])
    others = ["kernels", "threads", "expectimax", "best", "search", "cpsat"]
    for before in runs[:slowed]:
        print("Slowed:", claims(before, benchmark(engines=[Slowed(1.3)], only=others)))


if __name__ == "__main__":
    command()
