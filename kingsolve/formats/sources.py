"""Where an input comes from: a dict, or a file."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kingsolve.formats.faults import check_extent, fault
from kingsolve.formats.files import STANDARD_INPUT, read_file
from kingsolve.formats.named import NamedPath, named_path
from kingsolve.formats.parsing import opens_as_json
from kingsolve.game.text import hint, show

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
