"""The position format, of which a puzzle is an extension. Reading fills in every default."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, SkipValidation, Tag, create_model

from kingsolve.formats import normalize
from kingsolve.formats.editions import EditionFile, read_edition
from kingsolve.formats.errors import Faults, Strict, checking_types, fault
from kingsolve.formats.fields import (
    WHOLE,
    Amount,
    Character,
    Diamonds,
    Feature,
    Good,
    Hex,
    Name,
    Notes,
    Phase,
    Round,
    Seat,
    Stage,
    Team,
    Tiles,
    Whole,
    in_order,
    one_of,
    table,
)
from kingsolve.formats.maps.map import LinkEntry, MapFile, link_from, read_map
from kingsolve.formats.position_checks import check_rules, default_deck, default_discard, draws_made
from kingsolve.formats.read import Embedded, Source, kind_of, open_source, refuse_stream
from kingsolve.game import limits
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.limits import FEWEST_PLAYERS, MOST_PLAYERS
from kingsolve.game.map import Map
from kingsolve.game.names import DEPOTS, GOODS, LEVELS, SEAT_NAMES, SPECIAL, TEAM_OF, TOKENS, TURNS, UNKNOWN
from kingsolve.game.objective import FEATURES, MAX_WEIGHT
from kingsolve.game.position import Demand, Market, Pending, Player, Position
from kingsolve.game.setup import starting_tokens
from kingsolve.game.state import State, state_at, with_viewer
from kingsolve.game.text import show

_OTHER_FILES: dict[str | None, str] = {"edition": "an edition", "map": "a map", "plan": "a plan"}
_SEAT_KEYS = ("start_player", "to_plan", "to_move")
_MAX_WAGER = 3

Count = Annotated[int, Field(ge=0, le=limits.GOODS), WHOLE]
Level = Annotated[int, Field(ge=1, le=LEVELS), WHOLE]
Weight = Annotated[int, Field(ge=0, le=MAX_WEIGHT), WHOLE]
_Stock = Annotated[int, Field(ge=0, le=limits.STOCK), WHOLE]
_Goods = Annotated[dict[Good, Count], table(GOODS, 0)]
_Pile = Annotated[dict[Good, Tiles], table(GOODS, 0)]
_DiscardPile = Annotated[dict[Good, Annotated[int, Field(ge=0, le=limits.ALL_TILES), WHOLE]], table(GOODS, 0)]
_Depots = Annotated[dict[Hex, _Goods], Field(max_length=DEPOTS), table(normalize.label, [])]


_PRICES: dict[str, Any] = dict.fromkeys(GOODS, Amount)
PricesEntry: Any = create_model("PricesEntry", __base__=Strict, **_PRICES)


class MarketEntry(Strict):
    prices: PricesEntry
    face_up: _Pile = Field(default_factory=dict)
    deck: _Pile | None = None
    discard: _DiscardPile | None = None


class DemandEntry(Strict):
    tile: Good | None = None
    room: Annotated[int, Field(ge=0, le=limits.DEMAND), WHOLE] | None = None
    delivered: Annotated[int, Field(ge=0, le=limits.DEMAND), WHOLE] | None = None


_Cities = Annotated[dict[Name, DemandEntry], Field(max_length=limits.CITIES), table(normalize.name, {})]


class PendingEntry(Strict):
    wager: Annotated[int, Field(ge=0, le=_MAX_WAGER), WHOLE] = 0
    winnings: Annotated[int, Field(ge=0, le=limits.AMOUNT * limits.DEMAND), WHOLE] = 0
    city: Name | None = None
    drawn: list[Good] = Field(default_factory=list, max_length=2)


class PlayerEntry(Strict):
    name: Name | None = None
    team: Team | None = None
    character: Character | None = None
    tokens: Annotated[int, Field(ge=0, le=TOKENS), WHOLE] | None = None
    cash: Annotated[int, Field(ge=0, le=limits.CASH), WHOLE]
    airship: Level = 1
    train: Level = 1
    ship: Hex | None = None
    hold: _Goods = Field(default_factory=dict)
    depots: _Depots = Field(default_factory=dict)
    cards: list[Name] = Field(default_factory=list, max_length=TURNS)
    extra_cards: list[Name] = Field(default_factory=list, max_length=TURNS)
    diamonds: Diamonds = 0
    owes: Count = 0


class PositionFile(Strict):
    format: Literal["kingsolve-position/1"] = "kingsolve-position/1"
    # These two may be names or paths, so their own readers validate them.
    edition: SkipValidation[str | EditionFile]
    map: SkipValidation[str | MapFile | dict[str, Any]]
    round: Round
    start_player: Seat = 0
    to_plan: Seat = 0
    phase: Phase = "planning"
    turn: Annotated[int, Field(ge=1, le=TURNS), WHOLE] | None = None
    to_move: Seat | None = None
    stage: Stage | None = None
    pending: PendingEntry | None = None
    market: MarketEntry
    factories: Annotated[dict[Hex, _Stock], table(normalize.label, 0)] = Field(default_factory=dict)
    cities: _Cities = Field(default_factory=dict)
    tracks: list[LinkEntry] = Field(default_factory=list, max_length=limits.TRACKS)
    players: Annotated[list[PlayerEntry], Field(min_length=FEWEST_PLAYERS, max_length=MOST_PLAYERS)]


def _objective_kind(value: object) -> str:
    return "[table]" if isinstance(value, Mapping | list) else "[name]"


ObjectiveEntry = Annotated[
    Annotated[Literal["score", "cash"], one_of(("score", "cash")), Tag("[name]")]
    | Annotated[dict[Feature, Weight], table(FEATURES, 0), Tag("[table]")],
    Discriminator(_objective_kind),
]


class ComparisonEntry(Strict):
    value: Whole
    deliveries: list[Annotated[list[Name], Field(min_length=2, max_length=2)]]  # city and good


class MinedEntry(Strict):
    id: Name
    difficulty: Annotated[int, Field(ge=1, le=5), WHOLE]
    themes: list[Name]
    obvious: ComparisonEntry
    runner_up: ComparisonEntry
    solution: Annotated[list[dict[str, Any]], Field(min_length=TURNS, max_length=TURNS)]


class PuzzleFile(PositionFile):
    objective: ObjectiveEntry | None = None
    optimum: Annotated[int, Field(ge=0), WHOLE] | None = None
    about: Notes | None = None
    puzzle: MinedEntry | None = None


def position_state(source: Source) -> tuple[State, int | None]:
    """Return a position's state, and the optimum if the source states one.

    The viewer is the key ``viewer`` (false for nobody), or else an explicit ``to_plan``.
    """
    data, origin, folder = open_source(source, "position")
    spelt = {key: normalize.word(key, ("to_plan", "viewer")) for key in data}
    seats = {spelt[key]: value for key, value in data.items() if value is not None}
    data = {key: value for key, value in data.items() if spelt[key] != "viewer"}
    position, objective, optimum = read_puzzle(Embedded(data, origin, folder))
    state = state_at(position, objective)
    viewer = seats.get("viewer", position.to_plan if "to_plan" in seats else False)
    try:
        return with_viewer(state, None if viewer is False else state.seat(viewer)), optimum
    except BadInput:
        raise fault(origin, "viewer", f"must be a seat, a name or false, not {show(viewer)}") from None


def read_position(source: Source | Position) -> Position:
    """Return a checked position from a file's path, a dict or a ``Position``."""
    return read_puzzle(source)[0]


def read_puzzle(source: Source | Position) -> tuple[Position, str | dict[str, int] | None, int | None]:
    """Return a checked position, with its objective and its optimum if it states them."""
    position, file, faults = _read_unchecked(source)
    check_rules(position, faults)
    return position, file.objective, file.optimum


def read_unfinished_position(source: Source) -> tuple[Position, str | dict[str, int] | None]:
    """Return a position and its objective, for an editor. It may break rules, so no kernel may get it."""
    position, file, faults = _read_unchecked(source)
    faults.raise_any()
    return position, file.objective


def _read_unchecked(source: Source | Position) -> tuple[Position, PuzzleFile, Faults]:
    if isinstance(source, Position):
        with checking_types("position"):
            source = source.to_dict() | {"edition": source.edition, "map": source.map}
    data, origin, folder = open_source(source, "position")
    if "players" not in data and (kind := kind_of(data)) in _OTHER_FILES:
        raise fault(origin, "", f"is {_OTHER_FILES[kind]}, where a position was expected")
    # A seat that is given by name can be resolved only after the players have been read.
    seats = {key: value for key, value in data.items() if _is_named_seat(key, value)}
    file = normalize.validate_lenient(PuzzleFile, data | dict.fromkeys(seats, 0), origin)
    _seat_by_name(file, seats, faults := Faults(origin))
    faults.raise_any()
    if file.optimum is not None and file.objective is None:
        faults.add("objective", "is missing, and an optimum means nothing without it")
    refuse_stream(file.edition, f"{origin}: edition", folder)
    refuse_stream(file.map, f"{origin}: map", folder)
    edition = read_edition(file.edition, f"{origin}: edition", folder)
    map = read_map(file.map, len(file.players), f"{origin}: map", folder)
    return unchecked_position(file, edition, map, faults), file, faults


def _is_named_seat(key: object, value: object) -> bool:
    is_seat = isinstance(value, str) and normalize.word(key, _SEAT_KEYS) in _SEAT_KEYS
    return is_seat and isinstance(normalize.whole(value), str)


def _seat_by_name(file: PuzzleFile, seats: Mapping[str, str], faults: Faults) -> None:
    names = _names(file)
    for typed, given in seats.items():
        key, name = normalize.word(typed, _SEAT_KEYS), normalize.any_case(given, names)
        if faults.among(key, name, "a seat or a player's name", names):
            setattr(file, key, names.index(name))


def unchecked_position(file: PuzzleFile, edition: Edition, map: Map, faults: Faults) -> Position:
    """Fill in the defaults. Inconsistent values are kept, for ``check_rules`` to report."""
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
    prices = dict(file.market.prices)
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
        [normalize.any_case(card, [*places, UNKNOWN]) for card in typed]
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
