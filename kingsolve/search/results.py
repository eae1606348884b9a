"""The answers of the solvers: plans that know how good they are, and print for the table."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kingsolve.game.plan import Plan


@dataclass(frozen=True)
class MeasuredPlan(Plan):
    """``score`` and ``cash`` are as after this round's upkeep, if rivals do nothing."""

    score: int
    cash: int
    sheet: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.sheet

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"score": self.score, "cash": self.cash}


@dataclass(frozen=True)
class Solution(MeasuredPlan):
    """No plan is worth more than ``bound``; for an alternative, no plan with a further idea is."""

    objective: str
    value: int
    bound: int
    status: Literal["optimal", "feasible"]
    engine: str
    seconds: float
    alternatives: tuple["Solution", ...] = ()

    def to_dict(self) -> dict[str, Any]:
        keys = ("objective", "value", "bound", "status", "engine", "seconds")
        others = {"alternatives": [plan.to_dict() for plan in self.alternatives]} if self.alternatives else {}
        return super().to_dict() | {key: getattr(self, key) for key in keys} | others


@dataclass(frozen=True)
class Suggestion(MeasuredPlan):
    found_by: str
    seconds: float
    alternatives: tuple["Suggestion", ...] = ()

    def to_dict(self) -> dict[str, Any]:
        others = [plan.to_dict() for plan in self.alternatives]
        return super().to_dict() | {
            "found_by": self.found_by,
            "seconds": self.seconds,
            "alternatives": others,
        }


@dataclass(frozen=True)
class Progress:
    """A better plan or a lower bound, ``seconds`` after the call."""

    plan: Plan
    value: int
    bound: int
    seconds: float
