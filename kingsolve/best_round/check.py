"""Checking a plan against the rules of a best round."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from kingsolve.best_round.request import read_request
from kingsolve.formats.read import Source
from kingsolve.game.plan import MadeFor, Plan
from kingsolve.game.round_problem import IllegalTurn, RoundProblem
from kingsolve.game.state import State
from kingsolve.notation.inputs import GivenPlan, open_plan
from kingsolve.notation.menus import legal_alternatives
from kingsolve.notation.plans import write_notation
from kingsolve.notation.syntax import quoted


@dataclass(frozen=True)
class Verdict:
    """A legal plan's score, cash and value after upkeep, or the reason why the plan is illegal.

    A legal plan comes back in both forms, as ``plan`` and ``notation``. Of an illegal one, ``turn`` counts
    from 1, and ``possible`` lists what was legal at that point.
    """

    legal: bool
    score: int | None = None
    cash: int | None = None
    value: int | None = None
    reason: str | None = None
    turn: int | None = None
    possible: str | None = field(default=None, repr=False)
    notation: str | None = field(default=None, repr=False)
    plan: Plan | None = field(default=None, repr=False)
    made_for: MadeFor | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.legal

    def to_dict(self) -> dict[str, Any]:
        keys = {key: value for key, value in vars(self).items() if value is not None and key != "plan"}
        if self.made_for:
            keys["made_for"] = self.made_for.to_dict()
        return keys | (self.plan.to_dict() if self.plan else {})


def check_plan(
    state: State | Source,
    plan: Plan | Source | GivenPlan,
    *,
    objective: str | Mapping[str, int] | None = None,
    player: int | str | None = None,
) -> Verdict:
    """Play a plan as a best round is measured. It is the plan's own player's, unless ``player`` is given.

    ``plan`` is a ``Plan``, a dict, a text in notation, or the path of a file with either form.
    """
    given = open_plan(plan)
    asked = read_request(state, given if player is None else player, objective)
    state, seat = asked.state, asked.seat
    problem = RoundProblem(state, seat, asked.objective)
    try:
        outcome = problem.replay(given.plan(problem).turns)
    except IllegalTurn as error:
        return Verdict(
            False, reason=str(error), turn=error.turn, possible="\n".join(legal_alternatives(problem, error))
        )
    notation = write_notation(problem, outcome.plan)
    if seat != state.to_plan:
        name = state.players[seat].name
        notation = f"{name if name.isalpha() else quoted(name)}:\n{notation}"
    made_for = MadeFor.of(state.position, seat)
    return Verdict(
        True,
        outcome.score,
        outcome.cash,
        outcome.value,
        notation=notation,
        plan=outcome.plan,
        made_for=made_for,
    )
