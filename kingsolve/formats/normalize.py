"""Normalizes words, numbers and keys as people type them.

A value that a function does not recognise comes back unchanged, for validation to report.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any, get_args

from pydantic import BaseModel

from kingsolve.formats.errors import Faults, Model, subfield, validate
from kingsolve.game.arguments import as_int
from kingsolve.game.map import is_label
from kingsolve.game.text import LONGEST_VALUE, show, trimmed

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
_ALIASES = {"chemical": "chemicals", "luxury": "luxuries", "textile": "textiles"}
_ALIASES |= {name + surname: name for name, surname in _SURNAMES.items()}

_GAPS = re.compile(r"[\s_-]+")
# Neither 1,000 nor 1.000, which mean different numbers in different countries.
_WHOLE = re.compile(r"(?:\$\s*)?([+-]?[0-9]{1,18})(?:\.00?)?")


def word(value: Any, choices: Collection[str]) -> Any:
    """Match a choice in any case and spacing, a good in the singular, or a character's full name."""
    if not isinstance(value, str) or value in choices:
        return value
    if len(value) > LONGEST_VALUE:
        return value
    bare = _GAPS.sub("", value).casefold()
    bare = _ALIASES.get(bare, bare)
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
    """Match a city, ignoring stray spaces and how an accent is encoded."""
    return _unique_match(name, cities, trimmed)


def any_case(name: str, cards: Collection[str]) -> str:
    """Match a card's id or a player's name as ``city`` does, and in any case."""
    return _unique_match(name, cards, card_key)


def card_key(name: str) -> str:
    return trimmed(name).casefold()


def rekeyed(
    pairs: Mapping[Any, Any] | Iterable[tuple[Any, Any]],
    normalize: Callable[[Any], Any],
    field: str,
    faults: Faults,
) -> dict[Any, Any]:
    """Return the table with normalized keys. Two keys that become equal are a fault."""
    table, typed = {}, dict[Any, Any]()
    for key, value in pairs.items() if isinstance(pairs, Mapping) else pairs:
        if (normal := normalize(key)) in table:
            faults.add(subfield(field, normal), f"is repeated, as {show(typed[normal])} and as {show(key)}")
        else:
            table[normal], typed[normal] = value, key
    return table


def _unique_match(name: str, choices: Collection[str], fold: Callable[[str], str]) -> str:
    if name in choices:
        return name
    folded = fold(name)
    found = [choice for choice in choices if fold(choice) == folded]
    return found[0] if len(found) == 1 else name


def lookup(table: object, key: str) -> Any:
    """Return the value of a key in any spelling, or None if it is missing or this is not a table."""
    items = table.items() if isinstance(table, Mapping) else ()
    return next((value for typed, value in items if word(typed, [key]) == key), None)


def validate_lenient(model: type[Model], data: object, origin: str) -> Model:
    """Validate data that a person may have typed. The types in ``fields`` normalize its values."""
    return validate(model, data, origin, _model_keys)


def _model_keys(model: type[BaseModel], data: dict[Any, Any]) -> dict[Any, Any]:
    """Normalize the keys of one model's table. A null stands for the key's default."""
    fields, faults = model.model_fields, Faults("")
    table = rekeyed(data, lambda key: word(key, fields), "", faults)
    faults.raise_any()
    if "format" in table and "format" in fields:
        table["format"] = word(table["format"], get_args(fields["format"].annotation))
    optional = [key for key, field in fields.items() if not field.is_required()]
    return {key: value for key, value in table.items() if value is not None or key not in optional}
