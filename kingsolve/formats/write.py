"""Writes files atomically, and decides which existing files an output may replace."""

import csv
import errno
import io
import json
import os
import re
import stat
import struct
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import tomli
import tomli_w

from kingsolve.formats.errors import fault, reporting
from kingsolve.game.errors import BadInput
from kingsolve.game.text import plain

FilePath = str | os.PathLike[str]

PLOT_MAKER = "kingsolve plot"

_WIDTH = 110


def write_file(data: dict[str, Any], path: FilePath) -> None:
    """Write JSON or TOML, by the suffix, atomically."""
    write_atomic(text_for(data, path), path)


def text_for(data: dict[str, Any], path: FilePath) -> str:
    origin = os.fspath(path)
    suffix = Path(origin).suffix.lower()
    if suffix not in (".json", ".toml"):
        raise fault(origin, "", "the file's name must end in .json or .toml")
    try:
        return dumps_json(data) + "\n" if suffix == ".json" else tomli_w.dumps(data)
    except (TypeError, ValueError) as error:
        raise fault(origin, "", f"cannot be written: {error}") from None


def write_atomic(content: str | bytes, path: FilePath) -> None:
    """Write atomically: if writing fails, an existing file is unchanged."""
    with staged_write(content, path):
        pass


@contextmanager
def staged_write(content: str | bytes, path: FilePath) -> Iterator[None]:
    """Write a temporary file before the block runs, and rename it to ``path`` if the block succeeds."""
    with reporting(path):
        target, mode = _target(path)
        draft = target.with_name(f".kingsolve-{os.urandom(6).hex()}.tmp")
    try:
        with reporting(path), open(draft, "xb") as file:
            if mode is not None:
                draft.chmod(mode)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        yield
        with reporting(path):
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_fallback(data: dict[str, Any], name: str) -> str | None:
    """Save to a new temporary folder, after a failed write. Return the path, or None if this fails too."""
    with suppress(OSError):
        folder = tempfile.mkdtemp(prefix="kingsolve-")
        try:
            write_file(data, path := os.path.join(folder, name))
        except BadInput:
            os.rmdir(folder)
        else:
            return path
    return None


def check_writable(path: FilePath) -> None:
    """Raise now, before a long computation, the error that writing would raise after it."""
    with reporting(path):
        tempfile.TemporaryFile(dir=_target(path)[0].parent).close()


def make_folder(folder: FilePath) -> None:
    """Create the folder if needed, and check that it is writable."""
    with reporting(folder, "made a folder"):
        os.makedirs(folder, exist_ok=True)
    with reporting(folder):
        tempfile.TemporaryFile(dir=folder).close()


def dumps_json(data: Any) -> str:
    """Return indented JSON in which any value that fits takes one line. It has no final newline."""
    return _lay_out(data, "", 0)


def _target(path: FilePath) -> tuple[Path, int | None]:
    """Return the path with symbolic links resolved, and the file's permissions if it exists."""
    target = Path(os.path.realpath(path))
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        return target, None
    # A rename checks only the folder's permissions, so it would replace a pipe, a device or a read-only file.
    if stat.S_ISDIR(mode):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not stat.S_ISREG(mode):
        raise OSError("it is not a plain file")
    if not os.access(path, os.W_OK):
        raise OSError("the file is read-only")
    return target, stat.S_IMODE(mode)


def _lay_out(value: Any, indent: str, taken: int) -> str:
    line = json.dumps(value)
    if taken + len(line) < _WIDTH or not value or not isinstance(value, Mapping | list | tuple):
        return line
    inner = indent + "  "
    if isinstance(value, Mapping):
        brackets, items = "{}", [(f"{json.dumps(str(key))}: ", item) for key, item in value.items()]
    else:
        brackets, items = "[]", [("", item) for item in value]
    parts = [key + _lay_out(item, inner, len(inner + key)) for key, item in items]
    if not any(isinstance(item, Mapping) for _, item in items) and not any("\n" in part for part in parts):
        parts = _wrap(parts, _WIDTH - len(inner))
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{brackets[1]}"


def _wrap(parts: list[str], width: int) -> list[str]:
    lines = parts[:1]
    for part in parts[1:]:
        if len(lines[-1]) + len(part) + 2 < width:
            lines[-1] += ", " + part
        else:
            lines.append(part)
    return lines


OutputKind = Literal["position", "picture", "plot", "match", "bench", "value", "review"]

REVIEW_START = '<!doctype html>\n<html lang="en">\n<meta name="generator" content="kingsolve review">'

_MAX_BYTES = 64 * 1024 * 1024
_PICTURE = re.compile(rb'<svg [^>]*>\s*<title>[^<]*</title>\s*<rect [^>]*>\s*<defs><path id="kingsolve-')
_MATCH_COLUMNS = (
    b"name,win_rate,low,high,mean_score,wins,elo,elo_low,elo_high,forfeits,"
    b"planning_mean,planning_worst,turn_mean,turn_worst,games"
)


def check_output(path: FilePath, kind: OutputKind, force: bool = False) -> None:
    """Raise unless the path is writable and holds nothing, or earlier output of this kind."""
    if kind in _REPLACEABLE:
        description, recognise = _REPLACEABLE[kind]
        check_replaceable(path, recognise, f"exists and is not {description}", force)
    else:
        check_replaceable(path, lambda content: False, "exists already", force)


def check_replaceable(path: FilePath, recognise: Callable[[bytes], object], cause: str, force: bool) -> None:
    """``recognise`` tells whether the file's content may be replaced. It may raise ValueError for no."""
    check_writable(path)
    if force or not os.path.exists(path):
        return
    try:
        with open(path, "rb") as file:
            content = file.read(_MAX_BYTES)
        if not content or recognise(content):
            return
    except (OSError, ValueError, RecursionError, csv.Error):
        pass
    raise fault(os.fspath(path), "", f"{cause}; choose another name, or give --force to replace it")


def stored_keys(content: bytes, kind: str) -> dict[str, Any]:
    """Return the keys of a file that kingsolve wrote in this format, or {}. A comment shows a user's edit."""
    text = content.decode()
    if re.search(r"^\s*#", text, re.MULTILINE):
        return {}
    keys: dict[str, Any] = json.loads(text) if text.lstrip().startswith("{") else tomli.loads(text)
    return keys if keys.get("format") == f"kingsolve-{kind}/1" else {}


def _is_plot(content: bytes) -> bool:
    """It names its maker. One of 0.1.0 is a PNG 1,100 pixels wide, with 132 for titles and 275 a row."""
    if re.search(rb"(Software\0|/Creator \(|<dc:title>)" + PLOT_MAKER.encode(), content):
        return content.startswith((b"\x89PNG", b"%PDF", b"<?xml"))
    if not content.startswith(b"\x89PNG") or b"Software\0Matplotlib" not in content[24:200]:
        return False
    width, height = struct.unpack(">II", content[16:24])
    return width == 1100 and height % 275 in (131, 132)  # Matplotlib rounds down


def _is_match(content: bytes) -> bool:
    return content.startswith(_MATCH_COLUMNS) or bool(stored_keys(content, "match"))


def _is_bench(content: bytes) -> bool:
    if not re.match(rb"[\w,]*,kingsolve_version,", content):
        return bool(stored_keys(content, "bench"))
    rows = csv.DictReader(io.StringIO(content.decode()))
    return {row.get("format") for row in rows} == {"kingsolve-bench/1"}


def _is_value(content: bytes) -> bool:
    """Weights may be typed by hand. Those have neither the key ``fit`` nor kingsolve's layout."""
    keys = stored_keys(content, "value")
    return bool(keys) and ("fit" in keys or content.decode().splitlines() == dumps_json(keys).splitlines())


# A position is never replaced without --force: it may hold a game in progress.
_REPLACEABLE: dict[OutputKind, tuple[str, Callable[[bytes], object]]] = {
    "picture": ("a picture that kingsolve drew", _PICTURE.match),
    "plot": ("a plot of the benchmark", _is_plot),
    "match": ("the result of a match", _is_match),
    "bench": ("the result of a benchmark", _is_bench),
    "value": ("a fitted value", _is_value),
    "review": ("the page of a review", lambda content: content.startswith(REVIEW_START.encode())),
}


# A cell that a spreadsheet would run as a formula.
# Where the decimal mark is a comma, a cell also starts after a semicolon. Full-width signs count too.
_FORMULA = re.compile(r'(^|;)(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def dumps_csv(rows: Sequence[Mapping[str, object]]) -> str:
    """Return CSV with a column for every key that any row has."""
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(key for row in rows for key in row), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _escape_formula(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _escape_formula(value: object) -> object:
    return _FORMULA.sub(r"\1'", plain(value)) if isinstance(value, str) else value
