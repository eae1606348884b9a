from collections.abc import Sequence

from kingsolve._kernels.tables import Tables

SHAPE: tuple[int, int]

class Valuer:
    tables: Tables
    def __init__(
        self, tables: Tables, weights: Sequence[Sequence[float]], spread: Sequence[float]
    ) -> None: ...
    @property
    def unit(self) -> float: ...
