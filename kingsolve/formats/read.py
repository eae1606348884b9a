"""Reads an input from a dict, a file or standard input."""

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

import tomli

from kingsolve.formats import normalize
from kingsolve.formats.errors import TOO_DEEP, TOO_LARGE, Faults, check_extent, fault, reason_for, text_excess
from kingsolve.formats.normalize import inside
from kingsolve.game.errors import BadInput
from kingsolve.game.text import LONGEST_VALUE, hint, show

# Each is a path, and the option that named it. The check comes at the reading, since files name other files.
_RESERVED: ContextVar[tuple[tuple[str, str], ...]] = ContextVar("reserved", default=())


def reserve(path: str, option: str) -> None:
    """From now on, in this context, the file may not be read."""
    _RESERVED.set((*_RESERVED.get(), (path, option)))


def release(path: str) -> None:
    """For an input whose next version is the output."""
    _RESERVED.set(tuple(entry for entry in _RESERVED.get() if not _is_same(entry[0], path)))


def check_not_reserved(path: str) -> None:
    for reserved, option in _RESERVED.get():
        if _is_same(reserved, path):
            raise fault(path, "", f"is an input, which {option} would replace; write to another file")


def _is_same(one: str, other: str) -> bool:
    with suppress(ValueError):  # no file has such a name
        with suppress(OSError):
            return os.path.samefile(one, other)
        return os.path.realpath(one) == os.path.realpath(other)
    return False


# Paths that may come from a file or a request, and so can point at any of the user's files.
#
# Errors quote such a file only after its keys have shown that it is of the expected format.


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
    return next((value for typed, value in items if normalize.word(typed, [key]) == key), None)


def _has_only(table: Mapping[str, Any], *keys: str) -> bool:
    return all(normalize.word(key, keys) in keys for key in table)


def _list(table: Mapping[str, Any], key: str) -> list[object]:
    return value if isinstance(value := _get(table, key), list) else []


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


MOST_BYTES = 4 * 1024 * 1024
STANDARD_INPUT = "standard input"


def read_file(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The table of keys in a file. Without a known suffix, a file that opens with a bracket is JSON."""
    origin = os.fspath(path)
    return table_from(read_text(origin), origin, Path(origin).suffix.lower())


def read_text(origin: str) -> str:
    check_not_reserved(origin)
    try:
        with open(origin, "rb") as file:
            return _decoded(file, origin)
    except OSError as error:
        raise fault(origin, "", f"cannot be read: {reason_for(error)}") from None
    except BadInput:
        raise
    except ValueError:
        raise fault(origin, "", "is not a valid file name") from None


def read_standard_input() -> str:
    if sys.stdin is None:
        raise fault(STANDARD_INPUT, "", "is closed")
    try:
        return _decoded(sys.stdin.buffer, STANDARD_INPUT)
    except OSError as error:
        raise fault(STANDARD_INPUT, "", f"cannot be read: {reason_for(error)}") from None


def _decoded(stream: BinaryIO, origin: str) -> str:
    raw = stream.read(MOST_BYTES + 1)
    if len(raw) > MOST_BYTES:
        raise fault(origin, "", f"is larger than {MOST_BYTES >> 20} MiB")
    try:
        return raw.decode(json.detect_encoding(raw)).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise fault(origin, f"line {line}", "not UTF-8 text; save the file as UTF-8") from None


Source = Mapping[str, Any] | str | os.PathLike[str]

_TOML_TEXT = re.compile(r"^[ \t]*+[\w.-]++[ \t]*+=", re.MULTILINE)


class Opened(NamedTuple):
    data: dict[str, Any]
    origin: str  # what messages call it
    folder: Path | None  # where its paths start; None is the working folder


class Piped(dict[str, Any]):
    """The keys that came on standard input, which can be read only once."""


class Embedded(dict[str, Any]):
    """A table inside a file. Its paths start from that file's folder."""

    def __init__(self, data: Mapping[str, Any], origin: str, folder: Path | None) -> None:
        super().__init__(data)
        self.origin, self.folder = origin, folder


def open_source(source: object, origin: str, folder: Path | None = None) -> Opened:
    """The keys of a dict or of a file. ``origin`` names a source that has no file of its own."""
    if isinstance(source, Embedded):
        return Opened(dict(source), source.origin, source.folder)
    if isinstance(source, Mapping):
        origin = STANDARD_INPUT if isinstance(source, Piped) else origin
        check_extent(source, origin)
        return Opened(dict(source), origin, folder)
    if (
        not isinstance(source, str | os.PathLike)
        or not isinstance(name := os.fspath(source), str)
        or not name
    ):
        raise fault(origin, "", f"must be a table of keys or a file's path, not {show(source)}")
    path = os.path.join(folder or "", name)
    if not os.path.exists(path):
        _refuse_text(source, origin)
    data = read_file(named_path(path, source.kind) if isinstance(source, NamedPath) else path)
    return Opened(data, str(path), Path(path).parent)


def _refuse_text(source: object, origin: str) -> None:
    """For a file's contents that were passed in place of its path."""
    if not isinstance(source, str) or ("\n" not in source and source.lower().endswith((".json", ".toml"))):
        return
    if opens_as_json(source) or _TOML_TEXT.search(source):
        language, reader = ("JSON", "json") if opens_as_json(source) else ("TOML", "tomllib")
        cause = f"this is {language} text; pass a file's path, or the dict from {reader}.loads(text)"
        raise fault(origin, "", cause)


def refuse_stream(source: object, origin: str, folder: Path | None = None) -> None:
    """For a path that a file or a request names: a pipe or a terminal could keep its reader waiting."""
    path = os.path.join(folder or "", source) if isinstance(source, str) else ""
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        raise fault(origin, "", f"{show(source)} is a pipe or a device, and must be a plain file")


def check_path(name: str, path: object) -> None:
    if not isinstance(path, str | os.PathLike):
        raise fault("", name, f"must be a path, not {show(path)}")


def open_part(source: object, origin: str, folder: Path | None, what: str, bundled: Iterable[str]) -> Opened:
    """An edition, a map or a value that is not bundled; a missing file may be a misspelt bundled name.

    Its path always counts as named by another file, so that no caller can forget to say so.
    """
    if isinstance(source, str) and not os.path.exists(path := os.path.join(folder or "", source)):
        _refuse_text(source, origin)
        where = f" (looked for {path})" if path != source else ""
        raise fault(
            origin, "", f"{show(source)} is neither a bundled {what} nor a file{where}{hint(source, bundled)}"
        )
    return open_source(named_path(source, what), origin, folder)


def fields_of(value: object, kind: type, origin: str, field: str) -> dict[str, Any]:
    """The fields of a part of an object made in code, which may be of any type at all."""
    if not isinstance(value, kind):
        article = "an" if kind.__name__[0] in "AEIOU" else "a"
        raise fault(origin, field, f"must be {article} {kind.__name__}, not {show(value)}")
    return dict(vars(value))


DATA = Path(__file__).parents[1] / "game" / "data"
EXAMPLE = DATA / "examples" / "four-players.toml"  # for trying kingsolve out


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
    given = {normalize.word(key, telling): value for key, value in data.items()}.get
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
