"""An attempt at a puzzle, a turn at a time. A card is chosen when its turn is played."""

from dataclasses import dataclass, replace

from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.state import State
from kingsolve.notation.menus import card_menu, menu
from kingsolve.notation.plans import FailedMatch, match_turns, state_after, turns_over, write_turn
from kingsolve.notation.syntax import StepText, TurnText, parse_turns
from kingsolve.puzzles.puzzle import Puzzle, line_of
from kingsolve.puzzles.review import Review, opened, review

_PASS = StepText("pass", "pass", "pass")


@dataclass(frozen=True)
class _Moment:
    turns: tuple[Turn, ...] = ()
    begun: tuple[TurnText, State] | None = None  # an unfinished turn, and the state after its steps
    said: str = ""  # the text that led here


class Attempt:
    """``say`` turns in notation until the attempt ``is_over``, then ask for the ``review``."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self._problem = line_of(puzzle).problem
        self._moments = [self._skip_idle(())]
        self._hints = 0

    def __getstate__(self) -> tuple[Puzzle, list[str], int]:
        """A state within a best round has no file form, so a pickle holds what was said."""
        return self.puzzle, [moment.said for moment in self._moments[1:]], self._hints

    def __setstate__(self, kept: tuple[Puzzle, list[str], int]) -> None:
        Attempt.__init__(self, kept[0])
        for text in kept[1]:
            self.say(text)
        self._hints = kept[2]

    @property
    def turns(self) -> tuple[Turn, ...]:
        """Those that are over."""
        return self._moments[-1].turns

    @property
    def is_over(self) -> bool:
        return len(self.turns) == TURNS

    @property
    def in_turn(self) -> bool:
        """Whether a part of the next turn has been said."""
        return self._moments[-1].begun is not None

    @property
    def notation(self) -> str:
        """The turns that are over, one a line."""
        turns = self.turns
        return "\n".join(write_turn(self._problem, turns[:index], turn) for index, turn in enumerate(turns))

    @property
    def plan(self) -> Plan:
        if not self.is_over:
            raise IllegalMove(f"the round is not over: turn {len(self.turns) + 1} is still to be played")
        return Plan(self._problem.seat, self.turns)

    def say(self, text: str) -> None:
        """Play a turn, a part of one, or several. Nothing is played if any of it is illegal or unclear."""
        problem, moment = self._problem, self._moments[-1]
        seat, lines = parse_turns(problem.start(), text)
        if seat not in (None, problem.seat):
            raise BadInput("only the puzzle's own player moves")
        if not lines:
            raise BadInput("no turn is given")
        # A whole plan may be given for a round that has begun.
        while len(lines) > 1 and lines[0].is_idle and (lines[0].turn or TURNS + 1) <= turns_over(problem):
            del lines[0]
        for number, line in enumerate(lines, len(moment.turns) + 1):
            if number > TURNS:
                raise IllegalMove(f"a round has only {TURNS} turns")
            if line.turn not in (None, number):
                raise BadInput(f"turn {line.turn} stands where turn {number} is due")
        if moment.begun:
            lines[0] = _joined(moment.begun[0], lines[0])
        after = self._after(moment.turns, lines, moment.begun is not None and len(lines) == 1)
        self._moments.append(replace(after, said=text))

    def _after(self, turns: tuple[Turn, ...], lines: list[TurnText], in_parts: bool) -> _Moment:
        problem, line = self._problem, lines[-1]
        try:
            *before, last = match_turns(problem, turns, lines)
        except FailedMatch as stuck:
            if not (stuck.is_incomplete and stuck.state and stuck.turn == len(turns) + len(lines)):
                raise
            return _Moment(stuck.played, (line, stuck.state))
        # A turn that comes in parts stays open for what is optional, such as a transfer after an adjustment.
        if in_parts and last.steps and line.phrases[-1].do != "pass":
            state = state_after(problem, before, last.card, next((s.card for s in last.steps if s.card), ""))
            for step in last.steps:
                state.apply(step)
            if problem.turn_of(state) == len(before):
                return _Moment(turns, (line, state))
        return self._skip_idle((*before, last))

    def _skip_idle(self, turns: tuple[Turn, ...]) -> _Moment:
        """A card that was laid beforehand leaves no choice if its turn is over or forfeited."""
        problem = self._problem
        for card in problem.player.cards[len(turns) :]:
            if problem.turn_of(state_after(problem, turns)) == len(turns):
                break
            turns = (*turns, Turn(card))
        return _Moment(turns)

    def undo(self) -> bool:
        """Take back what was said last, if anything was."""
        if len(self._moments) == 1:
            return False
        self._moments.pop()
        return True

    def choices(self) -> str:
        """The cards with their flights or, within a turn, the legal steps."""
        if begun := self._moments[-1].begun:
            return "\n".join(menu(begun[1], solo=True))
        return "" if self.is_over else "\n".join(card_menu(self._problem, self.turns))

    def hint(self) -> str:
        """The puzzle's next hint, each more telling than the last. The last one is repeated."""
        hints = self.puzzle.hints
        self._hints = min(self._hints + 1, len(hints))
        return f"Hint {self._hints} of {len(hints)}: {hints[self._hints - 1]}"

    def review(self, time_limit: float | None = 10.0) -> Review:
        """The points left, and the turns that lost them. ``time_limit`` is for each of up to three proofs."""
        return review(self._problem, self.plan.turns, line_of(self.puzzle).outcome, time_limit)


def _joined(begun: TurnText, more: TurnText) -> TurnText:
    if more.card is None and more.speed is None:
        return replace(begun, phrases=(*begun.phrases, *((_PASS,) if more.is_idle else more.phrases)))
    if begun.phrases:
        raise IllegalMove("this turn has begun: finish it, with pass if the rest is optional, or undo")
    return more


def picture_of(attempt: Attempt) -> tuple[State, Plan | None]:
    """What to draw: the board as it stands or, at the end, as it began with the whole plan on it."""
    problem, moment = attempt._problem, attempt._moments[-1]
    if attempt.is_over:
        return attempt.puzzle.state, attempt.plan
    if len(attempt._moments) == 1:
        return attempt.puzzle.state, None
    if moment.begun:
        return opened(problem, moment.begun[1], len(moment.turns) + 1), None
    return opened(problem, state_after(problem, moment.turns), len(moment.turns)), None
