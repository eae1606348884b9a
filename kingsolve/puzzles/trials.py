"""Mining's unit of work. A trial follows from the seed and its own number, wherever it is run."""

import os
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps.map import read_map
from kingsolve.formats.read import Source
from kingsolve.formats.states import DEFAULT_EDITION, load, new_game
from kingsolve.game.arguments import check_players
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.map import Map
from kingsolve.game.names import CHARACTERS, ROUNDS, TEAM_OF
from kingsolve.game.position import Position
from kingsolve.puzzles.boards import TEACHING
from kingsolve.puzzles.composing import compose
from kingsolve.puzzles.games import plannings
from kingsolve.puzzles.screening import screen
from kingsolve.puzzles.storing import position_keys, puzzle_keys
from kingsolve.puzzles.themes import ACTING

OBJECTIVES = ("score", "cash")

# Who a composed position is for, and what its solution has to show.
_COMMISSIONS = (
    *((character, "ability") for character in ACTING),
    *((None, theme) for theme in ("depot-relay", "jettison", "toll-route", "upgrade-first", "reload")),
    (None, None),
    ("thaddeus", "theft"),
)
_HEXES_A_TRIAL = 3000  # so a larger board, which is slower, gets fewer compositions
_FEWEST_COMPOSITIONS = 12
_PLAYED_A_TRIAL = 14
_CITIES_A_PLAYER = 5


@dataclass(frozen=True)
class Table:
    map: Map
    written: object  # the map as a file gives it
    seats: int
    played: bool


@dataclass(frozen=True)
class Trials:
    seed: int
    edition: Edition
    written: object  # the edition as a file gives it
    tables: tuple[Table, ...]

    def run(self, number: int) -> dict[str, Any] | None:
        """The keys of the first puzzle that this trial finds."""
        dice = random.Random(f"{self.seed}/{number}")
        table = self.tables[number % len(self.tables)]
        lap = number // len(self.tables)
        # Tables, rounds and commissions each take their turns, out of step with one another.
        round = 1 + (number % len(self.tables) + lap) % ROUNDS
        character, theme = _COMMISSIONS[(number % len(self.tables) * 7 + lap) % len(_COMMISSIONS)]
        if table.played:
            positions, theme = islice(self._played(table, round, dice), _PLAYED_A_TRIAL), None
        else:
            if character and self.edition.ship(TEAM_OF[character]) is None:
                character = theme = None
            count = max(_FEWEST_COMPOSITIONS, _HEXES_A_TRIAL // max(30, len(table.map.hexes)))
            positions = islice(self._composed(table, round, character, dice), count)
        for position in positions:
            keys = position_keys(position, self.written, table.written)
            if puzzle := screen(load(keys), dice.choice(OBJECTIVES), theme):
                return puzzle_keys(keys, puzzle)
        return None

    def _composed(
        self, table: Table, round: int, character: str | None, dice: random.Random
    ) -> Iterator[Position]:
        while True:
            cast = self._cast(table.seats, character is not None, dice, character)
            yield compose(self.edition, table.map, cast, table.seats, round, dice)

    def _played(self, table: Table, round: int, dice: random.Random) -> Iterator[Position]:
        """Each seat's position, from this round to the game's end."""
        cast = self._cast(table.seats, dice.random() < 0.75, dice) or None
        state = new_game(
            table.seats, dice.getrandbits(64), characters=cast, map=table.map, edition=self.edition
        )
        for position in islice(plannings(state, dice), round - 1, None):
            for seat in dice.sample(range(table.seats), table.seats):
                yield replace(position, to_plan=seat, to_move=seat)

    def _cast(self, seats: int, standard: bool, dice: random.Random, first: str | None = None) -> list[str]:
        """Characters of different teams, or none for the basic game, as far as the edition has airships."""
        by_team: dict[str, str] = {}
        for character in (*([first] if first else []), *dice.sample(CHARACTERS, len(CHARACTERS))):
            if self.edition.ship(TEAM_OF[character]):
                by_team.setdefault(TEAM_OF[character], character)
        has_basic = self.edition.ship(None) is not None
        if len(by_team) < seats and not has_basic:
            raise BadInput(f"edition: it has neither the basic airship nor {seats} teams' airships")
        return list(by_team.values())[:seats] if len(by_team) >= seats and (standard or not has_basic) else []


def trials_for(seed: int, map: Source | None, edition: Source | None, players: int | None) -> Trials:
    if players is not None:
        players = check_players(players)
    edition = DEFAULT_EDITION if edition is None else edition
    rules = read_edition(edition)
    if map is not None:
        most = 2 if players else min(7, max(2, len(read_map(map, 7).cities) // _CITIES_A_PLAYER))
        sizes = [players] if players else range(2, most + 1)
        tables = [_table(map, seats, played) for seats in sizes for played in (False, True)]
    elif players is not None:
        tables = [_table("continent-1", players, played) for played in (False, True)]
    else:
        tables = [_table(board, 2, False) for board in (*TEACHING, TEACHING[0], "atlantic-1", "gulf-1")]
        tables += [_table("continent-1", seats, True) for seats in range(2, 8)]
    return Trials(seed, rules, edition if _is_name(edition) else rules.to_dict(), tuple(tables))


def _table(source: Source, seats: int, played: bool) -> Table:
    map = read_map(source, seats)
    if not map.links:
        raise BadInput("map: it has no links, and a puzzle needs a delivery")
    # Set-up takes a link for each player, and one more for Harvey.
    return Table(map, source if _is_name(source) else map.to_dict(), seats, played and len(map.links) > seats)


def _is_name(source: Source) -> bool:
    return isinstance(source, str) and not os.path.exists(source)
