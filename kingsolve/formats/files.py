"""Reading a file, or standard input, as text or as a table of keys."""

import json
import os
import sys
from pathlib import Path
from typing import Any, BinaryIO

from kingsolve.formats.faults import fault, reason_for
from kingsolve.formats.parsing import table_from
from kingsolve.formats.reserved import check_not_reserved
from kingsolve.game.errors import BadInput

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
