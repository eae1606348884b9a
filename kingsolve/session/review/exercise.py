"""Trying a decision of a game again."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from kingsolve.formats.games import GameRecord
from kingsolve.formats.read import Source
from kingsolve.formats.records import load_game
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_count
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import TURNS, UNKNOWN
from kingsolve.game.state import State, after
from kingsolve.game.step import Step
from kingsolve.game.text import show
from kingsolve.notation.step_match import match_step
from kingsolve.notation.syntax import StepText, parse_steps
from kingsolve.search.budget import MAX_WORK
from kingsolve.session.review.choices import Choice, choices_in
from kingsolve.session.review.judge import LONGER, QUICK_WORK, Effort, judge
from kingsolve.session.review.results import ReviewedDecision

_PASS = Step("pass")


class Exercise:
    """One decision of a game, to try again. Any play that would get no mark passes.

    Args:
        game: A game, as ``review`` takes it.
        entry: The ``entry`` of one of its reviewed decisions.
        work: As in ``review``.
        value: The evaluation's weights: a bundled name, a file or a dict.
    """

    def __init__(
        self, game: GameRecord | Source, entry: int, *, work: int | None = None, value: Source | None = None
    ) -> None:
        choices = [choice for choice in choices_in(load_game(game))[0] if choice.entry == entry]
        if not choices:
            raise BadInput(f"entry: no decision starts at {show(entry)}")
        work = check_count("work", work or QUICK_WORK, MAX_WORK // LONGER**2) * LONGER
        self._choice = choices[0]._replace(table_cards=None)
        self._effort = Effort(work, None, 1, 1, None if value is None else read_value(value))

    @property
    def state(self) -> State:
        """A copy of the position, as the player saw it."""
        return self._choice.view.copy()

    def answer(self, play: str | Sequence[Step], *, stop: threading.Event | None = None) -> ReviewedDecision:
        """Judge a play. It passes if the result's ``mark`` is None.

        Args:
            play: The whole decision, as steps or in words: the cards, the turn up to any draw, or one step.
            stop: An event that ends the search early.

        Raises:
            BadInput: The words cannot be read.
            IllegalMove: The play breaks a rule, or is not the whole decision.
        """
        state, steps = self.state, list[Step]()
        if not isinstance(play, Sequence):
            raise BadInput(f"play: {show(play)} is neither text nor a list of steps")
        for each in parse_steps(state, play) if isinstance(play, str) else play:
            if steps and not self.goes_on(state):
                raise IllegalMove("that goes past this decision")
            step = match_step(state, each) if isinstance(each, StepText) else each
            state.apply(step)
            steps.append(replace(step if isinstance(step, Step) else Step.from_dict(step), path=None))
        if any(step.card == UNKNOWN for step in steps):
            raise IllegalMove("your own cards are known")
        if not steps or self.goes_on(state):
            if not after(state, _PASS):
                raise IllegalMove("that is not the whole decision")
            steps.append(_PASS)
        found = judge(self._choice._replace(steps=tuple(steps)), self._effort, stop)
        return replace(found.decision, mark=found.mark)

    def goes_on(self, state: State) -> bool:
        """Whether the decision is unfinished.

        Args:
            state: The position after at least one of its steps.
        """
        return goes_on(self._choice, state)


def goes_on(choice: Choice, state: State) -> bool:
    start, now, seat = choice.view.position, state.position, choice.seat
    if start.phase == "planning":
        return now.phase == "planning" and len(now.players[seat].cards) < TURNS
    is_same_turn = start.turn is not None and now.turn == start.turn and state.to_move == seat
    return is_same_turn and not (start.pending or now.pending)
