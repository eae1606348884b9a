"""OR-Tools takes a third of a second to import, so it is loaded on first use."""

import time
from importlib import import_module

from kingsolve.search.budget import Budget


def load_solver(budget: Budget | None = None) -> None:
    """Call it before importing ``planner.solver``. The time that it takes is added to the budget."""
    started = time.monotonic()
    import_module("kingsolve.best_round.cpsat.solver")
    if budget is not None:
        budget.excuse(time.monotonic() - started)
