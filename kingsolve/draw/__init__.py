"""Pictures of a position, with or without a plan: SVG, and characters for a terminal."""

from kingsolve.draw.picture import svg
from kingsolve.draw.terminal import board_text

__all__ = ["board_text", "svg"]
