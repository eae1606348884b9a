"""A finished game, in the form that the journal keeps."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from kingsolve.formats.errors import Strict
from kingsolve.formats.records import Forfeit

Count = Annotated[int, Field(ge=0, lt=2**53)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Usage(Strict):
    """The seconds that so many plannings, or turns, took."""

    count: Count
    total: Seconds
    worst: Seconds

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "Usage":
        return cls(count=len(seconds), total=round(sum(seconds), 6), worst=round(max(seconds, default=0), 6))


class Showing(Strict):
    """How one seat did. ``bot`` is its bot's place in the match's list."""

    bot: Count
    score: Count
    forfeit: Forfeit | None
    planning: Usage
    turns: Usage


class Played(Strict):
    game: Count
    seats: list[Showing]
    steps: list[dict[str, Any]]

    def showing(self, bot: int) -> Showing:
        return next(seat for seat in self.seats if seat.bot == bot)

    def share(self, bot: int) -> float:
        """The bot's share of the win, which goes to the top scores among those who did not forfeit."""
        scores = {seat.bot: seat.score for seat in self.seats if seat.forfeit is None}
        winners = [one for one, score in scores.items() if score == max(scores.values())]
        return 1 / len(winners) if bot in winners else 0.0
