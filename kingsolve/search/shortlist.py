"""What the kernels tell CP-SAT about the geometry of a round."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shortlist:
    """For each of the four turns, the hexes that a plan may use.

    ``stops`` are where it may transfer or steal. ``places`` are where any flight or adjustment may
    end, stops included; None allows every hex.
    """

    stops: tuple[frozenset[str], ...]
    places: tuple[frozenset[str], ...] | None = None
