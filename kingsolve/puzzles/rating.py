"""Rating: the obvious plan, and a difficulty computed from the solution. No person's solving is behind it."""

import math
from bisect import bisect
from collections.abc import Sequence
from contextlib import closing

from kingsolve.best_round.incumbent import Incumbent, crude_bound, idle_plan
from kingsolve.best_round.native import KernelSearch
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.puzzles.line import Line
from kingsolve.puzzles.themes import PLAIN
from kingsolve.search.budget import Budget

_GUESS_NODES = 20_000
_SMALLEST_BOARD = 20  # hexes
_LEVELS_FROM = (11, 14, 17, 20)  # the points at which difficulties 2 to 5 begin


def guess(problem: RoundProblem, width: int, nodes: int = _GUESS_NODES) -> Outcome:
    """The best plan among the ``width`` most promising choices at each step."""
    budget = Budget()
    standing = Incumbent(budget, crude_bound(problem))
    with closing(KernelSearch(problem, budget, standing)) as kernels:
        kernels.guess(width, nodes)
    return standing.best or idle_plan(problem)


def obvious_plan(problem: RoundProblem) -> Outcome:
    """What comes of taking the most promising choice at each step, and never a second."""
    return guess(problem, 1)


def points(line: Line, themes: Sequence[str]) -> float:
    """More for a longer solution, more themes, a larger board, and a solution that looks unpromising."""
    problem = line.problem
    steps = sum(move.step.do not in ("fly", "funds") for move in line.moves)
    board = 1.5 * max(0.0, math.log2(len(problem.board.hexes) / _SMALLEST_BOARD))
    misses = sum(guess(problem, width).value < line.outcome.value for width in (2, 4))
    return steps + sum(theme != PLAIN for theme in themes) + board + 2 * misses


def difficulty(line: Line, themes: Sequence[str]) -> int:
    return 1 + bisect(_LEVELS_FROM, points(line, themes))
