"""Writing files, whole or not at all, and laying out JSON."""

import errno
import json
import os
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kingsolve.formats.faults import fault, reason_for
from kingsolve.game.errors import BadInput

FilePath = str | os.PathLike[str]

_WIDTH = 110


def write_file(data: dict[str, Any], path: FilePath) -> None:
    """Write JSON or TOML, by the suffix. If writing fails, a file that was there stays as it was."""
    write_whole(text_for(data, path), path)


def text_for(data: dict[str, Any], path: FilePath) -> str:
    origin = os.fspath(path)
    suffix = Path(origin).suffix.lower()
    if suffix not in (".json", ".toml"):
        raise fault(origin, "", "the file's name must end in .json or .toml")
    try:
        return dumps_json(data) + "\n" if suffix == ".json" else _dumps_toml(data)
    except (TypeError, ValueError) as error:
        raise fault(origin, "", f"cannot be written: {error}") from None


def write_whole(content: str | bytes, path: FilePath) -> None:
    """If writing fails, a file that was there stays as it was."""
    with drafted(content, path):
        pass


@contextmanager
def drafted(content: str | bytes, path: FilePath) -> Iterator[None]:
    """The content is on the disk before the block runs, and takes the file's place if that ends well."""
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


def write_spare(data: dict[str, Any], name: str) -> str | None:
    """For work that its own place refuses: its path in a new temporary folder, or None if that fails too."""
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
    """Raise now what writing would raise after the work, as far as that can be known."""
    with reporting(path):
        tempfile.TemporaryFile(dir=_target(path)[0].parent).close()


def make_folder(folder: FilePath) -> None:
    """A folder that takes new files."""
    with reporting(folder, "made a folder"):
        os.makedirs(folder, exist_ok=True)
    with reporting(folder):
        tempfile.TemporaryFile(dir=folder).close()


@contextmanager
def reporting(path: FilePath, verb: str = "written") -> Iterator[None]:
    """What the system refuses becomes a fault of this file."""
    try:
        yield
    except BadInput:
        raise
    except (OSError, ValueError) as error:
        reason = reason_for(error) if isinstance(error, OSError) else error
        raise fault(os.fspath(path), "", f"cannot be {verb}: {reason}") from None


def dumps_json(data: Any) -> str:
    """JSON in which whatever fits on a line takes one line. It has no final newline."""
    return _lay_out(data, "", 0)


def _target(path: FilePath) -> tuple[Path, int | None]:
    """The file that is meant, through any symbolic link, and its permissions if it exists."""
    target = Path(os.path.realpath(path))
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        return target, None
    # Renaming asks only the folder, and would do away with a pipe, a device or a protected file.
    if stat.S_ISDIR(mode):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not stat.S_ISREG(mode):
        raise OSError("it is not a plain file")
    if not os.access(path, os.W_OK):
        raise OSError("the file is read-only")
    return target, stat.S_IMODE(mode)


def _dumps_toml(data: dict[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps(data)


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
        parts = _filled(parts, _WIDTH - len(inner))
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{brackets[1]}"


def _filled(parts: list[str], width: int) -> list[str]:
    lines = parts[:1]
    for part in parts[1:]:
        if len(lines[-1]) + len(part) + 2 < width:
            lines[-1] += ", " + part
        else:
            lines.append(part)
    return lines
