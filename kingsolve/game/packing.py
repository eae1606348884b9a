"""Converts between a checked ``Position`` and the kernels' ``Game``."""

from collections.abc import Sequence
from typing import Any

from kingsolve._kernels.core import constants
from kingsolve._kernels.rules.game import Game
from kingsolve.game.board import Board, number
from kingsolve.game.map import Link
from kingsolve.game.names import CHARACTERS, GOODS, PHASES, STAGES, TEAM_OF, TEAMS, UNKNOWN
from kingsolve.game.position import Demand, Goods, Market, Pending, Player, Position, ReadOnly

NONE, NO_HEX, UNKNOWN_CARD = constants.NONE, constants.NO_HEX, constants.UNKNOWN_CARD


def by_number(goods: Goods) -> list[int]:
    return [goods.get(good, 0) for good in GOODS]


def by_name(counts: Sequence[int]) -> Goods:
    return ReadOnly({good: count for good, count in zip(GOODS, counts, strict=True) if count})


def card_name(board: Board, card: int) -> str:
    return UNKNOWN if card == UNKNOWN_CARD else board.cards[card]


def pack(board: Board, position: Position, advance: bool = True) -> Game:
    market, pending = position.market, position.pending or Pending()
    demands = [position.cities[name] for name in board.cities]
    fields = {
        "round": position.round,
        "phase": PHASES.index(position.phase),
        "turn": (position.turn or 1) - 1,
        "stage": STAGES.index(position.stage) if position.stage else 0,
        "mover": position.to_plan if position.to_move is None else position.to_move,
        "start_player": 0 if position.players[0].character else position.start_player,
        "wager": pending.wager,
        "winnings": pending.winnings,
        "filled_city": NONE if pending.city is None else board.city_number[pending.city],
        "drawn": sorted(GOODS.index(good) for good in pending.drawn),
        "price_space": [board.edition.track.index(market.prices[good]) for good in GOODS],
        "deck": by_number(market.deck),
        "face_up": by_number(market.face_up),
        "discard": by_number(market.discard),
        "stock": [position.factories.get(factory.at, 0) for factory in board.map.factories],
        "tile": [GOODS.index(demand.tile) if demand.tile else NONE for demand in demands],
        "room": [demand.room for demand in demands],
        "tracks": [
            ([board.city_number[c] for c in track.cities], [board.hex_number[at] for at in track.hexes])
            for track in position.tracks
        ],
        "players": [_pack_player(board, player) for player in position.players],
    }
    return Game(board.tables, fields, advance)


def _pack_player(board: Board, player: Player) -> dict[str, Any]:
    return vars(player) | {
        "team": number(TEAMS, TEAM_OF[player.character] if player.character else player.team),
        "character": number(CHARACTERS, player.character),
        "ship": NO_HEX if player.ship is None else board.hex_number[player.ship],
        "extra_cards": sum(1 << board.card_number[card] for card in player.extra_cards),
        "cards": [board.card_number.get(card, UNKNOWN_CARD) for card in player.cards],
        "hold": by_number(player.hold),
        "depots": {board.hex_number[at]: by_number(goods) for at, goods in player.depots.items()},
    }


def unpack(board: Board, game: Game, names: Sequence[str], to_plan: int) -> Position:
    fields = game.fields()
    phase = PHASES[fields["phase"]]
    prices = {good: board.edition.track[i] for good, i in zip(GOODS, fields["price_space"], strict=True)}
    pending = Pending(
        fields["wager"],
        fields["winnings"],
        None if fields["filled_city"] == NONE else board.cities[fields["filled_city"]],
        tuple(GOODS[good] for good in fields["drawn"]),
    )
    return Position(
        edition=board.edition,
        map=board.map,
        round=fields["round"],
        market=Market(ReadOnly(prices), *(by_name(fields[pile]) for pile in ("face_up", "deck", "discard"))),
        factories=ReadOnly(
            zip((factory.at for factory in board.map.factories), fields["stock"], strict=True)
        ),
        cities=ReadOnly(
            (name, Demand(room, None if tile == NONE else GOODS[tile]))
            for name, room, tile in zip(board.cities, fields["room"], fields["tile"], strict=True)
        ),
        players=tuple(
            unpack_player(board, p, name) for p, name in zip(fields["players"], names, strict=True)
        ),
        tracks=tuple(
            Link((board.cities[one], board.cities[other]), tuple(board.hexes[at] for at in hexes))
            for (one, other), hexes in fields["tracks"]
        ),
        start_player=fields["start_player"],
        to_plan=to_plan,
        phase=phase,
        turn=fields["turn"] + 1 if phase in ("reveal", "turn") else None,
        to_move=fields["mover"] if phase in ("planning", "turn") else None,
        stage=STAGES[fields["stage"]] if phase == "turn" else None,
        pending=None if pending == Pending() else pending,
    )


def unpack_player(board: Board, fields: dict[str, Any], name: str) -> Player:
    return Player(
        name=name,
        cash=fields["cash"],
        team=(*TEAMS, None)[fields["team"]],
        character=(*CHARACTERS, None)[fields["character"]],
        tokens=fields["tokens"],
        airship=fields["airship"],
        train=fields["train"],
        ship=None if fields["ship"] == NO_HEX else board.hexes[fields["ship"]],
        hold=by_name(fields["hold"]),
        depots=ReadOnly({board.hexes[at]: by_name(goods) for at, goods in fields["depots"].items()}),
        cards=tuple(card_name(board, card) for card in fields["cards"]),
        extra_cards=tuple(card for i, card in enumerate(board.cards) if fields["extra_cards"] >> i & 1),
        diamonds=fields["diamonds"],
        owes=fields["owes"],
    )
