"""Which of a puzzle's themes no best plan does without."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from kingsolve.game.round import Round
from kingsolve.search.budget import Budget
from kingsolve.search.round_search import KernelSearch
from kingsolve.search.shortlist import union
from kingsolve.search.standing import Standing

_MOST_NODES = 2_000_000  # when very many plans tie, CP-SAT is quicker without a shortlist


def necessary_themes(problem: Round, optimum: int, themes: Sequence[str]) -> tuple[str, ...]:
    """Those of the themes without which CP-SAT proves the optimum to be out of reach."""
    if not themes:
        return ()
    from kingsolve.planner.solver import can_reach  # OR-Tools is slow to import

    budget, floor, shortlist = Budget(), optimum - 1, None
    # The bounds skip only plans with needless steps, and leaving those out adds no theme.
    with closing(KernelSearch(problem, budget, Standing(budget, optimum))) as kernels:
        if prospects := kernels.prospects(floor, _MOST_NODES):
            # Doing without a theme can take other flights than those that the kernels chose.
            shortlist = replace(union([prospect.above(floor) for prospect in prospects]), places=None)
    return tuple(theme for theme in themes if not can_reach(problem, optimum, theme, shortlist))
