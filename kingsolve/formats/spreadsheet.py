"""CSV in which no name runs as a spreadsheet's formula."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from kingsolve.game.text import plain

# Where the decimal mark is a comma, a cell also starts after a semicolon. Full-width signs count too.
_FORMULA = re.compile(r'(^|;)(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def dumps_csv(rows: Sequence[Mapping[str, object]]) -> str:
    """A column for every key that any row has."""
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(key for row in rows for key in row), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _inert(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    return _FORMULA.sub(r"\1'", plain(value)) if isinstance(value, str) else value
