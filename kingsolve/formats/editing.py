"""Changing a position in code. Each change gives a new state, checked as a file would be."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from kingsolve.formats import spelling
from kingsolve.formats.faults import Faults, fault
from kingsolve.formats.sources import Source
from kingsolve.formats.states import as_state, load
from kingsolve.game.names import GOODS
from kingsolve.game.state import State
from kingsolve.game.text import show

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
    """A copy with these changes to the table. Prices, factories and cities that are not named stay.

    ``tiles`` gives cities a tile, or None for their printed demand, with all its room unless ``rooms`` says
    less. The deck follows from a new round, prices or face-up tiles, and the discard pile from the rest.
    """
    state = as_state(state)
    keys = _keys(state) | _given(round=round, tracks=tracks)
    for key, player in _given(to_plan=to_plan, start_player=start_player).items():
        keys[key] = state.seat(player)
    if to_plan is not None:
        keys.pop("viewer", None)
    if to_plan is not None and any(player.cards for player in state.players) and state.phase == "planning":
        keys["to_move"] = state.to_move  # whose turn it is to lay cards does not depend on who asks
    market, cities = keys["market"], keys["cities"]
    if _given(round=round, prices=prices, face_up=face_up):
        del market["deck"]
    if _given(round=round, prices=prices, face_up=face_up, deck=deck, tiles=tiles):
        del market["discard"]
    market |= _given(face_up=face_up, deck=deck)
    market["prices"].update(_table("prices", prices, lambda good: spelling.word(good, GOODS)))
    keys["factories"].update(_table("factories", factories, spelling.label))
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
    """A copy with these changes to one player. ``hold`` and ``depots`` replace all that was there."""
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


def _table(name: str, changes: object, spell: Callable[[Any], Any] = lambda key: key) -> Mapping[str, Any]:
    if changes is not None and not isinstance(changes, Mapping):
        raise fault(name, "", f"must be a table of keys, not {show(changes)}")
    faults = Faults(name)
    table = spelling.rekeyed(changes or {}, spell, "", faults)
    faults.raise_any()
    return table
