"""The teams' special cards in words. What they do is in the kernels."""

from typing import NamedTuple


class Special(NamedTuple):
    effect: str
    speed: str | None = None  # where one number does not say it


SPECIALS = {
    "imperial": Special("speed 0, the transfer, then two actions"),
    "da-vinci": Special("speed 7 without turning", "7 straight"),
    "sphinx": Special("speed 2, and one shipment that does not use the action"),
    "rose-throne": Special("two flights of speed 2, each with its transfer, then one action", "2 and 2"),
    "ace": Special("any speed from 0 to 3", "0 to 3"),
    "sky-castle": Special("speed 6"),
    "godfather": Special("any speed from 0 to 2, and may steal a good from a rival where it ends", "0 to 2"),
}
