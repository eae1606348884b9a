"""Files that are neither JSON nor TOML."""

import os
from pathlib import Path

from kingsolve.formats.faults import fault
from kingsolve.formats.files import _reason, _replace


def write_text(text: str, path: str | os.PathLike[str]) -> None:
    """Whole or not at all."""
    try:
        _replace(Path(os.path.realpath(path)), text.encode())
    except OSError as error:
        raise fault(os.fspath(path), "", f"cannot be written: {_reason(error)}") from None
    except ValueError as error:
        raise fault(os.fspath(path), "", f"cannot be written: {error}") from None
