"""The answers of the solvers: plans that know how good they are, and print for the table."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kingsolve.draw.svg import board_svg
from kingsolve.game.plan import MadeFor, Plan
from kingsolve.game.state import State


@dataclass(frozen=True)
class MeasuredPlan(Plan):
    """``score`` and ``cash`` are as after this round's upkeep, if rivals do nothing."""

    score: int
    cash: int
    _sheet: str = field(repr=False, compare=False)
    _start: State | None = field(default=None, repr=False, compare=False, kw_only=True)  # the player's view

    @property
    def made_for(self) -> MadeFor | None:
        return None if self._start is None else MadeFor.of(self._start.position, self.player)

    def __str__(self) -> str:
        return self._sheet

    def _repr_svg_(self) -> str | None:
        return None if self._start is None else board_svg(self._start, self)

    def to_dict(self) -> dict[str, Any]:
        stamp = {"made_for": made_for.to_dict()} if (made_for := self.made_for) else {}
        return super().to_dict() | stamp | {"score": self.score, "cash": self.cash}


@dataclass(frozen=True)
class Solution(MeasuredPlan):
    """No plan is worth more than ``bound``; for an alternative, no plan with a further idea is."""

    objective: str
    value: int
    bound: int
    status: Literal["optimal", "feasible"]
    engine: str
    seconds: float = field(compare=False)
    alternatives: tuple["Solution", ...] = ()

    def to_dict(self) -> dict[str, Any]:
        keys = ("objective", "value", "bound", "status", "engine", "seconds")
        others = {"alternatives": [plan.to_dict() for plan in self.alternatives]} if self.alternatives else {}
        return super().to_dict() | {key: getattr(self, key) for key in keys} | others


@dataclass(frozen=True)
class Progress:
    """A better plan or a lower bound, ``seconds`` after the call."""

    plan: Plan
    value: int
    bound: int
    seconds: float
