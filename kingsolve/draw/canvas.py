"""SVG primitives. Text is measured, so that it can be wrapped or shrunk to fit its box."""

import math
from collections.abc import Iterable
from html import escape

from kingsolve.draw.scene import GOOD_COLOURS, INK, WHITE, Colours
from kingsolve.game.text import plain

Point = tuple[float, float]

# The viewer picks the font. Widths are in ems for these two, the widest in common use.
FONT = "DejaVu Sans,Verdana,sans-serif"
_EMS = {
    letter: width
    for letters, width in (
        ("ijlIJ.,' ", 0.32),
        ("ftr()[]-/\\:;|!", 0.41),
        ("csz?", 0.55),
        ("abdeghknopquvxy0123456789$EFLPSTY", 0.64),
        ("ABCKRVXZ", 0.7),
        ("DGHNOQUw", 0.81),
    )
    for letter in letters
}

# Each fills a box of 20 by 20 around the origin: a flask, an apple, a gem, a cog and a shirt.
_COG = "".join(
    f"{'L' if tooth or corner else 'M'}{radius * math.cos(angle):.1f} {radius * math.sin(angle):.1f}"
    for tooth in range(8)
    for corner, (radius, turn) in enumerate(((7, -0.3), (10, -0.18), (10, 0.18), (7, 0.3)))
    for angle in [(tooth + turn) * math.pi / 4]
)
_SHAPES = {
    "chemicals": "M-4-10h8v2h-1.3v5.5L9 7.5Q10 10 7 10H-7Q-10 10-9 7.5L-2.7-2.5V-8H-4z",
    "food": "M0-4C6-8 10-3 9 2S3 11 0 9C-3 11-8 7-9 2S-6-8 0-4zM0-5Q0-10 5-10Q5-6 0-5z",
    "luxuries": "M-5-8H5L10-2 0 10-10-2z",
    "machinery": _COG + "zM3 0A3 3 0 1 0-3 0A3 3 0 1 0 3 0z",
    "textiles": "M-3.5-9Q0-5 3.5-9L10-5.5 8 0 5.5-1V9H-5.5V-1L-8 0-10-5.5z",
}
_DEPOT = "M0-11L11-3V10H-11V-3z"
_AIRSHIP = "M15 0C15-9-4-9-10-3L-15-7-13 0-15 7-10 3C-4 9 15 9 15 0z"


def text_width(text: str, size: float, bold: bool = False) -> float:
    ems = sum(_EMS.get(letter, 1.0 if letter.isascii() else 1.15) for letter in plain(text))
    return ems * size * (1.16 if bold else 1)


def wrap(text: str, size: float, room: float, bold: bool = False) -> list[str]:
    """Break text into lines at most ``room`` wide. A word is split only if it is longer than a line."""
    lines = [""]
    for word in plain(text).split():
        if lines[-1] and text_width(f"{lines[-1]} {word}", size, bold) > room:
            lines.append("")
        for letter in " " * bool(lines[-1]) + word:
            if text_width(lines[-1] + letter, size, bold) > room:
                lines.append("")
            lines[-1] += letter
    return lines


def number(value: float) -> str:
    return f"{round(value, 1) + 0.0:g}"


def polyline(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{number(x)} {number(y)}" for x, y in points)


class Canvas:
    def __init__(self) -> None:
        self.parts: list[str] = []

    def add(self, tag: str, content: str = "", **keys: str | float | None) -> None:
        """Append an element. Only ``content`` is escaped, so attribute values must never be users' text."""
        written = "".join(
            f' {key.replace("_", "-")}="{value if isinstance(value, str) else number(value)}"'
            for key, value in keys.items()
            if value is not None
        )
        end = f">{escape(plain(content), quote=False)}</{tag}>" if content else "/>"
        self.parts.append(f"<{tag}{written}{end}")

    def text(
        self,
        at: Point,
        text: str,
        size: float,
        *,
        fill: str = INK,
        bold: bool = False,
        left: bool = False,
        room: float = math.inf,
    ) -> None:
        """Draw text centred on a point, or starting at it if ``left``, shrunk to be at most ``room`` wide."""
        if not text.strip():
            return
        size = min(size, math.floor(min(size, room / text_width(text, 1, bold)) * 10) / 10)
        self.add(
            "text",
            text,
            x=at[0],
            y=at[1] + 0.36 * size,
            font_size=size,
            fill=None if fill == INK else fill,
            font_weight="bold" if bold else None,
            text_anchor="start" if left else None,
        )

    def box(self, at: Point, width: float, height: float, **keys: str | float | None) -> None:
        self.add("rect", "", x=at[0] - width / 2, y=at[1] - height / 2, width=width, height=height, **keys)

    def stroke(self, path: str, colour: str, width: float, **keys: str | float | None) -> None:
        self.add("path", "", d=path, fill="none", stroke=colour, stroke_width=width, **keys)

    def good(self, at: Point, good: str, size: float, fill: str | None = None) -> None:
        colour = fill or GOOD_COLOURS[good].fill
        self.add("use", href=f"#kingsolve-{good}", transform=_transform(at, size / 20), fill=colour)

    def depot(
        self, at: Point, colours: Colours, letter: str, size: float = 22, planned: bool = False
    ) -> None:
        stroke = colours.fill if planned and colours.second == WHITE else INK
        fill, ink, width, dashes = (
            (WHITE, INK, 2, "3 2.5") if planned else (colours.fill, colours.second, 1, None)
        )
        border: dict[str, str | float | None] = {
            "stroke": stroke,
            "stroke_width": width,
            "stroke_dasharray": dashes,
        }
        self.add("path", "", d=_DEPOT, transform=_transform(at, size / 22), fill=fill, **border)
        self.text((at[0], at[1] + size / 11), letter, size / 2, fill=ink, bold=True)

    def airship(self, at: Point, colours: Colours, letter: str, length: float = 30) -> None:
        self.add("path", d=_AIRSHIP, transform=_transform(at, length / 30), fill=colours.fill, stroke=INK)
        self.text((at[0] + length / 10, at[1]), letter, length * 0.32, fill=colours.second, bold=True)

    def badge(self, at: Point, text: str, fill: str, size: float = 16, square: bool = False) -> None:
        self.box(at, size, size, rx=size / (6 if square else 2), fill=fill, stroke=WHITE)
        self.text(at, text, size * 0.7, fill=WHITE, bold=True, room=size - 2)

    def place(self, other: "Canvas", at: Point, scale: float = 1) -> None:
        self.parts += [f'<g transform="{_transform(at, scale)}">', *other.parts, "</g>"]


def _transform(at: Point, scale: float) -> str:
    return f"translate({number(at[0])} {number(at[1])})" + f" scale({scale:.2g})" * (scale != 1)


def symbols() -> str:
    paths = (f'<path id="kingsolve-{good}" fill-rule="evenodd" d="{d}"/>' for good, d in _SHAPES.items())
    return f"<defs>{''.join(paths)}</defs>"
