from collections.abc import Sequence

from kingsolve._kernels.evaluation.evaluator import Evaluator
from kingsolve._kernels.rules.geometry import Tables

class LinearEvaluator(Evaluator):
    def __init__(
        self, tables: Tables, weights: Sequence[Sequence[float]], spread: Sequence[float]
    ) -> None: ...
