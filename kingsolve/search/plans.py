"""A line of the game searches as a plan, and back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import Outcome, RoundProblem, whereabouts
from kingsolve.game.step_packing import decode, encode


class RoundPlan(NamedTuple):
    value: float
    cards: list[int]
    first: int  # the turn of the first move
    moves: list[list[dict[str, Any]]]

    def plays_as(self, other: "RoundPlan") -> bool:
        return (self.cards, self.moves) == (other.cards, other.moves)


def outcome_of(problem: RoundProblem, line: RoundPlan) -> Outcome:
    """A plan counts only on what is certain, so it has no wagers."""
    board = problem.board
    turns = [Turn(board.cards[card]) for card in line.cards]
    for index, move in enumerate(line.moves, line.first):
        steps = tuple(replace(decode(board, fields), wager=None) for fields in move)
        turns[index] = Turn(turns[index].card, steps)
    return problem.replay(turns)


def line_of(problem: RoundProblem, plan: Plan, first: int) -> RoundPlan:
    board = problem.board
    moves: Sequence[list[dict[str, Any]]] = [[] for _ in plan.turns]
    for turn, step, at in whereabouts(problem, plan):
        moves[turn].append(encode(board, board.hex_number[at], step))
    return RoundPlan(0.0, [board.card_number[card] for card in plan.cards], first, list(moves[first:]))
