from typing import Any

from kingsolve._kernels.evaluation.evaluator import Evaluator
from kingsolve._kernels.search.root import SearchRoot, SearchWorker

class Tree(SearchWorker):
    node_count: int
    edge_count: int
    depth: int
    turns: int
    simulations: int
    def __init__(
        self, evaluator: Evaluator, params: dict[str, float], memory: int, at_random: bool = False
    ) -> None: ...
    @property
    def half_full(self) -> bool: ...
    def set_root(self, search_root: SearchRoot, horizon: int, seed: int) -> None: ...
    def run(self) -> None: ...
    def results(self) -> list[dict[str, float]]: ...
    def principal_line(self, line: int) -> list[tuple[int | None, dict[str, Any]]]: ...
