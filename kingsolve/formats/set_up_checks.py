"""Whether a position in the middle of set-up has just what set-up has made so far."""

from collections.abc import Sequence

from kingsolve.formats.faults import Faults
from kingsolve.formats.terrain import Terrain
from kingsolve.game.map import Link
from kingsolve.game.position import Demand, Position, rank
from kingsolve.game.setup import starting_cash, starting_tokens


def check_set_up(position: Position, terrain: Terrain, faults: Faults) -> None:
    _check_untouched(position, faults)
    players, phase = position.players, position.phase
    if phase == "opening":
        _check_opening(position, terrain, faults)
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


def _check_untouched(position: Position, faults: Faults) -> None:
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


def _check_opening(position: Position, terrain: Terrain, faults: Faults) -> None:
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
            if (other := taken.setdefault(terrain.rail[at], at)) != at:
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
    """Those who have had their go must be the first few in this order, and not everyone."""
    waiting = [place for place, seat in enumerate(order) if not done[seat]]
    if not waiting:
        faults.add("phase", f"{position.phase!r} is over once no player lacks {key!r}")
        return
    for seat in order[waiting[0] :]:
        if done[seat]:
            faults.add(
                f"players[{seat}].{key}", f"is out of order: seat {order[waiting[0]]} goes first and has none"
            )
