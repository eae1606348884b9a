"""The best round as a CP-SAT model. Importing this package alone does not import OR-Tools."""

import time
from importlib import import_module

from kingsolve.search.budget import Budget


def load_solver(budget: Budget | None = None) -> None:
    """Import ``cpsat.solver``, and extend the budget's deadline by the time that the import took."""
    started = time.monotonic()
    import_module("kingsolve.best_round.cpsat.solver")
    if budget is not None:
        budget.excuse(time.monotonic() - started)
