"""Checks the keys for the middle of a round or turn against the phase and the cards."""

from dataclasses import replace

from kingsolve.formats.errors import Faults
from kingsolve.game import limits
from kingsolve.game.board import board_for
from kingsolve.game.edition import Card, hand
from kingsolve.game.names import ROUNDS, SPECIAL, TURNS, UNKNOWN
from kingsolve.game.packing import pack
from kingsolve.game.position import Demand, Pending, Player, Position
from kingsolve.game.text import show

# For messages only: the kernels decide whether a stage can occur.
_STAGE_NEEDS = {
    "takeoff": "clint",
    "layover": "the rose-throne special card",
    "second_flight": "the rose-throne special card",
    "theft": "the godfather special card",
    "second_transfer": "the imperial special card, or isaac with a token",
    "second_action": "the imperial or sphinx special card, or isaac with a token",
    "last_transfer": "goods to load or unload; else the turn is over",
}


def _check_pending(position: Position, mover: Player, faults: Faults) -> None:
    if position.pending is None:
        if position.stage == "done":
            faults.add("stage", "'done' needs something pending; else the turn is over")
        return
    if position.stage not in ("second_action", "done"):
        faults.add("pending", "follows a shipment, so the stage must be 'second_action' or 'done'")
    if not position.pending.wager and position.pending.city is None:
        faults.add("pending", "must have a wager or a city")
    _check_wager(position, position.pending, mover, faults)
    _check_tile(position, position.pending, mover, faults)


def _check_wager(position: Position, pending: Pending, mover: Player, faults: Faults) -> None:
    bonus, winnings = position.edition.money.wager_bonus, pending.winnings
    if not pending.wager:
        if winnings:
            faults.add("pending.winnings", "needs a wager")
    elif mover.character != "sebastian":
        faults.add("pending.wager", "only sebastian wagers")
    elif not bonus <= winnings <= bonus * limits.DEMAND or (bonus and winnings % bonus):
        faults.add("pending.winnings", f"must be ${bonus} for each good that was shipped, not {winnings}")


def _check_tile(position: Position, pending: Pending, mover: Player, faults: Faults) -> None:
    if pending.city is None:
        if pending.drawn:
            faults.add("pending.drawn", "needs a city that waits for a tile")
        return
    if not faults.among("pending.city", pending.city, "a city of the map", position.cities):
        return
    if position.cities[pending.city] != Demand(0):
        faults.add("pending.city", f"{pending.city} can wait for a tile only with room 0 and no tile")
    if mover.character == "flora":
        faults.add("pending.city", "flora picks her tile in her own shipment, so none is left to draw")
    elif not pending.drawn and not any(position.market.discard.values()):
        faults.add("pending.city", "the discard pile is empty, so the city just closes")
    if pending.drawn and not any(player.character == "flora" for player in position.players):
        faults.add("pending.drawn", "tiles are drawn to pick from only when a rival is flora")
    elif pending.drawn and pending.wager:
        faults.add("pending.drawn", "the wager is settled before any tile is drawn")


_PLAYING = ("reveal", "turn")
_POSITION_KEYS = {"turn": _PLAYING, "to_move": ("planning", "turn"), "stage": ("turn",), "pending": ("turn",)}
_PLAYER_KEYS = {
    "cards": ("planning", *_PLAYING),
    "extra_cards": _PLAYING,
    "diamonds": _PLAYING,
    "owes": ("upkeep",),
}
_REQUIRED = {"reveal": ("turn",), "turn": ("turn", "to_move", "stage")}


def check_round(position: Position, faults: Faults) -> None:
    _check_keys(position, faults)
    faults.raise_any()
    phase, players = position.phase, position.players
    for seat, player in enumerate(players):
        _check_cards(position, player, f"players[{seat}]", faults)
        if player.owes and player.cash:
            faults.add(
                f"players[{seat}].owes", "goods are given up only once all cash is paid, so cash must be 0"
            )
    faults.raise_any()

    if phase == "planning":
        seat = position.to_plan if position.to_move is None else position.to_move
        if all(len(player.cards) == TURNS for player in players):
            faults.add("phase", "planning is over once all have laid their cards; 'reveal' or 'turn' follows")
        elif len(players[seat].cards) == TURNS:
            faults.add("to_move", f"seat {seat} has laid all {TURNS} cards; name a seat that has not")
    elif phase == "upkeep" and not any(player.owes for player in players):
        faults.add("phase", "'upkeep' lasts only while a player owes goods")
    elif phase == "over" and position.round != ROUNDS:
        faults.add("round", f"must be {ROUNDS} when the game is over, not {position.round}")
    elif phase in _PLAYING:
        _check_play(position, faults)


def _check_keys(position: Position, faults: Faults) -> None:
    phase = position.phase

    def misplaced(field: str, phases: tuple[str, ...]) -> None:
        if phase not in phases:
            faults.add(field, f"belongs to the phase {' or '.join(map(repr, phases))}, not to {phase!r}")

    for key, phases in _POSITION_KEYS.items():
        if getattr(position, key) is not None:
            misplaced(key, phases)
        elif key in _REQUIRED.get(phase, ()):
            faults.add(key, f"is missing, and the phase {phase!r} needs it")
    for seat, player in enumerate(position.players):
        for key, phases in _PLAYER_KEYS.items():
            if getattr(player, key):
                misplaced(f"players[{seat}].{key}", phases)


def _hand(position: Position, player: Player) -> dict[str, Card]:
    return {card.id: card for card in hand(position.edition, player.team)}


def _check_cards(position: Position, player: Player, field: str, faults: Faults) -> None:
    hand, seen = _hand(position, player), set()
    known = [card for card in player.cards if card != UNKNOWN]
    for key, cards in (("cards", known), ("extra_cards", player.extra_cards)):
        for card in cards:
            if card == SPECIAL and not player.team:
                faults.add(f"{field}.{key}", "the basic game has no special card")
            elif faults.among(f"{field}.{key}", card, "a card of the edition", hand) and card in seen:
                faults.add(f"{field}.{key}", f"{show(card)} is used twice in this round")
            seen.add(card)
    if player.extra_cards and player.character != "eli":
        faults.add(f"{field}.extra_cards", "only eli plays extra cards")
    elif len(player.cards) + len(player.extra_cards) > len(hand):
        faults.add(
            f"{field}.extra_cards", f"the hand of {len(hand)} has too few cards for these and those laid"
        )

    if position.turn is None:
        return
    revealed = position.turn - (position.phase == "reveal")
    if len(player.cards) < TURNS:
        faults.add(
            f"{field}.cards", f"must list all {TURNS} cards, with {UNKNOWN!r} for one that is face down"
        )
    elif UNKNOWN in player.cards[:revealed]:
        turn = player.cards.index(UNKNOWN) + 1
        faults.add(
            f"{field}.cards", f"the card of turn {turn} has been revealed, so it cannot be {UNKNOWN!r}"
        )


def _check_play(position: Position, faults: Faults) -> None:
    assert position.turn is not None
    players, mover, past = position.players, position.to_move, position.turn - 1
    if position.phase == "reveal" and all(player.cards[past] != UNKNOWN for player in players):
        faults.add("phase", f"'reveal' lasts only while a card of turn {position.turn} is {UNKNOWN!r}")

    started: list[int] = []  # the seats that have begun this turn
    if mover is not None:
        # The pending events are still unchecked, so the kernels must not see them.
        game = pack(board_for(position.edition, position.map), replace(position, pending=None), advance=False)
        started = game.order[: game.order.index(mover) + 1]
    for seat, player in enumerate(players):
        begun = past + (seat in started)
        actions = begun - (seat == mover and position.stage != "last_transfer")
        if len(player.extra_cards) > actions:
            cause = f"each takes an action, and he can have spent only {actions} on them so far"
            faults.add(f"players[{seat}].extra_cards", cause)
        else:
            _check_diamonds(position, seat, begun, faults)
    if mover is not None:
        if not game.stage_is_reachable():
            faults.add("stage", f"{position.stage!r} needs {_STAGE_NEEDS[position.stage or '']}")
        _check_pending(position, players[mover], faults)


def _check_diamonds(position: Position, seat: int, begun: int, faults: Faults) -> None:
    """``diamonds`` is easily forgotten, so it may not be less than the cards that must have been flown."""
    player, field = position.players[seat], f"players[{seat}].diamonds"
    airship = position.edition.ship(player.team)
    assert airship is not None
    hand, limits = _hand(position, player), airship.diamonds
    limit = limits[player.airship - 1]
    extra = sum(hand[card].diamonds for card in player.extra_cards)
    sums = {0}
    for turn, card in enumerate(player.cards[:begun], 1):
        diamonds = hand[card].diamonds
        under_way = seat == position.to_move and turn == begun
        # A turn can have been forfeited if it broke the limit of level 1, the lowest that the airship had.
        forfeited = {total for total in sums if total + extra + diamonds > limits[0] and not under_way}
        sums = forfeited | {total + diamonds for total in sums}
    least = min(sums) + extra

    at_level = f"the limit of {limit} at level {player.airship}"
    if player.diamonds > limit:
        faults.add(field, f"{player.diamonds} is over {at_level}")
    elif least > limit:
        faults.add(field, f"the cards flown come to {least}, over {at_level}; a forfeited turn is skipped")
    elif player.diamonds < least:
        faults.add(field, f"must be at least {least}, for the cards flown this round, not {player.diamonds}")
    elif player.diamonds and not begun:
        faults.add(field, "must be 0 before the player's first turn of the round")
