"""Which of a puzzle's themes no best plan does without."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from kingsolve.best_round.incumbent import Incumbent
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.shortlist import union
from kingsolve.game.round_problem import RoundProblem
from kingsolve.search.budget import Budget

_MOST_NODES = 2_000_000  # when very many plans tie, CP-SAT is quicker without a shortlist


def necessary_themes(problem: RoundProblem, optimum: int, themes: Sequence[str]) -> tuple[str, ...]:
    """Those of the themes without which CP-SAT proves the optimum to be out of reach."""
    if not themes:
        return ()
    from kingsolve.best_round.cpsat.solver import can_reach

    budget, floor, shortlist = Budget(), optimum - 1, None
    # The bounds skip only plans with needless steps, and leaving those out adds no theme.
    with closing(KernelSearch(problem, budget, Incumbent(budget, optimum))) as kernels:
        if prospects := kernels.prospects(floor, _MOST_NODES):
            # Doing without a theme can take other flights than those that the kernels chose.
            shortlist = replace(union([prospect.above(floor) for prospect in prospects]), places=None)
    return tuple(theme for theme in themes if not can_reach(problem, optimum, theme, shortlist))
