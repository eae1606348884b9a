"""The result of a match: win rates, Elo and the sequential test. A shared win counts as a fraction."""

import math
from dataclasses import asdict, dataclass, field
from functools import cached_property
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

from kingsolve.formats.write import dumps_csv
from kingsolve.game.errors import BadInput
from kingsolve.game.text import align_columns, plain, unknown
from kingsolve.lab.arena.game import Depths, GameResult, TimeUsed
from kingsolve.lab.statistics import Interval, interval, with_interval

MATCH_FORMAT = "kingsolve-match/1"
_HEADINGS = (
    "Bot",
    "Wins (95%)",
    "Elo (95%)",
    "Margin (95%)",
    "Score",
    "Depth",
    "Forfeits",
    "Planning s (worst)",
    "Turn s (worst)",
)
_SPLITS = ("seat", "character")
_FORFEITS_SHOWN = 5
_Z = NormalDist().inv_cdf(0.975)
_SPRT_ERROR = 0.05  # the risk of each kind of error
_SPRT_BOUND = math.log((1 - _SPRT_ERROR) / _SPRT_ERROR)


def wilson(wins: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    half = _Z * math.sqrt(max(0, wins * (games - wins)) / games + _Z**2 / 4) / (games + _Z**2)
    return (0.0 if wins <= 0 else centre - half), (1.0 if wins >= games else centre + half)


def elo(rate: float, players: int) -> float | None:
    """The lead over equal rivals that gives this win rate, or None if it is infinite."""
    return 400 * math.log10((players - 1) * rate / (1 - rate)) if 0 < rate < 1 else None


@dataclass(frozen=True)
class Sprt:
    """Wald's sequential probability ratio test of whether a win rate is ``low`` or ``high``."""

    low: float
    high: float

    def llr(self, wins: float, games: int) -> float:
        """The log-likelihood ratio of ``high`` to ``low``."""
        won, lost = math.log(self.high / self.low), math.log((1 - self.high) / (1 - self.low))
        return wins * won + (games - wins) * lost

    def verdict(self, wins: float, games: int, players: int) -> str | None:
        """The accepted rate, if any. It decides only after a whole deal, when each bot had each seat."""
        llr = self.llr(wins, games)
        if games % players or abs(llr) < _SPRT_BOUND:
            return None
        return "high" if llr > 0 else "low"


class Margins(NamedTuple):
    """A bot's score less its best rival's, averaged over each deal, so that the deal's luck cancels."""

    deals: int = 0
    total: float = 0.0
    squares: float = 0.0
    pending: tuple[int, ...] = ()  # of the deal under way

    def plus(self, margin: int, players: int) -> "Margins":
        if len(pending := (*self.pending, margin)) < players:
            return self._replace(pending=pending)
        mean = fmean(pending)
        return Margins(self.deals + 1, self.total + mean, self.squares + mean**2)

    def interval(self) -> Interval:
        if not self.deals:
            return Interval(fmean(self.pending), None, None)
        variance = max(0.0, self.squares - self.total**2 / self.deals) / max(1, self.deals - 1)
        return interval(self.total / self.deals, math.sqrt(variance), self.deals)


class Totals(NamedTuple):
    """One bot's running totals, so that a long match need not keep its games."""

    name: str
    wins: float = 0.0
    score: int = 0
    forfeits: int = 0
    planning: TimeUsed = TimeUsed.of(())
    turns: TimeUsed = TimeUsed.of(())
    margins: Margins = Margins()
    depths: Depths = Depths()
    splits: tuple[tuple[tuple[str, int | str], tuple[int, float, int]], ...] = ()  # games, wins and score

    def plus(self, result: GameResult, place: int) -> "Totals":
        seat, scores = result.seats[place], [0 if each.forfeit else each.score for each in result.seats]
        score, win_share = scores.pop(place), result.win_share(seat.bot)
        splits = dict(self.splits)
        keys: list[tuple[str, int | str]] = [("seat", place)]
        for key in [*keys, ("character", seat.character)] if seat.character else keys:
            games, wins, total = splits.get(key, (0, 0.0, 0))
            splits[key] = games + 1, wins + win_share, total + score
        return Totals(
            self.name,
            self.wins + win_share,
            self.score + score,
            self.forfeits + (seat.forfeit is not None),
            self.planning.plus(seat.planning),
            self.turns.plus(seat.turns),
            self.margins.plus(score - max(scores), len(result.seats)),
            self.depths.plus(seat.depths),
            tuple(splits.items()),
        )


@dataclass(frozen=True)
class Rating:
    """One bot's figures in a match.

    Attributes:
        name: The bot as it was named.
        win_rate: ``wins`` over the number of games.
        low: The lower end of Wilson's 95% interval for the win rate, taking the games as independent.
        high: Its upper end.
        mean_score: The mean final score. A forfeited game counts as 0.
        wins: The games won. A shared win is split.
        elo: The win rate as a lead over the other bots taken as equals, or None at a rate of 0 or 1.
        elo_low: The same for ``low``.
        elo_high: The same for ``high``.
        forfeits: The games forfeited.
        planning_mean: The mean wall-clock seconds used under each ``time`` limit.
        planning_worst: The most seconds used under one ``time`` limit.
        turn_mean: The mean wall-clock seconds used under each ``turn`` limit.
        turn_worst: The most seconds used under one ``turn`` limit.
        margin: The mean of its score less its best rival's, over whole deals.
        margin_low: The lower end of its 95% interval, with each deal as one observation; None for one deal.
        margin_high: Its upper end.
        depth: The mean depth of its searches' trees, in turns, or None if the bot reports none.
        horizon: The mean turns ahead at which they evaluated positions.
        cut_short: The share of its searches that the limit ended before the depth that was asked for.
    """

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
    margin: float
    margin_low: float | None
    margin_high: float | None
    depth: float | None
    horizon: float | None
    cut_short: float | None


@dataclass(frozen=True)
class Match:
    """The result of a match, or of its games so far. It prints as a table.

    Attributes:
        seed: The seed that deals the same games again.
        games: The number of games counted.
    """

    seed: int
    _totals: tuple[Totals, ...]
    _sprt: Sprt | None = None
    games: int = 0
    # Later results of the same match share this list and append to it, so that no game copies it.
    _all_forfeits: list[dict[str, Any]] = field(default_factory=list, repr=False, compare=False)

    @cached_property
    def bots(self) -> tuple[Rating, ...]:
        """A ``Rating`` for each bot, in the order in which they were named."""
        return tuple(map(self._rating, self._totals))

    @property
    def verdict(self) -> str | None:
        """``"low"`` or ``"high"``, once the sequential test has accepted one of its two win rates."""
        if self._sprt is None:
            return None
        return self._sprt.verdict(self._totals[0].wins, self.games, len(self._totals))

    def _rating(self, bot: Totals) -> Rating:
        rates = (bot.wins / self.games, *wilson(bot.wins, self.games))
        lead, least, most = (elo(rate, len(self._totals)) for rate in rates)
        mean_score = bot.score / self.games
        times = (*bot.planning.mean_and_worst(), *bot.turns.mean_and_worst())
        sums = bot.depths
        depth, horizon, cut = (
            round(each / sums.searches, 2) if sums.searches else None
            for each in (sums.turns, sums.horizon, sums.cut_short)
        )
        figures = (*rates, mean_score, bot.wins, lead, least, most, bot.forfeits, *times)
        return Rating(bot.name, *figures, *bot.margins.interval(), depth, horizon, cut)

    def table(self, by: str) -> list[dict[str, Any]]:
        """Each bot's results by seat or by character: its games, win rate with interval, and mean score.

        Args:
            by: ``"seat"`` or ``"character"``.
        """
        if by not in _SPLITS:
            raise BadInput(f"by: {unknown(by, 'a way to split a match', _SPLITS)}")
        rows = []
        for number, bot in enumerate(self._totals):
            for (_, key), (games, wins, score) in sorted(split for split in bot.splits if split[0][0] == by):
                rates = dict(
                    zip(("win_rate", "low", "high"), (wins / games, *wilson(wins, games)), strict=True)
                )
                rows.append({"bot": number, by: key, "games": games, **rates, "mean_score": score / games})
        return rows

    def table_text(self, by: str) -> str:
        """The same as the command prints it.

        Args:
            by: ``"seat"`` or ``"character"``.
        """
        cells = [("Bot", by.title(), "Games", "Wins (95%)", "Score")]
        for row in self.table(by):
            wins = with_interval(row["win_rate"], row["low"], row["high"], ".0%")
            name, key = plain(self.bots[row["bot"]].name), plain(str(row[by]))
            cells.append((name, key, str(row["games"]), wins, f"{row['mean_score']:.1f}"))
        return "\n".join(align_columns(cells)) if cells[1:] else f"No game had a {by}."

    def _forfeits(self) -> list[dict[str, Any]]:
        return [dict(one) for one in self._all_forfeits if one["game"] < self.games]

    def to_dict(self) -> dict[str, Any]:
        """The result as ``kingsolve arena --json`` prints it."""
        data = {
            "format": MATCH_FORMAT,
            "games": self.games,
            "seed": self.seed,
            "bots": [asdict(bot) for bot in self.bots],
            "forfeits": self._forfeits(),
            **{f"by_{by}": self.table(by) for by in _SPLITS},
        }
        if self._sprt:
            llr = self._sprt.llr(self.bots[0].wins, self.games)
            data["sprt"] = asdict(self._sprt) | {"llr": llr, "bound": _SPRT_BOUND, "verdict": self.verdict}
        return data

    def to_csv(self) -> str:
        """The result as CSV: a row for each bot, with the fields of ``Rating`` and ``games``."""
        rows = [[*asdict(bot).items()] for bot in self.bots]
        at = [key for key, _ in rows[0]].index("margin")  # scripts may read the earlier columns by position
        return dumps_csv([dict([*row[:at], ("games", self.games), *row[at:]]) for row in rows])

    def __str__(self) -> str:
        lines = [f"{self.games} game{'s' * (self.games != 1)}, seed {self.seed}"]
        lines += align_columns([_HEADINGS, *map(_row, self.bots)])
        if self._sprt:
            low, high = f"{self._sprt.low:.1%}", f"{self._sprt.high:.1%}"
            # Accepting one rate rules out the other. It is no estimate of the true rate.
            undecided = f"undecided between {low} and {high}"
            found = {"low": f"below {high}", "high": f"above {low}", None: undecided}
            lines.append(f"Sequential test: the first bot's win rate is {found[self.verdict]}")
        forfeits = self._forfeits()
        for one in forfeits[:_FORFEITS_SHOWN]:
            lines.append(plain(f"Game {one['game']}: {self.bots[one['bot']].name} forfeits: {one['reason']}"))
        if len(forfeits) > _FORFEITS_SHOWN:
            lines.append(f"and {len(forfeits) - _FORFEITS_SHOWN} more")
        return "\n".join(lines)


def after_game(match: Match, result: GameResult) -> Match:
    """Count the next game into a match's latest result. Earlier results do not change."""
    totals = list(match._totals)
    for place, seat in enumerate(result.seats):
        totals[seat.bot] = totals[seat.bot].plus(result, place)
        if seat.forfeit:
            match._all_forfeits.append({"game": result.game, "bot": seat.bot, **seat.forfeit.model_dump()})
    return Match(match.seed, tuple(totals), match._sprt, match.games + 1, match._all_forfeits)


def _row(bot: Rating) -> tuple[str, ...]:
    def lead(value: float | None, rate: float) -> str:
        return f"{round(value):+d}" if value is not None else "+inf" if rate else "-inf"

    return (
        plain(bot.name),
        f"{bot.win_rate:.1%} ({bot.low:.1%} to {bot.high:.1%})",
        f"{lead(bot.elo, bot.win_rate)} ({lead(bot.elo_low, bot.low)} to {lead(bot.elo_high, bot.high)})",
        with_interval(bot.margin, bot.margin_low, bot.margin_high, "+.1f"),
        f"{bot.mean_score:.1f}",
        "" if bot.depth is None else f"{bot.depth:.1f} of {bot.horizon:.1f}",
        str(bot.forfeits),
        f"{bot.planning_mean:.3f} ({bot.planning_worst:.3f})",
        f"{bot.turn_mean:.3f} ({bot.turn_worst:.3f})",
    )
