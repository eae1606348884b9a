"""A plot of every player's chance of winning through a game."""

from collections.abc import Sequence

from kingsolve.draw.board import BORDER, FAINT
from kingsolve.draw.canvas import Canvas, polyline
from kingsolve.draw.scene import INK, WHITE, seat_colours
from kingsolve.draw.svg import document
from kingsolve.game.state import State

_WIDTH, _HEIGHT, _KEY_WIDTH = 860, 270, 120
_LEFT, _TOP, _BOTTOM = 52, 34, 236
_DASHES = (None, "8 5", "2 5", "10 4 2 4", "14 5", "4 4", "2 3")  # so that colour is not the only sign
_LINE = 22


def point_xs(count: int, width: int) -> list[float]:
    """Where so many points lie across a plot, in pixels."""
    return [_LEFT + index * (width - _KEY_WIDTH - _LEFT) / max(1, count - 1) for index in range(count)]


def chances_svg(state: State, points: Sequence[tuple[int, Sequence[float]]], width: int = _WIDTH) -> str:
    """Each point has its round, and the chances by seat."""
    page, xs, right = Canvas(), point_xs(len(points), width), width - _KEY_WIDTH
    page.text((_LEFT, 14), "Chance of winning", 13, bold=True, left=True)
    for chance in (0, 0.5, 1):
        y = _BOTTOM + (_TOP - _BOTTOM) * chance
        page.stroke(polyline([(_LEFT, y), (right, y)]), BORDER, 1)
        page.text((_LEFT - 22, y), f"{chance:.0%}", 11, fill=FAINT)
    for index, (x, (round, _)) in enumerate(zip(xs, points, strict=True)):
        if index == 0 or round != points[index - 1][0]:
            page.stroke(polyline([(x, _TOP), (x, _BOTTOM + 6)]), BORDER, 1)
            page.text((x + 4, _BOTTOM + 16), f"Round {round}", 11, fill=FAINT, left=True)
    for seat, (player, colours) in enumerate(zip(state.players, seat_colours(state.players), strict=True)):
        colour, y = INK if colours.fill == WHITE else colours.fill, _TOP + 6 + seat * _LINE
        line = [(x, _BOTTOM + (_TOP - _BOTTOM) * each[1][seat]) for x, each in zip(xs, points, strict=True)]
        key: list[tuple[float, float]] = [(right + 12, y), (right + 38, y)]
        for path in [line, key] if line else [key]:
            page.stroke(polyline(path), colour, 2.5, stroke_dasharray=_DASHES[seat])
        page.text((right + 45, y), player.name, 12, left=True, room=_KEY_WIDTH - 50)
    return document(page, "Chance of winning", width, _HEIGHT)
