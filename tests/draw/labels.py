"""Where an SVG's labels lie, measured in the real font and not by the package's own estimate."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import matplotlib
from matplotlib.ft2font import FT2Font

SVG = "{http://www.w3.org/2000/svg}"


class Label(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


@cache
def _font(bold):
    font = FT2Font(str(Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' * bold}.ttf")))
    font.set_size(100, 72)
    return font


@cache
def _glyph(letter, bold):
    """The advance, and the ink above and below the baseline, in ems."""
    if not _font(bold).get_char_index(ord(letter)):
        return 1, 0.85, 0.15
    glyph = _font(bold).load_char(ord(letter))
    return glyph.linearHoriAdvance / 65536 / 100, glyph.bbox[3] / 6400, -glyph.bbox[1] / 6400


def _moved(element):
    return [*map(float, re.findall(r"-?[\d.]+", element.get("transform"))), 1][:3]


def labels(element):
    """Every text, and every good's symbol as a label such as ``<food>``."""
    for child in element:
        if child.tag == SVG + "g":
            x, y, scale = _moved(child)
            for text, *edges in labels(child):
                yield Label(text, *(at + scale * edge for at, edge in zip((x, y, x, y), edges, strict=True)))
        elif child.tag == SVG + "use":
            at, line, scale = _moved(child)
            half = 10 * scale
            yield Label(
                f"<{child.get('href').split('-')[1]}>", at - half, line - half, at + half, line + half
            )
        elif child.tag == SVG + "text":
            size, bold = float(child.get("font-size")), child.get("font-weight") == "bold"
            advances, above, below = zip(*(_glyph(letter, bold) for letter in child.text), strict=True)
            width, line = size * sum(advances), float(child.get("y"))
            left = float(child.get("x")) - (0 if child.get("text-anchor") == "start" else width / 2)
            yield Label(child.text, left, line - size * max(above), left + width, line + size * max(below))


def texts(picture):
    return [label.text for label in labels(ElementTree.fromstring(picture))]


def faults(picture):
    """The labels that leave the picture or their card, and the pairs that overlap."""
    root = ElementTree.fromstring(picture)
    found = []
    for frame, content in [(root, root), *pairwise(root)]:
        if frame is root or (frame.tag, content.tag) == (SVG + "rect", SVG + "g"):
            width, height = float(frame.get("width")), float(frame.get("height"))
            found += [
                label
                for label in labels(content)
                if min(label.left, label.top) < 0 or label.right > width or label.bottom > height
            ]
    ordered = sorted(labels(root), key=lambda label: label.top)
    for index, one in enumerate(ordered):
        for other in ordered[index + 1 :]:
            if other.top >= one.bottom:
                break
            if one.left < other.right and other.left < one.right:
                found.append((one, other))
    return found
