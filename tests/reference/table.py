"""The whole game: who decides what, and how the phases follow one another."""

from fractions import Fraction

from .choices import path_fits, turn_steps
from .effects import begin_turn, put_tile, take_step
from .position import TEAMS, TOKENS, UNKNOWN, add
from .rail import final_delivery
from .steps import Illegal, canonical

ROUNDS = 5


def rank_order(game):
    """The order of set-up, which also breaks ties between cards."""
    seats = range(len(game.players))
    if game.is_standard:
        return sorted(seats, key=lambda seat: list(TEAMS).index(game.players[seat].team))
    return sorted(seats, key=lambda seat: (seat - game.start_player) % len(seats))


def card_order(game):
    def order(seat):
        player = game.players[seat]
        return game.hand(player)[player.cards[game.turn - 1]].order

    return sorted(rank_order(game), key=order)


def opening_order(game):
    harvey = game.seat_of("harvey")
    others = [seat for seat in reversed(rank_order(game)) if seat != harvey]
    return others if harvey is None else [harvey, *others, harvey]


def to_move(game):
    """The seat that decides, or None at chance and at the end."""
    if game.phase == "characters":
        return next(seat for seat in rank_order(game) if not game.players[seat].character)
    if game.phase == "opening":
        return opening_order(game)[len(game.depot_owners())]
    if game.phase == "upkeep":
        return next(seat for seat, player in enumerate(game.players) if player.owes)
    if game.pending:
        drawn = game.pending.get("drawn", [])
        return game.seat_of("flora") if len(drawn) == 2 or (drawn and not game.discard) else None
    return game.seat


def chances(game):
    """Each outcome of the chance event that is due, with its probability."""
    if game.phase == "start":
        return _draws("start", "seat", dict.fromkeys(range(len(game.players)), 1))
    if game.phase == "teams":
        dealt = [player.team for player in game.players]
        return _draws("deal", "team", {team: 1 for team in TEAMS if team not in dealt})
    if game.phase == "market":
        return _draws("draw", "good", game.deck)
    if game.phase == "reveal":
        return _draws("reveal", "card", dict.fromkeys(game.unused_cards(_unrevealed(game)), 1))
    if "wager" in game.pending:
        return _draws("wager", "won", {True: game.pending["wager"], False: 5 - game.pending["wager"]})
    if game.pending and to_move(game) is None:
        return _draws("draw", "good", game.discard)
    return []


def _draws(do, key, bag):
    return [({"do": do, key: item}, Fraction(count, sum(bag.values()))) for item, count in bag.items()]


def _unrevealed(game):
    return next((player for player in game.players if player.cards[game.turn - 1] == UNKNOWN), None)


def legal_steps(game):
    seat = to_move(game)
    if seat is None:
        return [step for step, _ in chances(game)]
    me = game.players[seat]
    if game.phase == "characters":
        return [{"do": "pick", "character": character} for character in TEAMS[me.team]]
    if game.phase == "opening":
        taken = game.depot_owners().keys()
        free = [link for link in game.network.links if taken.isdisjoint(link.hexes)]
        return [{"do": "place", "at": at} for link in free for at in link.hexes]
    if game.phase == "planning":
        return [{"do": "plan", "card": card} for card in game.unused_cards(me)]
    if game.phase == "upkeep":
        return [{"do": "give_up", "at": at, "good": g} for at, goods in me.stores().items() for g in goods]
    if game.pending:
        return [{"do": "keep", "good": good} for good in sorted(set(game.pending["drawn"]))]
    return turn_steps(game)


def apply(game, step):
    """Play the step in place, or raise Illegal."""
    plain = canonical(game, step)
    face_down = game.phase == "planning" and plain == {"do": "plan", "card": UNKNOWN}
    if not face_down and (plain not in legal_steps(game) or ("path" in step and not path_fits(game, step))):
        raise Illegal(step)
    play(game, plain)


def play(game, step):
    """Play, in place and unchecked, one of `legal_steps`."""
    PHASES[game.phase](game, step)


def _start(game, step):
    game.start_player, game.phase = step["seat"], "opening"


def _deal(game, step):
    next(player for player in game.players if not player.team).team = step["team"]
    if all(player.team for player in game.players):
        game.phase = "characters"


def _pick(game, step):
    me = game.players[to_move(game)]
    me.character, me.tokens = step["character"], TOKENS.get(step["character"], 0)
    if me.character == "reginald":
        me.cash = game.edition.money["reginald_start"]
    if all(player.character for player in game.players):
        game.phase = "opening"


def _place(game, step):
    me = game.players[to_move(game)]
    me.depots[step["at"]] = {}
    me.ship = me.ship or step["at"]
    if len(game.depot_owners()) == len(opening_order(game)):
        game.phase = "market"


def _draw_for_market(game, step):
    good = step["good"]
    add(game.deck, good, -1)
    add(game.face_up, good, 1)
    higher = [price for price in game.edition.market["track"] if price > game.prices[good]]
    game.prices[good] = min(higher, default=game.prices[good])
    if sum(game.face_up.values()) == 3:
        game.phase, game.seat = "planning", 0


def _plan(game, step):
    game.players[game.seat].cards.append(step["card"])
    seats = [(game.seat + ahead) % len(game.players) for ahead in range(len(game.players))]
    game.seat = next((seat for seat in seats if len(game.players[seat].cards) < 4), None)
    if game.seat is None:
        _open_turn(game, 1)


def _reveal(game, step):
    _unrevealed(game).cards[game.turn - 1] = step["card"]
    _open_turn(game, game.turn)


def _open_turn(game, turn):
    game.turn, game.seat, game.stage = turn, None, None
    if turn > 4:
        _pay_upkeep(game)
    elif _unrevealed(game):
        game.phase = "reveal"
    else:
        game.phase = "turn"
        _hand_on(game, card_order(game))


def _hand_on(game, waiting):
    for seat in waiting:
        if begin_turn(game, seat):
            return
    _open_turn(game, game.turn + 1)


def _turn(game, step):
    if game.pending:
        _settle(game, step)
    else:
        take_step(game, step)
    if game.stage == "done" and not game.pending:
        order = card_order(game)
        _hand_on(game, order[order.index(game.seat) + 1 :])


def _settle(game, step):
    pending = game.pending
    if step["do"] == "wager":
        game.players[game.seat].cash += pending["winnings"] if step["won"] else 0
        del pending["wager"], pending["winnings"]
    elif step["do"] == "keep":
        for good in pending.pop("drawn"):
            add(game.discard, good, 1)
        add(game.discard, step["good"], -1)
        put_tile(game, pending.pop("city"), step["good"])
    else:
        add(game.discard, step["good"], -1)
        if game.seat_of("flora") is None:
            put_tile(game, pending.pop("city"), step["good"])
        else:
            pending["drawn"] = sorted([*pending.get("drawn", []), step["good"]])


def charge_upkeep(game, player):
    rate = game.edition.money["upkeep"]
    bill = rate * sum(count for goods in player.stores().values() for count in goods.values())
    if bill > player.cash:
        player.owes = (bill - player.cash + rate - 1) // rate
    player.cash = max(0, player.cash - bill)


def _pay_upkeep(game):
    game.phase, game.turn = "upkeep", None
    for player in game.players:
        charge_upkeep(game, player)
        player.cards, player.extra_cards, player.diamonds = [], [], 0
    if not game.is_standard:
        game.start_player = (game.start_player + 1) % len(game.players)
    _end_round_if_paid(game)


def _give_up(game, step):
    me = game.players[to_move(game)]
    add(me.store(step["at"]), step["good"], -1)
    me.owes -= 1
    _end_round_if_paid(game)


def _end_round_if_paid(game):
    if any(player.owes for player in game.players):
        return
    if game.round == ROUNDS:
        final_delivery(game)
        game.phase = "over"
        return
    for at, good in game.board.factories.items():
        game.factories[at] += 1 + game.face_up.get(good, 0)
    for good, count in game.face_up.items():
        add(game.discard, good, count)
    game.face_up, game.round, game.phase = {}, game.round + 1, "market"


PHASES = {
    "start": _start,
    "teams": _deal,
    "characters": _pick,
    "opening": _place,
    "market": _draw_for_market,
    "planning": _plan,
    "reveal": _reveal,
    "turn": _turn,
    "upkeep": _give_up,
}


def scores(game):
    return [game.score(player) for player in game.players]


def winners(game):
    return [seat for seat, score in enumerate(scores(game)) if score == max(scores(game))]


def view(game, seat):
    """The game as one seat sees it."""
    seen, shown = game.copy(), game.turn or 0
    for rival in seen.players[:seat] + seen.players[seat + 1 :]:
        rival.cards[shown:] = [UNKNOWN] * len(rival.cards[shown:])
    return seen


def perft(game, depth):
    """How many lines of exactly `depth` steps there are, chance outcomes included."""
    if depth <= 1:
        return len(legal_steps(game)) if depth else 1
    total = 0
    for step in legal_steps(game):
        child = game.copy()
        play(child, step)
        total += perft(child, depth - 1)
    return total
