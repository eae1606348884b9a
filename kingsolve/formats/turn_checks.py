"""Whether a turn's stage, and what it has pending, are possible for that character and card."""

from kingsolve.formats.faults import Faults
from kingsolve.game import limits
from kingsolve.game.edition import Airship
from kingsolve.game.names import SPECIAL
from kingsolve.game.position import Demand, Pending, Player, Position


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
