"""Time to a proof, on positions from played games and on tests/cases/hard.

python -m tests.benchmarks.proof_times --help lists the runs. Each fails if two solvers disagree.
"""

import json
import math
import random
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import count, islice
from statistics import median
from typing import NamedTuple

import click

import kingsolve
from kingsolve.game.names import TOKEN_HOLDERS, TOKENS
from tests.game.games import choose
from tests.rules.known_cases import CASES

from .markdown import print_table
from .overruns import print_overruns

_FROM_EACH_GAME = 10

# It uses only public names, so that any version can run it.
_SOLVER = """
import json, sys, kingsolve
kingsolve.solve_round(kingsolve.new_game(2, 1), time_limit=0.1)
for position, options in map(json.loads, sys.stdin):
    found = kingsolve.solve_round(kingsolve.load(position), "score", **options)
    print(json.dumps([found.value, found.bound, found.status == "optimal", found.seconds]), flush=True)
"""


class Run(NamedTuple):
    value: int
    bound: int
    proved: bool
    seconds: float


def game_positions(seed):
    """Plannings of a game between bots of level 3. Half of the players with tokens get all five back."""
    rng = random.Random(seed)
    state, plannings, steps = kingsolve.new_game(2 + seed % 6, seed, standard=seed % 7 > 0), [], []
    while not state.is_over:
        if state.phase == "planning" and not any(player.cards for player in state.players):
            plannings += [(state.to_dict(), seat) for seat in range(len(state.players))]
        if not steps and not state.is_chance:
            steps = list(
                kingsolve.rank_moves(state, player=state.to_move, level=3, work=1, seed=seed)[0].steps
            )
        state.apply(steps.pop(0) if steps else choose(state, rng))
    positions = []
    for keys, seat in rng.sample(plannings, _FROM_EACH_GAME):
        position = json.loads(json.dumps(keys)) | {"to_plan": seat, "to_move": seat}
        position.pop("viewer", None)
        if position["players"][seat].get("character") in TOKEN_HOLDERS and rng.random() < 0.5:
            position["players"][seat]["tokens"] = TOKENS
        positions.append(position)
    return positions


def played(pool, positions, seed):
    seeds = islice(count(seed), math.ceil(positions / _FROM_EACH_GAME))
    return [position for game in pool.map(game_positions, seeds) for position in game][:positions]


def hard():
    return {path.stem: json.loads(path.read_text()) for path in sorted((CASES / "hard").iterdir())}


@cache
def _process(python):
    return subprocess.Popen([python, "-I", "-c", _SOLVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def solve(position, python=sys.executable, **options):
    process = _process(python)
    process.stdin.write(json.dumps([position, options]).encode() + b"\n")
    process.stdin.flush()
    return Run(*json.loads(process.stdout.readline()))


def solve_with(solvers, position):
    return [solve(position, **options) for options in solvers]


def seconds(runs, summary=max):
    """A solve that met the cap would have taken longer, so a figure that rests on one is marked ``>``."""
    figure = summary([run.seconds for run in runs])
    exact = figure == summary([run.seconds if run.proved else math.inf for run in runs])
    return f"{'' if exact else '> '}{figure:.3f}"


def percentile_99(times):
    return sorted(times)[math.ceil(0.99 * len(times)) - 1]


def disagree(runs):
    return max(run.value for run in runs) > min(run.bound for run in runs)


def check(results):
    if wrong := [number for number, runs in enumerate(results) if disagree(runs)]:
        raise SystemExit(f"the solvers disagree on positions {wrong}")
    print(f"All solvers proved {sum(all(run.proved for run in runs) for runs in results)} positions equal.")


seed_option = click.option("--seed", default=1)


@click.group()
def command():
    pass


@command.command()
@click.option("--positions", default=1000)
@seed_option
@click.option("--cap", default=30.0, help="The time limit.")
@click.option("--beside", metavar="PYTHON", help="Time `search` in this interpreter's kingsolve too.")
@click.option("--jobs", default=2)
def times(positions, seed, cap, beside, jobs):
    """Both engines, on one thread."""
    solvers = {engine: {"engine": engine, "time_limit": cap} for engine in ("search", "cpsat")}
    if beside:
        solvers["search, beside"] = solvers["search"] | {"python": beside}
    with ProcessPoolExecutor(jobs) as pool:
        chosen = [*hard().values(), *played(pool, positions, seed)]
        results = list(pool.map(partial(solve_with, [*solvers.values()]), chosen))
    rows = [
        [
            name,
            sum(run.proved for run in runs),
            *(seconds(runs, f) for f in (sum, median, percentile_99, max)),
        ]
        for name, runs in zip(solvers, zip(*results, strict=True), strict=True)
    ]
    print_table(f"{len(chosen)} positions", ["Engine", "Proved", "Total s", "Median", "99%", "Worst"], rows)
    characters = [each["players"][each["to_plan"]].get("character") or "basic" for each in chosen]
    by_character = {name: [] for name in sorted(characters)}
    for name, runs in zip(characters, results, strict=True):
        by_character[name].append(runs[0])
    rows = [[name, len(runs), seconds(runs, sum), seconds(runs)] for name, runs in by_character.items()]
    print_table("`search` by character", ["Character", "Positions", "Total s", "Worst"], rows)
    rows = [
        [name, *(f"{run.value} in {seconds([run])}" for run in runs)]
        for name, runs in zip(hard(), results, strict=False)
    ]
    print_table("The hard positions", ["Position", *solvers], rows)
    check(results)


@command.command()
@click.option("--positions", default=200)
@seed_option
@click.option("--cap", default=3.0, help="The time limit of CP-SAT.")
@click.option("--jobs", default=2)
def alone(positions, seed, cap, jobs):
    """`search` against CP-SAT without help, in rounds 1 to 3, where that has a fair chance of a proof."""
    solvers = [{"engine": "search"}, {"assist": False, "time_limit": cap}]
    with ProcessPoolExecutor(jobs) as pool:
        chosen = [each for each in played(pool, 2 * positions, seed) if each["round"] <= 3][:positions]
        check(list(pool.map(partial(solve_with, solvers), chosen)))


@command.command()
def threads():
    """`search` on one thread and on two, on the hard positions."""
    solvers = [{"engine": "search", "threads": threads} for threads in (1, 2)]
    results = {name: solve_with(solvers, position) for name, position in hard().items()}
    rows = [
        [name, seconds([one]), seconds([two]), f"{one.seconds / two.seconds:.2f}"]
        for name, (one, two) in results.items()
    ]
    print_table("Threads", ["Position", "One, s", "Two, s", "Ratio"], rows)
    check(results.values())


@command.command()
def limits():
    """The delay after a time limit or Ctrl-C, on tests/cases/table."""
    print_overruns(sorted((CASES / "table").iterdir()))


if __name__ == "__main__":
    command()
