"""Escapes, shortens and aligns users' text and values for messages and terminals."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from difflib import get_close_matches

# Control characters, line breaks, the overrides of writing direction, and halves of surrogate pairs.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

LONGEST_VALUE = 80
LONGEST_LINE = 2000
_MOST_CHOICES = 14
_COMPARED = 32  # characters of a misspelt name; difflib's time is cubic


def plain(text: str) -> str:
    """The text with control characters spelled out, so that a name cannot send an escape code."""
    if text.isprintable():
        return text
    return text.translate(
        {ord(c): c.encode("unicode_escape").decode() for c in set(text) if not c.isprintable()}
    )


def readable(message: str) -> str:
    """Escape each line and cut a long one in the middle: its start names the place, and its end the cause."""
    half = LONGEST_LINE // 2 - 2

    def cut(line: str) -> str:
        return line if len(line) <= LONGEST_LINE else f"{line[:half]}...{line[-half:]}"

    return "\n".join(cut(plain(cut(line))) for line in message.split("\n"))


def show(value: object) -> str:
    """A user's value for a message: short, escaped, and with JSON's null, true and false."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, Mapping):
        return "a table"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number this large"
    text = plain(repr(value))
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "..."


def trimmed(name: str) -> str:
    """The name with single spaces and in NFC, so that names that look alike compare equal."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def nearest(name: object, choices: Iterable[str]) -> str | None:
    starts = {str(choice).casefold()[:_COMPARED]: choice for choice in choices}
    near = get_close_matches(name[:_COMPARED].casefold(), starts, 1) if isinstance(name, str) else []
    return starts[near[0]] if near else None


def hint(name: object, choices: Iterable[str]) -> str:
    """The nearest valid name, or else all of them if they are few; ready to end a sentence."""
    listed = list(dict.fromkeys(choices))
    if (near := nearest(name, listed)) is not None:
        return f"; did you mean {show(near)}?"
    return f"; choose from {', '.join(map(str, listed))}" if 0 < len(listed) <= _MOST_CHOICES else ""


def unknown(name: object, what: str, choices: Iterable[str]) -> str:
    """The cause for a name that is not among the choices; ``what`` is like "a good"."""
    return f"{show(name)} is not {what}{hint(name, choices)}"


def align_columns(rows: Iterable[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """The rows as lines with aligned columns. ``right`` has the indices of the right-aligned ones."""
    columns = [_padded(cells, index in right) for index, cells in enumerate(zip(*rows, strict=True))]
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def _padded(cells: Sequence[str], right: bool) -> list[str]:
    widest = max(map(_width, cells))
    gaps = (" " * (widest - _width(cell)) for cell in cells)
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _width(text: str) -> int:
    """The width in terminal cells: 2 for a wide character, and 0 for a combining one."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
