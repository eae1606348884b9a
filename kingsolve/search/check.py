"""Checking a plan against the rules of a best round."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kingsolve.formats.plan_input import open_plan
from kingsolve.formats.sources import Source
from kingsolve.formats.states import as_state
from kingsolve.game.errors import IllegalMove
from kingsolve.game.objective import make_objective
from kingsolve.game.plan import Plan
from kingsolve.game.round import Round
from kingsolve.game.state import State


@dataclass(frozen=True)
class Verdict:
    """A legal plan's score, cash and value after upkeep, or the reason why the plan is illegal."""

    legal: bool
    score: int | None = None
    cash: int | None = None
    value: int | None = None
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


def check_plan(
    state: State | Source,
    plan: Plan | Source,
    *,
    objective: str | Mapping[str, int] = "score",
    player: int | str | None = None,
) -> Verdict:
    """Play a plan as a best round is measured. It is the plan's own player's, unless ``player`` is given."""
    state, given = as_state(state), open_plan(plan)
    seat = state.seat(given.player(state) if player is None else player)
    problem = Round(state, seat, make_objective(objective, state.edition, state.round))
    try:
        outcome = problem.replay(given.plan(problem).turns)
    except IllegalMove as error:
        return Verdict(False, reason=str(error))
    return Verdict(True, outcome.score, outcome.cash, outcome.value)
