"""Loads, saves, edits and starts games."""

import copyreg
import os
import random
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from kingsolve.formats import normalize
from kingsolve.formats.editions import read_edition
from kingsolve.formats.errors import Faults, fault
from kingsolve.formats.maps.map import DEFAULT_MAP, read_map
from kingsolve.formats.positions import read_position, read_puzzle
from kingsolve.formats.read import Embedded, Source, check_path, open_source
from kingsolve.formats.write import text_for, write_atomic
from kingsolve.game.arguments import check_choice, check_flag, check_players, seed_bits
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.map import Map
from kingsolve.game.names import CHARACTERS, GOODS
from kingsolve.game.position import Position
from kingsolve.game.setup import empty_table, play_setup
from kingsolve.game.state import State, state_at, with_viewer
from kingsolve.game.text import show

DEFAULT_EDITION = "reconstructed-1"

_SEAT_KEYS = ("to_plan", "viewer")


def load(source: Source | Position) -> State:
    """Read a position.

    Args:
        source: The path of a JSON or TOML file, or a dict with the same keys.

    Raises:
        BadInput: The position is malformed, inconsistent or past a limit.
    """
    return read_state(source)[0]


def read_state(source: Source | Position) -> tuple[State, int | None]:
    """Return the state, and the optimum if the source states one.

    The viewer is the key ``viewer`` (false for nobody), or else an explicit ``to_plan``. A ``Position`` has
    no viewer, since its ``to_plan`` follows the moves.
    """
    if isinstance(source, Position):
        return with_viewer(state_at(read_position(source)), None), None
    data, origin, folder = open_source(source, "position")
    spelt = {key: normalize.word(key, _SEAT_KEYS) for key in data}
    seats = {spelt[key]: value for key, value in data.items() if value is not None}
    data = {key: value for key, value in data.items() if spelt[key] != "viewer"}
    position, objective, optimum = read_puzzle(Embedded(data, origin, folder))
    state = state_at(position, objective)
    viewer = seats.get("viewer", position.to_plan if "to_plan" in seats else False)
    try:
        return with_viewer(state, None if viewer is False else state.seat(viewer)), optimum
    except BadInput:
        raise fault(origin, "viewer", f"must be a seat, a name or false, not {show(viewer)}") from None


def as_state(source: State | Source | Position) -> State:
    return source if isinstance(source, State) else load(source)


def save(state: State | Source, path: str | os.PathLike[str]) -> None:
    """Write a position, with its edition, its map and every card. A failed write changes no file.

    Args:
        state: A state, or a position as a path or a dict.
        path: The file to write or replace. Its suffix, ``.json`` or ``.toml``, picks the syntax.

    Raises:
        BadInput: The file cannot be written, or the state is past a limit and could not be read again.
    """
    check_path("path", path)
    write_atomic(saved_text(as_state(state), path), path)


def saved_text(state: State, path: str | os.PathLike[str]) -> str:
    try:
        read_position(state.position)
    except BadInput as error:  # cash and goods can grow past the input limits in play
        cause = f"is not written, since it could not be read again: {error}"
        raise fault(os.fspath(path), "", cause) from None
    return text_for(state.to_dict(), path)


def new_game(
    players: int = 2,
    seed: int | None = None,
    *,
    characters: Collection[str] | None = None,
    standard: bool = False,
    map: Source | Map | None = None,
    edition: Source | Edition | None = None,
    setup: bool = True,
) -> State:
    """Start a game. It is a basic game unless ``characters`` or ``standard`` is given.

    Args:
        players: The number of players, 2 to 7.
        seed: The seed of the random set-up. By default each call differs.
        characters: One character for each seat, for a standard game.
        standard: Play the standard game, with the teams dealt at random.
        map: A bundled name, a path, a dict or a state's ``map``. The default is ``continent-1``.
        edition: Likewise. The default is ``reconstructed-1``.
        setup: Play the set-up, up to round 1's planning. If false, nothing is drawn or placed yet.

    Raises:
        BadInput: An argument is invalid, or the map has too few links for the players.
    """
    players, standard = check_players(players), check_flag("standard", standard)
    position = empty_table(
        read_edition(DEFAULT_EDITION if edition is None else edition),
        read_map(DEFAULT_MAP if map is None else map, players),
        players,
        [] if characters is None else _characters(characters, players),
        standard,
    )
    read_position(position)
    state = with_viewer(state_at(position), None)
    if check_flag("setup", setup):
        play_setup(state, random.Random(seed_bits(seed)))
    return state


def _characters(given: object, players: int) -> list[str]:
    names = given.tolist() if hasattr(given, "tolist") else given  # a NumPy array, of any shape
    if isinstance(names, str) or not isinstance(names, Collection) or len(names) != players:
        raise BadInput(f"characters: {players} players need a list of {players} characters")
    normalized = [normalize.word(name, CHARACTERS) for name in names]
    return [check_choice("characters", name, "a character", CHARACTERS) for name in normalized]


# A pickle holds the position as a dict, so that unpickling checks it like any other input.
# Stored pickles name this module's ``load``, so neither may be renamed.
copyreg.pickle(State, lambda state: (load, (state.to_dict(),)))


Counts = Mapping[str, int]


def edit(
    state: State | Source,
    *,
    round: int | None = None,
    to_plan: int | str | None = None,
    start_player: int | str | None = None,
    prices: Counts | None = None,
    face_up: Counts | None = None,
    deck: Counts | None = None,
    factories: Counts | None = None,
    tiles: Mapping[str, str | None] | None = None,
    rooms: Counts | None = None,
    tracks: Sequence[Mapping[str, Sequence[str]]] | None = None,
) -> State:
    """Return a copy of a state with changes to the table. The discard pile follows from the rest.

    Args:
        state: A state, or a position as a path or a dict.
        round: The round, 1 to 5.
        to_plan: The seat or name of the player who asks for advice, and who becomes the viewer.
        start_player: A seat or a name, in the basic game.
        prices: Prices by good. Goods that are not named keep theirs.
        face_up: All of this round's market tiles, counted by good.
        deck: The whole deck, by good. Without it, a new round, prices or face-up tiles recompute the deck.
        factories: Stock by hex. Factories that are not named keep theirs.
        tiles: A good by city, or None for its printed demand. It has all its room unless ``rooms`` says less.
        rooms: Remaining demand by city. Cities that are not named keep theirs.
        tracks: All of Eva's links, each with its ``cities`` and ``hexes``.

    Raises:
        BadInput: The result is not a valid position. It is checked as a file is.
    """
    state = as_state(state)
    keys = _keys(state) | _given(round=round, tracks=tracks)
    for key, player in _given(to_plan=to_plan, start_player=start_player).items():
        keys[key] = state.seat(player)
    if to_plan is not None:
        keys.pop("viewer", None)
    if to_plan is not None and any(player.cards for player in state.players) and state.phase == "planning":
        keys["to_move"] = state.to_move  # the seat that lays the next card does not follow to_plan
    market, cities = keys["market"], keys["cities"]
    if _given(round=round, prices=prices, face_up=face_up):
        del market["deck"]
    if _given(round=round, prices=prices, face_up=face_up, deck=deck, tiles=tiles):
        del market["discard"]
    market |= _given(face_up=face_up, deck=deck)
    market["prices"].update(_table("prices", prices, lambda good: normalize.word(good, GOODS)))
    keys["factories"].update(_table("factories", factories, normalize.label))
    for city, tile in _table("tiles", tiles).items():
        cities[city] = {"tile": tile}
    for city, room in _table("rooms", rooms).items():
        cities.setdefault(city, {})["room"] = room
    return load(keys)


def edit_player(
    state: State | Source,
    player: int | str,
    *,
    name: str | None = None,
    cash: int | None = None,
    tokens: int | None = None,
    airship: int | None = None,
    train: int | None = None,
    ship: str | None = None,
    hold: Counts | None = None,
    depots: Mapping[str, Counts] | None = None,
) -> State:
    """Return a copy of a state with changes to one player.

    Args:
        state: A state, or a position as a path or a dict.
        player: The player's seat or name.
        name: A new name.
        cash: Dollars.
        tokens: The character's remaining tokens.
        airship: The airship's level, 1 to 6.
        train: The train's level, 1 to 6.
        ship: The airship's hex, such as ``"C6"``.
        hold: The airship's whole cargo, counted by good.
        depots: All of the player's depots: by hex, the goods in each.

    Raises:
        BadInput: The result is not a valid position. Remove a depot before giving its hex to a rival.
    """
    state = as_state(state)
    keys = _keys(state)
    keys["players"][state.seat(player)] |= _given(
        name=name, cash=cash, tokens=tokens, airship=airship, train=train, ship=ship, hold=hold, depots=depots
    )
    return load(keys)


def _keys(state: State) -> dict[str, Any]:
    return state.to_dict() | {"edition": state.edition, "map": state.map}


def _given(**changes: Any) -> dict[str, Any]:
    return {key: value for key, value in changes.items() if value is not None}


def _table(
    name: str, changes: object, normalize_key: Callable[[Any], Any] = lambda key: key
) -> Mapping[str, Any]:
    if changes is not None and not isinstance(changes, Mapping):
        raise fault(name, "", f"must be a table of keys, not {show(changes)}")
    faults = Faults(name)
    table = normalize.rekeyed(changes or {}, normalize_key, "", faults)
    faults.raise_any()
    return table
