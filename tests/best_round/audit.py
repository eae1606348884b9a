"""Check every bound of the search with its pruning off: python -m tests.best_round.audit --positions 3000

A position that takes more than --nodes to enumerate is left out, and counted as that.
"""

import argparse
from collections import Counter
from pathlib import Path

from kingsolve._kernels.best_round.solver import RoundSearch, Tree

from .corners import corner
from .positions import question
from .referee import read_question, round_of, save_question

ALL_NODES = 2**60


def kernel(asked, floor=None, nodes=None):
    problem, tree = round_of(asked), Tree(floor)
    return tree, RoundSearch(tree, 0, problem.game, problem.objective, [], None, lambda: False, nodes)


def audit(asked, nodes=None):
    """The optimum without pruning, and what is wrong with the bounds. None if it takes more nodes."""
    _, unpruned = kernel(asked, nodes=nodes)
    optimum, too_low = unpruned.audit()
    if nodes is not None and unpruned.nodes >= nodes:
        return None
    faults = [f"{too_low} bounds are below a value found under them"] if too_low else []
    # Nothing is harder on the pruning than a floor just below the optimum.
    tree, pruned = kernel(asked, floor=optimum - 1)
    pruned.open()
    if tree.bound < optimum:
        faults.append(f"the root's bound is {tree.bound}, but the optimum is {optimum}")
    pruned.prove(ALL_NODES)
    found = tree.best_plan(None)
    if not tree.is_searched or not found or found[0] != optimum:
        faults.append(f"the pruned search finds {found and found[0]}, but the optimum is {optimum}")
    return optimum, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="positions saved by --keep, to audit again")
    parser.add_argument("--positions", type=int, default=0, metavar="N", help="seeded ones, on tiny boards")
    parser.add_argument("--corners", action="store_true", help="take positions that need rare plays instead")
    parser.add_argument("--seed", type=int, default=0, help="the first position's; the others count up")
    parser.add_argument("--nodes", type=int, default=1_000_000, help="for each seeded position")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the positions that fail")
    options, tally = parser.parse_args(), Counter()
    if not options.files and options.positions < 1:
        parser.error("nothing to audit: give --positions or files")
    seeds = range(options.seed, options.seed + options.positions)
    jobs = [(read_question(path), None) for path in options.files]
    jobs += [
        (corner(n) if options.corners else question("tiny", n, varied=True), options.nodes) for n in seeds
    ]
    for asked, nodes in jobs:
        result = audit(asked, nodes)
        outcome = "too large" if result is None else "unsound" if result[1] else "sound"
        tally[outcome] += 1
        if outcome == "unsound":
            where = save_question(asked, options.keep) if options.keep else asked.name
            print(f"{where}, {asked.character}, {asked.objective}: {'; '.join(result[1])}", flush=True)
    print(", ".join(f"{tally[outcome]} {outcome}" for outcome in ("sound", "unsound", "too large")))
    return int(tally["unsound"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
