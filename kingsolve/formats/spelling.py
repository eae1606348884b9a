"""Words and numbers as people type them. What is not recognised comes back unchanged, to be refused."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from kingsolve.formats.faults import Faults
from kingsolve.game.arguments import as_int
from kingsolve.game.hexes import is_label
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
