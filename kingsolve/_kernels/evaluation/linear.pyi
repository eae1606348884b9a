from collections.abc import Sequence

from kingsolve._kernels.evaluation.evaluator import Evaluator
from kingsolve._kernels.rules.geometry import Tables

MOST_HIDDEN: int

_Matrix = Sequence[Sequence[float]]

class LinearEvaluator(Evaluator):
    def __init__(
        self, tables: Tables, weights: _Matrix, spread: Sequence[float], error: Sequence[float]
    ) -> None: ...
    def adapt(
        self, descriptors: Sequence[float], inputs: _Matrix, biases: _Matrix, outputs: _Matrix
    ) -> None: ...
