"""A plan, read for what it does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from kingsolve.best_round.idea import idea_of
from kingsolve.game.errors import IllegalMove
from kingsolve.game.names import SPECIAL
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import Outcome, RoundProblem, whereabouts
from kingsolve.game.state import State
from kingsolve.game.step import Step

Delivery = tuple[str, str]  # city and good


class Move(NamedTuple):
    turn: int  # from 1
    step: Step
    at: str  # the airship's hex after the step
    gain: int  # in cash


@dataclass(frozen=True)
class Line:
    problem: RoundProblem
    outcome: Outcome

    @cached_property
    def moves(self) -> list[Move]:
        cash = [self.problem.player.cash, *(after for turn in self.outcome.ledger for after in turn)]
        steps = whereabouts(self.problem, self.outcome.plan)
        return [Move(turn + 1, step, at, cash[i + 1] - cash[i]) for i, (turn, step, at) in enumerate(steps)]

    def doing(self, *kinds: str) -> list[Move]:
        return [move for move in self.moves if move.step.do in kinds]

    @property
    def sales(self) -> list[Move]:
        return [move for move in self.doing("ship") if move.step.to in self.problem.position.cities]

    @property
    def deliveries(self) -> tuple[Delivery, ...]:
        return tuple(sorted(idea_of(self.problem, self.outcome.plan).deliveries))


def problem_of(state: State, objective: str | Mapping[str, int]) -> RoundProblem:
    return RoundProblem(state, state.to_plan, objective)


def try_turns(problem: RoundProblem, turns: Sequence[Turn]) -> Outcome | None:
    """The outcome of these turns, or None if they are illegal."""
    try:
        return problem.replay(turns)
    except IllegalMove:
        return None


def tidy(problem: RoundProblem, outcome: Outcome) -> Outcome:
    """A plan as good, less the flourishes that gain nothing and would be mistaken for its point."""
    while True:
        tried = (try_turns(problem, turns) for turns in _plainer(problem, outcome.plan.turns))
        plainer = next((other for other in tried if other and other.value >= outcome.value), None)
        if plainer is None:
            return outcome
        outcome = plainer


def _plainer(problem: RoundProblem, turns: tuple[Turn, ...]) -> list[tuple[Turn, ...]]:
    """Each plan with one step, or the special card, left out or made ordinary."""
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
