"""Corrections in words, such as ``Blue cash 12``, as the keywords of ``GameRecord.correct``."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kingsolve.formats.errors import fault
from kingsolve.game.state import State
from kingsolve.game.text import show
from kingsolve.notation.describe import goods_words
from kingsolve.notation.places import Place, describe_hex
from kingsolve.notation.step_match import choose
from kingsolve.notation.syntax import parse_word, split_words

FORMS = (
    "[WHO] cash|tokens|airship|train N",
    "[WHO] ship HEX",
    "[WHO] hold [N GOOD]...",
    "[WHO] depot HEX|LINK [N GOOD]...",
    "stock HEX|GOOD N",
    "price GOOD N",
    "room CITY N",
)
_NUMBERS = ("cash", "tokens", "airship", "train")
WORDS = (*_NUMBERS, "ship", "hold", "depot", "stock", "price", "room")


def read_correction(state: State, text: str, picks: Iterator[int]) -> dict[str, Any]:
    """Without a name, the holdings are those of ``to_plan``. ``picks`` settle what fits several hexes."""

    def read(word: str, *kinds: str) -> Any:
        value = parse_word(state, word.removeprefix("$").removesuffix(":") or word, kinds)
        if value is None:
            raise fault(f"correct {text}", "", f"{show(word)} is not a {' or a '.join(kinds)}")
        return value

    def one_of(hexes: Sequence[str], word: str, *kinds: str) -> str:
        named = read(word, "hex", *kinds)
        found = [at for at in hexes if at in named.hexes] if isinstance(named, Place) else [named]
        if not found:
            raise fault(f"correct {text}", "", f"there is none at {show(word)}")
        return choose(text, found, [f"{at} ({describe_hex(state, at)})" for at in found], picks)

    def goods(words: Sequence[str]) -> dict[str, int]:
        counts = Counter[str]()
        for number, good in zip(words[::2], words[1::2], strict=True):
            counts[read(good, "good")] += read(number, "number")
        return dict(counts)

    words, seat = split_words(state, text), state.to_plan
    if len(words) > 1 and words[0].lower() not in WORDS and words[1].lower() in WORDS:
        seat, words = read(words[0], "player"), words[1:]
    depots = state.players[seat].depots
    match [word.lower() for word in words[:1]] + words[1:]:
        case [key, number] if key in _NUMBERS:
            return {"player": seat, key: read(number, "number")}
        case ["ship", place]:
            return {"player": seat, "ship": one_of(state.map.hexes, place, "link", "landmark")}
        case ["hold", *counts] if len(counts) % 2 == 0:
            return {"player": seat, "hold": goods(counts)}
        case ["depot", place, *counts] if len(counts) % 2 == 0:
            return {"player": seat, "depots": {**depots, one_of([*depots], place, "link"): goods(counts)}}
        case ["stock", place, number]:
            return {"factories": {one_of([*state.factories], place, "landmark"): read(number, "number")}}
        case ["price", good, number]:
            return {"prices": {read(good, "good"): read(number, "number")}}
        case ["room", city, number]:
            return {"rooms": {read(city, "city"): read(number, "number")}}
    raise fault("correct", "", f"the forms are: {'; '.join(FORMS)}")


def describe_correction(before: State, correction: Mapping[str, Any]) -> str:
    """What it sets, in words."""

    def words(key: str, value: Any) -> str:
        if key == "depots":
            old = before.players[correction["player"]].depots
            changed = [f"{at} {goods_words(v) or 'empty'}" for at, v in value.items() if v != old.get(at)]
            return f"depot {', '.join(changed)}"
        if key == "hold":
            return f"hold {goods_words(value) or 'empty'}"
        parts = [f"{name} {each}" for name, each in value.items()] if isinstance(value, Mapping) else [value]
        return f"{key} {', '.join(map(str, parts))}"

    who = f"{before.players[correction['player']].name}'s " if "player" in correction else ""
    return who + "; ".join(words(key, value) for key, value in correction.items() if key != "player")
