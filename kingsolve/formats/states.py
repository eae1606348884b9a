"""Loads, saves and starts games."""

import copyreg
import os
import random
from collections.abc import Collection

from kingsolve.formats import normalize
from kingsolve.formats.editions import read_edition
from kingsolve.formats.errors import fault
from kingsolve.formats.games import GameRecord
from kingsolve.formats.maps.map import DEFAULT_MAP, read_map
from kingsolve.formats.positions import position_state, read_position
from kingsolve.formats.read import MOMENT, Embedded, Source, check_path, open_source
from kingsolve.formats.records import is_game, load_game
from kingsolve.formats.write import text_for, write_atomic
from kingsolve.game.arguments import check_choice, check_flag, check_players, seed_bits
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.map import Map
from kingsolve.game.names import CHARACTERS
from kingsolve.game.position import Position
from kingsolve.game.setup import empty_table, play_setup
from kingsolve.game.state import State, state_at, with_viewer

DEFAULT_EDITION = "reconstructed-1"


def load(source: Source | Position) -> State:
    """Read a position, or the position in a game.

    Args:
        source: The path of a JSON or TOML file, or a dict with the same keys. A game gives its end, or with
            ``game.json@3`` round 3's planning, or with ``game.json@3.2`` the start of its turn 2.

    Raises:
        BadInput: The position is malformed, inconsistent or past a limit.
    """
    return read_state(source)[0]


def read_state(source: Source | Position) -> tuple[State, int | None]:
    """Return the state of a position or of a game, and the optimum if the source states one."""
    if isinstance(source, Position):
        return with_viewer(state_at(read_position(source)), None), None  # its to_plan follows the moves
    keys = Embedded(*open_source(source, "position"))
    if not is_game(keys):
        return position_state(keys)
    moment = keys.pop(MOMENT, [])
    if not (isinstance(moment, list) and len(moment) <= 2):
        raise fault(keys.origin, MOMENT, "unknown key")
    return load_game(keys).at(*moment), None


def as_state(source: State | GameRecord | Source | Position) -> State:
    if isinstance(source, GameRecord):
        return source.at()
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
