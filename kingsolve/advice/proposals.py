"""CP-SAT's proposals: the best plans with different ideas, for the long-run value's linear form."""

import time
from collections.abc import Sequence

from kingsolve.advice.linear import linear_objective
from kingsolve.advice.lines import KernelLine, line_of, outcome_of
from kingsolve.search.decision import Decision


def cpsat_lines(
    decision: Decision, lines: Sequence[KernelLine], share: float, threads: int, seed: int
) -> list[KernelLine]:
    return []
