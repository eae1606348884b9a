from typing import Any

from kingsolve._kernels.search.root import Line, SearchRoot, SearchWorker

class LastTurn(SearchWorker):
    exact: bool
    to_the_end: bool
    nodes: int
    def __init__(
        self, search_root: SearchRoot, few_wagers: bool, conditions: tuple[Any, ...] | None = None
    ) -> None: ...
    def expectation(self, line: Line | None, is_whole: bool = True) -> dict[str, Any] | None: ...
    def best_line(self) -> Line | None: ...
