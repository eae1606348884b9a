"""States from and to files, and new games."""

import copyreg
import os
import random
from collections.abc import Collection

from kingsolve.formats import spelling
from kingsolve.formats.bundled_maps import DEFAULT_MAP
from kingsolve.formats.editions import read_edition
from kingsolve.formats.faults import fault
from kingsolve.formats.maps import read_map
from kingsolve.formats.positions import check_position, read_puzzle
from kingsolve.formats.sources import Embedded, Source, check_path, open_source
from kingsolve.formats.writing import text_for, write_whole
from kingsolve.game.arguments import check_flag, check_players, seed_bits
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.map import Map
from kingsolve.game.names import CHARACTERS
from kingsolve.game.position import Position
from kingsolve.game.setup import empty_table, play_setup
from kingsolve.game.state import State, state_at, with_viewer
from kingsolve.game.text import show, unknown

DEFAULT_EDITION = "reconstructed-1"

_SEAT_KEYS = ("to_plan", "viewer")


def load(source: Source | Position) -> State:
    """The state of a position: a JSON or TOML file, a dict with the same keys, or a ``Position``."""
    return read_state(source)[0]


def read_state(source: Source | Position) -> tuple[State, int | None]:
    """The state, and the optimum that the source states.

    The viewer is the key ``viewer``, where false is nobody, or else a given ``to_plan``. A ``Position`` has
    no viewer, since its ``to_plan`` follows the moves.
    """
    if isinstance(source, Position):
        return with_viewer(state_at(read_puzzle(source)[0]), None), None
    data, origin, folder = open_source(source, "position")
    spelt = {key: spelling.word(key, _SEAT_KEYS) for key in data}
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
    """Write a state to a ``.json`` or ``.toml`` file, whole or not at all."""
    check_path("path", path)
    write_whole(saved_text(as_state(state), path), path)


def saved_text(state: State, path: str | os.PathLike[str]) -> str:
    try:
        check_position(state.position)
    except BadInput as error:  # a game that was composed at the limits can outgrow them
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
    """A game at round 1's planning or, with ``setup=False``, before anything is drawn or placed.

    It is a basic game unless ``characters`` names one for each seat, or ``standard`` has the teams dealt.
    """
    players, standard = check_players(players), check_flag("standard", standard)
    cast = [] if characters is None else _characters(characters, players)
    position = empty_table(
        read_edition(DEFAULT_EDITION if edition is None else edition),
        read_map(DEFAULT_MAP if map is None else map, players),
        players,
        cast,
        standard,
    )
    check_position(position)
    state = with_viewer(state_at(position), None)
    if check_flag("setup", setup):
        play_setup(state, random.Random(seed_bits(seed)))
    return state


def _characters(given: object, players: int) -> list[str]:
    names = given.tolist() if hasattr(given, "tolist") else given  # a NumPy array, of any shape
    if isinstance(names, str) or not isinstance(names, Collection) or len(names) != players:
        raise BadInput(f"characters: {players} players need a list of {players} characters")
    cast = [spelling.word(name, CHARACTERS) for name in names]
    for character in cast:
        if not isinstance(character, str) or character not in CHARACTERS:
            raise BadInput(f"characters: {unknown(character, 'a character', CHARACTERS)}")
    return [str(character) for character in cast]


# A pickle holds the position's file form, so that it is checked like any other input when it is read.
copyreg.pickle(State, lambda state: (load, (state.to_dict(),)))
