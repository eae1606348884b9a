"""Playing a puzzle one turn at a time, and reviewing where the points were lost."""

import threading
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise

from kingsolve.best_round.incumbent import Incumbent
from kingsolve.best_round.native import KernelSearch
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.state import State, state_at
from kingsolve.notation.menus import card_menu, menu
from kingsolve.notation.plans import (
    FailedMatch,
    match_turns,
    state_after,
    turns_over,
    write_notation,
    write_turn,
)
from kingsolve.notation.syntax import StepText, TurnText, parse_turns
from kingsolve.puzzles.puzzle import Puzzle, solved_message, summary_of
from kingsolve.search.budget import Budget

_PASS = StepText("pass", "pass", "pass")


@dataclass(frozen=True)
class Loss:
    """The points that one turn of an attempt lost.

    Attributes:
        turn: The turn, from 1.
        least: A lower bound on the loss.
        most: An upper bound. It equals ``least`` unless a proof ran out of time.
        better: The best plan found that shares the earlier turns, in notation.
    """

    turn: int
    least: int
    most: int
    better: str

    def __str__(self) -> str:
        if self.least == self.most:
            return f"Turn {self.turn} lost {self.least}."
        return f"Turn {self.turn} lost between {self.least} and {self.most}: a proof ran out of time."


@dataclass(frozen=True)
class Review:
    """The result of ``Attempt.review``.

    Attributes:
        value: The value that the attempt reached.
        optimum: The puzzle's optimum.
        losses: Each turn that lost points, or may have.
    """

    value: int
    optimum: int
    losses: tuple[Loss, ...] = ()

    @property
    def solved(self) -> bool:
        """Whether the attempt reached the optimum."""
        return self.value >= self.optimum

    def __str__(self) -> str:
        if self.solved:
            return solved_message(self.value, self.optimum)
        left = self.optimum - self.value
        total = f"You reached {self.value} of {self.optimum}, and left {left} point{'s' * (left > 1)}."
        return "\n".join([total, *map(str, self.losses)])


def as_planning(problem: RoundProblem, state: State, played: int) -> State:
    """Turn a mid-round state back into planning, keeping only the cards played or laid beforehand.

    No real game or valid file has such a state, but the kernels continue from it once the cards are laid.
    """
    position, seat = state.position, problem.seat
    player = position.players[seat]
    diamonds = player.diamonds
    if played <= (begun := problem.turn_of(state)) < TURNS:
        hand = problem.board.hand(player.team)
        diamonds -= next(card.diamonds for card in hand if card.id == player.cards[begun])
    player = replace(player, cards=player.cards[: max(played, len(problem.player.cards))], diamonds=diamonds)
    players = (*position.players[:seat], player, *position.players[seat + 1 :])
    now = replace(position, phase="planning", turn=played + 1, stage=None, to_move=seat, to_plan=seat)
    return state_at(replace(now, players=players))


def best_rest(
    problem: RoundProblem, known: Outcome, played: int, bound: int, budget: Budget
) -> tuple[Outcome, int]:
    """The best plan found that shares its first ``played`` turns with ``known``, and a bound on those."""
    if known.value >= bound:
        return known, known.value
    turns = known.plan.turns[:played]
    rest = RoundProblem(
        as_planning(problem, state_after(problem, turns), played), problem.seat, problem.objective
    )
    incumbent = Incumbent(budget, bound)
    incumbent.offer(rest.replay([*(Turn(turn.card) for turn in turns), *known.plan.turns[played:]]), "player")
    with closing(KernelSearch(rest, budget, incumbent)) as search:
        search.prove()
    assert incumbent.best is not None
    best = problem.replay([*turns, *incumbent.best.plan.turns[played:]])
    return best, max(incumbent.bound, best.value)


@dataclass(frozen=True)
class _Snapshot:
    turns: tuple[Turn, ...] = ()
    begun: tuple[TurnText, State] | None = None  # the text of an unfinished turn, and the state after it
    said: str = ""  # the input that produced this snapshot


class Attempt:
    """An attempt at a puzzle: ``say`` turns until it ``is_over``, then call ``review``.

    A card is chosen when its turn is played.

    Args:
        puzzle: The puzzle to attempt.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self._problem = summary_of(puzzle).problem
        self._history = [self._skip_idle(())]
        self._hints = 0

    def __getstate__(self) -> tuple[Puzzle, list[str], int]:
        """Pickle the inputs and replay them, since a state within a best round has no file form."""
        return self.puzzle, [snapshot.said for snapshot in self._history[1:]], self._hints

    def __setstate__(self, kept: tuple[Puzzle, list[str], int]) -> None:
        Attempt.__init__(self, kept[0])
        for text in kept[1]:
            self.say(text)
        self._hints = kept[2]

    @property
    def turns(self) -> tuple[Turn, ...]:
        """The finished turns."""
        return self._history[-1].turns

    @property
    def is_over(self) -> bool:
        """Whether all four turns are finished."""
        return len(self.turns) == TURNS

    @property
    def in_turn(self) -> bool:
        """Whether a turn is partly played."""
        return self._history[-1].begun is not None

    @property
    def notation(self) -> str:
        """The turns that are over, one a line."""
        turns = self.turns
        return "\n".join(write_turn(self._problem, turns[:index], turn) for index, turn in enumerate(turns))

    @property
    def plan(self) -> Plan:
        """The whole plan. Raises ``IllegalMove`` until the attempt is over."""
        if not self.is_over:
            raise IllegalMove(f"the round is not over: turn {len(self.turns) + 1} is still to be played")
        return Plan(self._problem.seat, self.turns)

    def say(self, text: str) -> None:
        """Play a turn, a part of one, or several. After an error, nothing has been played.

        Args:
            text: The steps, in notation.

        Raises:
            BadInput: The text is malformed or ambiguous.
            IllegalMove: A step breaks a rule.
        """
        problem, snapshot = self._problem, self._history[-1]
        seat, lines = parse_turns(problem.start(), text)
        if seat not in (None, problem.seat):
            raise BadInput("only the puzzle's own player moves")
        if not lines:
            raise BadInput("no turn is given")
        # A whole plan may be given for a round that has begun.
        while len(lines) > 1 and lines[0].is_idle and (lines[0].turn or TURNS + 1) <= turns_over(problem):
            del lines[0]
        for number, line in enumerate(lines, len(snapshot.turns) + 1):
            if number > TURNS:
                raise IllegalMove(f"a round has only {TURNS} turns")
            if line.turn not in (None, number):
                raise BadInput(f"turn {line.turn} stands where turn {number} is due")
        if snapshot.begun:
            lines[0] = _joined(snapshot.begun[0], lines[0])
        after = self._after(snapshot.turns, lines, snapshot.begun is not None and len(lines) == 1)
        self._history.append(replace(after, said=text))

    def _after(self, turns: tuple[Turn, ...], lines: list[TurnText], in_parts: bool) -> _Snapshot:
        problem, line = self._problem, lines[-1]
        try:
            *before, last = match_turns(problem, turns, lines)
        except FailedMatch as stuck:
            if not (stuck.is_incomplete and stuck.state and stuck.turn == len(turns) + len(lines)):
                raise
            return _Snapshot(stuck.played, (line, stuck.state))
        # A turn that comes in parts stays open for what is optional, such as a transfer after an adjustment.
        if in_parts and last.steps and line.phrases[-1].do != "pass":
            state = state_after(problem, before, last.card, next((s.card for s in last.steps if s.card), ""))
            for step in last.steps:
                state.apply(step)
            if problem.turn_of(state) == len(before):
                return _Snapshot(turns, (line, state))
        return self._skip_idle((*before, last))

    def _skip_idle(self, turns: tuple[Turn, ...]) -> _Snapshot:
        """Append the turns that leave no choice: their card was laid, and they are over or forfeited."""
        problem = self._problem
        for card in problem.player.cards[len(turns) :]:
            if problem.turn_of(state_after(problem, turns)) == len(turns):
                break
            turns = (*turns, Turn(card))
        return _Snapshot(turns)

    def undo(self) -> bool:
        """Take back the last ``say``, and return whether there was one."""
        if len(self._history) == 1:
            return False
        self._history.pop()
        return True

    def choices(self) -> str:
        """A text of the cards with their flights or, within a turn, of the legal steps."""
        if begun := self._history[-1].begun:
            return "\n".join(menu(begun[1], solo=True))
        return "" if self.is_over else "\n".join(card_menu(self._problem, self.turns))

    def hint(self) -> str:
        """The puzzle's next hint. The last one is repeated."""
        hints = self.puzzle.hints
        self._hints = min(self._hints + 1, len(hints))
        return f"Hint {self._hints} of {len(hints)}: {hints[self._hints - 1]}"

    def review(self, time_limit: float | None = 10.0, *, stop: threading.Event | None = None) -> Review:
        """Find which turns lost points, by proving the best rest of the round after each turn.

        Args:
            time_limit: Seconds for each of up to three proofs, or None for no limit.
            stop: An event that ends the proofs early.

        Raises:
            IllegalMove: The attempt is not over.
        """
        problem, solution = self._problem, summary_of(self.puzzle).outcome
        final, first = problem.replay(self.plan.turns), turns_over(problem)
        Budget(time_limit, None, stop)  # validates these even if there is nothing to prove
        if final.value >= solution.value:
            return Review(final.value, solution.value)
        best, bounds = {TURNS: final, first: solution}, {TURNS: final.value, first: solution.value}
        # Go backwards: the best plan after a turn is the incumbent for the search before it.
        for played in range(TURNS - 1, first, -1):
            shared = solution.plan.turns[:played] == final.plan.turns[:played]
            known, budget = solution if shared else best[played + 1], Budget(time_limit, None, stop)
            best[played], bounds[played] = best_rest(problem, known, played, solution.value, budget)
        losses = []
        for before, after in pairwise(range(first, TURNS + 1)):
            bounds[after] = min(bounds[after], bounds[before])
            least, most = max(0, best[before].value - bounds[after]), bounds[before] - best[after].value
            if most > 0:
                losses.append(Loss(after, least, most, write_notation(problem, best[before].plan)))
        return Review(final.value, solution.value, tuple(losses))


def _joined(begun: TurnText, more: TurnText) -> TurnText:
    if more.card is None and more.speed is None:
        return replace(begun, phrases=(*begun.phrases, *((_PASS,) if more.is_idle else more.phrases)))
    if begun.phrases:
        raise IllegalMove("this turn has begun: finish it, with pass if the rest is optional, or undo")
    return more


def picture_of(attempt: Attempt) -> tuple[State, Plan | None]:
    """What to draw: the board as it stands or, at the end, as it began with the whole plan on it."""
    problem, snapshot = attempt._problem, attempt._history[-1]
    if attempt.is_over:
        return attempt.puzzle.state, attempt.plan
    if len(attempt._history) == 1:
        return attempt.puzzle.state, None
    if snapshot.begun:
        return as_planning(problem, snapshot.begun[1], len(snapshot.turns) + 1), None
    return as_planning(problem, state_after(problem, snapshot.turns), len(snapshot.turns)), None
