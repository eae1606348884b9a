"""Advice on the decision at hand, with the words that play it."""

from kingsolve.advice.move import suggest_move
from kingsolve.advice.plan import suggest_plan
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.notation.steps import write_words


def hint_lines(view: State) -> list[str]:
    position, seat = view.position, view.to_plan
    if position.phase not in ("planning", "turn") or position.pending:
        return [f"Hint: {write_words(view, suggest_move(view, player=seat))}"]
    plan = suggest_plan(view, player=seat)
    if position.turn is None:
        words = "lay " + " ".join(plan.cards[len(position.players[seat].cards) :])
    else:
        steps = plan.turns[position.turn - 1].steps or (Step("pass"),)
        words = " ".join(write_words(view, step) for step in steps)
    return [*str(plan).split("\n"), f"Hint: {words}"]
