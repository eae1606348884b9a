"""A plan to follow at a table. Its words are matched only when they are played, as rivals change things."""

from dataclasses import dataclass, replace

from kingsolve.formats.plans import plan_for
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import TURNS
from kingsolve.game.plan import MadeFor, Plan, Turn
from kingsolve.game.round_problem import IllegalTurn, RoundProblem
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.notation.inputs import GivenPlan
from kingsolve.notation.plans import in_order, match_lines
from kingsolve.notation.steps import Phrase
from kingsolve.notation.turns import Line, read_lines


@dataclass(frozen=True)
class Script:
    player: int
    cards: tuple[str, ...]
    turns: tuple[tuple[Phrase | Step, ...], ...]
    given: GivenPlan

    def check(self, state: State) -> None:
        """Raise IllegalMove unless its cards may be laid here, since they cannot be taken back."""
        if self.given.made_for not in (None, MadeFor.of(state.position, self.player)):
            raise IllegalMove(
                "the plan was made for another position or player; ask for a new one, or have "
                "`kingsolve check --json` make it a plan for this one"
            )
        # A best round has no wagers, but a real one may.
        problem = RoundProblem(state, self.player)
        try:
            if isinstance(self.given.content, Plan):
                turns = plan_for(state, self.given.content).turns
                problem.replay([Turn(t.card, tuple(replace(s, wager=None) for s in t.steps)) for t in turns])
            else:
                lines = zip(read_lines(state, self.given.content)[1], self.cards, strict=True)
                match_lines(problem, (), [_without_wagers(line, card) for line, card in lines])
        except IllegalTurn as error:
            raise IllegalMove(f"turn {error.turn} of the plan: {error.cause}") from None
        except BadInput as error:
            raise BadInput(f"{self.given.origin}: {error}") from None


def _without_wagers(line: Line, card: str) -> Line:
    phrases = (replace(p, fields={k: v for k, v in p.fields.items() if k != "wager"}) for p in line.phrases)
    return replace(line, card=card, phrases=tuple(phrases))


def script_of(state: State, given: GivenPlan, seat: int) -> Script:
    """The plan is ``seat``'s, unless it names its player."""
    if cause := given.wrong_round(state.round):
        raise IllegalMove(f"Illegal: {cause}")
    if isinstance(plan := given.content, Plan):
        plan = plan_for(state, plan)
        seat = state.seat(plan.player) if given.has_seat else seat
        return Script(seat, plan.cards, tuple(turn.steps for turn in plan.turns), given)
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
        known = list(given.plan(RoundProblem(state, seat)).cards)
    return Script(seat, tuple(known), tuple(line.phrases for line in lines), given)
