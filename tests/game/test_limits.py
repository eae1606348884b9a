"""Games from the largest positions. The reference counts in Python's integers, which cannot wrap."""

import random
from collections import Counter

import pytest

import kingsolve
from kingsolve._kernels.rules.speed import playouts
from kingsolve.game import limits
from kingsolve.game.state import kernel_of
from tests import reference
from tests.reference.choices import flights

from .largest import CASTS, largest_position


def large_steps(state, rng):
    """Transfers and actions that move as much as they can. Listing all would give millions of shipments."""
    me, links = state.players[state.to_move], state.map.links
    heaps = [(at, good, count) for at, goods in me.depots.items() for good, count in goods.items()]
    steps = [{"do": "unload", "good": good, "count": count} for good, count in me.hold.items()]
    steps += [{"do": "load", "good": good, "count": limits.HOLD} for good in state.market.prices]
    for at, good, count in rng.sample(heaps, min(len(heaps), 12)):
        shipment = {"do": "ship", "from": at, "good": good, "via": []}
        steps.append(shipment | {"count": count, "to": rng.choice(list(me.depots))})
        for city in next(link.cities for link in links if at in link.hexes):
            sale = shipment | {"count": min(count, state.cities[city].room), "to": city}
            steps += [sale, sale | {"wager": 3}]
    steps += [{"do": "upgrade", "what": "airship"}]
    rng.shuffle(steps)
    return [*steps, {"do": "funds"}, {"do": "pass"}]


def play_to_the_end(position, seed):
    state, rng, played = kingsolve.load(position), random.Random(seed), Counter()
    game = reference.load(state.to_dict())
    while not state.is_over:
        if game.phase != "turn" or game.pending:
            steps = [rng.choice(reference.legal_steps(game))]
        elif game.stage in ("takeoff", "flight", "layover", "second_flight"):
            steps = [rng.choice(list(flights(game, game.players[game.seat])))]
        else:
            steps = large_steps(state, rng)
        step = next(step for step in steps if accepts(state, step))
        reference.play(game, step)
        played[step["do"]] += 1
        if state.is_over or (game.phase != "upkeep" and played.total() % 10 == 0):  # a wrap would last
            assert reference.load(state.to_dict(), like=game) == game, step
    assert state.scores() == reference.scores(game)
    return state, played


def accepts(state, step):
    try:
        state.apply(step)
    except kingsolve.IllegalMove:
        return False
    return True


def test_the_position_is_at_the_limits():
    state = kingsolve.load(largest_position(CASTS["basic"]))
    map, red = state.map, state.players[0]
    assert (len(map.hexes), len(map.cities), len(map.factories), len(map.links)) == (2048, 64, 64, 128)
    assert len(state.edition.cards) == 20
    assert sum(sum(goods.values()) for goods in (red.hold, *red.depots.values())) == limits.GOODS


@pytest.mark.parametrize("cast", CASTS)
def test_the_richest_game_wraps_no_counter(cast):
    end, played = play_to_the_end(largest_position(CASTS[cast]), seed=1)
    assert played["ship"] > 50
    assert max(end.scores()) > 2**31
    assert max(end.factories.values()) > limits.STOCK


def test_the_greatest_upkeep_wraps_no_counter():
    position = largest_position(CASTS["basic"], upkeep=limits.AMOUNT, round=5)
    position["players"] = [player | {"cash": 1_000_000} for player in position["players"][:2]]
    _, played = play_to_the_end(position, seed=2)
    assert played["give_up"] > limits.GOODS


@pytest.mark.parametrize("cast", CASTS)
def test_random_games_from_the_limits_come_to_an_end(cast):
    moves, decisions = playouts(kernel_of(kingsolve.load(largest_position(CASTS[cast]))), 20, 1)
    assert 20 * 7 * 20 < moves < decisions
