"""``kingsolve check``"""

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import DONE, FALLS_SHORT, answer
from kingsolve.cli.question import read_question
from kingsolve.formats import read_plan


@click.command(epilog=options.examples("check game.json plan.json"))
@click.argument("position")
@click.argument("plan_file", metavar="PLAN")
@options.player("the plan's player")
@options.objective
@options.as_json
def check(
    position: str,
    plan_file: str,
    player: str | None,
    objective: str | None,
    weights: dict[str, int],
    as_json: bool,
) -> int:
    """Say whether a plan is legal, and what it is worth.

    The plan is measured after upkeep, with rivals doing nothing. The exit status is 1 if it is illegal, or
    falls short of the optimum that a puzzle states.
    """
    plan = read_plan(plan_file)
    asked = read_question(position, plan.player if player is None else player, objective, weights)
    verdict = kingsolve.check_plan(asked.state, plan, objective=asked.objective, player=asked.seat)
    if verdict.value is None:
        answer(as_json, verdict.to_dict(), f"Illegal: {verdict.reason}")
        return FALLS_SHORT
    weighted = "" if isinstance(asked.objective, str) else f", value {verdict.value} by the weights"
    lines = [f"Legal: score {verdict.score}, cash ${verdict.cash}{weighted}.", *asked.grade(verdict.value)]
    answer(as_json, verdict.to_dict() | asked.keys(), "\n".join(lines))
    return FALLS_SHORT if asked.falls_short(verdict.value) else DONE
