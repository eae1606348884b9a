"""Where a finished round lost its points: the best rest of the round is proved after each turn."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise

from kingsolve.best_round.incumbent import Incumbent
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.results import Progress
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.state import State, state_at
from kingsolve.notation.plans import state_after, turns_over, write_notation
from kingsolve.puzzles.puzzle import solved_words
from kingsolve.search.budget import Budget


@dataclass(frozen=True)
class Loss:
    """A turn, from 1, lost from ``least`` to ``most`` points; they are equal when that is proved.

    ``better`` is the best plan found that shares the turns before it, in notation.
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
    """``losses`` has each turn that lost points, or that may have."""

    value: int
    optimum: int
    losses: tuple[Loss, ...] = ()

    @property
    def solved(self) -> bool:
        return self.value >= self.optimum

    def __str__(self) -> str:
        if self.solved:
            return solved_words(self.value, self.optimum)
        left = self.optimum - self.value
        total = f"You reached {self.value} of {self.optimum}, and left {left} point{'s' * (left > 1)}."
        return "\n".join([total, *map(str, self.losses)])


def opened(problem: RoundProblem, state: State, played: int) -> State:
    """A state of the round at planning again, with only the cards that are played or were laid before.

    No game has such a state and no file may, but the kernels go on from it once its cards are laid.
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
    """The best plan found that shares its first turns with a known one, and what no such plan exceeds."""
    if known.value >= bound:
        return known, known.value
    turns = known.plan.turns[:played]
    rest = RoundProblem(opened(problem, state_after(problem, turns), played), problem.seat, problem.objective)

    def stop_at_bound(progress: Progress) -> None:
        if progress.value >= bound:
            budget.stop.set()

    standing = Incumbent(budget, bound, stop_at_bound)
    standing.offer(rest.replay([*(Turn(turn.card) for turn in turns), *known.plan.turns[played:]]), "player")
    with closing(KernelSearch(rest, budget, standing)) as search:
        search.prove()
    assert standing.best is not None
    best = problem.replay([*turns, *standing.best.plan.turns[played:]])
    return best, max(standing.bound, best.value)


def review(
    problem: RoundProblem, turns: Sequence[Turn], solution: Outcome, time_limit: float | None
) -> Review:
    """``time_limit`` is for each proof, of which there are at most three."""
    final, first = problem.replay(turns), turns_over(problem)
    Budget(time_limit)  # a bad limit is refused even when nothing is left to prove
    if final.value >= solution.value:
        return Review(final.value, solution.value)
    best, bounds = {TURNS: final, first: solution}, {TURNS: final.value, first: solution.value}
    # Backwards, since the best plan after a turn is one to beat before it.
    for played in range(TURNS - 1, first, -1):
        shared = solution.plan.turns[:played] == final.plan.turns[:played]
        known, budget = solution if shared else best[played + 1], Budget(time_limit)
        best[played], bounds[played] = best_rest(problem, known, played, solution.value, budget)
    losses = []
    for before, after in pairwise(range(first, TURNS + 1)):
        bounds[after] = min(bounds[after], bounds[before])
        least, most = max(0, best[before].value - bounds[after]), bounds[before] - best[after].value
        if most > 0:
            losses.append(Loss(after, least, most, write_notation(problem, best[before].plan)))
    return Review(final.value, solution.value, tuple(losses))
