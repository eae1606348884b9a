"""``PlanSummary``: a replayed plan as a flat list of steps, for finding themes and writing hints."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from kingsolve.best_round.shortlist import idea_of
from kingsolve.game.errors import IllegalMove
from kingsolve.game.names import SPECIAL
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import Outcome, RoundProblem, steps_with_hexes
from kingsolve.game.step import Step

Delivery = tuple[str, str]  # city and good


class PlayedStep(NamedTuple):
    turn: int  # from 1
    step: Step
    at: str  # the airship's hex after the step
    gain: int  # the change in cash, in dollars


@dataclass(frozen=True)
class PlanSummary:
    problem: RoundProblem
    outcome: Outcome

    @cached_property
    def moves(self) -> list[PlayedStep]:
        cash = [self.problem.player.cash, *(after for turn in self.outcome.cash_by_step for after in turn)]
        steps = steps_with_hexes(self.problem, self.outcome.plan)
        return [
            PlayedStep(turn + 1, step, at, cash[i + 1] - cash[i]) for i, (turn, step, at) in enumerate(steps)
        ]

    def of_kind(self, *kinds: str) -> list[PlayedStep]:
        """The steps of these kinds, in order."""
        return [move for move in self.moves if move.step.do in kinds]

    @property
    def sales(self) -> list[PlayedStep]:
        return [move for move in self.of_kind("ship") if move.step.to in self.problem.position.cities]

    @property
    def deliveries(self) -> tuple[Delivery, ...]:
        return tuple(sorted(idea_of(self.problem, self.outcome.plan).deliveries))


def try_turns(problem: RoundProblem, turns: Sequence[Turn]) -> Outcome | None:
    """The outcome of these turns, or None if they are illegal."""
    try:
        return problem.replay(turns)
    except IllegalMove:
        return None


def simplify(problem: RoundProblem, outcome: Outcome) -> Outcome:
    """Remove or simplify steps while the value holds, so that needless ones are not taken for themes."""
    while True:
        tried = (try_turns(problem, turns) for turns in _simplifications(problem, outcome.plan.turns))
        simpler = next((other for other in tried if other and other.value >= outcome.value), None)
        if simpler is None:
            return outcome
        outcome = simpler


def _simplifications(problem: RoundProblem, turns: tuple[Turn, ...]) -> list[tuple[Turn, ...]]:
    """Each plan that has one step removed or simplified, or an ordinary card for the special one."""
    found = []
    for index, turn in enumerate(turns):
        steps = tuple(replace(step, path=None) for step in turn.steps)
        others = [Turn(card.id, steps) for card in problem.board.edition.cards if turn.card == SPECIAL]
        for n, step in enumerate(steps):
            ways: list[tuple[Step, ...]] = [()]
            if step.withhold or step.disguise:
                ways.append((replace(step, withhold=None, disguise=None),))
            if step.do in ("ship", "adjust", "transform", "track", "refly", "build", "upgrade"):
                ways.append((Step("funds"),))
            others += [Turn(turn.card, (*steps[:n], *way, *steps[n + 1 :])) for way in ways]
        found += [(*turns[:index], other, *turns[index + 1 :]) for other in others]
    return found
