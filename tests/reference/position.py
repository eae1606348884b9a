"""A position with every default filled in, and its way from and to the file format."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .board import Board, Link

GOODS = ["chemicals", "food", "luxuries", "machinery", "textiles"]
TEAMS = {  # in order of rank
    "imperial": ["harvey", "reginald"],
    "da-vinci": ["aurelia", "isaac"],
    "sphinx": ["victor", "eva"],
    "rose-throne": ["flora", "bishop"],
    "ace": ["sebastian", "corey"],
    "sky-castle": ["clint", "eli"],
    "godfather": ["thaddeus", "ezekiel"],
}
TEAM_OF = {character: team for team, pair in TEAMS.items() for character in pair}
SPECIAL_SPEEDS = {
    "imperial": [0],
    "da-vinci": [7],
    "sphinx": [2],
    "rose-throne": [2],
    "ace": [0, 1, 2, 3],
    "sky-castle": [6],
    "godfather": [0, 1, 2],
}
TOKENS = {"aurelia": 5, "isaac": 5, "eva": 5, "corey": 5}
MONEY = {
    "start": 12,
    "reginald_start": 20,
    "depot": 4,
    "shared_depot": 7,
    "victor_discount": 1,
    "funds": 3,
    "toll": 1,
    "upkeep": 1,
    "final_delivery": 4,
    "track_hex": 1,
    "wager": 1,
    "wager_bonus": 2,
    "ezekiel": 3,
}
POINTS = {"dollar": 1, "depot": 10, "airship": [0, 0, 0, 0, 0, 15], "train": [0, 0, 0, 5, 15, 30]}
UNKNOWN = "?"


def add(goods, good, count):
    """Change a heap of goods or tiles. A heap never lists a kind that it has none of."""
    goods[good] = goods.get(good, 0) + count
    assert goods[good] >= 0
    if not goods[good]:
        del goods[good]


def heap(goods):
    return {good: count for good, count in goods.items() if count}


class Card(NamedTuple):
    order: int
    speeds: list
    diamonds: int


class Edition:
    def __init__(self, written):
        self.written = written
        self.market = written["market"]
        self.upgrades = written["upgrades"]
        self.ships = written["ships"]
        self.money = MONEY | written.get("money", {})
        self.points = POINTS | written.get("points", {})
        plain = {c["id"]: Card(c["order"], [c["speed"]], c["diamonds"]) for c in written["cards"]}
        self.hands = {None: plain}
        for team in TEAMS.keys() & self.ships.keys():
            special = self.ships[team]["special"]
            self.hands[team] = plain | {
                "special": Card(special["order"], SPECIAL_SPEEDS[team], special["diamonds"])
            }


@dataclass
class Player:
    name: str | None
    team: str | None
    character: str | None
    tokens: int
    cash: int
    airship: int
    train: int
    ship: str | None
    hold: dict
    depots: dict
    cards: list
    diamonds: int
    extra_cards: list
    owes: int

    def store(self, at):
        return self.hold if at == "hold" else self.depots[at]

    def stores(self):
        return {"hold": self.hold, **self.depots}

    def copy(self):
        twin = Player(**vars(self))
        twin.hold, twin.cards, twin.extra_cards = dict(self.hold), list(self.cards), list(self.extra_cards)
        twin.depots = {at: dict(goods) for at, goods in self.depots.items()}
        return twin


@dataclass
class Game:
    edition: Edition = field(compare=False, repr=False)
    board: Board = field(compare=False, repr=False)
    phase: str
    round: int
    turn: int | None
    seat: int | None  # who is planning, or whose turn it is
    stage: str | None
    pending: dict
    start_player: int
    prices: dict
    deck: dict
    face_up: dict
    discard: dict
    factories: dict
    room: dict
    tiles: dict
    tracks: tuple
    players: list

    def copy(self):
        twin = Game(**vars(self))
        for name in ("pending", "prices", "deck", "face_up", "discard", "factories", "room", "tiles"):
            setattr(twin, name, dict(getattr(self, name)))
        twin.players = [player.copy() for player in self.players]
        return twin

    @property
    def network(self):
        return self.board.network(self.tracks)

    @property
    def is_standard(self):
        return self.players[0].team is not None

    def hand(self, player):
        return self.edition.hands[player.team]

    def unused_cards(self, player):
        return [card for card in self.hand(player) if card not in player.cards + player.extra_cards]

    def capacity(self, player):
        return self.edition.ships[player.team or "basic"]["hold"][player.airship - 1]

    def diamond_limit(self, player):
        return self.edition.ships[player.team or "basic"]["diamonds"][player.airship - 1]

    def wants(self, city):
        return self.tiles.get(city, self.board.cities[city]["wants"])

    def depot_owners(self):
        return {at: seat for seat, player in enumerate(self.players) for at in player.depots}

    def seat_of(self, character):
        return next((seat for seat, p in enumerate(self.players) if p.character == character), None)

    def score(self, player):
        points = self.edition.points
        return (
            points["dollar"] * player.cash
            + points["depot"] * len(player.depots)
            + points["airship"][player.airship - 1]
            + points["train"][player.train - 1]
        )


def load(position, like=None):
    """Read a valid position. With `like`, that game's edition and board stand in for the position's."""
    edition = like.edition if like else Edition(position["edition"])
    board = like.board if like else Board(position["map"])
    market, numbers = position["market"], edition.market
    cities = position.get("cities", {})
    tiles = {name: city["tile"] for name, city in cities.items() if city.get("tile")}
    room = {
        name: cities.get(name, {}).get("room", numbers["tile_demand"] if name in tiles else city["demand"])
        for name, city in board.cities.items()
    }
    pending = {key: value for key, value in position.get("pending", {}).items() if value}
    if "wager" in pending:
        pending.setdefault("winnings", 0)
    face_up = heap(market.get("face_up", {}))
    deck, discard = market.get("deck"), market.get("discard")
    if deck is None:
        risen = {good: numbers["track"].index(market["prices"][good]) for good in GOODS}
        deck = {good: max(0, numbers["deck_per_good"] - risen[good]) for good in GOODS}
    if discard is None:
        discard = dict.fromkeys(GOODS, numbers["deck_per_good"] + numbers["spare_per_good"])
        for good in [*tiles.values(), *pending.get("drawn", [])]:
            discard[good] -= 1
        for good in GOODS:
            discard[good] -= deck.get(good, 0) + face_up.get(good, 0)
    phase = position.get("phase", "planning")
    players = [_load_player(player) for player in position["players"]]
    seat = position.get("to_move", position.get("to_plan", 0))
    return Game(
        edition=edition,
        board=board,
        phase=phase,
        round=position["round"],
        turn=position.get("turn"),
        seat=seat if phase in ("planning", "turn") else None,
        stage=position.get("stage"),
        pending=pending,
        start_player=0 if players[0].team else position.get("start_player", 0),
        prices=dict(market["prices"]),
        deck=heap(deck),
        face_up=face_up,
        discard=heap(discard),
        factories={at: position.get("factories", {}).get(at, 0) for at in board.factories},
        room=room,
        tiles=tiles,
        tracks=tuple(Link.read(track) for track in position.get("tracks", [])),
        players=players,
    )


def _load_player(player):
    character = player.get("character")
    return Player(
        name=player.get("name"),
        team=TEAM_OF[character] if character else player.get("team"),
        character=character,
        tokens=player.get("tokens", TOKENS.get(character, 0)),
        cash=player["cash"],
        airship=player.get("airship", 1),
        train=player.get("train", 1),
        ship=player.get("ship"),
        hold=heap(player.get("hold", {})),
        depots={at: heap(goods) for at, goods in player.get("depots", {}).items()},
        cards=list(player.get("cards", [])),
        diamonds=player.get("diamonds", 0),
        extra_cards=list(player.get("extra_cards", [])),
        owes=player.get("owes", 0),
    )


def write(game):
    game = game.copy()
    return _present(
        format="kingsolve-position/1",
        edition=game.edition.written,
        map=game.board.written,
        phase=game.phase,
        round=game.round,
        turn=game.turn,
        to_move=game.seat,
        stage=game.stage,
        pending=game.pending or None,
        start_player=game.start_player,
        market={"prices": game.prices, "deck": game.deck, "face_up": game.face_up, "discard": game.discard},
        factories=game.factories,
        cities={city: _present(tile=game.tiles.get(city), room=room) for city, room in game.room.items()},
        tracks=[track.write() for track in game.tracks],
        players=[_present(**vars(p) | {"team": None if p.character else p.team}) for p in game.players],
    )


def _present(**keys):
    return {key: value for key, value in keys.items() if value is not None}
