"""JSON and TOML files, read into dicts and written from them."""

import json
import os
import stat
import tomllib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kingsolve.formats.faults import fault
from kingsolve.game.text import show

MOST_BYTES = 4 * 1024 * 1024
_WIDTH = 110


def read_file(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The table of keys in a file. Without a known suffix, a file that opens with a bracket is JSON."""
    origin = os.fspath(path)
    text = read_text(origin)
    if not text.strip():
        raise fault(origin, "", "the file is empty")
    suffix = Path(origin).suffix.lower()
    is_json = suffix == ".json" or (suffix != ".toml" and text.lstrip().startswith("{"))
    kind = "JSON" if is_json else "TOML"
    try:
        data = json.loads(text, object_pairs_hook=_table) if is_json else tomllib.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise fault(origin, where, f"not valid JSON: {error.msg.removesuffix(' at')}") from None
    except RecursionError:
        raise fault(origin, "", f"not valid {kind}: nested too deeply") from None
    except ValueError as error:
        raise fault(origin, "", f"not valid {kind}: {str(error).partition('; use sys.')[0]}") from None
    if not isinstance(data, dict):
        raise fault(origin, "", f"must hold a table of keys, not {show(data)}")
    return data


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
        raise fault(os.fspath(path), "", f"cannot be written: {_reason(error)}") from None
    except ValueError as error:
        raise fault(os.fspath(path), "", f"cannot be written: {error}") from None


def dumps_json(data: Any) -> str:
    """JSON in which whatever fits on a line takes one line. It has no final newline."""
    return _lay_out(data, "", 0)


def read_text(origin: str) -> str:
    try:
        with open(origin, "rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise fault(origin, "", f"cannot be read: {_reason(error)}") from None
    except ValueError:
        raise fault(origin, "", "is not a valid file name") from None
    if len(raw) > MOST_BYTES:
        raise fault(origin, "", f"is larger than {MOST_BYTES >> 20} MiB")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise fault(origin, f"line {line}", "not UTF-8 text; save the file as UTF-8") from None


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        first, second, *_ = (show(value) for name, value in pairs if name == key)
        raise ValueError(f"the key {show(key)} is repeated in one table, with {first} and with {second}")
    return table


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
