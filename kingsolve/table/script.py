"""A plan to follow at a table. Its words are matched only when they are played, as rivals change things."""

from dataclasses import dataclass

from kingsolve.formats.notation import in_order
from kingsolve.formats.plan_input import GivenPlan
from kingsolve.formats.step_spelling import plan_for
from kingsolve.formats.step_words import Phrase
from kingsolve.formats.turn_lines import read_lines
from kingsolve.game.errors import BadInput
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan
from kingsolve.game.round import Round
from kingsolve.game.state import State
from kingsolve.game.step import Step


@dataclass(frozen=True)
class Script:
    player: int
    cards: tuple[str, ...]
    turns: tuple[tuple[Phrase | Step, ...], ...]


def script_of(state: State, given: GivenPlan, seat: int) -> Script:
    """A plan in notation is ``seat``'s, unless it names its player."""
    if isinstance(plan := given.content, Plan):
        plan = plan_for(state, plan)
        return Script(state.seat(plan.player), plan.cards, tuple(turn.steps for turn in plan.turns))
    try:
        owner, lines = read_lines(state, plan)
        seat = seat if owner is None else owner
        laid, turn = state.players[seat].cards, state.position.turn
        # The own turn may be over while rivals still have theirs.
        lines = in_order(lines, turn or 0)
    except BadInput as error:
        raise BadInput(f"{given.origin}: {error}") from None
    known = [line.card or card for line, card in zip(lines, (*laid, *[""] * TURNS), strict=False)]
    if not all(known):
        known = list(given.plan(Round(state, seat)).cards)
    return Script(seat, tuple(known), tuple(line.phrases for line in lines))
