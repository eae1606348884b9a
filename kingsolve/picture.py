"""``to_svg``: a picture of whatever the readers take."""

from kingsolve.draw import svg
from kingsolve.formats.plan_input import GivenPlan, open_plan
from kingsolve.formats.sources import Source
from kingsolve.formats.states import as_state
from kingsolve.game.plan import Plan
from kingsolve.game.round import Round
from kingsolve.game.state import State


def played(state: State, plan: Plan | Source | GivenPlan) -> Plan:
    """The plan with all that it left out filled in. It raises IllegalMove if the plan is illegal."""
    given = open_plan(plan)
    seat = state.seat(given.player(state))
    problem = Round(state, seat)
    return problem.replay(given.plan(problem).turns).plan


def to_svg(state: State | Source, plan: Plan | Source | None = None) -> str:
    """The position, and a legal plan if one is given, as an SVG document."""
    state = as_state(state)
    return svg(state, None if plan is None else played(state, plan))
