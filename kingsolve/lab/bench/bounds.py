"""The round solvers' best value and bound against time."""

from collections.abc import Sequence

from kingsolve.best_round.cpsat.loading import load_solver
from kingsolve.best_round.results import Progress, Solution
from kingsolve.best_round.solve import solve_round
from kingsolve.lab.bench.referee import LONGER, PROVED
from kingsolve.lab.bench.suite import Case, Row


def measure_bounds(case: Case, engines: Sequence[str], seconds: float) -> list[Row]:
    """The rows of ``bound_vs_time``: one for each better plan or lower bound, and one for the answer."""
    if case.state.phase not in ("planning", "turn"):
        return []
    if "cpsat" in engines:
        load_solver()  # before the clock runs
    rows, answers = [], []
    for engine in engines:
        steps: list[Progress] = []
        answer = solve_round(case.state, engine=engine, time_limit=seconds, on_progress=steps.append)
        answers.append(answer)
        rows += [_row(case, engine, step, False) for step in steps if step.value < step.bound]
        rows.append(_row(case, engine, answer, answer.status == "optimal"))
    if not any(answer.status == "optimal" for answer in answers):
        answers.append(solve_round(case.state, engine="search", time_limit=LONGER * seconds))
    proved = any(answer.status == "optimal" for answer in answers)
    reference = PROVED if proved else f"search for {LONGER * seconds:g} s"
    best = max(answer.value for answer in answers)
    return [row | {"points_lost": best - row["value"], "reference": reference} for row in rows]


def _row(case: Case, engine: str, found: Progress | Solution, complete: bool) -> Row:
    figures = {"seconds": round(found.seconds, 6), "value": found.value, "bound": found.bound}
    return {"position": case.name, "engine": engine} | figures | {"complete": complete}
