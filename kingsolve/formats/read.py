"""Reads JSON or TOML from a dict, a file or standard input.

A file or an engine request can name any of the user's files. Such a path is marked as a ``NamedPath``, and
errors quote its content only after its keys have shown that it has the expected format.
"""

import io
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO, NamedTuple, TypeVar

import tomli

from kingsolve.formats import normalize
from kingsolve.formats.errors import TOO_DEEP, TOO_LARGE, check_size, fault, reporting
from kingsolve.formats.normalize import lookup
from kingsolve.game import limits
from kingsolve.game.errors import BadInput
from kingsolve.game.text import LONGEST_VALUE, hint, show

DATA = Path(__file__).parents[1] / "game" / "data"
EXAMPLE = DATA / "examples" / "four-players.toml"
MAX_BYTES = 4 * 1024 * 1024
STANDARD_INPUT = "standard input"

Source = Mapping[str, Any] | str | os.PathLike[str]
Given = TypeVar("Given")

# The command's output paths, each with its option. Every read checks them, since files name other files.
_RESERVED: ContextVar[tuple[tuple[str, str], ...]] = ContextVar("reserved", default=())


_UPLOADED: ContextVar[Mapping[str, bytes] | None] = ContextVar("uploaded", default=None)


@contextmanager
def only_files(files: Mapping[str, bytes]) -> Iterator[None]:
    """In the block a path that an input names never reaches the disk: its last part picks one of these."""
    token = _UPLOADED.set(files)
    try:
        yield
    finally:
        _UPLOADED.reset(token)


def _exists(path: str) -> bool:
    return os.path.exists(path) if (files := _UPLOADED.get()) is None else _upload(files, path) is not None


def _upload(files: Mapping[str, bytes], path: str) -> bytes | None:
    name = PureWindowsPath(path).name  # it splits at either kind of slash
    return files.get(name, {key.casefold(): raw for key, raw in files.items()}.get(name.casefold()))


def reserve(path: str, option: str) -> None:
    """Mark a path as an output, so that reading it in this context is an error."""
    _RESERVED.set((*_RESERVED.get(), (path, option)))


def release(path: str) -> None:
    """Allow an output to be read, for a command that updates its input."""
    _RESERVED.set(tuple(entry for entry in _RESERVED.get() if not _is_same_file(entry[0], path)))


def check_not_reserved(path: str) -> None:
    for reserved, option in _RESERVED.get():
        if _is_same_file(reserved, path):
            raise fault(path, "", f"is an input, which {option} would replace; write to another file")


def _is_same_file(one: str, other: str) -> bool:
    with suppress(ValueError):  # no file has such a name
        with suppress(OSError):
            return os.path.samefile(one, other)
        return os.path.realpath(one) == os.path.realpath(other)
    return False


# The keys that identify a format. One may be missing, so that a typo in it still gets an exact message.
_REQUIRED = {
    "position": ("edition", "map", "round", "market", "players"),
    "edition": ("cards", "market", "upgrades", "ships"),
    "map": ("rows", "cities", "factories", "links"),
    "value": ("name", "spread", "error", "weights"),
    "board": ("grid",),
    "plan": ("turns",),
    "record": ("format", "start", "steps"),
}


class NamedPath(str):
    """A path that a file or a request gave. ``kind`` is the format that it should have."""

    kind: str


def named_path(source: Given, kind: str) -> Given | NamedPath:
    """Mark a path as that of a position, edition, map, value, board or plan. All else is unchanged."""
    name: object = source.__fspath__() if isinstance(source, os.PathLike) else source
    if not isinstance(name, str):
        return source
    path = NamedPath(name)
    path.kind = kind
    return path


def unquoted(path: NamedPath, field: str, cause: str) -> BadInput:
    """Return the error for a file that may not be quoted, naming the command that does quote it."""
    command = "check" if path.kind == "plan" else f"validate --as {path.kind}"
    return fault(str(path), field, f"{cause}; for details, run kingsolve {command} on it")


def _is_of_kind(data: Mapping[str, Any], kind: str) -> bool:
    stated = lookup(data, "format")
    kinds = (kind, "record", "game") if kind in ("position", "record") else (kind,)
    if isinstance(stated, str) and stated.strip().lower().startswith(tuple(f"kingsolve-{k}/" for k in kinds)):
        return True
    # A single key, such as "turns" in a chat log, does not identify a format, so its value is checked too.
    if kind == "plan":
        return any(lookup(turn, "card") is not None for turn in _list(data, "turns"))
    if kind == "board":
        is_text = any(isinstance(text, str) for text in (lookup(data, "grid"), *_list(data, "grid")))
        return is_text and _has_only(data, "name", "grid", "cities")
    if kind == "map" and _has_only(data, "name", "boards"):
        return any(isinstance(entry, str) or lookup(entry, "board") for entry in _list(data, "boards"))
    return sum(lookup(data, key) is None for key in _REQUIRED[kind]) <= 1


def _has_only(table: Mapping[str, Any], *keys: str) -> bool:
    return all(normalize.word(key, keys) in keys for key in table)


def _list(table: Mapping[str, Any], key: str) -> list[object]:
    return value if isinstance(value := lookup(table, key), list) else []


_OPENS_AS_JSON = re.compile(r"(?:\s++|#.*+)*+(?:\{|/[/*])")
# The next two patterns skip strings and invalid syntax, and capture the text to blank out.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|((?://|#)[^\r\n]*+|/\*.*?\*/)|/\*.*", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|[\[{{](?:\s*+,)++|,(?:\s*+,)++|(,)(?=\s*+[\]}}])", re.DOTALL)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_BARE_NAME = re.compile(r"\[*+[\w.-]*?(?:[^\W\x00-\x7f]|\w \w)[\w. -]*+[=\]]")  # a key that needs quotes
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"^[ \t\[]*+(?:{_KEY_PART}\.){{{limits.DEPTH},}}+{_KEY_PART}[=\]]", re.MULTILINE)
_TOML_TEXT = re.compile(r"^[ \t]*+[\w.-]++[ \t]*+=", re.MULTILINE)
_QUOTED = re.compile(r"""\(.*\)|(['"]).*\1""")  # a key or a character in a message of tomli


def opens_as_json(text: str) -> bool:
    return bool(_OPENS_AS_JSON.match(text))


def is_json(text: str, suffix: str) -> bool:
    return suffix == ".json" or (suffix != ".toml" and opens_as_json(text))


def table_from(text: str, origin: str, suffix: str = "") -> dict[str, Any]:
    """Parse JSON or TOML. Without a known suffix, a text that opens with a brace is JSON."""
    if not text.strip():
        raise fault(origin, "", "the file is empty")
    try:
        data = _parse_json(text, origin) if is_json(text, suffix) else _parse_toml(text, origin)
    except BadInput:
        raise
    except RecursionError:
        raise fault(origin, "", TOO_DEEP) from None
    except ValueError:  # the only other error of either parser is Python's limit on an int's digits
        raise fault(origin, "", TOO_LARGE) from None
    if isinstance(origin, NamedPath) and not (isinstance(data, dict) and _is_of_kind(data, origin.kind)):
        kind = f"{'an' if origin.kind == 'edition' else 'a'} {origin.kind}"
        raise unquoted(origin, "", f"is not {kind} file, which has: {', '.join(_REQUIRED[origin.kind])}")
    check_size(data, origin)
    if not isinstance(data, dict):
        raise fault(origin, "", f"must hold a table of keys, not {show(data)}")
    return data


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An ``object_pairs_hook`` for ``json.loads`` that raises ``BadInput`` for a repeated key."""
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            values = f"with {show(table[key])} and with {show(value)}"
            raise BadInput(f"the key {show(key)} is repeated in one table, {values}")
        table[key] = value
    return table


def _parse_json(text: str, origin: str) -> Any:
    """Parse JSON that may have comments and trailing commas."""
    decode = json.JSONDecoder(object_pairs_hook=unique_keys).decode
    try:
        with suppress(json.JSONDecodeError):
            return decode(text)
        return decode(_LAST_COMMA.sub(_blank, _COMMENT.sub(_blank, text)))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise fault(origin, where, f"not valid JSON: {error.msg.removesuffix(' at')}") from None
    except BadInput as error:
        if isinstance(origin, NamedPath):
            raise unquoted(origin, "", "a key is repeated in one table") from None
        raise fault(origin, "", str(error)) from None


def _blank(match: re.Match[str]) -> str:
    """Replace the captured text with spaces, so that errors keep their line and column."""
    return match[1].encode("ascii", "replace").translate(_BLANKS).decode() if match[1] else match[0]


def _parse_toml(text: str, origin: str) -> dict[str, Any]:
    """Parse with tomli: tomllib reads TOML 1.1 only from Python 3.15."""
    if len(text.encode(errors="replace")) > limits.TOML_BYTES:
        cause = f"is larger than {limits.TOML_BYTES >> 20} MiB, which is the most for TOML; use JSON"
        raise fault(origin, "", cause)
    if _DEEP_KEY.search(text):  # tomli's time and memory are quadratic in the parts of a dotted key
        raise fault(origin, "", TOO_DEEP)
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise _toml_fault(error, origin) from None


def _toml_fault(error: tomli.TOMLDecodeError, origin: str) -> BadInput:
    """Add the offending line where it may be quoted, since tomli seldom names the key."""
    where = f"line {error.lineno}, column {error.colno}"
    cause = error.msg.replace("Cannot overwrite a value", "a key is repeated")
    line = error.doc.split("\n")[error.lineno - 1].strip()
    needs_quotes = _BARE_NAME.match(line[:LONGEST_VALUE])
    advice = "; put quotes around a name that has spaces or accents" if needs_quotes else ""
    if isinstance(origin, NamedPath):
        cause = cause if cause.startswith(("Expected", "Unescaped")) else _QUOTED.sub("...", cause)
        return unquoted(origin, where, f"not valid TOML: {cause}{advice}")
    return fault(origin, where, f"not valid TOML: {cause}, in {show(line)}{advice}")


def read_file(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Parse a JSON or TOML file."""
    origin = os.fspath(path)
    return table_from(read_text(origin), origin, Path(origin).suffix.lower())


def read_text(origin: str) -> str:
    if isinstance(origin, NamedPath) and (files := _UPLOADED.get()) is not None:
        if (content := _upload(files, origin)) is None:
            raise fault(origin, "", "was not opened along with the file that names it")
        return decode(io.BytesIO(content), origin)
    check_not_reserved(origin)
    with reporting(origin, "read"), open(origin, "rb") as file:
        return decode(file, origin)


def read_standard_input() -> str:
    if sys.stdin is None:
        raise fault(STANDARD_INPUT, "", "is closed")
    with reporting(STANDARD_INPUT, "read"):
        return decode(sys.stdin.buffer, STANDARD_INPUT)


def decode(stream: BinaryIO, origin: str) -> str:
    raw = stream.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise fault(origin, "", f"is larger than {MAX_BYTES >> 20} MiB")
    try:
        return raw.decode(json.detect_encoding(raw)).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise fault(origin, f"line {line}", "not UTF-8 text; save the file as UTF-8") from None


class Opened(NamedTuple):
    data: dict[str, Any]
    origin: str  # its name in messages
    folder: Path | None  # the base of its relative paths; None is the working folder


class Embedded(dict[str, Any]):
    """A table that has been read already. Its paths start from the folder of the file that it came from."""

    def __init__(self, data: Mapping[str, Any], origin: str, folder: Path | None) -> None:
        super().__init__(data)
        self.origin, self.folder = origin, folder


MOMENT = "@"  # the key under which open_source gives the round and turn of a path such as game.json@3.2
_AT_A_MOMENT = re.compile(r"([^@].*?)@([0-9]{1,3})(?:\.([0-9]{1,3}))?")


def open_source(source: object, origin: str, folder: Path | None = None) -> Opened:
    """Return the keys of a dict or a file. ``origin`` is what messages call a dict."""
    if isinstance(source, Embedded):
        return Opened(dict(source), source.origin, source.folder)
    if isinstance(source, Mapping):
        check_size(source, origin)
        return Opened(dict(source), origin, folder)
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    if not name or not isinstance(name, str):
        raise fault(origin, "", f"must be a table of keys or a file's path, not {show(source)}")
    path = os.path.join(folder or "", name)
    if not _exists(path) and (at := _AT_A_MOMENT.fullmatch(name)):
        file = named_path(at[1], source.kind) if isinstance(source, NamedPath) else at[1]
        refuse_stream(file, origin, folder)
        opened = open_source(file, origin, folder)
        return opened._replace(data=opened.data | {MOMENT: [int(n) for n in at.groups()[1:] if n]})
    if not _exists(path):
        _refuse_text(source, origin)
    is_named = isinstance(source, NamedPath) or _UPLOADED.get() is not None
    data = read_file(named_path(path, getattr(source, "kind", "position")) if is_named else path)
    return Opened(data, str(path), Path(path).parent)


def _refuse_text(source: object, origin: str) -> None:
    """Raise a helpful error if a file's content was passed in place of its path."""
    if not isinstance(source, str) or ("\n" not in source and source.lower().endswith((".json", ".toml"))):
        return
    if opens_as_json(source) or _TOML_TEXT.search(source):
        language, reader = ("JSON", "json") if opens_as_json(source) else ("TOML", "tomllib")
        cause = f"this is {language} text; pass a file's path, or the dict from {reader}.loads(text)"
        raise fault(origin, "", cause)


def refuse_stream(source: object, origin: str, folder: Path | None = None) -> None:
    """Refuse a pipe or a device that a file or a request names, since reading it could block."""
    path = os.path.join(folder or "", source) if isinstance(source, str) else ""
    if _UPLOADED.get() is None and os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        raise fault(origin, "", f"{show(source)} is a pipe or a device, and must be a plain file")


def check_path(name: str, path: object) -> None:
    if not isinstance(path, str | os.PathLike):
        raise fault("", name, f"must be a path, not {show(path)}")


@cache
def bundled_names(kind: str) -> tuple[str, ...]:
    """The names of the bundled files of one kind: edition, map, board or value."""
    return tuple(sorted(path.stem for path in (DATA / f"{kind}s").iterdir()))


def open_part(source: object, origin: str, folder: Path | None, kind: str, *more_names: str) -> Opened:
    """Open an edition, a map or a value that is not bundled. Its path always counts as a ``NamedPath``."""
    if isinstance(source, str) and not _exists(path := os.path.join(folder or "", source)):
        _refuse_text(source, origin)
        where = f" (looked for {path})" if path != source else ""
        where = where if _UPLOADED.get() is None else " that was opened along with it"
        advice = hint(source, (*more_names, *bundled_names(kind)))
        raise fault(origin, "", f"{show(source)} is neither a bundled {kind} nor a file{where}{advice}")
    return open_source(named_path(source, kind), origin, folder)


# The keys that suggest each kind of file, for a file that states no format.
_TYPICAL_KEYS = {
    "position": ("players", "round", "edition", "map"),
    "edition": ("cards", "ships", "upgrades"),
    "map": ("rows", "links", "boards"),
    "board": ("grid",),
    "plan": ("turns",),
}
_KINDS = (*_TYPICAL_KEYS, "puzzle", "record", "game", "value", "bench", "match")


def kind_of(data: Mapping[str, Any]) -> str | None:
    """Return the kind of file that the data states, or that its keys suggest, or None."""
    stated = lookup(data, "format")
    kind = stated.strip().lower().removeprefix("kingsolve-").split("/")[0] if isinstance(stated, str) else ""
    if kind not in _KINDS:
        hits = {k: sum(lookup(data, key) is not None for key in keys) for k, keys in _TYPICAL_KEYS.items()}
        kind = "plan" if hits["plan"] else max(hits, key=hits.__getitem__)
        if not hits[kind]:
            return None
    return "puzzle" if kind == "position" and lookup(data, "puzzle") is not None else kind
