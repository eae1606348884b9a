"""Playing one game of a match: the bots' clocks and forfeits, and a deal that depends only on the seed."""

import ctypes
import random
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from kingsolve.bots.builtin import RandomBot
from kingsolve.bots.protocol import Bot, Limits, describe_crash, playable, statistics_of
from kingsolve.bots.spec import TURN_PHASES, BotSpec
from kingsolve.formats.errors import Strict
from kingsolve.formats.records import Forfeit
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.map import Map
from kingsolve.game.setup import empty_table
from kingsolve.game.state import State, state_at
from kingsolve.game.step import Step

Result = TypeVar("Result")
Count = Annotated[int, Field(ge=0, lt=2**53)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]

START_UP = 60.0  # seconds for constructing a bot, which may import libraries or load weights
_LONGEST_REASON = 500


class TimeUsed(Strict):
    """The seconds that ``count`` plannings, or turns, took."""

    count: Count
    total: Seconds
    worst: Seconds

    def plus(self, other: "TimeUsed") -> "TimeUsed":
        total, worst = self.total + other.total, max(self.worst, other.worst)
        return TimeUsed(count=self.count + other.count, total=total, worst=worst)

    def mean_and_worst(self) -> tuple[float, float]:
        return round(self.total / (self.count or 1), 6), self.worst

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "TimeUsed":
        return cls(count=len(seconds), total=round(sum(seconds), 6), worst=round(max(seconds, default=0), 6))


class Depths(Strict):
    """Sums over a bot's searches, of the tree's depth and the horizon in turns, and of those cut short."""

    searches: Count = 0
    turns: Count = 0
    horizon: Count = 0
    cut_short: Count = 0

    def plus(self, other: "Depths | None") -> "Depths":
        return Depths(**{key: value + getattr(other, key, 0) for key, value in vars(self).items()})


class SeatResult(Strict):
    bot: Count  # the index in the match's list of bots
    score: Count
    forfeit: Forfeit | None
    planning: TimeUsed
    turns: TimeUsed
    character: str | None = None
    depths: Depths | None = None  # if the bot reports them


class _Overrun(Exception):
    pass


class Seat:
    def __init__(self, entrant: BotSpec, seed: str, grace: float) -> None:
        self._entrant, self._grace = entrant, grace
        self._seeds = random.Random(seed)
        self._spent: dict[tuple[object, ...], float] = {}  # seconds on the clock of each planning and turn
        self.forfeit: Forfeit | None = None
        self._depths, self._analysis = Depths(), None
        try:
            self._bot: Bot = self._call(entrant.make, START_UP + grace)
        except _Overrun:
            self._resign("overrun", f"it was not ready after {START_UP + grace:g} s")
        except (Exception, SystemExit) as error:
            self._resign("crash", self._describe_crash(error))

    def move(self, state: State, seat: int) -> Step:
        """Play one step. After a forfeit the seat moves at random, so that the others can finish."""
        seed = self._seeds.getrandbits(63)
        answer = None if self.forfeit else self._ask(state, seat, seed)
        if not self.forfeit:
            try:
                state.apply(step := playable(answer))
                return step
            except (IllegalMove, BadInput) as error:
                self._resign("illegal", f"round {state.round}: {error}")
        state.apply(step := RandomBot().choose(state, Limits(seed=seed)))
        return step

    def result(self, bot: int, score: int, character: str | None) -> SeatResult:
        planning = TimeUsed.of([seconds for (is_turn, *_), seconds in self._spent.items() if not is_turn])
        turns = TimeUsed.of([seconds for (is_turn, *_), seconds in self._spent.items() if is_turn])
        return SeatResult(
            bot=bot,
            score=score,
            forfeit=self.forfeit,
            planning=planning,
            turns=turns,
            character=character,
            depths=self._depths if self._depths.searches else None,
        )

    def _ask(self, state: State, seat: int, seed: int) -> object:
        position = state.position
        is_turn = position.phase in TURN_PHASES
        # Harvey's two openings have a clock each, and so has Flora's pick in a rival's turn.
        opened = len(position.players[seat].depots) if position.phase == "opening" else 0
        clock = (is_turn, position.round, position.phase, position.turn, position.to_move, opened)
        limit = self._entrant.seconds(position.phase)
        spent = self._spent.get(clock, 0.0)
        limits = Limits(None if limit is None else max(0.0, limit - spent), self._entrant.work, seed)
        timeout = None if limit is None else limit + self._grace - spent
        view, started = state.view(seat), time.perf_counter()
        try:
            answer = self._call(lambda: self._bot.choose(view, limits), timeout)
            if timeout is not None and time.perf_counter() - started > timeout:
                raise _Overrun
            self._count_search()
            return answer
        except _Overrun:
            what = "a turn" if is_turn else "planning"
            cause = f"{what} took more than its {limit:g} s and {self._grace:g} s of grace"
            self._resign("overrun", f"round {position.round}: {cause}")
        except (Exception, SystemExit) as error:
            self._resign("crash", f"round {position.round}: {self._describe_crash(error)}")
        finally:
            self._spent[clock] = spent + time.perf_counter() - started
        return None

    def _count_search(self) -> None:
        before, self._analysis = self._analysis, getattr(self._bot, "analysis", None)
        if self._analysis is not before and (figures := statistics_of(self._analysis))["turns"] is not None:
            cut_short = bool(getattr(self._analysis, "cut_short", False))
            turns, horizon = figures["turns"], figures["horizon"] or figures["turns"]
            self._depths = self._depths.plus(
                Depths(searches=1, turns=turns, horizon=horizon, cut_short=int(cut_short))
            )

    def _call(self, function: Callable[[], Result], timeout: float | None) -> Result:
        """Call a user's bot in a daemon thread, and abandon the thread after ``timeout`` seconds."""
        if timeout is None or not self._entrant.is_custom:
            return function()
        future: Future[Result] = Future()

        def run() -> None:
            try:
                future.set_result(function())
            except BaseException as error:
                if not future.done():
                    future.set_exception(error)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        try:
            if not wait([future], timeout).done:
                raise _Overrun
        finally:
            if not future.done():
                # An abandoned Python loop would compete for the GIL, and make other bots overrun in later
                # games. Native code is not interrupted: it gets the exception when it returns.
                ident = ctypes.c_ulong(thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))
        return future.result()

    def _describe_crash(self, error: BaseException) -> str:
        if isinstance(error, MemoryError) and not self._entrant.is_custom:
            raise error  # the machine's fault, which a journal must not record as the bot's
        return describe_crash(error)

    def _resign(self, cause: Literal["crash", "overrun", "illegal"], reason: str) -> None:
        self.forfeit = Forfeit(cause=cause, reason=reason[:_LONGEST_REASON])


class GameResult(Strict):
    """A finished game, as one line of a journal holds it."""

    game: Count
    seats: list[SeatResult]
    steps: list[dict[str, Any]]

    def win_share(self, bot: int) -> float:
        """The bot's share of the win, which goes to the top scores among those who did not forfeit."""
        scores = {seat.bot: seat.score for seat in self.seats if seat.forfeit is None}
        winners = [one for one, score in scores.items() if score == max(scores.values())]
        return 1 / len(winners) if bot in winners else 0.0


@dataclass(frozen=True)
class MatchConfig:
    entrants: tuple[BotSpec, ...]
    seed: int
    edition: Edition
    map: Map
    characters: tuple[str, ...]
    standard: bool
    grace: float
    fingerprints: tuple[str | None, ...] = ()  # of the entrants, if the games are stored

    def start(self) -> State:
        players = len(self.entrants)
        return state_at(empty_table(self.edition, self.map, players, self.characters, self.standard))

    def seating(self, game: int) -> list[int]:
        """The bot in each seat. Each deal is played once in every rotation of the seats."""
        return [(seat + game) % len(self.entrants) for seat in range(len(self.entrants))]

    def play(self, game: int) -> GameResult:
        deal, bots = game // len(self.entrants), self.seating(game)
        seats = [Seat(self.entrants[bot], f"{self.seed}/{game}/bot {bot}", self.grace) for bot in bots]
        state, steps = self.start(), []
        streams: dict[str, random.Random] = {}
        while not state.is_over:
            if (seat := state.to_move) is not None:
                step = seats[seat].move(state, seat)
            else:
                outcomes, odds = zip(*state.chances(), strict=True)
                # Common random numbers: each kind of chance has its own stream, so that a wager or a
                # city's tile does not change the market's tiles.
                kind = f"{state.phase} {outcomes[0].do}"
                if kind not in streams:
                    streams[kind] = random.Random(f"{self.seed}/{deal}/{kind}")
                [step] = streams[kind].choices(outcomes, odds)
                state.apply(step)
            steps.append(step.to_dict())
        results = [
            seat.result(bot, score, player.character)
            for seat, bot, score, player in zip(seats, bots, state.scores(), state.players, strict=True)
        ]
        return GameResult(game=game, seats=results, steps=steps)

    def to_dict(self) -> dict[str, Any]:
        """The settings that a journal must share with the match that resumes it."""
        return {
            "bots": [entrant.name for entrant in self.entrants],
            "seed": self.seed,
            "standard": self.standard,
            "characters": list(self.characters),
            "grace": self.grace,
            "map": self.map.to_dict(),
            "edition": self.edition.to_dict(),
        }
