"""The answer of ``suggest_plan``."""

from dataclasses import dataclass, field
from typing import Any

from kingsolve.best_round.results import MeasuredPlan
from kingsolve.game.plan import Plan, Turn


@dataclass(frozen=True)
class Risk:
    """How rivals most often spoil a plan, and the steps that the same cards then allow.

    Attributes:
        words: What a rival can do.
        chance: The share of the simulations in which it happened.
        turn: The turn, from 1, from which the plan then changes.
        fallback: The turns from there on, in one such simulation.
    """

    words: str
    chance: float
    turn: int
    fallback: tuple[Turn, ...]

    def __str__(self) -> str:
        turns = (f"{turn.card}: {', '.join(map(str, turn.steps)) or 'nothing'}" for turn in self.fallback)
        return "\n  ".join([f"{self.words} ({self.chance:.0%}). Then, from turn {self.turn}:", *turns])

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON's types."""
        return vars(self) | {"fallback": Plan(0, self.fallback).to_dict()["turns"]}


@dataclass(frozen=True)
class Suggestion(MeasuredPlan):
    """A plan for the rest of the round, with what the search expects of it.

    Attributes:
        found_by: The last of ``proposed_by``.
        proposed_by: The engines that proposed these very steps: ``beam``, ``cpsat``.
        expected_score: The mean of the final score.
        score_deviation: The standard deviation of the final score.
        win_chance: The chance of winning, from 0 to 1.
        win_error: How far ``win_chance`` may be off.
        simulations: The simulations behind these figures.
        seconds: The time taken, with the first import of OR-Tools.
        engines: Those that had time to give a result: ``beam``, ``cpsat``, ``mcts``.
        risk: None if no simulation spoiled the plan, and for an alternative.
        alternatives: The next best plans.
    """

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
        """The expected score and the chance of winning, in words."""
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
