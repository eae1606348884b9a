"""Edits a state. The result is checked as a file is."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from kingsolve.formats import normalize
from kingsolve.formats.errors import Faults, fault
from kingsolve.formats.positions import position_state
from kingsolve.formats.read import Source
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
    state = _as_state(state)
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
    return position_state(keys)[0]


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
    state = _as_state(state)
    keys = _keys(state)
    keys["players"][state.seat(player)] |= _given(
        name=name, cash=cash, tokens=tokens, airship=airship, train=train, ship=ship, hold=hold, depots=depots
    )
    return position_state(keys)[0]


def _as_state(source: State | Source) -> State:
    return source if isinstance(source, State) else position_state(source)[0]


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
