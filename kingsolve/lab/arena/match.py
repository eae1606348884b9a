"""The result of a match."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from kingsolve.formats.write import dumps_csv
from kingsolve.game.text import lined_up, plain
from kingsolve.lab.arena.played import Played
from kingsolve.lab.arena.statistics import BOUND, Sprt, elo, wilson
from kingsolve.lab.arena.tally import Tally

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
    _tallies: tuple[Tally, ...]
    _sprt: Sprt | None = None
    games: int = 0
    # Shared with the later results of the same match, which only add to its end.
    _all_forfeits: list[dict[str, Any]] = field(default_factory=list, repr=False, compare=False)

    @cached_property
    def bots(self) -> tuple[Rating, ...]:
        return tuple(map(self._rating, self._tallies))

    @property
    def verdict(self) -> str | None:
        """``"low"`` or ``"high"``, once the sequential test has accepted one of its two win rates."""
        if self._sprt is None:
            return None
        return self._sprt.verdict(self._tallies[0].wins, self.games, len(self._tallies))

    def _rating(self, tally: Tally) -> Rating:
        rates = (tally.wins / self.games, *wilson(tally.wins, self.games))
        rate, low, high = rates
        lead, least, most = (elo(each, len(self._tallies)) for each in rates)
        return Rating(
            *(tally.name, rate, low, high, tally.score / self.games),
            *(tally.wins, lead, least, most, tally.forfeits),
            *(tally.planning.mean, tally.planning.worst, tally.turns.mean, tally.turns.worst),
        )

    def _forfeits(self) -> list[dict[str, Any]]:
        return [dict(one) for one in self._all_forfeits if one["game"] < self.games]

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
        """A row for each bot."""
        return dumps_csv([asdict(bot) | {"games": self.games} for bot in self.bots])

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
        lines = [f"{self.games} game{'s' * (self.games != 1)}, seed {self.seed}"]
        lines += lined_up([heads, *map(_row, self.bots)])
        if self._sprt:
            low, high = f"{self._sprt.low:.1%}", f"{self._sprt.high:.1%}"
            # Accepting one rate rules out the other. It is no estimate of the true rate.
            found = {
                "low": f"below {high}",
                "high": f"above {low}",
                None: f"undecided between {low} and {high}",
            }
            lines.append(f"Sequential test: the first bot's win rate is {found[self.verdict]}")
        forfeits = self._forfeits()
        for one in forfeits[:_FORFEITS_SHOWN]:
            lines.append(plain(f"Game {one['game']}: {self.bots[one['bot']].name} forfeits: {one['reason']}"))
        if len(forfeits) > _FORFEITS_SHOWN:
            lines.append(f"and {len(forfeits) - _FORFEITS_SHOWN} more")
        return "\n".join(lines)


def after_game(match: Match, played: Played) -> Match:
    """The latest result of a match with its next game counted. The earlier results stay as they were."""
    match._all_forfeits.extend(
        {"game": played.game, "bot": seat.bot, **seat.forfeit.model_dump()}
        for seat in played.seats
        if seat.forfeit
    )
    tallies = (
        tally.after(played.showing(bot), played.share(bot)) for bot, tally in enumerate(match._tallies)
    )
    return Match(match.seed, tuple(tallies), match._sprt, match.games + 1, match._all_forfeits)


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
