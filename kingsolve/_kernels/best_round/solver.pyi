from collections.abc import Callable, Sequence
from typing import Any

from kingsolve._kernels.rules.game import Game

# The factories loaded at, the (city, good) deliveries and the cards of a banned plan. None matches any.
_Ban = tuple[list[int] | None, list[tuple[int, int]], list[int] | None]

class RoundSearch:
    def __init__(
        self,
        game: Game,
        objective: object,
        floor: int | None,
        bans: Sequence[_Ban],
        poll: Callable[[], bool],
        work: int | None,
        barred: dict[str, Any] | None = None,
    ) -> None: ...
    def guess(self, width: int, nodes: int) -> bool: ...
    def prove(self, nodes: int) -> bool: ...
    def shortlist(self, floor: int, nodes: int | None) -> list[dict[str, Any]] | None: ...
    def audit(self) -> int: ...
    def plan(self) -> tuple[list[int], list[tuple[int, dict[str, Any]]]]: ...
    @property
    def bound(self) -> int | None: ...
    @property
    def nodes(self) -> int: ...
    @property
    def value(self) -> int | None: ...
