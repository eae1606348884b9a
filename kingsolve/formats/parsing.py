"""From the text of a JSON or TOML file to its table of keys."""

import json
import re
from collections import Counter
from typing import Any

import tomli

from kingsolve.formats.extent import TOO_DEEP, TOO_LARGE, text_excess
from kingsolve.formats.faults import Faults, check_extent, fault
from kingsolve.formats.named import NamedPath, check_format, unquoted
from kingsolve.formats.spelling import inside
from kingsolve.game.errors import BadInput
from kingsolve.game.text import LONGEST_VALUE, show

_OPENS_AS_JSON = re.compile(r"(?:\s++|#.*+)*+(?:\{|/[/*])")
# Each pattern first steps over what must stay, and catches in its group what must go.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|((?://|#)[^\r\n]*+|/\*.*?\*/)|/\*.*", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|[\[{{](?:\s*+,)++|,(?:\s*+,)++|(,)(?=\s*+[\]}}])", re.DOTALL)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_BARE_NAME = re.compile(r"\[*+[\w.-]*?(?:[^\W\x00-\x7f]|\w \w)[\w. -]*+[=\]]")  # as a key or a heading
_QUOTED = re.compile(r"""\(.*\)|(['"]).*\1""")  # a key or a character in a message of tomli


def opens_as_json(text: str) -> bool:
    return bool(_OPENS_AS_JSON.match(text))


def table_from(text: str, origin: str, suffix: str = "") -> dict[str, Any]:
    """The keys in JSON or TOML. Without a known suffix, a text that opens with a brace is JSON."""
    if not text.strip():
        raise fault(origin, "", "the file is empty")
    is_json = suffix == ".json" or (suffix != ".toml" and opens_as_json(text))
    if cause := text_excess(text, is_json):
        raise fault(origin, "", cause)
    repeating: list[_Repeating] = []
    try:
        # tomllib reads TOML 1.1 only from Python 3.15, and tomlkit takes seconds over a large file.
        data = _json(text, repeating) if is_json else tomli.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise fault(origin, where, f"not valid JSON: {error.msg.removesuffix(' at')}") from None
    except tomli.TOMLDecodeError as error:
        raise _toml_fault(error, origin) from None
    except RecursionError:
        raise fault(origin, "", TOO_DEEP) from None
    except ValueError as error:
        cause = (
            TOO_LARGE if "; use sys." in str(error) else f"not valid {'JSON' if is_json else 'TOML'}: {error}"
        )
        raise fault(origin, "", cause) from None
    if isinstance(origin, NamedPath):
        check_format(data, origin)
    check_extent(data, origin)
    if repeating:
        _find_repeats(data, "", faults := Faults(origin))
        raise faults.error()
    if not isinstance(data, dict):
        raise fault(origin, "", f"must hold a table of keys, not {show(data)}")
    return data


def _json(text: str, repeating: list["_Repeating"]) -> Any:
    decoder = json.JSONDecoder(object_pairs_hook=lambda pairs: _table(pairs, repeating))
    try:
        return decoder.decode(text)
    except json.JSONDecodeError:
        return decoder.decode(_LAST_COMMA.sub(_blank, _COMMENT.sub(_blank, text)))


def _blank(match: re.Match[str]) -> str:
    """Spaces in its place, so that a fault keeps its line and column."""
    return match[1].encode("ascii", "replace").translate(_BLANKS).decode() if match[1] else match[0]


class _Repeating(dict[str, Any]):
    """A table with a repeated key. Its place is known only once the whole file has been read."""

    cause: str


def _table(pairs: list[tuple[str, Any]], repeating: list[_Repeating]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) == len(pairs):
        return table
    [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
    first, second, *_ = (show(value) for name, value in pairs if name == key)
    repeating.append(marked := _Repeating(table))
    marked.cause = f"the key {show(key)} is repeated in one table, with {first} and with {second}"
    return marked


def _find_repeats(data: object, field: str, faults: Faults) -> None:
    if isinstance(data, _Repeating):
        faults.add(field, data.cause)
    if isinstance(data, dict):
        for key, item in data.items():
            _find_repeats(item, inside(field, key), faults)
    elif isinstance(data, list):
        for index, item in enumerate(data):
            _find_repeats(item, f"{field}[{index}]", faults)


def _toml_fault(error: tomli.TOMLDecodeError, origin: str) -> BadInput:
    """With the line itself where that may be quoted, since tomli seldom names the key."""
    where = f"line {error.lineno}, column {error.colno}"
    cause = error.msg.replace("Cannot overwrite a value", "a key is repeated")
    line = error.doc.split("\n")[error.lineno - 1].strip()
    advice = (
        "; put quotes around a name that has spaces or accents"
        if _BARE_NAME.match(line[:LONGEST_VALUE])
        else ""
    )
    if isinstance(origin, NamedPath):
        cause = cause if cause.startswith(("Expected", "Unescaped")) else _QUOTED.sub("...", cause)
        return unquoted(origin, where, f"not valid TOML: {cause}{advice}")
    return fault(origin, where, f"not valid TOML: {cause}, in {show(line)}{advice}")
