"""The best round as a CP-SAT model. Importing this package alone does not import OR-Tools."""

from contextlib import nullcontext
from importlib import import_module

from kingsolve.search.budget import Budget

_SOLVER = "kingsolve.best_round.cpsat.solver"


def load_solver(budget: Budget | None = None) -> None:
    """Import ``cpsat.solver``, and extend the budget's deadline by the time that the import took."""
    with budget.paused() if budget else nullcontext():
        import_module(_SOLVER)
