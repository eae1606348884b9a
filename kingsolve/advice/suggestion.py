"""The answer of ``suggest_plan``."""

from dataclasses import dataclass, field
from typing import Any

from kingsolve.best_round.results import MeasuredPlan
from kingsolve.game.plan import Plan, Turn


@dataclass(frozen=True)
class Risk:
    """How rivals most often spoil a plan, and the steps that the same cards then allow."""

    words: str
    chance: float
    turn: int  # from 1
    fallback: tuple[Turn, ...]  # from that turn on

    def __str__(self) -> str:
        turns = (f"{turn.card}: {', '.join(map(str, turn.steps)) or 'nothing'}" for turn in self.fallback)
        return "\n  ".join([f"{self.words} ({self.chance:.0%}). Then, from turn {self.turn}:", *turns])

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"fallback": Plan(0, self.fallback).to_dict()["turns"]}


@dataclass(frozen=True)
class Suggestion(MeasuredPlan):
    """``score_deviation`` is how far the final score may stray, ``win_error`` how far the chance is off."""

    found_by: str
    proposed_by: tuple[str, ...]
    expected_score: float
    score_deviation: float
    win_chance: float
    win_error: float
    simulations: int
    seconds: float = field(compare=False)
    engines: tuple[str, ...] = ()
    risk: Risk | None = None
    alternatives: tuple["Suggestion", ...] = ()

    @property
    def prospects(self) -> str:
        score = f"final score {self.expected_score:.0f} +/- {self.score_deviation:.0f}"
        return f"{score}, chance of winning {self.win_chance:.0%} +/- {max(0.01, self.win_error):.0%}"

    def __str__(self) -> str:
        risk = [f"Main risk: {self.risk}"] if self.risk else []
        return "\n".join([self._sheet, "", f"Expected {self.prospects}.", *risk])

    def to_dict(self) -> dict[str, Any]:
        keys = ("found_by", "expected_score", "score_deviation", "win_chance", "win_error", "simulations")
        return (
            super().to_dict()
            | {key: getattr(self, key) for key in (*keys, "seconds")}
            | {
                "proposed_by": list(self.proposed_by),
                "engines": list(self.engines),
                "risk": self.risk and self.risk.to_dict(),
                "alternatives": [plan.to_dict() for plan in self.alternatives],
            }
        )
