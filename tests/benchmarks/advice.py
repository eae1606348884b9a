"""Long runs for suggest_plan. `python -m tests.benchmarks.advice --help` lists them."""

from pathlib import Path

import click

import kingsolve
from tests.rules.known_cases import CASES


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
        plannings = {s.round: s for s in reversed(states) if s.phase == "planning"}
        for state in plannings.values():
            for seat in range(len(state.players)):
                chance = kingsolve.suggest_plan(state.view(seat), work=work, seed=1).win_chance
                fifths[min(4, int(5 * chance))].append((chance, (seat in winners) / len(winners)))
    for fifth, pairs in enumerate(fifths):
        if pairs:
            said, won = (100 * sum(column) / len(pairs) for column in zip(*pairs, strict=True))
            print(f"{20 * fifth} to {20 * fifth + 20}%: {len(pairs)} plans, said {said:.1f}%, won {won:.1f}%")


if __name__ == "__main__":
    command()
