"""From the text of a JSON or TOML file to its table of keys."""

import json
import re
import tomllib
from collections import Counter
from typing import Any

from kingsolve.formats.extent import TOO_DEEP, TOO_LARGE, text_excess
from kingsolve.formats.faults import check_extent, fault
from kingsolve.game.text import show

_OPENS_AS_JSON = re.compile(r"(?:\s++|#.*+)*+(?:\{|/[/*])")
# Each pattern first steps over what must stay, and catches in its group what must go.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|((?://|#)[^\r\n]*+|/\*.*?\*/)|/\*.*", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*+[\]}}])", re.DOTALL)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_TOML_PLACE = re.compile(r"(.*) \(at (line (\d+), column \d+)\)", re.DOTALL)


def opens_as_json(text: str) -> bool:
    return bool(_OPENS_AS_JSON.match(text))


def table_from(text: str, origin: str, suffix: str = "") -> dict[str, Any]:
    """The keys in JSON or TOML. Without a known suffix, a text that opens with a brace is JSON."""
    if not text.strip():
        raise fault(origin, "", "the file is empty")
    is_json = suffix == ".json" or (suffix != ".toml" and opens_as_json(text))
    if cause := text_excess(text, is_json):
        raise fault(origin, "", cause)
    try:
        data = _json(text) if is_json else tomllib.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise fault(origin, where, f"not valid JSON: {error.msg.removesuffix(' at')}") from None
    except tomllib.TOMLDecodeError as error:
        raise fault(origin, *_toml_fault(str(error), text)) from None
    except RecursionError:
        raise fault(origin, "", TOO_DEEP) from None
    except ValueError as error:
        cause = (
            TOO_LARGE if "; use sys." in str(error) else f"not valid {'JSON' if is_json else 'TOML'}: {error}"
        )
        raise fault(origin, "", cause) from None
    check_extent(data, origin)
    if not isinstance(data, dict):
        raise fault(origin, "", f"must hold a table of keys, not {show(data)}")
    return data


def _json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_table)
    except json.JSONDecodeError:
        return json.loads(_LAST_COMMA.sub(_blank, _COMMENT.sub(_blank, text)), object_pairs_hook=_table)


def _blank(match: re.Match[str]) -> str:
    """Spaces in its place, so that a fault keeps its line and column."""
    return match[1].encode("ascii", "replace").translate(_BLANKS).decode() if match[1] else match[0]


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        first, second, *_ = (show(value) for name, value in pairs if name == key)
        raise ValueError(f"the key {show(key)} is repeated in one table, with {first} and with {second}")
    return table


def _toml_fault(message: str, text: str) -> tuple[str, str]:
    """The place and the cause, with the line itself, since tomllib seldom names the key."""
    message = message.replace("Cannot overwrite a value", "a key is repeated")
    if not (found := _TOML_PLACE.fullmatch(message)):
        return "", f"not valid TOML: {message}"
    line = text.split("\n")[int(found[3]) - 1].strip()
    return found[2], f"not valid TOML: {found[1]}, in {show(line)}"
