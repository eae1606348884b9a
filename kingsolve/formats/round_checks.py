"""Checks the keys for the middle of a round or turn against the phase and the cards."""

from kingsolve.formats.errors import Faults
from kingsolve.game import limits
from kingsolve.game.edition import Airship, Card, hand
from kingsolve.game.names import ROUNDS, SPECIAL, TURNS, UNKNOWN
from kingsolve.game.position import Demand, Pending, Player, Position, rank
from kingsolve.game.text import show


def check_turn(position: Position, mover: Player, airship: Airship, faults: Faults) -> None:
    assert position.turn is not None
    special = mover.team if mover.cards[position.turn - 1] == SPECIAL else None
    twice = special == "imperial" or (mover.character == "isaac" and mover.tokens > 0)
    needs: dict[str | None, tuple[bool, str]] = {
        "takeoff": (mover.character == "clint", "clint"),
        "layover": (special == "rose-throne", "the rose-throne special card"),
        "second_flight": (special == "rose-throne", "the rose-throne special card"),
        "theft": (special == "godfather", "the godfather special card"),
        "second_transfer": (twice, "the imperial special card, or isaac with a token"),
        "second_action": (
            twice or special == "sphinx",
            "the imperial or sphinx special card, or isaac with a token",
        ),
        "last_transfer": (
            _can_transfer(position, mover, airship),
            "goods to load or unload; else the turn is over",
        ),
        "done": (position.pending is not None, "something pending; else the turn is over"),
    }
    possible, what = needs.get(position.stage, (True, ""))
    if not possible:
        faults.add("stage", f"{position.stage!r} needs {what}")
    if position.pending is None:
        return
    if position.stage not in ("second_action", "done"):
        faults.add("pending", "follows a shipment, so the stage must be 'second_action' or 'done'")
    if not position.pending.wager and position.pending.city is None:
        faults.add("pending", "must have a wager or a city")
    _check_wager(position, position.pending, mover, faults)
    _check_tile(position, position.pending, mover, faults)


def _can_transfer(position: Position, mover: Player, airship: Airship) -> bool:
    at = mover.ship or ""
    if at in mover.depots and any(mover.hold.values()):
        return True
    made = {factory.good: position.factories[at] for factory in position.map.factories if factory.at == at}
    # Other kinds can be jettisoned to make room.
    room = airship.hold[mover.airship - 1]
    return any(count and mover.hold.get(good, 0) < room for good, count in mover.depots.get(at, made).items())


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


def _airship(position: Position, player: Player) -> Airship:
    airship = position.edition.ship(player.team)
    assert airship is not None
    return airship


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

    def place(seat: int) -> tuple[int, int]:
        player = players[seat]
        return _hand(position, player)[player.cards[past]].order, rank(position, seat)

    for seat, player in enumerate(players):
        begun = past + (mover is not None and place(seat) <= place(mover))
        actions = begun - (seat == mover and position.stage != "last_transfer")
        if len(player.extra_cards) > actions:
            cause = f"each takes an action, and he can have spent only {actions} on them so far"
            faults.add(f"players[{seat}].extra_cards", cause)
        else:
            _check_diamonds(position, seat, begun, faults)
    if mover is not None:
        check_turn(position, players[mover], _airship(position, players[mover]), faults)


def _check_diamonds(position: Position, seat: int, begun: int, faults: Faults) -> None:
    """``diamonds`` is easily forgotten, so it may not be less than the cards that must have been flown."""
    player, field = position.players[seat], f"players[{seat}].diamonds"
    hand, limits = _hand(position, player), _airship(position, player).diamonds
    limit = limits[player.airship - 1]
    extra = sum(hand[card].diamonds for card in player.extra_cards)
    sums = {0}
    for turn, card in enumerate(player.cards[:begun], 1):
        diamonds = hand[card].diamonds
        under_way = seat == position.to_move and turn == begun
        # The airship may have been at any lower level then.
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
