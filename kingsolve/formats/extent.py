"""The limits that every input shares: its depth, its number of values, and the size of its numbers."""

import re
from collections.abc import Mapping
from typing import Any

from kingsolve.game import limits
from kingsolve.game.text import LONGEST_VALUE, show

TOO_DEEP = f"is nested too deeply, or contains itself; tables and lists may go {limits.DEPTH} deep"
TOO_MANY = f"has more than {limits.VALUES:,} values"
TOO_LARGE = f"has a number of more than {limits.DIGITS} digits"

_NESTED = (dict, list, tuple, Mapping)
_LEAST_TOO_LARGE = 10**limits.DIGITS
_JSON_TEXTS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(?://|#)[^\r\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TOML_TEXTS = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+",
    re.DOTALL,
)
_DEEP_KEY = re.compile(rf"[\n=,](?:[^.\n=,]*+\.){{{limits.DEPTH}}}")


def excess(data: object) -> tuple[str, str] | None:
    """The field and the cause, if the data is past a limit. It looks at no more values than are allowed."""
    left = limits.VALUES

    def within(whole: Any, depth: int) -> tuple[str, str] | None:
        nonlocal left
        if depth > limits.DEPTH:
            return "", TOO_DEEP
        if (left := left - len(whole)) < 0:
            return "", TOO_MANY
        is_list = isinstance(whole, list | tuple)
        for key, item in enumerate(whole) if is_list else whole.items():
            if type(item) is str or (isinstance(item, int) and abs(item) < _LEAST_TOO_LARGE):
                continue
            found = within(item, depth + 1) if isinstance(item, _NESTED) else None
            if found := ("", TOO_LARGE) if isinstance(item, int) else found:
                step = f".{key[:LONGEST_VALUE]}" if isinstance(key, str) else f"[{show(key)}]"
                return (step + found[0], TOO_LARGE) if found[1] == TOO_LARGE else found
        return None

    found = within(data, 1) if isinstance(data, _NESTED) else None
    return found and (found[0].removeprefix("."), found[1])


def text_excess(text: str, is_json: bool) -> str | None:
    """What can be told from the punctuation, so that a parser is spared what would take it many seconds."""
    if not is_json and len(text.encode(errors="replace")) > limits.TOML_BYTES:
        return f"is larger than {limits.TOML_BYTES >> 20} MiB, which is the most for TOML; use JSON"
    most = 3 * limits.VALUES  # a key, a text and a comment for each
    bare, texts = (_JSON_TEXTS if is_json else _TOML_TEXTS).subn("x", text, most + 1)
    if texts > most:
        return f"{TOO_MANY} or comments"
    # tomli takes quadratic time over the parts of a dotted key.
    if not is_json and _DEEP_KEY.search(f"\n{bare}"):
        return TOO_DEEP
    if max(map(bare.count, ",{=")) > limits.VALUES + 1 or max(map(bare.count, "[.")) > 2 * limits.VALUES:
        return TOO_MANY if any(map(bare.count, "]},=")) else TOO_DEEP
    return None
