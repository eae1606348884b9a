"""Whether the parts of a position fit its map, its edition and each other."""

from collections import Counter
from collections.abc import Iterable

from kingsolve.formats.faults import Faults
from kingsolve.formats.fields import BASIC
from kingsolve.formats.round_checks import check_round
from kingsolve.formats.set_up_checks import check_set_up
from kingsolve.formats.terrain import Terrain, survey
from kingsolve.formats.tiles import DRAWS_A_GAME, draws_made
from kingsolve.game import limits
from kingsolve.game.errors import Fault
from kingsolve.game.map import Link
from kingsolve.game.names import SET_UP, TEAM_OF, TEAMS, TILES_A_ROUND, TOKEN_HOLDERS
from kingsolve.game.position import Player, Position
from kingsolve.game.text import show, trimmed

_DEALING = ("teams", "characters")


def check_rules(position: Position, origin: str, found: Iterable[Fault] = ()) -> None:
    """Raise ``BadInput`` unless the rules can go on. Types, ranges, edition and map are taken as checked."""
    faults = Faults(origin)
    faults.found += found
    terrain = survey(position.map, f"{origin}: map").copy()
    _check_market(position, faults)
    _check_factories(position, faults)
    _check_cities(position, faults)
    _check_tracks(position, terrain, faults)
    _check_seats(position, faults)
    _check_teams(position, faults)
    owners: dict[str, str] = {}
    for seat, player in enumerate(position.players):
        _check_airship(position, player, terrain, f"players[{seat}]", faults)
        _check_depots(player, terrain, owners, f"players[{seat}]", faults)
    # What follows looks up seats, airships and links, so those must be sound.
    faults.raise_any()
    check_round(position, faults)
    if position.phase in SET_UP:
        check_set_up(position, terrain, faults)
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
    to_draw = DRAWS_A_GAME - draws_made(position.phase, position.round, market.face_up)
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
    for at in factories:
        if at not in position.factories:
            faults.add(f"factories.{at}", "is missing")


def _check_cities(position: Position, faults: Faults) -> None:
    printed = {city.name: city.demand for city in position.map.cities}
    for name, city in position.cities.items():
        if faults.among(f"cities.{name}", name, "a city of the map", printed):
            most, what = (
                (position.edition.tile_demand, "a tile's") if city.tile else (printed[name], "its printed")
            )
            if city.room > most:
                faults.add(f"cities.{name}.room", f"{city.room} is more than {what} demand of {most}")
    for name in printed:
        if name not in position.cities:
            faults.add(f"cities.{name}", "is missing")


def _check_tracks(position: Position, terrain: Terrain, faults: Faults) -> None:
    for index, track in enumerate(position.tracks):
        terrain.lay(track, f"tracks[{index}]", faults)
    # Each token may yet become a hex of rail, and a link of its own.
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


def _check_airship(position: Position, player: Player, terrain: Terrain, field: str, faults: Faults) -> None:
    if player.ship is None:
        if position.phase not in SET_UP:
            faults.add(f"{field}.ship", "is missing")
    elif terrain.on_board(player.ship, f"{field}.ship", faults) and player.ship in terrain.cities.values():
        faults.add(
            f"{field}.ship", f"{player.ship} is {terrain.things[player.ship]}, where no airship may stop"
        )
    airship, held = position.edition.ship(player.team), sum(player.hold.values())
    if airship and held > (room := airship.hold[player.airship - 1]):
        faults.add(
            f"{field}.hold", f"has {held} goods, but this airship holds {room} at level {player.airship}"
        )


def _check_depots(
    player: Player, terrain: Terrain, owners: dict[str, str], field: str, faults: Faults
) -> None:
    on_link: dict[Link, str] = {}
    for at in player.depots:
        here = f"{field}.depots.{at}"
        if not terrain.on_board(at, here, faults):
            continue
        if at not in terrain.rail:
            faults.add(here, f"a depot stands on rail, but {at} is {terrain.things.get(at, 'open land')}")
        elif at in owners:
            faults.add(here, f"{owners[at]} already has a depot on this hex")
        elif (other := on_link.setdefault(terrain.rail[at], at)) != at:
            faults.add(here, f"{player.name} already has a depot on this link, at {other}")
        owners.setdefault(at, player.name)

    goods = sum(sum(store.values()) for store in (player.hold, *player.depots.values()))
    if goods > limits.GOODS:
        faults.add(field, f"has {goods:,} goods, and may have at most {limits.GOODS:,}")
    if player.owes > goods:
        faults.add(f"{field}.owes", f"{player.owes} is more than the {goods} goods that the player has")
