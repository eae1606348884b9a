"""What a call to the warm engine adds to the same call in Python: python -m tests.benchmarks.engine_calls"""

import argparse
import statistics
import time

import kingsolve
from tests.adapters.engine_client import Engine
from tests.benchmarks.markdown import print_table


def calls(state):
    """Each method's parameters, and the same work on a loaded state."""
    plan, step = kingsolve.suggest_plan(state, level=1), state.legal_moves()[0]
    quick = {"level": 1, "work": 1000, "seed": 1}
    return {
        "legal_moves": ({}, state.legal_moves),
        "apply": ({"steps": [step.to_dict()]}, lambda: state.copy().apply(step)),
        "check": ({"plan": plan.to_dict()}, lambda: kingsolve.check_plan(state, plan)),
        "suggest": (quick, lambda: kingsolve.suggest_plan(state, **quick)),
    }


def milliseconds(call, *arguments, **keywords):
    start = time.perf_counter()
    call(*arguments, **keywords)
    return 1000 * (time.perf_counter() - start)


def rows(engine, players, repeats):
    state = kingsolve.new_game(players, seed=1)
    position = state.to_dict()
    for method, (params, direct) in calls(state).items():
        # In turns, so that both meet the same load on the machine. The first pair warms up.
        pairs = [
            (milliseconds(direct), milliseconds(engine.call, method, position=position, **params))
            for _ in range(repeats + 1)
        ][1:]
        added = [remote - local for local, remote in pairs]
        medians = map(statistics.median, (*zip(*pairs, strict=True), added))
        local, remote = map(min, zip(*pairs, strict=True))  # the least touched by other work on the machine
        figures = (*medians, statistics.quantiles(added, n=20, method="inclusive")[-1], remote - local)
        yield players, f"`{method}`", *(f"{figure:.2f}" for figure in figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=200, help="of each kind; at least 2")
    repeats = max(2, parser.parse_args().calls)
    with Engine() as engine:
        table = [row for players in (2, 4, 7) for row in rows(engine, players, repeats)]
    columns = (
        "Players",
        "Method",
        "In Python",
        "Through the engine",
        "Added",
        "95th percentile",
        "Fastest calls",
    )
    print_table(
        f"Milliseconds a call: medians of {repeats}, with the map and edition written out", columns, table
    )


if __name__ == "__main__":
    main()
