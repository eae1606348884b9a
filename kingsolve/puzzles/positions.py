"""Candidate positions for mining: teaching boards, random positions, and positions from played games."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kingsolve.formats.read import DATA, read_file
from kingsolve.game.edition import Edition
from kingsolve.game.errors import IllegalMove
from kingsolve.game.map import Map
from kingsolve.game.names import GOODS, ROUNDS, TILES_A_ROUND, TOKEN_HOLDERS
from kingsolve.game.position import Demand, Market, Player, Position
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.setup import empty_table
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.puzzles.themes import guess

_MOST_DEPOTS = 4

_WIDTH, _NODES = 2, 4000  # of the search for a player's plan

TEACHING = read_file(DATA / "puzzles" / "teaching-boards.toml")["maps"]


def compose(
    edition: Edition, map: Map, characters: Sequence[str], seats: int, round: int, rng: random.Random
) -> Position:
    """A random position, richer than a game's, with seat 0 to plan. No ``characters`` means a basic game."""
    table = empty_table(edition, map, seats, characters, False)
    market = _market(edition, round, rng)
    discard, cities = Counter(market.discard), {}
    for city in map.cities:
        if discard.total() and rng.random() < 0.06 * (round - 1):
            tile = rng.choice(list(discard.elements()))
            discard -= Counter([tile])
            cities[city.name] = Demand(rng.randint(0, edition.tile_demand), tile)
        else:
            cities[city.name] = Demand(rng.choice((city.demand, rng.randint(1, city.demand))))
    taken: set[str] = set()
    return replace(
        table,
        round=round,
        phase="planning",
        to_move=0,
        market=replace(market, discard=dict(discard)),
        factories={factory.at: rng.randint(1, 2 + round) for factory in map.factories},
        cities=cities,
        players=tuple(_player(table, player, round, taken, rng) for player in table.players),
    )


def _market(edition: Edition, round: int, rng: random.Random) -> Market:
    deck = Counter(dict.fromkeys(GOODS, edition.deck_per_good))
    tiles = rng.sample(list(deck.elements()), round * TILES_A_ROUND)
    prices = {good: edition.track[min(tiles.count(good), len(edition.track) - 1)] for good in GOODS}
    discard = Counter(dict.fromkeys(GOODS, edition.spare_per_good)) + Counter(tiles[TILES_A_ROUND:])
    return Market(prices, dict(Counter(tiles[:TILES_A_ROUND])), dict(deck - Counter(tiles)), dict(discard))


def _player(table: Position, player: Player, round: int, taken: set[str], rng: random.Random) -> Player:
    map, ship = table.map, table.edition.ship(player.team)
    assert ship is not None
    goods = [factory.good for factory in map.factories] or list(GOODS)

    def some(most: int, chance: float) -> dict[str, int]:
        return {rng.choice(goods): rng.randint(1, most)} if most and rng.random() < chance else {}

    depots = {}
    links = rng.sample(map.links, len(map.links))
    for link in links[: rng.randint(1, min(_MOST_DEPOTS, round + 1, max(1, len(links) - 1)))]:
        if free := [at for at in link.hexes if at not in taken]:
            taken.add(at := rng.choice(free))
            depots[at] = some(4, 0.4)
    airship = rng.randint(1, min(round, 4))
    cities = {city.at for city in map.cities}
    return replace(
        player,
        cash=rng.randint(0, 6 + 2 * round),
        airship=airship,
        train=rng.randint(1, min(round + 1, 4)),
        tokens=rng.randint(1, 3) if player.character in TOKEN_HOLDERS else 0,
        ship=rng.choice([at for at in map.hexes if at not in cities] or map.hexes),
        hold=some(ship.hold[airship - 1], 0.45),
        depots=depots,
    )


def played_positions(state: State, rng: random.Random) -> Iterator[Position]:
    """Play a game with heuristic plans, and yield the position at the start of each round."""
    seats = [_PlanFollower(seat, _random_weights(rng)) for seat in range(len(state.players))]
    while True:
        yield state.position
        if state.round == ROUNDS:
            return
        while state.phase == "planning":
            seats[state.to_move or 0].lay_cards(state)
        while state.phase != "planning":
            if state.is_chance:
                outcomes, odds = zip(*state.chances(), strict=True)
                state.apply(rng.choices(outcomes, odds)[0])
            elif state.phase != "turn" or not seats[state.to_move or 0].step(state):
                state.apply(rng.choice(state.legal_moves()))


def _random_weights(rng: random.Random) -> dict[str, int]:
    """A player's random weights, in half-dollars. They do not use the fitted evaluation, so that
    refitting it changes no puzzle.
    """
    weights = {"cash": 2, "depots": rng.randint(12, 20), "tokens": 5}
    weights |= {f"{what}_{n}": rng.randint(10, 20) for what in ("airship", "train") for n in (2, 3, 4)}
    return weights | {f"{place}_{good}": w for place, w in (("hold", 5), ("depot", 7)) for good in GOODS}


class _PlanFollower:
    def __init__(self, seat: int, weights: Mapping[str, int]) -> None:
        self._seat, self._weights = seat, weights
        self._steps: list[list[Step]] = []

    def _plan(self, state: State) -> tuple[str, ...]:
        problem = RoundProblem(state, self._seat, self._weights)
        plan = guess(problem, _WIDTH, _NODES).plan
        self._steps = [list(turn.steps) for turn in plan.turns]
        return plan.cards

    def lay_cards(self, state: State) -> None:
        for card in self._plan(state):
            state.apply(Step("plan", card=card))

    def step(self, state: State) -> bool:
        """Play the next step, planning again if it has become illegal. Return whether one was played."""
        if self._follow(state):
            return True
        if state.position.pending:
            return False
        self._plan(state)
        return self._follow(state)

    def _follow(self, state: State) -> bool:
        steps = self._steps[RoundProblem.turn_of(state)]
        try:
            state.apply(steps[0] if steps else Step("pass"))
        except IllegalMove:
            return False
        del steps[:1]
        return True
