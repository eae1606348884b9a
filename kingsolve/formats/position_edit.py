"""Updates a position's file after some steps, and rewrites only the values that changed.

``typed`` is the data as the file spells it; ``old`` and ``new`` are the two states in normal form.
"""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from kingsolve.formats import normalize
from kingsolve.formats.errors import fault, reporting
from kingsolve.formats.maps.map import bundled_map
from kingsolve.formats.normalize import lookup
from kingsolve.formats.position_checks import default_deck, default_discard, draws_made
from kingsolve.formats.read import Embedded, Opened, bundled_names, is_json, table_from
from kingsolve.formats.states import load
from kingsolve.formats.text_edit import KeyPath, edit_text
from kingsolve.game.errors import BadInput
from kingsolve.game.position import Position
from kingsolve.game.setup import starting_tokens
from kingsolve.game.state import State

Keys = Mapping[str, Any]

_PUZZLE_KEYS = ("objective", "optimum", "puzzle")


def stale_keys(data: Keys) -> list[str]:
    """Return the puzzle keys that no longer hold after a step, which is all but ``about``."""
    return [k for k, v in data.items() if v is not None and normalize.word(k, _PUZZLE_KEYS) in _PUZZLE_KEYS]


def edited_file(file: Opened, old: State, new: State, target: str) -> bytes:
    """Return the content of ``file``, which loads as ``old``, edited to load as ``new`` from ``target``."""
    with reporting(file.origin, "read"):
        raw = Path(file.origin).read_bytes()
    # The byte order mark is kept apart, since encoding to "utf-16" would lose the file's byte order.
    bom = raw[: len("".encode(json.detect_encoding(raw)))]
    encoding = json.detect_encoding(raw[len(bom) :])
    suffix, folder = Path(file.origin).suffix.lower(), Path(target).parent
    text = raw[len(bom) :].decode(encoding)
    typed = _parse(text, file.origin)
    keys = _update({k: v for k, v in typed.items() if k not in stale_keys(typed)}, old, new)
    keys = _rebase_paths(keys, len(new.players), file.folder or Path(), folder)
    text = edit_text(text, is_json(text, suffix), typed, keys)
    try:
        read = load(Embedded(_parse(text, file.origin), "position", folder))
    except BadInput as error:  # cash and goods can grow past the input limits in play
        raise fault(target, "", f"is not written, since it could not be read again: {error}") from None
    if (read.position, read.viewer) != (new.position, new.viewer):
        raise fault(target, "", "is not written, since it would not load as the new position")
    with reporting(target):
        return bom + text.encode(encoding)


def _parse(text: str, origin: str) -> dict[str, Any]:
    return table_from(text.replace("\r\n", "\n").replace("\r", "\n"), origin, Path(origin).suffix.lower())


def _update(typed: Keys, old: State, new: State) -> dict[str, Any]:
    before, after = _keys(old), _keys(new)
    if lookup(typed, "to_plan") is None and (new.to_plan != 0 or new.viewer is not None):
        # Adding ``to_plan`` to the file would also name the viewer.
        del before["to_plan"]
        before.pop("viewer", None)
    if old.position.to_move != new.position.to_move:
        before.setdefault("to_move", old.position.to_move)
    defaults = _defaults(new.position)
    # A city states either ``room`` or ``delivered``. An entry keeps its key; a new one follows the rest.
    own = {normalize.city(name, new.cities): entry for name, entry in (lookup(typed, "cities") or {}).items()}
    counts_delivered = any(lookup(entry, "delivered") is not None for entry in own.values())
    for name, city in after["cities"].items():
        has_room, has_delivered = (lookup(own.get(name), key) is not None for key in ("room", "delivered"))
        unused = "room" if has_delivered or (counts_delivered and not has_room) else "delivered"
        whole = {"room": city["room"] + city["delivered"], "delivered": 0}
        defaults["cities"][name] = whole | {unused: city[unused]}
    # A seat that was given by name stays a name, unless that would read as a number.
    for key in ("start_player", "to_plan", "to_move"):
        if _is_name(lookup(typed, key)) and after.get(key) not in (None, before.get(key)):
            name = new.players[after[key]].name
            after[key] = name if _is_name(name) else after[key]
    return _merge_table((), typed, before, after, defaults)


def _is_name(value: object) -> bool:
    return isinstance(normalize.whole(value), str)


def _keys(state: State) -> dict[str, Any]:
    """Return the keys that play can change, with both ``room`` and ``delivered`` for each city."""
    position, fixed = state.position, ("format", "edition", "map", "objective")
    keys = {key: value for key, value in state.to_dict().items() if key not in fixed}
    for city in position.map.cities:
        demand = keys["cities"][city.name]
        whole = position.edition.tile_demand if "tile" in demand else city.demand
        demand["delivered"] = whole - demand["room"]
    return keys


def _defaults(position: Position) -> dict[str, Any]:
    """Return the value that the reader assumes for each omitted key."""
    edition, market = position.edition, position.market
    draws = draws_made(position.phase, position.round, market.face_up)
    elsewhere = [city.tile for city in position.cities.values() if city.tile]
    elsewhere += position.pending.drawn if position.pending else ()
    return {
        "start_player": 0,
        "phase": "planning",
        "market": {
            "deck": default_deck(edition, market.prices, market.face_up, draws),
            "discard": default_discard(edition, market.deck, market.face_up, elsewhere),
            "face_up": {},
        },
        "factories": dict.fromkeys(position.factories, 0),
        "cities": {},
        "players": [
            {"name": p.name, "tokens": starting_tokens(p.character), "airship": 1, "train": 1}
            | {"hold": {}, "depots": {}}
            for p in position.players
        ],
    }


def _merge_table(path: KeyPath, typed: Keys, old: Keys, new: Keys, defaults: Keys) -> dict[str, Any]:
    """Change ``typed`` as ``old`` changed to ``new``. A new key follows its predecessor in ``new``."""
    names = [*new, *old]
    typed_keys = {
        normalize.city(key, names)
        if path == ("cities",)
        else normalize.word(normalize.label(key), names): key
        for key in typed
    }
    table = {key: typed[key] for name, key in typed_keys.items() if name in new or old.get(name) is None}
    order, previous = list(table), None
    for name, value in new.items():
        key = typed_keys.get(name, name)
        is_left_out = key not in table or (table[key] is None and name in defaults)
        # A pile has no defaults for single goods, so it is written in full.
        default = None if path == ("market",) else defaults.get(name)
        if not is_left_out:
            table[key] = _merge((*path, name), table[key], old.get(name), value, default)
        elif value != defaults.get(name):
            if key not in table:
                order.insert(len(order) if previous is None else order.index(previous) + 1, key)
            table[key] = _merge((*path, name), None, None, value, default)
        previous = key if key in table else previous
    return {key: table[key] for key in order}


def _merge(path: KeyPath, typed: Any, old: Any, new: Any, default: Any) -> Any:
    if isinstance(new, Mapping):
        table = typed if isinstance(typed, Mapping) else {at: {} for at in typed or ()}
        merged = _merge_table(path, table, old or {}, new, default or {})
        if old is not None and merged == table:
            return typed
        is_list = isinstance(typed, list) and typed and all(goods == {} for goods in merged.values())
        return list(merged) if is_list else merged
    if path == ("players",):
        return [
            _merge((*path, n), *player) for n, player in enumerate(zip(typed, old, new, default, strict=True))
        ]
    if old == new:
        return typed
    if path == ("tracks",):
        return [*(typed or ()), *new[len(typed or ()) :]]
    if isinstance(new, list):
        own = {normalize.card_key(str(item)): item for item in typed or ()}
        return [own.get(normalize.card_key(item), item) for item in new]
    return f"${new}" if isinstance(new, int) and str(typed).startswith("$") else new


def _rebase_paths(keys: Keys, players: int, source: Path, folder: Path) -> dict[str, Any]:
    """Rewrite the paths that are relative to ``source`` to be relative to ``folder``."""

    def path(name: Any, is_bundled: Callable[[str], object]) -> Any:
        if not isinstance(name, str) or is_bundled(name) or os.path.isabs(name):
            return name
        file = (source / name).parent.resolve() / Path(name).name
        if file.drive != folder.resolve().drive:
            return str(file)
        moved = Path(os.path.relpath(file, folder.resolve())).as_posix()
        return f"./{moved}" if is_bundled(moved) else moved

    def board(entry: Any) -> Any:
        if isinstance(entry, Mapping):
            return _map_key(entry, "board", lambda name: board(name) if isinstance(name, str) else name)
        return path(entry, lambda name: not name.lower().endswith((".toml", ".json")))

    def map(entry: Any) -> Any:
        if isinstance(entry, Mapping):
            return _map_key(entry, "boards", lambda boards: [board(item) for item in boards])
        return path(entry, lambda name: bundled_map(name, players))

    if source.resolve() == folder.resolve():
        return dict(keys)
    keys = _map_key(keys, "edition", lambda name: path(name, bundled_names("edition").__contains__))
    return _map_key(keys, "map", map)


def _map_key(table: Keys, name: str, change: Callable[[Any], Any]) -> dict[str, Any]:
    return {
        key: change(value) if normalize.word(key, [name]) == name else value for key, value in table.items()
    }
