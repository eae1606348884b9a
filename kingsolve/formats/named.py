"""Paths that may come from a file or a request, and so can point at any of the user's files.

Errors quote such a file only after its keys have shown that it is of the expected format.
"""

import os
from collections.abc import Mapping
from typing import Any, TypeVar

from kingsolve.formats import spelling
from kingsolve.formats.faults import fault
from kingsolve.game.errors import BadInput

Given = TypeVar("Given")

# A file may lack one of its format's keys, so that a typo in it still gets an exact message.
_REQUIRED = {
    "position": ("edition", "map", "round", "market", "players"),
    "edition": ("cards", "market", "upgrades", "ships"),
    "map": ("rows", "cities", "factories", "links"),
    "value": ("name", "spread", "error", "weights"),
}
_ONE_REQUIRED = {"board": "grid", "plan": "turns"}


class NamedPath(str):
    """The readers pass it on as the origin of the file's text."""

    kind: str


def named_path(source: Given, kind: str) -> Given | NamedPath:
    """Mark a path as that of a position, edition, map, value, board or plan. All else is unchanged."""
    name: object = source.__fspath__() if isinstance(source, os.PathLike) else source
    if not isinstance(name, str):
        return source
    path = NamedPath(name)
    path.kind = kind
    return path


def check_format(data: object, path: NamedPath) -> None:
    if not isinstance(data, Mapping) or not _is_of_kind(data, path.kind):
        keys = ", ".join(_REQUIRED.get(path.kind) or [_ONE_REQUIRED[path.kind]])
        article = "an" if path.kind == "edition" else "a"
        raise unquoted(path, "", f"is not {article} {path.kind} file, which has: {keys}")


def unquoted(path: NamedPath, field: str, cause: str) -> BadInput:
    """The error for a file that may not be quoted, with the command that does quote it."""
    command = "check" if path.kind == "plan" else f"validate --as {path.kind}"
    return fault(str(path), field, f"{cause}; for details, run kingsolve {command} on it")


def _is_of_kind(data: Mapping[str, Any], kind: str) -> bool:
    stated = _get(data, "format")
    if isinstance(stated, str) and stated.strip().lower().startswith(f"kingsolve-{kind}/"):
        return True
    # One key, such as "turns" in a chat log, does not tell a format, so its value must fit too.
    if kind == "plan":
        return any(_get(turn, "card") is not None for turn in _list(data, "turns"))
    if kind == "board":
        is_text = any(isinstance(text, str) for text in (_get(data, "grid"), *_list(data, "grid")))
        return is_text and _has_only(data, "name", "grid", "cities")
    if kind == "map" and _has_only(data, "name", "boards"):
        return any(isinstance(entry, str) or _get(entry, "board") for entry in _list(data, "boards"))
    return sum(_get(data, key) is None for key in _REQUIRED[kind]) <= 1


def _get(table: object, key: str) -> object:
    items = table.items() if isinstance(table, Mapping) else ()
    return next((value for typed, value in items if spelling.word(typed, [key]) == key), None)


def _has_only(table: Mapping[str, Any], *keys: str) -> bool:
    return all(spelling.word(key, keys) in keys for key in table)


def _list(table: Mapping[str, Any], key: str) -> list[object]:
    return value if isinstance(value := _get(table, key), list) else []
