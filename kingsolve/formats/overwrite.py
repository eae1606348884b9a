"""Which existing files an output may replace: only earlier output of the same kind, judged by content."""

import csv
import io
import json
import os
import re
import struct
from collections.abc import Callable
from typing import Any, Literal

import tomli

from kingsolve.formats.faults import fault
from kingsolve.formats.writing import FilePath, check_writable, dumps_json

OutputKind = Literal["position", "picture", "plot", "match", "bench", "value"]

_MOST_BYTES = 64 * 1024 * 1024
_PICTURE = re.compile(rb'<svg [^>]*>\s*<title>[^<]*</title>\s*<rect [^>]*>\s*<defs><path id="kingsolve-')
_MATCH_COLUMNS = (
    b"name,win_rate,low,high,mean_score,wins,elo,elo_low,elo_high,forfeits,"
    b"planning_mean,planning_worst,turn_mean,turn_worst,games"
)


def check_output(path: FilePath, kind: OutputKind, force: bool = False) -> None:
    """Raise unless the path is writable and holds nothing, or earlier output of this kind."""
    if kind in _DERIVED:
        description, recognise = _DERIVED[kind]
        check_replaceable(path, recognise, f"exists and is not {description}", force)
    else:
        check_replaceable(path, lambda content: False, "exists already", force)


def check_replaceable(path: FilePath, recognise: Callable[[bytes], bool], cause: str, force: bool) -> None:
    """``recognise`` tells whether the file's content may be replaced. It may raise ValueError for no."""
    check_writable(path)
    if force or not os.path.exists(path):
        return
    try:
        with open(path, "rb") as file:
            content = file.read(_MOST_BYTES)
        if not content or recognise(content):
            return
    except (OSError, ValueError, RecursionError, csv.Error):
        pass
    raise fault(os.fspath(path), "", f"{cause}; choose another name, or give --force to replace it")


def stored_keys(content: bytes, kind: str) -> dict[str, Any]:
    """The keys of a file in this format, or none. kingsolve writes no comments, so those were typed."""
    text = content.decode()
    if re.search(r"^\s*#", text, re.MULTILINE):
        return {}
    keys: dict[str, Any] = json.loads(text) if text.lstrip().startswith("{") else tomli.loads(text)
    return keys if keys.get("format") == f"kingsolve-{kind}/1" else {}


def _is_picture(content: bytes) -> bool:
    return bool(_PICTURE.match(content))


def _is_plot(content: bytes) -> bool:
    """A Matplotlib PNG of the benchmark's size: 1,100 pixels wide, with 132 for titles and 275 a row."""
    if not content.startswith(b"\x89PNG") or b"Software\0Matplotlib" not in content[24:200]:
        return False
    width, height = struct.unpack(">II", content[16:24])
    return width == 1100 and height % 275 in (131, 132)  # Matplotlib rounds down


def _is_match(content: bytes) -> bool:
    return content.splitlines()[0] == _MATCH_COLUMNS or bool(stored_keys(content, "match"))


def _is_bench(content: bytes) -> bool:
    if not re.match(rb"[\w,]*,kingsolve_version,", content):
        return bool(stored_keys(content, "bench"))
    rows = csv.DictReader(io.StringIO(content.decode()))
    return {row.get("format") for row in rows} == {"kingsolve-bench/1"}


def _is_value(content: bytes) -> bool:
    """Weights may be typed by hand. Those have neither the key ``fit`` nor kingsolve's layout."""
    keys = stored_keys(content, "value")
    return bool(keys) and ("fit" in keys or content.decode().splitlines() == dumps_json(keys).splitlines())


# A position is never derived: it may hold a game in progress.
_DERIVED = {
    "picture": ("a picture that kingsolve drew", _is_picture),
    "plot": ("a plot of the benchmark", _is_plot),
    "match": ("the result of a match", _is_match),
    "bench": ("the result of a benchmark", _is_bench),
    "value": ("a fitted value", _is_value),
}
