"""Steps in short words, such as ``fly C5 load 3 food funds``."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from kingsolve.formats.errors import fault
from kingsolve.game import limits
from kingsolve.game.map import is_label
from kingsolve.game.names import CHARACTERS, GOODS, HOLD, TEAMS, UNKNOWN
from kingsolve.game.state import State, board_of
from kingsolve.game.step import Step
from kingsolve.game.step_keys import STEPS
from kingsolve.game.text import hint, show, unknown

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


# Each verb's kind of step, and its slots as "field:kinds" or "label=field:kinds". A word fills the first
# empty slot that it fits. Slots after the bar need their label, and a kind in the plural takes many words.
_GRAMMAR = {
    "lay": ("plan", "card:card"),
    "reveal": ("reveal", "player:player card:card"),
    "fly": ("fly", "to=to:hex"),
    "load": ("load", "count:count good:good | jettison=jettison:goods"),
    "unload": ("unload", "count:count good:good"),
    "build": ("build", "at=at:hex"),
    "upgrade": ("upgrade", "what:machine"),
    "ship": (
        "ship",
        "count:count good:good from=source:hex to=to:hex,city | via=via:hexes disguise=disguise:good "
        "withhold=withhold:flag demand=new_demand:good wager=wager:number",
    ),
    "adjust": ("adjust", "to=to:hex"),
    "funds": ("funds", ""),
    "steal": ("steal", "good:good from=rival:player source:store"),
    "transform": ("transform", "good:good at=at:hex,hold into=into:good"),
    "track": ("track", "cities:cities at=at:hex | over=hexes:hexes"),
    "refly": ("refly", "card:card to=to:hex"),
    "pass": ("pass", ""),
    "draw": ("draw", "good:good"),
    "keep": ("keep", "good:good"),
    "won": ("wager", ""),
    "lost": ("wager", ""),
    "discard": ("give_up", "good:good from=at:hex,hold"),
    "market": ("draw", "good:good"),
    "start": ("start", "seat:player"),
    "deal": ("deal", "team:team"),
    "pick": ("pick", "character:character"),
    "place": ("place", "at=at:hex"),
}
VERBS = tuple(_GRAMMAR)
_REPEATING = ("lay", "reveal", "market", "deal")
_PLURALS = {"hexes": ("hex",), "cities": ("city",), "goods": ("number", "good")}


@dataclass(frozen=True)
class Phrase:
    """What was said of one step: some of a ``Step``'s fields, and perhaps whose step it is."""

    text: str
    verb: str
    do: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    player: int | None = None


@dataclass(frozen=True)
class _Slot:
    label: str
    field: str
    kinds: tuple[str, ...]
    needs_label: bool


def _slots(verb: str) -> Iterator[_Slot]:
    for needs_label, part in enumerate(_GRAMMAR[verb][1].split("|")):
        for label, name, kinds in re.findall(r"(?:(\w+)=)?(\w+):(\S+)", part):
            yield _Slot(label, name, tuple(kinds.split(",")), bool(needs_label))


def read_phrases(state: State, text: str) -> list[Phrase]:
    """The steps in a text. Each begins at its verb, and ``Blue:`` claims them up to the next reveal."""
    if len(text) > limits.WORDS:
        raise fault("", "", f"steps in words have at most {limits.WORDS:,} characters, not {len(text):,}")
    names = names_of(state)
    return phrases_in(split_words(text, names), names)


def phrases_in(words: Iterable[str], names: Names) -> list[Phrase]:
    own = own_names(names)
    groups: list[tuple[int | None, list[str]]] = []
    player, is_open = None, False
    for word in words:
        if word.endswith(":") and word not in own:
            player, is_open = meaning(word[:-1], ("player",), names), False
            if player is None:
                raise fault(word, "", unknown(word[:-1], "a player", names["player"]))
        elif word in _GRAMMAR or (word.lower() in _GRAMMAR and not (is_open and word in own)):
            if is_open and word.lower() in ("reveal", "market"):
                player = None
            groups.append((player, [word.lower()]))
            is_open = True
        elif is_open:
            groups[-1][1].append(word)
        else:
            raise fault("", "", unknown(word, "a step", VERBS))
    return [phrase for player, group in groups for phrase in _phrases(group, player, names)]


def _phrases(words: list[str], player: int | None, names: Names) -> Iterator[Phrase]:
    verb, text = words[0], " ".join(words)
    slots, do = list(_slots(verb)), _GRAMMAR[verb][0]
    labels = {slot.label: slot for slot in slots if slot.label}
    fields: dict[str, Any] = {"won": verb == "won"} if do == "wager" else {}
    asked: _Slot | None = None  # the slot whose label came last

    def fill(slot: _Slot, word: str) -> bool:
        plural = _PLURALS.get(slot.kinds[0])
        value = meaning(word, plural or slot.kinds, names)
        if value is None or (slot.field in fields and not plural):
            return False
        fields[slot.field] = (*fields.get(slot.field, ()), value) if plural else value
        return True

    def phrase() -> Phrase:
        said = {key: value for key, value in fields.items() if key != "player"}
        return Phrase(text, verb, do, said, fields.get("player", None if verb == "market" else player))

    for word in words[1:]:
        if verb in _REPEATING and slots[-1].field in fields:
            yield phrase()
            fields.clear()
        if word.lower() in labels and (asked is None or asked.field in fields):
            asked = labels[word.lower()]
            if asked.kinds == ("flag",):
                fields[asked.field] = True
            continue
        free = [slot for slot in slots if not slot.needs_label]
        open_slots = free if asked is None else [asked, *(free if asked.field in fields else ())]
        if not any(fill(slot, word) for slot in open_slots):
            known = [name for slot in open_slots for kind in _kinds(slot) for name in names.get(kind, ())]
            advice = hint(word, [*known, *labels, *VERBS]) if word not in known else ""
            advice = advice or f"; the form is: {_form(verb)}"
            raise fault(text, "", f"{show(word)} has no place in this step{advice}")
    if asked is not None and asked.field not in fields:
        raise fault(text, "", f"something must follow {show(asked.label)}")
    yield phrase()


def _form(verb: str) -> str:
    parts = [verb]
    for slot in _slots(verb):
        value = "/".join(slot.kinds).upper().replace("FLAG", "")
        parts.append(f"[{f'{slot.label} {value}'.strip()}]" if slot.needs_label else value)
    return " ".join(parts)


def _kinds(slot: _Slot) -> tuple[str, ...]:
    return _PLURALS.get(slot.kinds[0], slot.kinds)


def write_words(state: State, step: Step, quote: bool = False) -> str:
    """The words that say this step in full, but for a flight's path. ``quote`` puts own names in quotes."""

    def spelt(name: str) -> str:
        return quoted(name) if quote or name in _GRAMMAR or name.startswith('"') else name

    if step.do == "wager":
        return "won" if step.won else "lost"
    verbs = [verb for verb, (do, _) in _GRAMMAR.items() if do == step.do]
    words = [verbs[-1] if state.phase == "market" else verbs[0]]
    for slot in _slots(words[0]):
        value = getattr(step, slot.field, None)
        if value is None or value == ():
            continue
        if slot.needs_label or slot.label == "into" or (slot.label and step.do == "track"):
            words.append(slot.label)
        if slot.kinds == ("player",):
            words.append(spelt(state.players[value].name))
        elif slot.kinds == ("goods",):
            words += [f"{count} {good}" for good, count in value]
        elif slot.kinds == ("cities",):
            words += map(spelt, value)
        elif slot.kinds == ("card",) or ("city" in slot.kinds and value in board_of(state).cities):
            words.append(spelt(value))
        elif value is not True:
            words += value if isinstance(value, tuple) else [str(value)]
    return " ".join(words)
