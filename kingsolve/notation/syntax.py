"""The notation's grammar, parser and writer. It knows the game's names, but not what is legal.

A step is a verb and its operands, such as ``load 3 food``. A plan has one line a turn,
``[N.] [CARD] STEP...``, such as ``1. 2b fly B2, load 3 food, funds``.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from kingsolve.formats.errors import fault
from kingsolve.game import limits
from kingsolve.game.errors import BadInput
from kingsolve.game.map import is_label
from kingsolve.game.names import CHARACTERS, GOODS, HOLD, TEAMS, TURNS, UNKNOWN
from kingsolve.game.state import State, board_of
from kingsolve.game.step import Step
from kingsolve.game.step_keys import PLAN_STEPS, STEPS
from kingsolve.game.text import hint, plain, show, unknown
from kingsolve.notation.places import Place, landmark, links_by_ends

ALL, FORFEIT, DONE = "all", "forfeit", "done"

_FIXED = {
    "good": GOODS,
    "machine": ("airship", "train"),
    "store": (HOLD, "depot"),
    "hold": (HOLD,),
    "team": TEAMS,
    "character": CHARACTERS,
}
_STEP_WORDS = {*STEPS, *GOODS, *_FIXED["machine"], *_FIXED["store"], FORFEIT, DONE}
_STEP_WORDS |= {"at", "over", "into", "via", "jettison", "disguise", "withhold", "demand"}
_MOST_HYPHENS = 8
_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\])*"'


class Names(dict[str, Sequence[str]]):
    """A game's valid words of each kind, such as "city"."""

    def __init__(self, state: State) -> None:
        board, players = board_of(state), [player.name for player in state.players]
        super().__init__(_FIXED, city=board.cities, card=(*board.cards, UNKNOWN), player=players)
        self["landmark"], self.state = (*GOODS, *board.cities), state


def _user_names(names: Names) -> frozenset[str]:
    """Return the names that a user chose, which may contain any characters."""
    return frozenset(name for kind in ("city", "card", "player") for name in names[kind])


def quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


@lru_cache(maxsize=16)
def _name_pattern(own: frozenset[str]) -> str:
    """Return a regex for any quoted text, and for each user's name with or without its accents."""
    spellings = {
        spelling
        for name in own
        if not _reads_as_steps(name)
        for spelling in (name, _folded(name), *(unicodedata.normalize(form, name) for form in ("NFC", "NFD")))
        if spelling and spelling == spelling.strip()
    }
    return "|".join([_QUOTED, *map(re.escape, sorted(spellings, key=len, reverse=True))])


def _reads_as_steps(name: str) -> bool:
    """Whether a name, such as "," or "2 food", needs quotes to be told from the notation's own words."""
    words = re.findall(r"[^\s,;]+", _folded(name))
    return all(w in _STEP_WORDS or w.rstrip(".").isdecimal() or is_label(w.upper()) for w in words)


def _split_words(text: str, names: Names) -> list[str]:
    """Split text into words. A name stays one word, whatever spaces and commas it has."""
    name = f"(?:{_name_pattern(_user_names(names))})"
    link = rf"(?:{name}|[^\s,;:-]++)-(?:{name}|[^\s,;:]++)(?![^\s,;])"
    return re.findall(rf"{name}(?::|(?![^\s,;]))|{link}|[^\s,;:]+:?", text, re.IGNORECASE)


def split_words(state: State, text: str) -> list[str]:
    _check_length(text)
    return _split_words(text, Names(state))


def parse_word(state: State, word: str, kinds: Sequence[str]) -> Any:
    return _parse_word(word, kinds, Names(state))


@lru_cache(maxsize=4096)
def _folded(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(c))


def _match_name(word: str, choices: Iterable[str]) -> list[str]:
    """Return the choices that a word spells in full. Case and accents count only to break a tie."""
    if re.fullmatch(_QUOTED, word):
        word = json.loads(word)
    folded = _folded(word)
    alike = [name for name in choices if _folded(name) == folded]
    return (
        [name for name in alike if name == word]
        or [name for name in alike if name.casefold() == word.casefold()]
        or alike
    )


def _starting_with(word: str, choices: Sequence[str]) -> list[str]:
    folded = _folded(word)
    return _match_name(word, choices) or [
        name for name in choices if folded and _folded(name).startswith(folded) and not word.isdecimal()
    ]


def _parse_link(word: str, names: Names) -> Place | None:
    """Two cities with a hyphen between, if only one link's cities start so. A name may have hyphens too."""
    cuts = [cut.start() for cut in re.finditer("-", word)][:_MOST_HYPHENS]
    links = links_by_ends(names.state) if cuts else {}
    halves = ([_starting_with(half, names["city"]) for half in (word[:cut], word[cut + 1 :])] for cut in cuts)
    found = {links[ends] for first, second in halves for ends in product(first, second) if ends in links}
    return found.pop() if len(found) == 1 else None


def _parse_word(word: str, kinds: Sequence[str], names: Names) -> Any:
    """Parse a word as the first of these kinds that fits, or return None. A unique prefix is enough."""
    folded = _folded(word)
    for kind in kinds:
        if kind == "hex" and is_label(word.upper()):
            return word.upper()
        if kind in ("count", "number") and word.isdecimal() and len(word) < 10:
            return int(word)
        if kind == "count" and folded == ALL:
            return ALL
        if kind == "link" and (link := _parse_link(word, names)):
            return link
        choices = names.get(kind, ())
        found = _starting_with(word, choices)
        if len(found) == 1 and kind == "landmark":
            return landmark(names.state, found[0])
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
    "fly": ("fly", "to=to:hex,link,landmark"),
    "load": ("load", "count:count good:good | jettison=jettison:goods"),
    "unload": ("unload", "count:count good:good"),
    "build": ("build", "at=at:hex,link,landmark"),
    "upgrade": ("upgrade", "what:machine"),
    "ship": (
        "ship",
        "count:count good:good from=source:hex,link to=to:hex,link,city | via=via:hexes "
        "disguise=disguise:good withhold=withhold:flag demand=new_demand:good wager=wager:number",
    ),
    "adjust": ("adjust", "to=to:hex,link,landmark"),
    "funds": ("funds", ""),
    "steal": ("steal", "good:good from=rival:player source:store"),
    "transform": ("transform", "good:good at=at:hex,hold,link into=into:good"),
    "track": ("track", "cities:cities at=at:hex | over=hexes:hexes"),
    "refly": ("refly", "card:card to=to:hex,link,landmark"),
    "pass": ("pass", ""),
    "draw": ("draw", "good:good"),
    "keep": ("keep", "good:good"),
    "won": ("wager", ""),
    "lost": ("wager", ""),
    "discard": ("give_up", "good:good from=at:hex,hold,link"),
    "market": ("draw", "good:good"),
    "start": ("start", "seat:player"),
    "deal": ("deal", "team:team"),
    "pick": ("pick", "character:character"),
    "place": ("place", "at=at:hex,link,landmark"),
}
VERBS = tuple(_GRAMMAR)
_TURN_VERBS = tuple(verb for verb in VERBS if verb in (*PLAN_STEPS, "pass"))
_REPEATING = ("lay", "reveal", "market", "deal")  # "lay 1a 2b" is two steps
_PLURALS = {"hexes": ("hex", "link"), "cities": ("city",), "goods": ("number", "good")}


@dataclass(frozen=True)
class StepText:
    """One parsed step: the ``Step`` fields that the text gives, and the seat if it names one."""

    text: str
    verb: str
    do: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    player: int | None = None


class _Slot(NamedTuple):
    label: str
    field: str
    kinds: tuple[str, ...]
    needs_label: bool


def _slots(verb: str) -> Iterator[_Slot]:
    for needs_label, part in enumerate(_GRAMMAR[verb][1].split("|")):
        for label, name, kinds in re.findall(r"(?:(\w+)=)?(\w+):(\S+)", part):
            yield _Slot(label, name, tuple(kinds.split(",")), bool(needs_label))


def parse_steps(state: State, text: str) -> list[StepText]:
    """Parse steps. Each starts at a verb; ``Blue:`` assigns them to Blue until a reveal or a market."""
    return _parse_words(split_words(state, text), Names(state))


def _check_length(text: str) -> None:
    if len(text) > limits.WORDS:
        raise fault("", "", f"steps in words have at most {limits.WORDS:,} characters, not {len(text):,}")


def _parse_words(words: Iterable[str], names: Names) -> list[StepText]:
    own = _user_names(names)
    groups: list[tuple[int | None, list[str]]] = []
    player, is_open = None, False
    for word in words:
        if word.endswith(":") and word not in own:
            player, is_open = _parse_word(word[:-1], ("player",), names), False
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
    return [phrase for player, group in groups for phrase in _parse_verb(group, player, names)]


def _parse_verb(words: list[str], player: int | None, names: Names) -> Iterator[StepText]:
    verb, text = words[0], " ".join(words)
    slots, do = list(_slots(verb)), _GRAMMAR[verb][0]
    labels = {slot.label: slot for slot in slots if slot.label}
    fields: dict[str, Any] = {"won": verb == "won"} if do == "wager" else {}
    labelled: _Slot | None = None  # the slot whose label came last

    def fill(slot: _Slot, word: str) -> bool:
        plural = _PLURALS.get(slot.kinds[0])
        value = _parse_word(word, plural or slot.kinds, names)
        if value is None or (slot.field in fields and not plural):
            return False
        fields[slot.field] = (*fields.get(slot.field, ()), value) if plural else value
        return True

    def phrase() -> StepText:
        given = {key: value for key, value in fields.items() if key != "player"}
        return StepText(text, verb, do, given, fields.get("player", None if verb == "market" else player))

    for word in words[1:]:
        if verb in _REPEATING and slots[-1].field in fields:
            yield phrase()
            fields.clear()
        if word.lower() in labels and (labelled is None or labelled.field in fields):
            labelled = labels[word.lower()]
            if labelled.kinds == ("flag",):
                fields[labelled.field] = True
            continue
        free = [slot for slot in slots if not slot.needs_label]
        open_slots = free if labelled is None else [labelled, *(free if labelled.field in fields else ())]
        if not any(fill(slot, word) for slot in open_slots):
            kinds = [kind for slot in open_slots for kind in _PLURALS.get(slot.kinds[0], slot.kinds)]
            known = [name for kind in kinds for name in names.get(kind, ())]
            advice = hint(word, [*known, *labels, *VERBS]) if word not in known else ""
            advice = advice or f"; the form is: {_usage(verb)}"
            raise fault(text, "", f"{show(word)} has no place in this step{advice}")
    if labelled is not None and labelled.field not in fields:
        raise fault(text, "", f"something must follow {show(labelled.label)}")
    yield phrase()


def _usage(verb: str) -> str:
    parts = [verb]
    for slot in _slots(verb):
        value = "/".join(slot.kinds).upper().replace("FLAG", "").replace("LANDMARK", "GOOD/CITY")
        parts.append(f"[{f'{slot.label} {value}'.strip()}]" if slot.needs_label else value)
    return " ".join(parts)


@dataclass(frozen=True)
class TurnText:
    """One parsed line of notation. ``turn`` counts from 1, and a part that was left out is None."""

    turn: int | None = None
    card: str | None = None
    speed: int | None = None
    phrases: tuple[StepText, ...] = ()
    is_idle: bool = False  # the line says "forfeit" or "done"


def parse_turns(state: State, text: str) -> tuple[int | None, list[TurnText]]:
    """Parse a plan. Return the seat that a leading ``Blue:`` names, if any, and the turns."""
    if len(text) > limits.WORDS:
        raise BadInput(f"a plan in notation has at most {limits.WORDS:,} characters, not {len(text):,}")
    names = Names(state)
    rows = [words for row in _split_turns(text, names) if (words := _split_words(row, names))]
    seat = None
    if rows and (first := rows[0][0]).endswith(":") and not _match_name(first, names["card"]):
        is_turn = first[:-1].isdecimal() or _match_name(first[:-1], names["card"])
        if not is_turn or (len(rows[0]) == 1 and _match_name(first[:-1], names["player"])):
            seat = _parse_word(first[:-1], ("player",), names)
            if seat is None:
                raise BadInput(unknown(first[:-1], "a player", names["player"]))
            del rows[0][0]
    lines = []
    for words in filter(None, rows):
        try:
            lines.append(_parse_turn(words, names))
        except BadInput as error:
            raise fault("", "", f"in {show(' '.join(words))}: {error}") from None
    return seat, lines


def _split_turns(text: str, names: Names) -> list[str]:
    """Split at line breaks and slashes and drop ``#`` comments, except inside a name."""
    rows, hashed = [""], [name for name in _user_names(names) if "#" in name]
    pattern = rf"(?:{_name_pattern(_user_names(names))})(?![^\s,;:/#])|#.*|[^\s,;:/#]+|[\s\S]"
    for piece in re.finditer(pattern, text, re.IGNORECASE):
        if piece[0] in "/\n":
            rows.append("")
        elif not piece[0].startswith("#") or _match_name(piece[0], hashed):
            rows[-1] += piece[0]
    return rows


def _parse_turn(words: list[str], names: Names) -> TurnText:
    turn = card = speed = None
    if number := re.fullmatch(r"([0-9]{1,9})[.:)]", words[0]):
        turn, words = int(number[1]), words[1:]
        if not 1 <= turn <= TURNS:
            raise BadInput(f"the turns are numbered from 1 to {TURNS}")
    cards = names["card"][:-1]
    if words:
        first = words[0].removesuffix(":")
        if len(found := _match_name(words[0], cards) or _match_name(first, cards)) == 1:
            card, words = found[0], words[1:]
        elif re.fullmatch("[0-9]{1,3}", first):
            speed, words = int(first), words[1:]
    if [word.lower() for word in words] in ([FORFEIT], [DONE]):
        return TurnText(turn, card, speed, is_idle=True)
    if words and is_label(words[0].upper()):
        words = ["fly", *words]
    elif words and words[0].lower() not in VERBS:
        is_first = card is None and speed is None
        what, choices = ("a card, a hex or a step", cards) if is_first else ("a hex or a step", ())
        raise BadInput(unknown(words[0], what, (*choices, *_TURN_VERBS, FORFEIT)))
    phrases = _parse_words(words, names)
    for phrase in phrases:
        if phrase.verb not in _TURN_VERBS:
            raise BadInput(f"{phrase.verb!r} is not a step of a turn; choose from {', '.join(_TURN_VERBS)}")
        if phrase.player is not None:
            raise BadInput(plain(f"{phrase.text}: a plan is one player's, whose name may only stand first"))
    return TurnText(turn, card, speed, tuple(phrases))


def write_step(state: State, step: Step, quote: bool = False) -> str:
    """Write a step in full, except for a flight's path. ``quote`` puts users' names in quotes."""

    def spell(name: str) -> str:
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
            words.append(spell(state.players[value].name))
        elif slot.kinds == ("goods",):
            words += [f"{count} {good}" for good, count in value]
        elif slot.kinds == ("cities",):
            words += map(spell, value)
        elif slot.kinds == ("card",) or ("city" in slot.kinds and value in board_of(state).cities):
            words.append(spell(value))
        elif value is not True:
            words += value if isinstance(value, tuple) else [str(value)]
    return " ".join(words)


def write_steps(state: State, steps: Sequence[Step]) -> str:
    """Write one player's steps in a row, ready to type."""
    words = [write_step(state, step) for step in steps]
    if all(step.do == "plan" for step in steps):
        words[1:] = [each.removeprefix("lay ") for each in words[1:]]
    return " ".join(words)
