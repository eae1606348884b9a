from collections.abc import Sequence

from kingsolve._kernels.rules.geometry import Tables

SHAPE: tuple[int, int]

class Evaluator:
    tables: Tables
    def __init__(
        self, tables: Tables, weights: Sequence[Sequence[float]], spread: Sequence[float]
    ) -> None: ...
    @property
    def unit(self) -> float: ...
