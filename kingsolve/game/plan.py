"""A plan: one player's four cards, with every step of each turn."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from kingsolve.game.position import Position
from kingsolve.game.step import Step


@dataclass(frozen=True)
class MadeFor:
    """The round that a plan was made for, and a hash of its position and seat."""

    round: int
    position: str

    @classmethod
    def of(cls, position: Position, seat: int) -> "MadeFor":
        """Laid cards, who is asking and the players' names do not count, so it holds all through planning."""
        keys = position.to_dict()
        keys.update(seat=seat, phase=position.phase, to_plan=None, to_move=None)
        keys["players"] = [player | {"name": None, "cards": None} for player in keys["players"]]
        return cls(position.round, hashlib.sha256(json.dumps(keys, sort_keys=True).encode()).hexdigest()[:12])

    def __str__(self) -> str:
        return f"Made for round {self.round}, position {self.position}."

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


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

    @property
    def made_for(self) -> MadeFor | None:
        """Only a solver's plan knows this."""
        return None

    def to_dict(self) -> dict[str, Any]:
        turns = [{"card": t.card, "steps": [step.to_dict() for step in t.steps]} for t in self.turns]
        return {"player": self.player, "turns": turns}
