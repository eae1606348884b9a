"""States from and to files, and new games."""

import copyreg
import os
import random
from collections.abc import Collection, Sequence

from kingsolve.formats import spelling
from kingsolve.formats.bundled_maps import DEFAULT_MAP
from kingsolve.formats.editions import read_edition
from kingsolve.formats.faults import fault
from kingsolve.formats.maps import read_map
from kingsolve.formats.positions import check_position, read_position
from kingsolve.formats.sources import Source, check_path
from kingsolve.formats.writing import text_for, write_whole
from kingsolve.game.arguments import check_players, seed_bits
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput
from kingsolve.game.map import Map
from kingsolve.game.names import CHARACTERS
from kingsolve.game.position import Position
from kingsolve.game.setup import empty_table, play_setup
from kingsolve.game.state import State, state_at
from kingsolve.game.text import unknown

DEFAULT_EDITION = "reconstructed-1"


def load(source: Source | Position) -> State:
    """The state of a position: a JSON or TOML file, a dict with the same keys, or a ``Position``."""
    return state_at(read_position(source))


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
    characters: Sequence[str] | None = None,
    standard: bool = False,
    map: Source | Map | None = None,
    edition: Source | Edition | None = None,
    setup: bool = True,
) -> State:
    """A game at round 1's planning or, with ``setup=False``, before anything is drawn or placed.

    It is a basic game unless ``characters`` names one for each seat, or ``standard`` has the teams dealt.
    """
    check_players(players)
    if characters is not None and (
        isinstance(characters, str) or not isinstance(characters, Collection) or len(characters) != players
    ):
        raise BadInput(f"characters: {players} players need a list of {players} characters")
    cast = [spelling.word(character, CHARACTERS) for character in characters or ()]
    for character in cast:
        if character not in CHARACTERS:
            raise BadInput(f"characters: {unknown(character, 'a character', CHARACTERS)}")
    position = empty_table(
        read_edition(DEFAULT_EDITION if edition is None else edition),
        read_map(DEFAULT_MAP if map is None else map, players),
        players,
        cast,
        standard,
    )
    check_position(position)
    state = state_at(position)
    if setup:
        play_setup(state, random.Random(seed_bits(seed)))
    return state


# A pickle holds the position's file form, so that it is checked like any other input when it is read.
copyreg.pickle(State, lambda state: (load, (state.to_dict(),)))
