"""``to_svg``: a picture of whatever the readers take."""

from kingsolve.draw.svg import board_svg
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state
from kingsolve.game.errors import BadInput
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State
from kingsolve.notation.inputs import GivenPlan, check_cards_known, named_seat, open_plan


def played(state: State, plan: Plan | Source | GivenPlan, player: int | str | None = None) -> Plan:
    """The plan with all that it left out filled in. It raises IllegalMove if the plan is illegal."""
    given = open_plan(plan)
    named = named_seat(state, given)
    seat = state.seat(named if player is None else player)
    if named is None and player is None:
        check_cards_known(state, given)
    elif named not in (None, seat):
        raise BadInput(f"player: the plan is for seat {named}, not seat {seat}")
    problem = RoundProblem(state, seat)
    return problem.replay(given.plan(problem).turns).plan


def scene(
    state: State, plan: Plan | Source | GivenPlan | None, player: int | str | None
) -> tuple[State, Plan | None]:
    """The view and the complete plan to draw."""
    if plan is None:
        return state.view(player), None
    whole = played(state, plan, player)
    return state.view(whole.player), whole


def to_svg(
    state: State | Source, plan: Plan | Source | None = None, *, player: int | str | None = None
) -> str:
    """The position, and a legal plan if one is given, as an SVG document.

    It shows the face-down cards only of ``player``: by default the plan's player, or the state's viewer.
    """
    return board_svg(*scene(as_state(state), plan, player))
