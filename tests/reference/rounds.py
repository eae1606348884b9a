"""The best round: one player's turns while the rivals do nothing, counting only on what is certain.

An objective is "score", "cash", or non-negative integer weights on these end-of-round features: `cash`,
`depots`, `tokens`, `airship_2` to `airship_6` and `train_2` to `train_6` (1 once that level is reached),
and `hold_<good>` and `depot_<good>` (0 in round 5).
"""

from typing import NamedTuple

from .choices import path_fits, turn_steps
from .effects import begin_turn, take_step
from .position import GOODS, UNKNOWN, add
from .rail import final_gain
from .steps import Illegal, canonical
from .table import ROUNDS, card_order, charge_upkeep, scores

FEATURES = [
    "cash",
    "depots",
    "tokens",
    *(f"{what}_{level}" for what in ("airship", "train") for level in range(2, 7)),
    *(f"{place}_{good}" for place in ("hold", "depot") for good in GOODS),
]


class Measure(NamedTuple):
    score: int
    cash: int
    value: int  # of the objective asked for


def measure_plan(game, plan, objective="score"):
    """Replay a plan from the start of planning, or raise Illegal."""
    game, seat = game.copy(), plan["player"]
    me = game.players[seat]
    me.cards = [turn["card"] for turn in plan["turns"]]
    if len(me.cards) != 4 or len(set(me.cards) & game.hand(me).keys()) != 4:
        raise Illegal(f"not four different cards of the hand: {me.cards}")
    for game.turn, turn in enumerate(plan["turns"], start=1):
        if not begin_turn(game, seat):
            game.stage = "done"
        for step in turn["steps"]:
            plain = canonical(game, step)
            if step["do"] == "pass" or plain not in certain_steps(game):
                raise Illegal(f"turn {game.turn}: {step}")
            if "path" in step and not path_fits(game, step):
                raise Illegal(f"turn {game.turn}: the path of {step}")
            take_certain_step(game, plain)
        if game.stage != "done" and {"do": "pass"} not in certain_steps(game):
            raise Illegal(f"turn {game.turn} stops at {game.stage}")
    return Measure(*(final_value(game, seat, goal) for goal in ("score", "cash", objective)))


def certain_steps(game):
    return [] if game.stage == "done" else [step for step in turn_steps(game) if "wager" not in step]


def take_certain_step(game, step):
    take_step(game, step)
    game.pending = {}  # a city that waits for a tile stays closed


def final_value(game, seat, objective):
    """The objective after upkeep and, in round 5, the player's own final delivery."""
    me = game.players[seat].copy()
    weights = {"cash": 1} if objective in ("score", "cash") else objective
    assert all(feature in FEATURES and weight >= 0 for feature, weight in weights.items()), weights
    if game.phase != "upkeep":
        charge_upkeep(game, me)
    goods = [(at, good) for at, heap in me.stores().items() for good, n in heap.items() for _ in range(n)]

    def sale(at, good):
        delivered = game.round == ROUNDS and at != "hold"
        return final_gain(game, seat, at, good, scores(game))[0] if delivered else 0

    def worth(at, good):
        feature = f"hold_{good}" if at == "hold" else f"depot_{good}"
        return 0 if game.round == ROUNDS else weights.get(feature, 0)

    # Each good is worth the same whichever others are kept, so the cheapest go.
    goods.sort(key=lambda item: (sale(*item), worth(*item)))
    for at, good in goods[: me.owes]:
        add(me.store(at), good, -1)
    kept = goods[me.owes :]
    me.cash += sum(sale(*item) for item in kept)
    if objective == "score":
        return game.score(me)
    features = {"cash": me.cash, "depots": len(me.depots), "tokens": me.tokens}
    features |= {f"airship_{level}": 1 for level in range(2, me.airship + 1)}
    features |= {f"train_{level}": 1 for level in range(2, me.train + 1)}
    return sum(weights.get(name, 0) * n for name, n in features.items()) + sum(worth(*item) for item in kept)


def best_round(game, seat, objective="score"):
    """The best value that the seat can still reach in this round, by trying everything.

    The game may be anywhere from planning to upkeep. The seat's known cards bind and the others are its to
    choose. A rival's turn stops where it is; an open wager is lost and a city without its tile stays closed.
    """
    if game.phase == "upkeep":
        return final_value(game, seat, objective)
    game = game.copy()
    me = game.players[seat]
    me.cards += [UNKNOWN] * (4 - len(me.cards))
    if game.phase == "planning":
        game.turn, game.stage = 0, "done"
    elif game.phase == "reveal":
        game.turn, game.stage = game.turn - 1, "done"
    elif game.seat != seat:
        order = card_order(game)
        game.turn -= order.index(seat) > order.index(game.seat)
        game.stage = "done"
    game.phase, game.seat, game.pending = "turn", seat, {}
    known = {}

    def best(game):
        if game.stage == "done" and game.turn == 4:
            return final_value(game, seat, objective)
        key = _state_key(game)
        if key not in known:
            known[key] = max(best(child) for child in _children(game))
        return known[key]

    return best(game)


def _children(game):
    for step in certain_steps(game):
        child = game.copy()
        take_certain_step(child, step)
        yield child
    if game.stage == "done":
        me = game.players[game.seat]
        for card in game.unused_cards(me) if me.cards[game.turn] == UNKNOWN else [me.cards[game.turn]]:
            child = game.copy()
            child.players[game.seat].cards[game.turn] = card
            child.turn += 1
            begin_turn(child, game.seat)  # a forfeited turn stays done
            yield child


def _state_key(game):
    """All that can change in a round, but for the order of the cards that are already spent."""
    me = game.players[game.seat]
    spent = game.turn if game.stage == "done" else game.turn - 1
    players = [
        (
            p.cash,
            p.tokens,
            p.airship,
            p.train,
            p.ship,
            sorted((at, sorted(g.items())) for at, g in p.stores().items()),
        )
        for p in game.players
    ]
    cards = (sorted(me.cards[:spent] + me.extra_cards), me.cards[spent:], me.diamonds)
    board = (list(game.factories.values()), list(game.room.values()), sorted(game.tiles.items()), game.tracks)
    return repr((game.stage, cards, players, board))
