"""Long runs for suggest_plan. `python -m tests.benchmarks.advice --help` lists them."""

import statistics
from pathlib import Path

import click

import kingsolve
from kingsolve.advice.proposals import cpsat_lines
from kingsolve.formats.values import read_value
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision
from tests.rules.known_cases import CASES


def plannings(states):
    return list({state.round: state for state in reversed(states) if state.phase == "planning"}.values())


@click.group()
def command():
    pass


@command.command()
@click.option("--time-limit", default=1.0)
def table(time_limit):
    """On the table-sized positions: whether CP-SAT gave plans, who proposed the chosen one, the overrun."""
    paths = sorted((CASES / "table").iterdir())
    kingsolve.suggest_plan(paths[0], time_limit=0.2)  # OR-Tools' import
    plans = [kingsolve.suggest_plan(path, time_limit=time_limit, seed=1) for path in paths]
    print(f"CP-SAT gave plans on {sum('cpsat' in plan.engines for plan in plans)} of {len(plans)}")
    for proposers in (("cpsat",), ("beam", "cpsat"), ("beam",)):
        print(f"Chosen from {' and '.join(proposers)}: {sum(p.proposed_by == proposers for p in plans)}")
    print(f"Worst overrun: {1000 * (max(plan.seconds for plan in plans) - time_limit):.0f} ms")


@command.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--work", default=60_000)
def calibration(folders, work):
    """The chance of winning at each planning of an arena's recorded games, against what came of it."""
    fifths = [[] for _ in range(5)]
    for path in sorted(path for folder in folders for path in folder.iterdir()):
        states = list(kingsolve.replay(path))
        winners = states[-1].winners()
        for state in plannings(states):
            for seat in range(len(state.players)):
                chance = kingsolve.suggest_plan(state.view(seat), work=work, seed=1).win_chance
                fifths[min(4, int(5 * chance))].append((chance, (seat in winners) / len(winners)))
    for fifth, pairs in enumerate(fifths):
        if pairs:
            said, won = (100 * sum(column) / len(pairs) for column in zip(*pairs, strict=True))
            print(f"{20 * fifth} to {20 * fifth + 20}%: {len(pairs)} plans, said {said:.1f}%, won {won:.1f}%")


@command.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--time-limit", default=0.5)
def gain(folder, time_limit):
    """At each planning of recorded games: the value that CP-SAT adds to the beam's best line, and that the
    beam adds in CP-SAT's time."""
    gains = []
    for path in sorted(folder.iterdir()):
        for state in plannings(list(kingsolve.replay(path))):
            decision = Decision(state, 0, read_value(None), Budget(time_limit))
            decision.propose(6, 0.12)
            lines = decision.lines
            by_cpsat = cpsat_lines(decision, lines, 0.3, 1, 0)
            decision.budget = Budget(time_limit)
            decision.propose(6, 0.42)
            found = (by_cpsat, decision.lines)
            gains.append([max(line.value for line in (*more, lines[0])) - lines[0].value for more in found])
    for name, points in zip(("CP-SAT", "A wider beam"), zip(*gains, strict=True), strict=True):
        error = 1.96 * statistics.stdev(points) / len(points) ** 0.5
        often = f"over a point in {sum(point > 1 for point in points)} of {len(points)}"
        print(f"{name}: {statistics.mean(points):.2f} +/- {error:.2f} points a round; {often}")


if __name__ == "__main__":
    command()
