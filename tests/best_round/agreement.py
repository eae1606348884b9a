"""Compare the two engines on seeded positions: python -m tests.best_round.agreement --pocket 1000 --table 300

On pocket boards CP-SAT works without the kernels' help, so that one unsound bound cannot fool both.
The exit status is 1 after any disagreement or unproved position.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from tests.rules.known_cases import ANSWERS

from .corners import corner
from .positions import CHARACTERS, known, question
from .referee import compare, read_question, save_question

OUTCOMES = ("agree", "unproved", "disagree")
REPORT_EVERY = 25


def known_questions():
    """Each known case and objective, with its answer."""
    for name, answers in ANSWERS.items():
        for objective, answer in answers.items():
            yield known(name, objective, assist=name.startswith("table/")), answer


def reaches(value, answer):
    """An answer that is not proved is a floor."""
    return value == answer["value"] if answer["proved"] else value >= answer["value"]


def _questions(options):
    for path in options.files:
        yield read_question(path), None
    if options.cases:
        yield from known_questions()
    for size in ("pocket", "table"):
        for seed in range(options.seed, options.seed + getattr(options, size)):
            yield question(size, seed, options.varied), None
    for seed in range(options.seed, options.seed + options.corners):
        yield corner(seed), None


def _parse(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="positions saved by --keep, to compare again")
    parser.add_argument("--pocket", type=int, default=0, metavar="N", help="positions on pocket boards")
    parser.add_argument("--table", type=int, default=0, metavar="N", help="table-sized positions")
    parser.add_argument("--corners", type=int, default=0, metavar="N", help="positions that need rare plays")
    parser.add_argument("--cases", action="store_true", help="the known cases, against their answers too")
    parser.add_argument("--varied", action="store_true", help="add mid-round, weights and house rules")
    parser.add_argument("--seed", type=int, default=0, help="the first position's; the others count up")
    parser.add_argument("--time-limit", type=float, default=120, metavar="S", help="for each solve")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the positions that fail")
    options = parser.parse_args(arguments)
    if not (options.files or options.cases or max(options.pocket, options.table, options.corners) > 0):
        parser.error("nothing to compare: give --pocket, --table, --corners, --cases or files")
    return options


def main(arguments=None):
    options, tally, totals, started = _parse(arguments), Counter(), Counter(), time.monotonic()

    def report():
        counts = ", ".join(f"{totals[outcome]} {outcome}" for outcome in OUTCOMES)
        print(f"{totals.total()} positions in {time.monotonic() - started:.0f} s: {counts}", flush=True)

    for asked, answer in _questions(options):
        verdict = compare(asked, options.time_limit)
        for engine, solution in verdict.solutions.items():
            if answer and solution.status == "optimal" and not reaches(solution.value, answer):
                verdict.faults.append(f"{engine} says {solution.value}, not the known {answer['value']}")
        outcome = "disagree" if verdict.faults else "unproved" if verdict.unproved else "agree"
        tally[asked.character, outcome] += 1
        totals[outcome] += 1
        if outcome != "agree":
            where = save_question(asked, options.keep) if options.keep else asked.name
            print(f"{outcome}: {where}, {asked.character}, {asked.objective}, assist={asked.assist}")
            for engine, solution in verdict.solutions.items():
                print(f"  {engine}: {solution.value}, bound {solution.bound}, {solution.seconds:.1f} s")
            print("".join(f"  {fault}\n" for fault in verdict.faults), end="", flush=True)
        if totals.total() % REPORT_EVERY == 0:
            report()
    print(f"\n{'':10}" + "".join(f"{outcome:>10}" for outcome in OUTCOMES))
    for character in CHARACTERS:
        print(f"{character:10}" + "".join(f"{tally[character, outcome]:>10}" for outcome in OUTCOMES))
    report()
    return int(totals["agree"] != totals.total())


if __name__ == "__main__":
    raise SystemExit(main())
