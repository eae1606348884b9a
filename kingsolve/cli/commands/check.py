"""``kingsolve check``"""

from typing import Any

import click

import kingsolve
from kingsolve.cli import options
from kingsolve.cli.output import DONE, FALLS_SHORT, answer, commented, examples


@click.command(
    epilog=examples(
        "check game.json plan.json",
        "check game.json plan.json --notation > plan.txt",
        "check game.json plan.txt --json > plan.json",
        'check game.json "A4 load all build D4 / D4 unload all funds / B2 funds / C2 funds"',
    )
)
@options.position
@options.plan
@options.player("the plan's player", "Whose plan it is")
@options.objective
@options.weights
@options.notation
@options.as_json
def check(plan: str, player: str | None, notation: bool, as_json: bool, **settings: Any) -> int:
    """Say whether a plan is legal, and what it is worth.

    It is measured after upkeep, with rivals doing nothing. The exit status is 1 if it breaks a rule, was
    made for another round, or falls short of a puzzle's optimum (see solve). A count of 0, a wager of 4 and a
    hex that the map lacks break a rule. A missing key, a misspelt good or a wrong type gives status 2.

    The JSON has legal. For a legal plan it has score, cash, value (by the objective), the plan itself as
    player, turns, made_for and notation, and a puzzle's optimum and optimum_status. For an illegal one it has
    reason, turn (from 1) and possible (the legal steps at that point, as text).
    """
    given = options.read_plan(plan)
    request = options.read_round_request(player=given if player is None else player, **settings)
    verdict = kingsolve.check_plan(request.state, given, objective=request.objective, player=request.seat)
    if verdict.value is None:
        answer(as_json, verdict.to_dict(), f"Illegal: {verdict.reason}\nPossible there:\n{verdict.possible}")
        return FALLS_SHORT
    weighted = "" if isinstance(request.objective, str) else f", value {verdict.value} by the weights"
    lines = [f"Legal: score {verdict.score}, cash ${verdict.cash}{weighted}.", *request.grade(verdict.value)]
    text = commented(verdict.notation, str(verdict.made_for), *lines) if notation else "\n".join(lines)
    answer(as_json, verdict.to_dict() | request.optimum_keys(), text)
    return FALLS_SHORT if request.falls_short(verdict.value) else DONE
