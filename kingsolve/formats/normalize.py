"""Normalizes words, numbers and keys as people type them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, SkipValidation, ValidationError

from kingsolve.formats.errors import Faults, Model, check_version, json_types, keys_at
from kingsolve.formats.fields import Hex, Name, Row
from kingsolve.game.arguments import as_int
from kingsolve.game.map import is_label
from kingsolve.game.text import LONGEST_VALUE, nearest, show, trimmed

_SURNAMES = {
    "harvey": "golding",
    "reginald": "kain",
    "aurelia": "bayley",
    "victor": "blane",
    "eva": "blane",
    "flora": "kingston",
    "bishop": "kingston",
    "sebastian": "king",
    "corey": "mcqueen",
    "clint": "castle",
    "eli": "diamond",
    "thaddeus": "birch",
    "ezekiel": "crane",
}
_OTHER_WORDS = {"chemical": "chemicals", "luxury": "luxuries", "textile": "textiles"}
_OTHER_WORDS |= {name + surname: name for name, surname in _SURNAMES.items()}

_GAPS = re.compile(r"[\s_-]+")
# Neither 1,000 nor 1.000, which mean different numbers in different countries.
_WHOLE = re.compile(r"(?:\$\s*)?([+-]?[0-9]{1,18})(?:\.00?)?")


def word(value: Any, choices: Collection[str]) -> Any:
    """A fixed word or key in any case and spacing, a good in the singular, or a character's full name."""
    if not isinstance(value, str) or value in choices:
        return value
    if len(value) > LONGEST_VALUE:
        return value
    bare = _GAPS.sub("", value).casefold()
    bare = _OTHER_WORDS.get(bare, bare)
    return _by_bare_word(tuple(choices)).get(bare, value)


@lru_cache(maxsize=256)
def _by_bare_word(choices: tuple[str, ...]) -> dict[str, str]:
    return {_GAPS.sub("", choice): choice for choice in reversed(choices)}


def whole(value: Any) -> Any:
    """12 for ``12.0``, ``np.int64(12)``, ``"12"`` or ``"$12"``."""
    if (number := as_int(value)) is not None:
        return number
    found = _WHOLE.fullmatch(value.strip()) if isinstance(value, str) else None
    return int(found[1]) if found else value


def name(value: Any) -> Any:
    """A name without the spaces around it; ``"7"`` for the number 7, such as a card's id."""
    if isinstance(value, str):
        return value.strip()
    number = as_int(value)
    return str(number) if number is not None and abs(number) < 10**18 else value


def label(value: Any) -> Any:
    """``C5`` for ``" c5"``."""
    return near if isinstance(value, str) and is_label(near := value.strip().upper()) else value


def row(value: Any) -> Any:
    return value.strip().upper() if isinstance(value, str) and value.isascii() else value


def city(name: str, cities: Collection[str]) -> str:
    """The city that is meant, but for stray spaces and the two ways to encode an accent."""
    return _only(name, cities, trimmed)


def card(name: str, cards: Collection[str]) -> str:
    """As ``city``, and in any case."""
    return _only(name, cards, card_key)


def player(name: str, players: Collection[str]) -> str:
    return _only(name, players, card_key)


def card_key(name: str) -> str:
    return trimmed(name).casefold()


def rekeyed(
    pairs: Mapping[Any, Any] | Iterable[tuple[Any, Any]],
    spell: Callable[[Any], Any],
    field: str,
    faults: Faults,
) -> dict[Any, Any]:
    """The table with its keys respelt. Two that become one are a fault."""
    table, typed = {}, dict[Any, Any]()
    for key, value in pairs.items() if isinstance(pairs, Mapping) else pairs:
        if (proper := spell(key)) in table:
            faults.add(inside(field, proper), f"is repeated, as {show(typed[proper])} and as {show(key)}")
        else:
            table[proper], typed[proper] = value, key
    return table


def inside(field: str, key: object) -> str:
    name = key[:LONGEST_VALUE] if isinstance(key, str) else show(key)
    return f"{field}.{name}" if field else name


def _only(name: str, choices: Collection[str], fold: Callable[[str], str]) -> str:
    if name in choices:
        return name
    folded = fold(name)
    found = [choice for choice in choices if fold(choice) == folded]
    return found[0] if len(found) == 1 else name


def read_typed(model: type[Model], data: object, origin: str) -> Model:
    """As ``validate``, but lenient about spelling. A clean file pays nothing for that."""
    parsed, _ = try_typed(model, data, faults := Faults(origin))
    if parsed is None or faults.found:
        raise faults.error()
    return parsed


def try_typed(model: type[Model], data: object, faults: Faults) -> tuple[Model | None, object]:
    """The instance if there can be one, and the data as it was respelt."""
    with suppress(ValidationError):
        return model.model_validate(data), data
    data = respelt(model, data, "", faults)
    check_version(model, data, faults.origin)
    return faults.read(model, data), data


def with_keys_of(model: type[BaseModel], data: Mapping[str, Any], origin: str) -> dict[str, Any]:
    """The table with only its outermost keys respelt, for a reader that looks at those first."""
    faults = Faults(origin)
    table = rekeyed(data, lambda key: word(key, _kinds(model)), "", faults)
    faults.raise_any()
    return table


def respelt(kind: Any, value: Any, field: str, faults: Faults) -> Any:
    """The value as a clean file would have it. Whatever is wrong with it stays, for validation to name."""
    if kind == Hex:
        return label(value)
    if kind == Row:
        return row(value)
    if get_args(kind)[:2] == get_args(Name):  # also with further annotations
        return name(value)
    if kind is int:
        return whole(value)
    shape, parts = get_origin(kind), get_args(kind)
    if shape is Annotated:
        has_own_reader = any(type(part) is SkipValidation for part in parts)
        return value if has_own_reader else respelt(parts[0], value, field, faults)
    if shape in (Union, UnionType):
        for part in parts:
            value = value if value is None or part is NoneType else respelt(part, value, field, faults)
        return value
    if shape is Literal:
        return word(value, parts)
    if shape is list and isinstance(value, list | tuple):
        return [respelt(parts[0], item, f"{field}[{index}]", faults) for index, item in enumerate(value)]
    if shape is dict:
        return _table(parts[0], parts[1], value, field, faults)
    if _is_model(kind) and isinstance(value, Mapping):
        kinds, fields = _kinds(kind), kind.model_fields
        return {
            key: respelt(kinds.get(key), item, inside(field, key), faults)
            for key, item in rekeyed(value, lambda k: word(k, kinds), field, faults).items()
            if item is not None or key not in fields or fields[key].is_required()
        }
    return value


def _table(keys: Any, items: Any, value: Any, field: str, faults: Faults) -> Any:
    bare = get_args(items)[0] if get_origin(items) is Annotated else items
    holds_tables = get_origin(bare) is dict
    pairs = value
    if isinstance(value, list | tuple) and all(holds_tables and isinstance(key, str) for key in value):
        pairs = [(key, None) for key in value]  # empty depots; or an empty table, as Lua and PHP write it
    elif not isinstance(value, Mapping):
        return value
    nothing: object = 0 if bare is int else {} if holds_tables or _is_model(bare) else None
    table = rekeyed(pairs, lambda key: respelt(keys, key, field, faults), field, faults)
    return {
        key: nothing if item is None else respelt(items, item, inside(field, key), faults)
        for key, item in table.items()
    }


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


@cache
def _kinds(model: type[BaseModel]) -> dict[str, Any]:
    hints = get_type_hints(model, include_extras=True)
    return {key: hints[key] for key in model.model_fields}


def read_on(model: type[Model], data: object, faults: Faults, stand_ins: Mapping[str, Any]) -> Model:
    """As ``read_typed``, but a fault may be left in ``faults`` for the caller to raise.

    ``stand_ins`` has a harmless value for each key on which no check of another key leans. A fault anywhere
    else is raised now, since going on could name faults that the file does not have.
    """
    parsed, data = try_typed(model, data, faults)
    if parsed is not None:
        return parsed
    mended = json_types(data)
    with suppress(ValidationError, LookupError, TypeError):
        for place, is_unknown in _places(model, mended):
            _mend(model, mended, place, is_unknown, stand_ins)
        return model.model_validate(mended)
    raise faults.error()


def _places(model: type[Model], data: Any) -> list[tuple[tuple[int | str, ...], bool]]:
    try:
        model.model_validate(data)
    except ValidationError as error:
        return [(fault["loc"], fault["type"] == "extra_forbidden") for fault in error.errors()]
    return []


def _mend(
    model: type[Model],
    data: Any,
    place: tuple[int | str, ...],
    is_unknown: bool,
    stand_ins: Mapping[str, Any],
) -> None:
    for depth, key in enumerate(place):
        known = keys_at(model, place[:depth])
        if key in known and key in stand_ins:
            data[key] = stand_ins[str(key)]
            return
        if depth < len(place) - 1:
            data = data[key]
        elif is_unknown and nearest(key, known) in (None, *stand_ins):
            del data[key]
