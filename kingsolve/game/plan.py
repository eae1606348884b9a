"""A plan: one player's four cards, with every step of each turn."""

from dataclasses import dataclass
from typing import Any

from kingsolve.game.step import Step


@dataclass(frozen=True)
class Turn:
    """A forfeited turn has no steps; nor has one that was over when the plan was made."""

    card: str
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Plan:
    player: int
    turns: tuple[Turn, ...]

    @property
    def cards(self) -> tuple[str, ...]:
        return tuple(turn.card for turn in self.turns)

    def to_dict(self) -> dict[str, Any]:
        turns = [{"card": t.card, "steps": [step.to_dict() for step in t.steps]} for t in self.turns]
        return {"player": self.player, "turns": turns}
