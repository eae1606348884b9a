"""A plot of every player's chance of winning through a game."""

from collections.abc import Sequence

from kingsolve.draw.board import BORDER, FAINT
from kingsolve.draw.canvas import Canvas, polyline
from kingsolve.draw.scene import INK, WHITE, Scene
from kingsolve.draw.svg import document
from kingsolve.game.state import State

_WIDTH, _HEIGHT = 860, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 740, 34, 236
_DASHES = (None, "8 5", "2 5", "10 4 2 4", "14 5", "4 4", "2 3")  # so that colour is not the only sign
_LINE = 22


def chances_svg(state: State, points: Sequence[tuple[int, int, Sequence[float]]]) -> str:
    """Each point has its round, the number of an entry of the game, and the chances by seat."""
    page, scene = Canvas(), Scene(state)
    step = (_RIGHT - _LEFT) / max(1, len(points) - 1)
    page.text((_LEFT, 14), "Chance of winning", 13, bold=True, left=True)
    for chance in (0, 0.5, 1):
        y = _BOTTOM + (_TOP - _BOTTOM) * chance
        page.stroke(polyline([(_LEFT, y), (_RIGHT, y)]), BORDER, 1)
        page.text((_LEFT - 22, y), f"{chance:.0%}", 11, fill=FAINT)
    for index, (round, _, _) in enumerate(points):
        if index == 0 or round != points[index - 1][0]:
            x = _LEFT + index * step
            page.stroke(polyline([(x, _TOP), (x, _BOTTOM + 6)]), BORDER, 1)
            page.text((x + 4, _BOTTOM + 16), f"Round {round}", 11, fill=FAINT, left=True)
    for seat, (player, colours) in enumerate(zip(state.players, scene.colours, strict=True)):
        colour, y = INK if colours.fill == WHITE else colours.fill, _TOP + 6 + seat * _LINE
        line = [
            (_LEFT + n * step, _BOTTOM + (_TOP - _BOTTOM) * each[2][seat]) for n, each in enumerate(points)
        ]
        key: list[tuple[float, float]] = [(_RIGHT + 12, y), (_RIGHT + 38, y)]
        for path in [line, key] if line else [key]:
            page.stroke(polyline(path), colour, 2.5, stroke_dasharray=_DASHES[seat])
        page.text((_RIGHT + 45, y), player.name, 12, left=True, room=_WIDTH - _RIGHT - 50)
    return document(page, "Chance of winning", _WIDTH, _HEIGHT)
