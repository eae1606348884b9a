"""The keys, types and ranges of editions, maps, positions and puzzles."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, SkipValidation, Tag

from kingsolve.formats.errors import Strict
from kingsolve.formats.fields import (
    LAST_COLUMN,
    Amount,
    Chain,
    Character,
    CityPair,
    Count,
    Diamonds,
    Feature,
    Good,
    Hex,
    Name,
    Phase,
    Row,
    Seat,
    ShipName,
    Stage,
    Team,
    Wager,
)
from kingsolve.game import limits
from kingsolve.game.edition import Money, Points
from kingsolve.game.limits import FEWEST_PLAYERS, MOST_PLAYERS
from kingsolve.game.names import DEPOTS, LEVELS, ROUNDS, TILES_A_ROUND, TOKENS, TURNS
from kingsolve.game.objective import MAX_WEIGHT

_BY_LEVEL = Field(min_length=LEVELS, max_length=LEVELS)
_BY_UPGRADE = Field(min_length=LEVELS - 1, max_length=LEVELS - 1)

Order = Annotated[int, Field(ge=0, le=limits.ORDER)]
Room = Annotated[int, Field(ge=1, le=limits.DEMAND)]
Tiles = Annotated[int, Field(ge=0, le=limits.TILES)]
Level = Annotated[int, Field(ge=1, le=LEVELS)]
Column = Annotated[int, Field(ge=1, le=LAST_COLUMN)]
Weight = Annotated[int, Field(ge=0, le=MAX_WEIGHT)]


class CardEntry(Strict):
    id: Name
    order: Order
    speed: Annotated[int, Field(ge=0, le=limits.SPEED)]
    diamonds: Diamonds


class TrackEntry(Strict):
    track: Annotated[list[Amount], Field(min_length=1, max_length=limits.PRICE_SPACES)]
    # Five goods share the fifteen draws of a game.
    deck_per_good: Annotated[int, Field(ge=TILES_A_ROUND, le=limits.TILES)]
    spare_per_good: Tiles
    tile_demand: Room


class UpgradesEntry(Strict):
    airship: Annotated[list[Amount], _BY_UPGRADE]
    train: Annotated[list[Amount], _BY_UPGRADE]


class SpecialEntry(Strict):
    order: Order
    diamonds: Diamonds


class ShipEntry(Strict):
    hold: Annotated[list[Annotated[int, Field(ge=0, le=limits.HOLD)]], _BY_LEVEL]
    diamonds: Annotated[list[Diamonds], _BY_LEVEL]
    special: SpecialEntry | None = None


class MoneyEntry(Strict):
    start: Amount = Money.start
    reginald_start: Amount = Money.reginald_start
    depot: Amount = Money.depot
    shared_depot: Amount = Money.shared_depot
    victor_discount: Amount = Money.victor_discount
    funds: Amount = Money.funds
    toll: Amount = Money.toll
    upkeep: Amount = Money.upkeep
    final_delivery: Amount = Money.final_delivery
    track_hex: Amount = Money.track_hex
    wager: Amount = Money.wager
    wager_bonus: Amount = Money.wager_bonus
    ezekiel: Amount = Money.ezekiel


class PointsEntry(Strict):
    dollar: Amount = Points.dollar
    depot: Amount = Points.depot
    airship: Annotated[list[Amount], _BY_LEVEL] = Field(default=list(Points.airship))
    train: Annotated[list[Amount], _BY_LEVEL] = Field(default=list(Points.train))


class EditionFile(Strict):
    format: Literal["kingsolve-edition/1"] = "kingsolve-edition/1"
    name: Name = "unnamed"
    cards: Annotated[list[CardEntry], Field(min_length=TURNS, max_length=limits.CARDS)]
    market: TrackEntry
    upgrades: UpgradesEntry
    ships: Annotated[dict[ShipName, ShipEntry], Field(min_length=1)]
    money: MoneyEntry = Field(default_factory=MoneyEntry)
    points: PointsEntry = Field(default_factory=PointsEntry)


class CityEntry(Strict):
    at: Hex
    wants: Good
    demand: Room


class LinkEntry(Strict):
    cities: CityPair
    hexes: Chain


class MapFile(Strict):
    name: Name = "unnamed"
    rows: Annotated[
        dict[Row, Annotated[list[Column], Field(min_length=2, max_length=2)]], Field(min_length=1)
    ]
    holes: list[Hex] = Field(default_factory=list, max_length=limits.HOLES)
    cities: Annotated[dict[Name, CityEntry], Field(max_length=limits.CITIES)]
    factories: Annotated[dict[Hex, Good], Field(max_length=limits.FACTORIES)]
    links: Annotated[list[LinkEntry], Field(max_length=limits.LINKS)]


class PricesEntry(Strict):
    chemicals: Amount
    food: Amount
    luxuries: Amount
    machinery: Amount
    textiles: Amount


class MarketEntry(Strict):
    prices: PricesEntry
    face_up: dict[Good, Tiles] = Field(default_factory=dict)
    deck: dict[Good, Tiles] | None = None
    discard: dict[Good, Annotated[int, Field(ge=0, le=limits.ALL_TILES)]] | None = None


class DemandEntry(Strict):
    tile: Good | None = None
    room: Annotated[int, Field(ge=0, le=limits.DEMAND)] | None = None
    delivered: Annotated[int, Field(ge=0, le=limits.DEMAND)] | None = None


class PendingEntry(Strict):
    wager: Wager = 0
    winnings: Annotated[int, Field(ge=0, le=limits.AMOUNT * limits.DEMAND)] = 0
    city: Name | None = None
    drawn: list[Good] = Field(default_factory=list, max_length=2)


class PlayerEntry(Strict):
    name: Name | None = None
    team: Team | None = None
    character: Character | None = None
    tokens: Annotated[int, Field(ge=0, le=TOKENS)] | None = None
    cash: Annotated[int, Field(ge=0, le=limits.CASH)]
    airship: Level = 1
    train: Level = 1
    ship: Hex | None = None
    hold: dict[Good, Count] = Field(default_factory=dict)
    depots: dict[Hex, dict[Good, Count]] = Field(default_factory=dict, max_length=DEPOTS)
    cards: list[Name] = Field(default_factory=list, max_length=TURNS)
    extra_cards: list[Name] = Field(default_factory=list, max_length=TURNS)
    diamonds: Diamonds = 0
    owes: Count = 0


class PositionFile(Strict):
    format: Literal["kingsolve-position/1"] = "kingsolve-position/1"
    # These two may be names or paths, and so each has a reader of its own.
    edition: SkipValidation[str | EditionFile]
    map: SkipValidation[str | MapFile | dict[str, Any]]
    round: Annotated[int, Field(ge=1, le=ROUNDS)]
    start_player: Seat = 0
    to_plan: Seat = 0
    phase: Phase = "planning"
    turn: Annotated[int, Field(ge=1, le=TURNS)] | None = None
    to_move: Seat | None = None
    stage: Stage | None = None
    pending: PendingEntry | None = None
    market: MarketEntry
    factories: dict[Hex, Annotated[int, Field(ge=0, le=limits.STOCK)]] = Field(default_factory=dict)
    cities: dict[Name, DemandEntry] = Field(default_factory=dict, max_length=limits.CITIES)
    tracks: list[LinkEntry] = Field(default_factory=list, max_length=limits.TRACKS)
    players: Annotated[list[PlayerEntry], Field(min_length=FEWEST_PLAYERS, max_length=MOST_PLAYERS)]


def _objective_kind(value: object) -> str:
    return "[table]" if isinstance(value, Mapping) else "[name]"


ObjectiveEntry = Annotated[
    Annotated[Literal["score", "cash"], Tag("[name]")] | Annotated[dict[Feature, Weight], Tag("[table]")],
    Discriminator(_objective_kind),
]


class LesserEntry(Strict):
    value: int
    deliveries: list[Annotated[list[Name], Field(min_length=2, max_length=2)]]  # city and good


class StudyEntry(Strict):
    id: Name
    difficulty: Annotated[int, Field(ge=1, le=5)]
    themes: list[Name]
    obvious: LesserEntry
    runner_up: LesserEntry
    solution: Annotated[list[dict[str, Any]], Field(min_length=TURNS, max_length=TURNS)]


class PuzzleFile(PositionFile):
    objective: ObjectiveEntry | None = None
    optimum: Annotated[int, Field(ge=0)] | None = None
    about: dict[str, Any] | None = None
    puzzle: StudyEntry | None = None
