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
    """The result of ``check_plan``. It is true if the plan is legal. Fields that do not apply are None.

    Attributes:
        legal: Whether the plan follows the rules.
        score: The score after upkeep and, in round 5, the final delivery.
        cash: The cash at the same moment.
        value: The objective's value at the same moment.
        reason: Why the plan is illegal.
        turn: The turn, from 1, in which it breaks a rule.
        possible: What was legal at that point, as text.
        notation: A legal plan in notation.
        plan: A legal plan as a ``Plan``.
        made_for: Identifies the position and player that a legal plan was checked for.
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
        """The verdict as JSON data, without the fields that are None."""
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
    """Play a plan while rivals do nothing, and measure it as ``solve_round`` does.

    Args:
        state: A ``State``, or a position's file or dict.
        plan: A ``Plan``, a dict, a text in notation, or the path of a file with either form.
        objective: ``"score"``, ``"cash"`` or weights by feature. By default a puzzle's own, else the score.
        player: A seat or a name. By default the player that the plan names, else ``state.to_plan``.

    Returns:
        The plan's value, or the reason why it is illegal.

    Raises:
        BadInput: The position, the plan or an argument is malformed.
    """
    given = open_plan(plan)
    request = read_request(state, given if player is None else player, objective)
    state, seat = request.state, request.seat
    problem = RoundProblem(state, seat, request.objective)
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
