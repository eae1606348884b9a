"""Setting up a game."""

import random
from collections.abc import Sequence
from itertools import zip_longest

from kingsolve.game.edition import Edition
from kingsolve.game.map import Map, distance
from kingsolve.game.names import GOODS, SEAT_NAMES, TEAM_OF, TOKEN_HOLDERS, TOKENS
from kingsolve.game.position import Demand, Market, Player, Position
from kingsolve.game.state import State
from kingsolve.game.step import Step

_GOOD_SITES = 6  # an opening depot is drawn from this many of the best sites


def starting_cash(edition: Edition, character: str | None) -> int:
    return edition.money.reginald_start if character == "reginald" else edition.money.start


def starting_tokens(character: str | None) -> int:
    return TOKENS if character in TOKEN_HOLDERS else 0


def empty_table(
    edition: Edition, map: Map, seats: int, characters: Sequence[str], standard: bool
) -> Position:
    """The position before anything is drawn or placed."""
    players = []
    for name, character in zip_longest(SEAT_NAMES[:seats], characters):
        cash, tokens = starting_cash(edition, character), starting_tokens(character)
        players.append(Player(name, cash, TEAM_OF.get(character or ""), character, tokens))
    spare = dict.fromkeys(GOODS, edition.spare_per_good) if edition.spare_per_good else {}
    return Position(
        edition=edition,
        map=map,
        round=1,
        market=Market(
            dict.fromkeys(GOODS, edition.track[0]), {}, dict.fromkeys(GOODS, edition.deck_per_good), spare
        ),
        factories={factory.at: 1 for factory in map.factories},
        cities={city.name: Demand(city.demand) for city in map.cities},
        players=tuple(players),
        phase="opening" if characters else "teams" if standard else "start",
    )


def play_setup(state: State, chance: random.Random) -> None:
    """Make the draws and the players' choices up to round 1's planning."""
    while state.phase != "planning":
        moves = state.legal_moves()
        if state.is_chance:
            state.apply(chance.choices(moves, [probability for _, probability in state.chances()])[0])
        elif state.phase == "opening":
            moves.sort(key=lambda move: _supply_distance(state.map, move))
            state.apply(chance.choice(moves[:_GOOD_SITES]))
        else:
            state.apply(chance.choice(moves))


def _supply_distance(map: Map, site: Step) -> int:
    """The hexes from a site to the nearest factory whose good is wanted at an end of the site's link."""
    ends = next(link.cities for link in map.links if site.at in link.hexes)
    wanted = {city.wants for city in map.cities if city.name in ends}
    return min(
        (distance(site.at or "", f.at) for f in map.factories if f.good in wanted), default=len(map.hexes)
    )
