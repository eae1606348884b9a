"""``kingsolve check``"""

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.inputs import given_plan, given_question
from kingsolve.cli.output import answer, commented
from kingsolve.cli.status import DONE, FALLS_SHORT


@click.command(
    epilog=options.examples(
        "check game.json plan.json",
        "check game.json plan.json --notation > plan.txt",
        "check game.json plan.txt --json > plan.json",
        'check game.json "A4 load all build D4 / D4 unload all funds / B2 funds / C2 funds"',
    )
)
@click.argument("position")
@click.argument("plan_file", metavar="PLAN")
@options.player("the plan's player")
@options.objective
@options.notation
@options.as_json
def check(
    position: str,
    plan_file: str,
    player: str | None,
    objective: str | None,
    weights: dict[str, int],
    notation: bool,
    as_json: bool,
) -> int:
    """Say whether a plan is legal, and what it is worth.

    PLAN is a file in JSON or notation, the notation itself, or - for standard input. It is measured after
    upkeep, with rivals doing nothing. The exit status is 1 if it is illegal, or falls short of the optimum
    that a puzzle states.
    """
    plan = given_plan(plan_file)
    asked = given_question(position, plan if player is None else player, objective, weights)
    verdict = kingsolve.check_plan(asked.state, plan, objective=asked.objective, player=asked.seat)
    if verdict.value is None:
        answer(as_json, verdict.to_dict(), f"Illegal: {verdict.reason}\nPossible there:\n{verdict.possible}")
        return FALLS_SHORT
    weighted = "" if isinstance(asked.objective, str) else f", value {verdict.value} by the weights"
    lines = [f"Legal: score {verdict.score}, cash ${verdict.cash}{weighted}.", *asked.grade(verdict.value)]
    words = commented(verdict.notation, str(verdict.made_for), *lines) if notation else "\n".join(lines)
    answer(as_json, verdict.to_dict() | asked.optimum_keys(), words)
    return FALLS_SHORT if asked.falls_short(verdict.value) else DONE
