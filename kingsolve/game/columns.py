"""Rows of text lined up for a terminal."""

import unicodedata
from collections.abc import Container, Iterable, Sequence


def lined_up(rows: Iterable[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """A line for each row. ``right`` has the numbers of the columns that end flush."""
    columns = [_padded(cells, index in right) for index, cells in enumerate(zip(*rows, strict=True))]
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def _padded(cells: Sequence[str], right: bool) -> list[str]:
    widest = max(map(_width, cells))
    gaps = (" " * (widest - _width(cell)) for cell in cells)
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _width(text: str) -> int:
    """A Chinese character takes two places, and a separate accent none."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
