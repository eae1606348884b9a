"""Checks that the parts of a position fit its map, its edition and each other."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from kingsolve.formats.errors import Faults
from kingsolve.formats.fields import BASIC, in_order
from kingsolve.formats.maps.map import Occupancy, occupancy_of
from kingsolve.game import limits
from kingsolve.game.board import board_for
from kingsolve.game.edition import Card, Edition, hand
from kingsolve.game.map import Link
from kingsolve.game.names import (
    GOODS,
    ROUNDS,
    SET_UP,
    SPECIAL,
    TEAM_OF,
    TEAMS,
    TILES_A_ROUND,
    TOKEN_HOLDERS,
    TURNS,
    UNKNOWN,
)
from kingsolve.game.packing import pack
from kingsolve.game.position import Demand, Pending, Player, Position, rank
from kingsolve.game.setup import starting_cash, starting_tokens
from kingsolve.game.text import show, trimmed

_DRAWS_PER_GAME = ROUNDS * TILES_A_ROUND
_DEALING = ("teams", "characters")


def draws_made(phase: str, round: int, face_up: Mapping[str, int]) -> int:
    """Return how many market tiles have been drawn so far in the game."""
    if phase in SET_UP:
        return 0
    return (round - 1) * TILES_A_ROUND + (sum(face_up.values()) if phase == "market" else TILES_A_ROUND)


def default_deck(
    edition: Edition, prices: Mapping[str, int], face_up: Mapping[str, int], draws: int
) -> dict[str, int]:
    """Infer the deck from the prices: each space that a price has climbed took one tile."""
    full = edition.deck_per_good
    drawn = {good: min(full, sum(price < prices[good] for price in edition.track)) for good in GOODS}
    # A price at the top of the track hides further draws. Share those out, face-up tiles first.
    at_top = [good for good in GOODS if prices[good] == edition.track[-1]]
    while sum(drawn.values()) < draws and (left := [good for good in at_top if drawn[good] < full]):
        drawn[min(left, key=lambda good: (drawn[good] >= face_up.get(good, 0), drawn[good]))] += 1
    return in_order({good: full - drawn[good] for good in GOODS})


def default_discard(
    edition: Edition, deck: Mapping[str, int], face_up: Mapping[str, int], elsewhere: Iterable[str]
) -> dict[str, int]:
    """Infer the discard pile: every tile that is nowhere else."""
    tiles = Counter(dict.fromkeys(GOODS, edition.deck_per_good + edition.spare_per_good))
    return in_order(tiles - Counter(deck) - Counter(face_up) - Counter(elsewhere))


def check_rules(position: Position, faults: Faults) -> None:
    """Raise ``BadInput`` unless play can continue. Types, ranges, edition and map are already checked."""
    occupancy = occupancy_of(position.map, f"{faults.origin}: map").copy()
    _check_market(position, faults)
    _check_factories(position, faults)
    _check_cities(position, faults)
    _check_tracks(position, occupancy, faults)
    _check_seats(position, faults)
    _check_teams(position, faults)
    owners: dict[str, str] = {}
    for seat, player in enumerate(position.players):
        _check_airship(position, player, occupancy, f"players[{seat}]", faults)
        _check_depots(player, occupancy, owners, f"players[{seat}]", faults)
    # The remaining checks look up seats, airships and links, so those must be valid.
    faults.raise_any()
    _check_round(position, faults)
    if position.phase in SET_UP:
        _check_set_up(position, occupancy, faults)
    faults.raise_any()


def _check_market(position: Position, faults: Faults) -> None:
    market, track = position.market, position.edition.track
    for good, price in market.prices.items():
        if price not in track:
            faults.add(f"market.prices.{good}", f"{price} is not on the track: {', '.join(map(str, track))}")
    face_up = sum(market.face_up.values())
    if face_up > TILES_A_ROUND:
        faults.add("market.face_up", f"at most {TILES_A_ROUND} tiles lie face up, not {face_up}")
    elif face_up == TILES_A_ROUND and position.phase == "market":
        faults.add("market.face_up", f"the phase 'market' is over once {TILES_A_ROUND} tiles lie face up")
    tiles = Counter(market.deck) + Counter(market.discard) + Counter(market.face_up)
    tiles.update(city.tile for city in position.cities.values() if city.tile)
    tiles.update(position.pending.drawn if position.pending else ())
    for good, count in tiles.items():
        if count > limits.ALL_TILES:
            faults.add(
                "market", f"there are {count} {good} tiles in all, and may be at most {limits.ALL_TILES}"
            )
    deck = sum(market.deck.values())
    to_draw = _DRAWS_PER_GAME - draws_made(position.phase, position.round, market.face_up)
    if deck < to_draw and not faults.found:
        faults.add(
            "market.deck",
            f"{to_draw} tiles are still to be drawn in this game, but the deck has {deck} "
            "(a deck that is left out follows from the prices, so check those and the round)",
        )


def _check_factories(position: Position, faults: Faults) -> None:
    factories = [factory.at for factory in position.map.factories]
    for at in position.factories:
        faults.among(f"factories.{at}", at, "a factory of the map", factories)


def _check_cities(position: Position, faults: Faults) -> None:
    printed = {city.name: city.demand for city in position.map.cities}
    for name, city in position.cities.items():
        if faults.among(f"cities.{name}", name, "a city of the map", printed):
            most, what = (
                (position.edition.tile_demand, "a tile's") if city.tile else (printed[name], "its printed")
            )
            if city.room > most:
                faults.add(f"cities.{name}.room", f"{city.room} is more than {what} demand of {most}")


def _check_tracks(position: Position, occupancy: Occupancy, faults: Faults) -> None:
    for index, track in enumerate(position.tracks):
        occupancy.add_link(track, f"tracks[{index}]", faults)
    # Each of Eva's tokens can still become a hex of rail and a new link.
    tokens = sum(player.tokens for player in position.players if player.character == "eva")
    hexes = sum(len(track.hexes) for track in position.tracks)
    for count, what, most in (
        (len(position.tracks), "links", limits.TRACKS),
        (hexes, "hexes", limits.TRACK_HEXES),
    ):
        if count + tokens > most:
            faults.add(
                "tracks", f"their {count} {what} and Eva's {tokens} tokens may together be at most {most}"
            )


def _check_seats(position: Position, faults: Faults) -> None:
    last = len(position.players) - 1
    seats = {"start_player": position.start_player, "to_plan": position.to_plan}
    if position.to_move not in (None, position.to_plan):
        seats["to_move"] = position.to_move or 0
    for field, seat in seats.items():
        if seat > last:
            faults.add(field, f"there is no seat {seat}; the seats count from 0 to {last}")
    names = [trimmed(player.name) for player in position.players]
    for seat, name in enumerate(names):
        if name in names[:seat]:
            faults.add(f"players[{seat}].name", f"{show(name)} is also the name of seat {names.index(name)}")


def _check_teams(position: Position, faults: Faults) -> None:
    teams = [player.team for player in position.players]
    standard = position.phase in _DEALING or any(player.character for player in position.players)
    for seat, player in enumerate(position.players):
        field, character, team = f"players[{seat}]", player.character, player.team
        if character and team != TEAM_OF[character]:
            faults.add(
                f"{field}.team", f"{character} is of the team {TEAM_OF[character]!r}, not {show(team)}"
            )
        elif team and team in teams[:seat]:
            cause = f"seat {teams.index(team)} already plays the team {team!r}"
            faults.add(f"{field}.{'character' if character else 'team'}", cause)
        if not character and (standard or team) and position.phase not in _DEALING:
            faults.add(
                f"{field}.character", "is missing; all players have one (standard game) or none has (basic)"
            )
        if player.tokens and character not in TOKEN_HOLDERS:
            faults.add(f"{field}.tokens", f"only {', '.join(TOKEN_HOLDERS)} have tokens")
    if standard and position.start_player:
        faults.add("start_player", "must be 0: the standard game has no start player")

    in_play = (
        TEAMS if position.phase == "teams" else [team for team in teams if team] if standard else [BASIC]
    )
    for ship in in_play:
        if position.edition.ship(ship) is None:
            faults.add(f"edition: ships.{ship}", "is missing, and this game needs that airship")


def _check_airship(
    position: Position, player: Player, occupancy: Occupancy, field: str, faults: Faults
) -> None:
    if player.ship is None:
        if position.phase not in SET_UP:
            faults.add(f"{field}.ship", "is missing")
    elif (
        occupancy.on_board(player.ship, f"{field}.ship", faults) and player.ship in occupancy.cities.values()
    ):
        faults.add(
            f"{field}.ship", f"{player.ship} is {occupancy.contents[player.ship]}, where no airship may stop"
        )
    airship, held = position.edition.ship(player.team), sum(player.hold.values())
    if airship and held > (room := airship.hold[player.airship - 1]):
        faults.add(
            f"{field}.hold", f"has {held} goods, but this airship holds {room} at level {player.airship}"
        )


def _check_depots(
    player: Player, occupancy: Occupancy, owners: dict[str, str], field: str, faults: Faults
) -> None:
    on_link: dict[Link, str] = {}
    for at in player.depots:
        here = f"{field}.depots.{at}"
        if not occupancy.on_board(at, here, faults):
            continue
        if at not in occupancy.rail:
            faults.add(here, f"a depot stands on rail, but {at} is {occupancy.contents.get(at, 'open land')}")
        elif at in owners:
            faults.add(here, f"{owners[at]} already has a depot on this hex")
        elif (other := on_link.setdefault(occupancy.rail[at], at)) != at:
            faults.add(here, f"{player.name} already has a depot on this link, at {other}")
        owners.setdefault(at, player.name)

    goods = sum(sum(store.values()) for store in (player.hold, *player.depots.values()))
    if goods > limits.GOODS:
        faults.add(field, f"has {goods:,} goods, and may have at most {limits.GOODS:,}")
    if player.owes > goods:
        faults.add(f"{field}.owes", f"{player.owes} is more than the {goods} goods that the player has")


def _check_set_up(position: Position, occupancy: Occupancy, faults: Faults) -> None:
    _check_starting_values(position, faults)
    players, phase = position.players, position.phase
    if phase == "opening":
        _check_opening(position, occupancy, faults)
    else:
        for seat, player in enumerate(players):
            if player.depots or player.ship:
                faults.add(f"players[{seat}]", f"has no depot and no ship yet in the phase {phase!r}")
            if player.character and phase != "characters":
                faults.add(f"players[{seat}].character", f"nobody has one in the phase {phase!r}")
            if not player.team and phase == "characters":
                faults.add(
                    f"players[{seat}].team", "is missing; all teams are dealt before characters are picked"
                )

    if phase == "start" and position.start_player:
        faults.add("start_player", "must be 0 until the start player is drawn")
    elif phase == "teams":
        _check_order(position, range(len(players)), [bool(p.team) for p in players], "team", faults)
    elif phase == "characters" and all(player.team for player in players):
        _check_order(
            position, _turn_order(position), [bool(p.character) for p in players], "character", faults
        )

    harvey = phase == "teams" or any(p.team == "imperial" and p.character != "reginald" for p in players)
    links, needed = len(position.map.links), len(players) + harvey
    if links < needed:
        why = "one for each player's opening depot" + (" and one for Harvey's second" if harvey else "")
        faults.add("map: links", f"set-up needs {needed} links, {why}, but the map has {links}")


def _check_starting_values(position: Position, faults: Faults) -> None:
    edition = position.edition
    numbers = {"round": (position.round, 1)}
    numbers |= {f"market.prices.{good}": (n, edition.track[0]) for good, n in position.market.prices.items()}
    numbers |= {f"factories.{at}": (stock, 1) for at, stock in position.factories.items()}
    unwanted = {"market.face_up": any(position.market.face_up.values()), "tracks": bool(position.tracks)}
    for city in position.map.cities:
        if position.cities[city.name] != Demand(city.demand):
            faults.add(f"cities.{city.name}", "must have all its printed demand, and no tile, during set-up")
    for seat, player in enumerate(position.players):
        field = f"players[{seat}]"
        numbers[f"{field}.cash"] = player.cash, starting_cash(edition, player.character)
        numbers[f"{field}.tokens"] = player.tokens, starting_tokens(player.character)
        numbers[f"{field}.airship"] = player.airship, 1
        numbers[f"{field}.train"] = player.train, 1
        unwanted[f"{field}.hold"] = any(player.hold.values())
        unwanted |= {f"{field}.depots.{at}": any(goods.values()) for at, goods in player.depots.items()}
    for field, (found, wanted) in numbers.items():
        if found != wanted:
            faults.add(field, f"must be {wanted} during set-up, not {found}")
    for field, present in unwanted.items():
        if present:
            faults.add(field, "must be empty during set-up")


def _check_opening(position: Position, occupancy: Occupancy, faults: Faults) -> None:
    players = position.players
    taken: dict[Link, str] = {}
    for seat, player in enumerate(players):
        # Harvey's second depot is the last, and ends the phase.
        if len(player.depots) > 1:
            faults.add(f"players[{seat}].depots", "a player has at most one depot in the phase 'opening'")
        elif player.ship != next(iter(player.depots), None):
            faults.add(
                f"players[{seat}].ship", "stands on the opening depot, and is left out until that is placed"
            )
        for at in player.depots:
            if (other := taken.setdefault(occupancy.rail[at], at)) != at:
                faults.add(
                    f"players[{seat}].depots.{at}",
                    f"an opening depot needs a free link, and {other} is on this one",
                )

    order = _turn_order(position)[::-1]
    order.sort(key=lambda seat: players[seat].character != "harvey")
    placed = [bool(player.depots) for player in players]
    if not (all(placed) and players[order[0]].character == "harvey"):
        _check_order(position, order, placed, "depots", faults)


def _turn_order(position: Position) -> list[int]:
    return sorted(range(len(position.players)), key=lambda seat: rank(position, seat))


def _check_order(
    position: Position, order: Sequence[int], done: list[bool], key: str, faults: Faults
) -> None:
    """Check that the seats that are done come first in this order, and that some seat is not done."""
    waiting = [place for place, seat in enumerate(order) if not done[seat]]
    if not waiting:
        faults.add("phase", f"{position.phase!r} is over once no player lacks {key!r}")
        return
    for seat in order[waiting[0] :]:
        if done[seat]:
            faults.add(
                f"players[{seat}].{key}", f"is out of order: seat {order[waiting[0]]} goes first and has none"
            )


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


def _check_round(position: Position, faults: Faults) -> None:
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
    hand, limit = _hand(position, player), airship.diamonds[player.airship - 1]
    extra = sum(hand[card].diamonds for card in player.extra_cards)
    sums = {0}
    for turn, card in enumerate(player.cards[:begun], 1):
        diamonds = hand[card].diamonds
        under_way = seat == position.to_move and turn == begun
        # A turn can have been forfeited if it broke the limit of level 1, the lowest that the airship had.
        forfeited = {
            total for total in sums if total + extra + diamonds > airship.diamonds[0] and not under_way
        }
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
