"""The result of a match."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from kingsolve.game.text import plain
from kingsolve.lab.arena.played import Played, Usage
from kingsolve.lab.arena.statistics import BOUND, Sprt, elo, wilson

MATCH_FORMAT = "kingsolve-match/1"
_FORFEITS_SHOWN = 5


@dataclass(frozen=True)
class Rating:
    """One bot's figures. Times are in seconds."""

    name: str
    win_rate: float
    low: float
    high: float
    mean_score: float
    wins: float
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    forfeits: int
    planning_mean: float
    planning_worst: float
    turn_mean: float
    turn_worst: float


@dataclass(frozen=True)
class Match:
    """The figures of a match's first so many games."""

    seed: int
    _names: tuple[str, ...]
    _played: tuple[Played, ...] = field(repr=False)
    _sprt: Sprt | None = None

    @property
    def games(self) -> int:
        return len(self._played)

    @cached_property
    def bots(self) -> tuple[Rating, ...]:
        return tuple(self._rating(bot) for bot in range(len(self._names)))

    @property
    def verdict(self) -> str | None:
        """``"low"`` or ``"high"``, once the sequential test has accepted one of its two win rates."""
        return self._sprt.verdict(self.bots[0].wins, self.games, len(self._names)) if self._sprt else None

    def _rating(self, bot: int) -> Rating:
        showings = [played.showing(bot) for played in self._played]
        wins = sum(played.share(bot) for played in self._played)
        rates = (wins / self.games, *wilson(wins, self.games))
        rate, low, high = rates
        lead, least, most = (elo(each, len(self._names)) for each in rates)
        return Rating(
            *(self._names[bot], rate, low, high),
            sum(showing.score for showing in showings if not showing.forfeit) / self.games,
            *(wins, lead, least, most),
            sum(showing.forfeit is not None for showing in showings),
            *_mean_and_worst([showing.planning for showing in showings]),
            *_mean_and_worst([showing.turns for showing in showings]),
        )

    def _forfeits(self) -> list[dict[str, Any]]:
        return [
            {"game": played.game, "bot": seat.bot, **seat.forfeit.model_dump()}
            for played in self._played
            for seat in played.seats
            if seat.forfeit
        ]

    def to_dict(self) -> dict[str, Any]:
        data = {
            "format": MATCH_FORMAT,
            "games": self.games,
            "seed": self.seed,
            "bots": [asdict(bot) for bot in self.bots],
            "forfeits": self._forfeits(),
        }
        if self._sprt:
            llr = self._sprt.llr(self.bots[0].wins, self.games)
            data["sprt"] = asdict(self._sprt) | {"llr": llr, "bound": BOUND, "verdict": self.verdict}
        return data

    def to_csv(self) -> str:
        """A row for each bot. Its name starts with a bot's kind, so no spreadsheet takes it for a formula."""
        rows = [asdict(bot) | {"name": plain(bot.name), "games": self.games} for bot in self.bots]
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def __str__(self) -> str:
        heads = (
            "Bot",
            "Wins (95%)",
            "Elo (95%)",
            "Score",
            "Forfeits",
            "Planning s (worst)",
            "Turn s (worst)",
        )
        rows = [heads, *map(_row, self.bots)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [f"{self.games} game{'s' * (self.games != 1)}, seed {self.seed}"]
        lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        if self._sprt:
            low, high = f"{self._sprt.low:.1%}", f"{self._sprt.high:.1%}"
            found = {"low": f"{low}, not {high}", "high": f"{high}, not {low}", None: "undecided"}
            lines.append(f"Sequential test of the first bot's win rate: {found[self.verdict]}")
        forfeits = self._forfeits()
        for one in forfeits[:_FORFEITS_SHOWN]:
            lines.append(plain(f"Game {one['game']}: {self._names[one['bot']]} forfeits: {one['reason']}"))
        if len(forfeits) > _FORFEITS_SHOWN:
            lines.append(f"and {len(forfeits) - _FORFEITS_SHOWN} more")
        return "\n".join(lines)


def _mean_and_worst(usages: Sequence[Usage]) -> tuple[float, float]:
    count = sum(usage.count for usage in usages)
    return round(sum(usage.total for usage in usages) / (count or 1), 6), max(usage.worst for usage in usages)


def _row(bot: Rating) -> tuple[str, ...]:
    def lead(value: float | None, rate: float) -> str:
        return f"{round(value):+d}" if value is not None else "+inf" if rate else "-inf"

    return (
        plain(bot.name),
        f"{bot.win_rate:.1%} ({bot.low:.1%} to {bot.high:.1%})",
        f"{lead(bot.elo, bot.win_rate)} ({lead(bot.elo_low, bot.low)} to {lead(bot.elo_high, bot.high)})",
        f"{bot.mean_score:.1f}",
        str(bot.forfeits),
        f"{bot.planning_mean:.3f} ({bot.planning_worst:.3f})",
        f"{bot.turn_mean:.3f} ({bot.turn_worst:.3f})",
    )
