"""Reading a position or a puzzle, with every default filled in."""

from collections.abc import Mapping
from typing import Any

from kingsolve.formats import normalize
from kingsolve.formats.definitions import PendingEntry, PlayerEntry, PositionFile, PuzzleFile
from kingsolve.formats.editions import check_edition, edition_from
from kingsolve.formats.errors import Faults, fault, validate
from kingsolve.formats.fields import in_order
from kingsolve.formats.maps.map import check_map, link_from, map_from
from kingsolve.formats.normalize import read_on
from kingsolve.formats.position_checks import check_rules, default_deck, default_discard, draws_made
from kingsolve.formats.read import Opened, Source, fields_of, kind_of, open_source, refuse_stream
from kingsolve.game.edition import Edition
from kingsolve.game.map import Link, Map
from kingsolve.game.names import GOODS, SEAT_NAMES, SPECIAL, TEAM_OF, UNKNOWN
from kingsolve.game.position import Demand, Market, Pending, Player, Position
from kingsolve.game.setup import starting_tokens
from kingsolve.game.text import show

_ORIGIN = "position"
_OTHER_FILES: dict[str | None, str] = {"edition": "an edition", "map": "a map", "plan": "a plan"}
_SEAT_KEYS = ("start_player", "to_plan", "to_move")
_STAND_INS: dict[str, Any] = {
    **dict.fromkeys(("name", "room", "delivered", "tokens", "optimum", "about")),
    "start_player": 0,
    "to_plan": 0,
    "factories": {},
    "cash": 0,
    "train": 1,
    "hold": {},
    "depots": {},
}


def read_position(source: Source | Position) -> Position:
    """A checked position from a file's path, a dict or a ``Position``. A puzzle is a position too."""
    return read_puzzle(source)[0]


def read_puzzle(source: Source | Position) -> tuple[Position, str | dict[str, int] | None, int | None]:
    """A checked position, with its objective and its optimum where it states them."""
    data, origin, folder = (
        Opened(_keys(source), _ORIGIN, None) if isinstance(source, Position) else open_source(source, _ORIGIN)
    )
    if "players" not in data and (kind := kind_of(data)) in _OTHER_FILES:
        raise fault(origin, "", f"is {_OTHER_FILES[kind]}, where a position was expected")
    faults = Faults(origin)
    if isinstance(source, Position):
        file = validate(PuzzleFile, data, origin)
    else:
        # In the middle of a game, each of these keys bears on others.
        is_mid_game = any(normalize.word(key, ["phase"]) == "phase" for key in data)
        seats = {key: value for key, value in data.items() if _is_named_seat(key, value)}
        file = read_on(PuzzleFile, data | dict.fromkeys(seats, 0), faults, {} if is_mid_game else _STAND_INS)
        _seat_by_name(file, seats, faults)
        if is_mid_game:
            faults.raise_any()
    if file.optimum is not None and file.objective is None:
        faults.add("objective", "is missing, and an optimum means nothing without it")
    refuse_stream(file.edition, f"{origin}: edition", folder)
    refuse_stream(file.map, f"{origin}: map", folder)
    edition = faults.attempt(lambda: edition_from(file.edition, f"{origin}: edition", folder))
    map = faults.attempt(lambda: map_from(file.map, len(file.players), f"{origin}: map", folder))
    if edition is None or map is None:
        raise faults.error()
    position = _build(file, edition, map, faults)
    check_rules(position, origin, faults.found)
    return position, file.objective, file.optimum


def puzzle_keys(data: Mapping[str, Any]) -> list[str]:
    """Those of a file's keys that a state does not keep."""
    added = [key for key in PuzzleFile.model_fields if key not in PositionFile.model_fields]
    return [key for key, value in data.items() if value is not None and normalize.word(key, added) in added]


def check_position(position: Position) -> None:
    """Raise ``BadInput`` unless the rules can go on from this position, just as it stands."""
    keys = _keys(position)
    validate(PuzzleFile, keys, _ORIGIN)
    # A file may leave these to their defaults.
    faults = Faults(_ORIGIN)
    filled = {f"market.{pile}": keys["market"][pile] for pile in ("deck", "discard")}
    filled |= {f"cities.{name}.room": city.room for name, city in position.cities.items()}
    for seat, player in enumerate(position.players):
        filled |= {f"players[{seat}].name": player.name, f"players[{seat}].tokens": player.tokens}
    for field, value in filled.items():
        if value is None:
            faults.add(field, "is missing")
    faults.raise_any()
    check_edition(position.edition, f"{_ORIGIN}: edition")
    check_map(position.map, f"{_ORIGIN}: map")
    check_rules(position, _ORIGIN)


def _keys(position: Position) -> dict[str, Any]:
    """A position made in code as a file's keys. ``to_dict`` would trust it, and drop what is out of place."""

    def fields(value: object, kind: type, field: str) -> dict[str, Any]:
        keys = fields_of(value, kind, _ORIGIN, field)
        return {key: list(item) if isinstance(item, tuple) else item for key, item in keys.items()}

    keys = fields(position, Position, "")
    fields_of(position.edition, Edition, _ORIGIN, "edition")
    fields_of(position.map, Map, _ORIGIN, "map")
    keys["market"] = fields(position.market, Market, "market")
    if position.pending is not None:
        keys["pending"] = fields(position.pending, Pending, "pending")
    if not isinstance(position.cities, Mapping):
        raise fault(_ORIGIN, "cities", f"must be a table of keys, not {show(position.cities)}")
    keys["cities"] = {name: fields(city, Demand, f"cities.{name}") for name, city in position.cities.items()}
    for key, kind in (("players", Player), ("tracks", Link)):
        if isinstance(keys[key], list):
            keys[key] = [fields(item, kind, f"{key}[{index}]") for index, item in enumerate(keys[key])]
    return keys


def _is_named_seat(key: object, value: object) -> bool:
    is_seat = isinstance(value, str) and normalize.word(key, _SEAT_KEYS) in _SEAT_KEYS
    return is_seat and isinstance(normalize.whole(value), str)


def _seat_by_name(file: PuzzleFile, seats: Mapping[str, str], faults: Faults) -> None:
    names = _names(file)
    for typed, given in seats.items():
        key, name = normalize.word(typed, _SEAT_KEYS), normalize.player(given, names)
        if faults.among(key, name, "a seat or a player's name", names):
            setattr(file, key, names.index(name))


def _build(file: PuzzleFile, edition: Edition, map: Map, faults: Faults) -> Position:
    """Whatever is wrong in the file is carried over, for ``check_rules`` to report."""
    cities = _cities(file, edition, map, faults)
    pending = _pending(file.pending)
    players = tuple(
        _player(entry, name, edition) for entry, name in zip(file.players, _names(file), strict=True)
    )
    standard = file.phase == "teams" or any(player.team for player in players)
    return Position(
        edition=edition,
        map=map,
        round=file.round,
        market=_market(file, edition, cities, pending),
        factories={factory.at: 0 for factory in map.factories} | file.factories,
        cities=cities,
        players=players,
        tracks=tuple(link_from(track, cities) for track in file.tracks),
        start_player=0 if standard else file.start_player,
        to_plan=file.to_plan,
        phase=file.phase,
        turn=file.turn,
        to_move=file.to_plan if file.phase == "planning" and file.to_move is None else file.to_move,
        stage=file.stage,
        pending=pending,
    )


def _cities(file: PuzzleFile, edition: Edition, map: Map, faults: Faults) -> dict[str, Demand]:
    printed = {city.name: city.demand for city in map.cities}
    cities = {name: Demand(demand) for name, demand in printed.items()}
    entries = normalize.rekeyed(file.cities, lambda name: normalize.city(name, printed), "cities", faults)
    for name, entry in entries.items():
        room = whole = edition.tile_demand if entry.tile else printed.get(name, 0)
        if entry.delivered is not None and name in printed:
            field, room = f"cities.{name}.delivered", max(whole - entry.delivered, 0)
            if entry.delivered > whole:
                what = "a tile's" if entry.tile else "its printed"
                faults.add(field, f"{entry.delivered} is more than {what} demand of {whole}")
            elif entry.room not in (None, room):
                faults.add(field, f"{entry.delivered} of {whole} leaves room for {room}, not {entry.room}")
        cities[name] = Demand(room if entry.room is None else entry.room, entry.tile)
    return cities


def _pending(entry: PendingEntry | None) -> Pending | None:
    if entry is None:
        return None
    pending = Pending(entry.wager, entry.winnings, entry.city, tuple(sorted(entry.drawn, key=GOODS.index)))
    return None if pending == Pending() else pending


def _market(file: PuzzleFile, edition: Edition, cities: dict[str, Demand], pending: Pending | None) -> Market:
    prices = {good: getattr(file.market.prices, good) for good in GOODS}
    face_up, deck, discard = in_order(file.market.face_up), file.market.deck, file.market.discard
    if deck is None:
        deck = default_deck(edition, prices, face_up, draws_made(file.phase, file.round, face_up))
    if discard is None:
        on_cities = (city.tile for city in cities.values() if city.tile)
        discard = default_discard(edition, deck, face_up, (*on_cities, *(pending.drawn if pending else ())))
    return Market(prices, face_up, in_order(deck), in_order(discard))


def _names(file: PuzzleFile) -> list[str]:
    """A player without a name takes the seat's colour, or a spare one if a rival has that."""
    given = {entry.name for entry in file.players}
    names = [
        entry.name or (None if colour in given else colour)
        for entry, colour in zip(file.players, SEAT_NAMES, strict=False)
    ]
    spare = (colour for colour in SEAT_NAMES if colour not in names)
    return [name or next(spare) for name in names]


def _player(entry: PlayerEntry, name: str, edition: Edition) -> Player:
    places = {card.id: place for place, card in enumerate(edition.cards)} | {SPECIAL: len(edition.cards)}
    cards, extra_cards = (
        [normalize.card(card, [*places, UNKNOWN]) for card in typed]
        for typed in (entry.cards, entry.extra_cards)
    )
    return Player(
        name=name,
        cash=entry.cash,
        team=entry.team or TEAM_OF.get(entry.character or ""),
        character=entry.character,
        tokens=starting_tokens(entry.character) if entry.tokens is None else entry.tokens,
        airship=entry.airship,
        train=entry.train,
        ship=entry.ship,
        hold=in_order(entry.hold),
        depots={at: in_order(goods) for at, goods in entry.depots.items()},
        cards=tuple(cards),
        extra_cards=tuple(sorted(extra_cards, key=lambda card: places.get(card, -1))),
        diamonds=entry.diamonds,
        owes=entry.owes,
    )
