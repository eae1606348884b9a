"""The names in a step's words: where each ends, and what it means."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from kingsolve.game.hexes import is_label
from kingsolve.game.names import CHARACTERS, GOODS, HOLD, TEAMS, UNKNOWN
from kingsolve.game.state import State, board_of
from kingsolve.game.step_keys import STEPS

ALL = "all"
Names = Mapping[str, Sequence[str]]

_FIXED = {
    "good": GOODS,
    "machine": ("airship", "train"),
    "store": (HOLD, "depot"),
    "hold": (HOLD,),
    "team": TEAMS,
    "character": CHARACTERS,
}
_STEP_WORDS = {*STEPS, *GOODS, *_FIXED["machine"], *_FIXED["store"], "forfeit", "done"}
_STEP_WORDS |= {"at", "over", "into", "via", "jettison", "disguise", "withhold", "demand"}
_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\])*"'


def names_of(state: State) -> Names:
    players = [player.name for player in state.players]
    return {
        **_FIXED,
        "city": board_of(state).cities,
        "card": (*board_of(state).cards, UNKNOWN),
        "player": players,
    }


def own_names(names: Names) -> set[str]:
    """Those that a user chose, and that may therefore look like anything."""
    return {name for kind in ("city", "card", "player") for name in names[kind]}


def quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def name_pattern(names: Names) -> str:
    """Matches anything in quotes, and each own name with or without its accents."""
    return _pattern(frozenset(own_names(names)))


@lru_cache(maxsize=16)
def _pattern(own: frozenset[str]) -> str:
    spellings = {
        spelling
        for name in own
        if not _reads_as_steps(name)
        for spelling in (name, _folded(name), *(unicodedata.normalize(form, name) for form in ("NFC", "NFD")))
        if spelling and spelling == spelling.strip()
    }
    return "|".join([_QUOTED, *map(re.escape, sorted(spellings, key=len, reverse=True))])


def _reads_as_steps(name: str) -> bool:
    """A name such as "," or "2 food" needs quotes, or it would swallow those words wherever they stand."""
    words = re.findall(r"[^\s,;]+", _folded(name))
    return all(
        word in _STEP_WORDS or word.rstrip(".").isdecimal() or is_label(word.upper()) for word in words
    )


def split_words(text: str, names: Names) -> list[str]:
    """A name stays one word, whatever spaces and commas it has."""
    return re.findall(rf"(?:{name_pattern(names)})(?::|(?![^\s,;]))|[^\s,;:]+:?", text, re.IGNORECASE)


@lru_cache(maxsize=4096)
def _folded(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(c))


def named(word: str, choices: Iterable[str]) -> list[str]:
    """The choices that a word spells out. Case and accents count only where they tell two apart."""
    if re.fullmatch(_QUOTED, word):
        word = json.loads(word)
    folded = _folded(word)
    alike = [name for name in choices if _folded(name) == folded]
    return (
        [name for name in alike if name == word]
        or [name for name in alike if name.casefold() == word.casefold()]
        or alike
    )


def meaning(word: str, kinds: Sequence[str], names: Names) -> Any:
    """What a word means as one of these kinds, or None. A name may be cut short while it stays clear."""
    folded = _folded(word)
    for kind in kinds:
        if kind == "hex" and is_label(word.upper()):
            return word.upper()
        if kind in ("count", "number") and word.isdecimal() and len(word) < 10:
            return int(word)
        if kind == "count" and folded == ALL:
            return ALL
        choices = names.get(kind, ())
        found = named(word, choices) or [
            name for name in choices if folded and _folded(name).startswith(folded) and not word.isdecimal()
        ]
        if len(found) == 1:
            return choices.index(found[0]) if kind == "player" else found[0]
        if kind == "player" and word in map(str, range(len(choices))):
            return int(word)
    return None
