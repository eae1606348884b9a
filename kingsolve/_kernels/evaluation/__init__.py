"""The evaluation of a position."""
