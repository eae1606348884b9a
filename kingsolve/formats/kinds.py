"""Telling which of the formats a file is in."""

from collections.abc import Mapping
from typing import Any

from kingsolve.formats import spelling

# With the keys that tell each from the others when a file states no format.
KINDS = {
    "position": ("players", "round", "edition", "map"),
    "puzzle": (),
    "edition": ("cards", "ships", "upgrades"),
    "map": ("rows", "links", "boards"),
    "board": ("grid",),
    "plan": ("turns",),
    "record": (),
    "game": (),
    "value": (),
    "bench": (),
    "match": (),
}


def kind_of(data: Mapping[str, Any]) -> str | None:
    telling = ("format", "puzzle", *(key for keys in KINDS.values() for key in keys))
    given = {spelling.word(key, telling): value for key, value in data.items()}.get
    stated = given("format")
    kind = (
        stated.strip().lower().removeprefix("kingsolve-").partition("/")[0] if isinstance(stated, str) else ""
    )
    if kind not in KINDS:
        marks = {kind: sum(given(key) is not None for key in keys) for kind, keys in KINDS.items()}
        kind = "plan" if marks["plan"] else max(marks, key=marks.__getitem__)
        if not marks[kind]:
            return None
    return "puzzle" if kind == "position" and given("puzzle") is not None else kind
