"""Playing one game of a match. Its deal depends only on the match's seed and the game's number."""

import random
from dataclasses import dataclass
from typing import Any

from kingsolve.bots.spec import BotSpec
from kingsolve.formats.errors import Strict
from kingsolve.game.edition import Edition
from kingsolve.game.map import Map
from kingsolve.game.setup import empty_table
from kingsolve.game.state import State, state_at
from kingsolve.lab.arena.seat import Count, Seat, SeatResult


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
        results = [seat.result(*result) for seat, *result in zip(seats, bots, state.scores(), strict=True)]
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
