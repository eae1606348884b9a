"""The result of a review."""

import hashlib
import json
import textwrap
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from kingsolve.formats.games import GameRecord
from kingsolve.game.text import align_columns, plain

Mark = Literal["inaccuracy", "mistake", "blunder"]

_BARS = "▁▂▃▄▅▆▇█"
_COSTLIEST = 3
_COLUMNS = 98


@dataclass(frozen=True, kw_only=True)
class ReviewedDecision:
    """One decision: four cards, a turn up to any draw or correction, or one other step.

    Attributes:
        player: The seat that decided.
        round: The round.
        turn: From 1 to 4; None for the four cards, and outside a turn.
        entry: The number of its first entry in the record, from 0.
        played: What was played, in notation.
        points_lost: The points of expected final lead over the best rival that it lost to the best play.
        error: The standard error of that.
        win_lost: The chance of winning that it lost, from 0 to 1.
        win_chances: Every seat's chance after it, as far as the player could tell.
        mark: ``"inaccuracy"``, ``"mistake"`` or ``"blunder"``, if a second, longer search has confirmed the
            loss; otherwise None.
        better: A better play in notation, or None if none was found.
        better_plan: The rest of the round after that play, in the plan format, or None.
        reason: Why that is better, or None.
    """

    player: int
    round: int
    turn: int | None = None
    entry: int
    played: str
    points_lost: float
    error: float
    win_lost: float
    win_chances: tuple[float, ...]
    mark: Mark | None = None
    better: str | None = None
    better_plan: dict[str, Any] | None = None
    reason: str | None = None

    @property
    def when(self) -> str:
        """The moment in words."""
        verb = self.played.partition(" ")[0]
        if verb in ("pick", "place"):
            return "Set-up"
        return f"Round {self.round}, " + (
            f"turn {self.turn}" if self.turn else "cards" if verb == "lay" else "upkeep"
        )

    @property
    def loss(self) -> str:
        """The loss and the mark in words."""
        lost = f"{self.points_lost:.1f} +/- {self.error:.1f} points and {self.win_lost:.0%} of the chance"
        mark = f", {'an' if self.mark == 'inaccuracy' else 'a'} {self.mark}" if self.mark else ""
        return f"lost {lost} to win{mark}"

    def __str__(self) -> str:
        lines = [f"{self.when}: {self.played}", f"  It {self.loss}."]
        if self.better:
            reason = textwrap.wrap(self.reason or "", _COLUMNS, initial_indent="  ", subsequent_indent="  ")
            lines += [f"  Better: {self.better}", *reason]
        return "\n".join(map(plain, lines))


@dataclass(frozen=True, kw_only=True)
class PlayerReview:
    """One player's account, in points: ``margin = expected - points_lost + given + luck + left_over``.

    Attributes:
        player: The seat.
        name: The player's name.
        points_lost: The sum over the player's decisions.
        luck: The sum of the next three.
        tile_luck: What the market's and the cities' tiles gave, beyond their mean.
        wager_luck: The same for wagers.
        card_luck: What the rivals' face-down cards gave, beyond the forecast and apart from their mistakes.
        expected: The lead over the best rival that was to be expected at the start.
        given: What the rivals' losses gave.
        margin: The final lead over the best rival; in an unfinished game, the last that was expected.
        left_over: What the rest does not explain: errors of the evaluation, and corrections.
    """

    player: int
    name: str
    points_lost: float
    luck: float
    tile_luck: float
    wager_luck: float
    card_luck: float
    expected: float
    given: float
    margin: float
    left_over: float


@dataclass(frozen=True, kw_only=True)
class Moment:
    """Every seat's chance of winning after a round's planning or a turn: the mean of the players' views."""

    round: int
    turn: int | None = None
    entry: int
    win_chances: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class GameReview:
    """The result of ``review``. It prints as a report.

    Attributes:
        names: Every seat's name.
        players: An account for each reviewed player.
        decisions: Those players' decisions that had a choice, in order.
        moments: The course of the game: each has a ``round``, a ``turn``, an ``entry`` and ``win_chances``.
        unseen: The decisions that were left out, since their player's cards were never seen.
    """

    names: tuple[str, ...]
    players: tuple[PlayerReview, ...]
    decisions: tuple[ReviewedDecision, ...]
    moments: tuple[Moment, ...]
    unseen: int

    def costliest(self, player: int) -> list[ReviewedDecision]:
        """The player's three costliest decisions, the worst first.

        Args:
            player: A seat.
        """
        own = (each for each in self.decisions if each.player == player and each.better)
        return sorted(own, key=lambda each: -each.points_lost)[:_COSTLIEST]

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON's types. Each player also has ``costliest``: those decisions' ``entry``."""
        keys: dict[str, Any] = TypeAdapter(GameReview).dump_python(self, mode="json")
        for player in keys["players"]:
            player["costliest"] = [each.entry for each in self.costliest(player["player"])]
        return keys

    def __str__(self) -> str:
        lines = ["Chance of winning; each group is a round", *align_columns(self._chart()), ""]
        lines += align_columns(account_rows(self), right=range(1, 7))
        for player in self.players:
            own = [each for each in self.decisions if each.player == player.player]
            lines += ["", f"{plain(player.name)}: {summary(player, own)}"]
            lines += [f"  {line}" for each in self.costliest(player.player) for line in str(each).split("\n")]
        if self.unseen:
            lines += ["", f"Decisions left out, since their player's cards were not all seen: {self.unseen}."]
        return "\n".join(lines)

    def _chart(self) -> list[tuple[str, str]]:
        rounds = sorted({moment.round for moment in self.moments})

        def bars(seat: int, round: int) -> str:
            chances = (each.win_chances[seat] for each in self.moments if each.round == round)
            return "".join(_BARS[min(len(_BARS) - 1, int(chance * len(_BARS)))] for chance in chances)

        return [
            (plain(name), " ".join(bars(seat, n) for n in rounds)) for seat, name in enumerate(self.names)
        ]


def account_rows(review: GameReview) -> list[tuple[str, ...]]:
    """A table with its heading."""
    rows: list[tuple[str, ...]] = [
        ("Points of lead", "Expected", "Own losses", "Rivals' losses", "Luck", "Left over", "Margin")
    ]
    for each in review.players:
        figures = each.expected, -each.points_lost, each.given, each.luck, each.left_over, each.margin
        rows.append((plain(each.name), *(f"{round(figure):+}" for figure in figures)))
    return rows


def summary(player: PlayerReview, decisions: list[ReviewedDecision]) -> str:
    marks = [each.mark for each in decisions]
    counts = f"blunders {marks.count('blunder')}, mistakes {marks.count('mistake')}"
    luck = f"tiles {player.tile_luck:+.0f}, cards {player.card_luck:+.0f}, wagers {player.wager_luck:+.0f}"
    return f"decisions {len(decisions)}, {counts}, inaccuracies {marks.count('inaccuracy')}. Luck: {luck}."


def as_stored(record: GameRecord, review: GameReview) -> dict[str, Any]:
    """Without nulls, which TOML lacks. The digest shows if the game or the review is edited later."""
    keys: dict[str, Any] = TypeAdapter(GameReview).dump_python(review, mode="json", exclude_none=True)
    game = {key: value for key, value in record.to_dict().items() if key in ("start", "steps", "player")}
    return keys | {"digest": hashlib.sha256(json.dumps([game, keys], sort_keys=True).encode()).hexdigest()}


def from_stored(record: GameRecord) -> GameReview | None:
    """None if there is none, or if it no longer fits the game. It can be computed again."""
    try:
        review = TypeAdapter(GameReview).validate_python(record.review)
    except ValidationError:
        return None
    return review if as_stored(record, review) == record.review else None
