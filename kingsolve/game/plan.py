"""A plan: one player's four cards, with every step of each turn."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from kingsolve.game.position import Position
from kingsolve.game.step import Step


@dataclass(frozen=True)
class MadeFor:
    """Identifies what a plan was made for: the ``round``, and a hash of the ``position`` and the seat."""

    round: int
    position: str

    @classmethod
    def of(cls, position: Position, seat: int) -> "MadeFor":
        """The hash ignores laid cards, ``to_plan`` and names, so it is constant during planning."""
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
    """One turn of a plan.

    Attributes:
        card: The id of the card that is laid for it.
        steps: Its steps. Empty if the turn is forfeited, or was over when the plan was made.
    """

    card: str
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Plan:
    """One player's round. ``Plan(plan.player, plan.turns)`` is the same plan, usable in any round.

    Attributes:
        player: The seat.
        turns: The four turns.
    """

    player: int
    turns: tuple[Turn, ...]

    @property
    def cards(self) -> tuple[str, ...]:
        """The four cards, in turn order."""
        return tuple(turn.card for turn in self.turns)

    @property
    def made_for(self) -> MadeFor | None:
        """The ``round`` and ``position`` that a solver made the plan for; None for a plain ``Plan``."""
        return None

    def to_dict(self) -> dict[str, Any]:
        """The plan in the plan format, ready for JSON."""
        turns = [{"card": t.card, "steps": [step.to_dict() for step in t.steps]} for t in self.turns]
        return {"player": self.player, "turns": turns}
