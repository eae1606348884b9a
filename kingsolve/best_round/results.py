"""The results of the round solvers."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kingsolve.draw.svg import board_svg
from kingsolve.game.plan import MadeFor, Plan
from kingsolve.game.state import State


@dataclass(frozen=True)
class MeasuredPlan(Plan):
    """A ``Plan`` with its result if rivals do nothing. It prints as a sheet, and draws itself in Jupyter.

    Attributes:
        score: The score after this round's upkeep and, in round 5, the final delivery.
        cash: The cash at the same moment.
    """

    score: int
    cash: int
    _sheet: str = field(repr=False, compare=False)
    _start: State | None = field(default=None, repr=False, compare=False, kw_only=True)  # the player's view

    @property
    def made_for(self) -> MadeFor | None:
        """Identifies the position and player that the plan is for."""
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
    """The result of ``solve_round``: a ``MeasuredPlan`` with a bound on how good any plan can be.

    Attributes:
        objective: The name of the objective.
        value: The plan's value by that objective.
        bound: An upper bound on every plan; for an alternative, on those that differ from all before it.
        status: ``"optimal"`` if that is proved, ``"feasible"`` if a limit ended the solve.
        engine: ``"cpsat"`` or ``"search"``.
        seconds: How long the solve took.
        alternatives: The next best plans, if ``best`` was more than 1.
    """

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
    """What ``on_progress`` receives for each better plan or tighter bound.

    Attributes:
        plan: The best plan so far.
        value: Its value.
        bound: An upper bound on the value of every plan.
        seconds: The time since the call.
    """

    plan: Plan
    value: int
    bound: int
    seconds: float
