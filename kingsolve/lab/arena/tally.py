"""One bot's running totals, which take the same room after any number of games."""

from typing import NamedTuple

from kingsolve.lab.arena.played import Showing, Usage


class Clock(NamedTuple):
    """The seconds that all of its plannings, or turns, took."""

    uses: int = 0
    total: float = 0.0
    worst: float = 0.0

    def after(self, usage: Usage) -> "Clock":
        return Clock(self.uses + usage.count, self.total + usage.total, max(self.worst, usage.worst))

    @property
    def mean(self) -> float:
        return round(self.total / (self.uses or 1), 6)


class Tally(NamedTuple):
    name: str
    wins: float = 0.0
    score: int = 0
    forfeits: int = 0
    planning: Clock = Clock()
    turns: Clock = Clock()

    def after(self, showing: Showing, share: float) -> "Tally":
        return Tally(
            self.name,
            self.wins + share,
            self.score + (0 if showing.forfeit else showing.score),
            self.forfeits + (showing.forfeit is not None),
            self.planning.after(showing.planning),
            self.turns.after(showing.turns),
        )
