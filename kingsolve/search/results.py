"""The answers of the game searches."""

from dataclasses import dataclass, field
from typing import Any

from kingsolve.game.step import Step

Variation = tuple[tuple[int | None, Step], ...]


@dataclass(frozen=True)
class Option:
    """One way to decide, and what the search expects of it for the player.

    Attributes:
        steps: The steps to play now: the cards, the rest of the turn, or one step.
        value: The utility, from 0 to 1.
        expected_score: The player's final score.
        lead: That score less the best rival's.
        win_chance: From 0 to 1.
        visits: MCTS's simulations of this option.
    """

    steps: tuple[Step, ...]
    value: float
    expected_score: float
    lead: float
    win_chance: float
    visits: int = 0

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON's types."""
        figures = {
            key: getattr(self, key) for key in ("value", "expected_score", "lead", "win_chance", "visits")
        }
        return {"steps": [step.to_dict() for step in self.steps]} | figures


@dataclass(frozen=True)
class Iteration:
    """One depth of expectimax.

    Attributes:
        turns: The depth in turns of all the players.
        depth: The depth in steps.
        nodes: Nodes since the search began.
        seconds: Time since the search began.
        complete: False if a limit cut this depth short.
        best: The best option at this depth.
    """

    turns: int
    depth: int
    nodes: int
    seconds: float = field(compare=False)
    complete: bool
    best: Option

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON's types."""
        return vars(self) | {"best": self.best.to_dict()}


@dataclass(frozen=True)
class Analysis:
    """The answer of ``Mcts.search`` and ``Expectimax.search``.

    Attributes:
        engine: ``"mcts"`` or ``"expectimax"``.
        player: The seat that decides.
        options: The ways to decide, the best first.
        line: The principal variation, as (seat, step). The seat is None for chance.
        turns: The depth of the tree: the turns ahead, of all the players, in which moves were compared.
        depth: The same in steps.
        nodes: Nodes searched, or in MCTS's trees.
        work: Positions valued or visited, as the ``work`` limit counts them.
        selective: Each way in which the search left out part of the game tree.
        seconds: The time taken.
        simulations: MCTS's simulations.
        reused: MCTS's nodes that were kept from the search before.
        iterations: Expectimax's result at each depth, when it first reached it.
        horizon: The turns ahead at which positions were evaluated. MCTS's playouts go on beyond its tree.
        cut_short: The limit ended expectimax before the depth that was asked for, or before its first.
    """

    engine: str
    player: int
    options: tuple[Option, ...]
    line: Variation
    turns: int
    depth: int
    nodes: int
    work: int
    selective: tuple[str, ...]
    seconds: float = field(compare=False)
    simulations: int = 0
    reused: int = 0
    iterations: tuple[Iteration, ...] = ()
    horizon: int = 0
    cut_short: bool = False

    @property
    def best(self) -> Option:
        """The first of the options."""
        return self.options[0]

    @property
    def steps(self) -> tuple[Step, ...]:
        """The best option's steps."""
        return self.best.steps

    @property
    def lead(self) -> float:
        """The best option's expected final lead."""
        return self.best.lead

    @property
    def value(self) -> float:
        """The best option's utility."""
        return self.best.value

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON's types."""
        return vars(self) | {
            "value": self.value,
            "selective": list(self.selective),
            "options": [option.to_dict() for option in self.options],
            "line": [{"seat": seat, "step": step.to_dict()} for seat, step in self.line],
            "iterations": [iteration.to_dict() for iteration in self.iterations],
        }
