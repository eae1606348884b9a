"""The games of a match. Each follows from the match's seed and its own number, wherever it is played."""

import random
from dataclasses import dataclass
from typing import Any

from kingsolve.bots.entrant import Entrant
from kingsolve.game.edition import Edition
from kingsolve.game.map import Map
from kingsolve.game.setup import empty_table
from kingsolve.game.state import State, state_at
from kingsolve.lab.arena.played import Played
from kingsolve.lab.arena.seat import Seat


@dataclass(frozen=True)
class Table:
    entrants: tuple[Entrant, ...]
    seed: int
    edition: Edition
    map: Map
    characters: tuple[str, ...]
    standard: bool
    grace: float
    fingerprints: tuple[str | None, ...] = ()  # of the entrants, if the games are stored

    def start(self) -> State:
        return state_at(
            empty_table(self.edition, self.map, len(self.entrants), self.characters, self.standard)
        )

    def play(self, game: int) -> Played:
        """Each deal is played once in every rotation of the seats."""
        players = len(self.entrants)
        deal, rotation = divmod(game, players)
        bots = [(seat + rotation) % players for seat in range(players)]
        seats = [Seat(self.entrants[bot], f"{self.seed}/{game}/bot {bot}", self.grace) for bot in bots]
        state, steps = self.start(), []
        dice: dict[str, random.Random] = {}
        while not state.is_over:
            if (seat := state.to_move) is not None:
                step = seats[seat].move(state, seat)
            else:
                outcomes, odds = zip(*state.chances(), strict=True)
                # A stream for each kind of chance: a wager or a city's tile must not shift the market.
                kind = f"{state.phase} {outcomes[0].do}"
                if kind not in dice:
                    dice[kind] = random.Random(f"{self.seed}/{deal}/{kind}")
                [step] = dice[kind].choices(outcomes, odds)
                state.apply(step)
            steps.append(step.to_dict())
        showings = [seat.showing(*result) for seat, *result in zip(seats, bots, state.scores(), strict=True)]
        return Played(game=game, seats=showings, steps=steps)

    def to_dict(self) -> dict[str, Any]:
        """The match's settings."""
        return {
            "bots": [entrant.name for entrant in self.entrants],
            "seed": self.seed,
            "standard": self.standard,
            "characters": list(self.characters),
            "grace": self.grace,
            "map": self.map.to_dict(),
            "edition": self.edition.to_dict(),
        }
