"""Writing files, whole or not at all, and laying out JSON."""

import json
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kingsolve.formats.faults import fault, reason_for

_WIDTH = 110


def write_file(data: dict[str, Any], path: str | os.PathLike[str]) -> None:
    """Write JSON or TOML, by the suffix. If writing fails, a file that was there stays as it was."""
    origin = os.fspath(path)
    suffix = Path(origin).suffix.lower()
    if suffix not in (".json", ".toml"):
        raise fault(origin, "", "the file's name must end in .json or .toml")
    try:
        text = dumps_json(data) + "\n" if suffix == ".json" else _dumps_toml(data)
    except (TypeError, ValueError) as error:
        raise fault(origin, "", f"cannot be written: {error}") from None
    write_whole(text, path)


def write_whole(content: str | bytes, path: str | os.PathLike[str]) -> None:
    """If writing fails, a file that was there stays as it was."""
    try:
        # Through a symbolic link it is the linked file that is meant.
        _replace(Path(os.path.realpath(path)), content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise fault(os.fspath(path), "", f"cannot be written: {reason_for(error)}") from None
    except ValueError as error:
        raise fault(os.fspath(path), "", f"cannot be written: {error}") from None


def dumps_json(data: Any) -> str:
    """JSON in which whatever fits on a line takes one line. It has no final newline."""
    return _lay_out(data, "", 0)


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".kingsolve-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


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
