from typing import Any

from kingsolve._kernels.search.root import SearchRoot, SearchWorker

class Expectimax(SearchWorker):
    nodes: int
    depth: int
    def __init__(
        self,
        search_root: SearchRoot,
        width: int,
        rival_width: int,
        cards: int,
        prune: bool,
        slots: int,
        tiles: int,
    ) -> None: ...
    def deepen(self, horizon: int, order: list[int]) -> tuple[int, dict[str, float], bool] | None: ...
    def static_result(self, line: int) -> dict[str, float]: ...
    def principal_line(self, line: int) -> list[tuple[int | None, dict[str, Any]]]: ...
