"""A whole step of the game: a card laid, a flight, a transfer, an action, or an outcome of chance."""

from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True, repr=False)
class Step:
    """The fields are the keys of the plan format, with ``source`` for ``from``. Unused ones are None."""

    do: str
    card: str | None = None
    what: str | None = None
    rival: int | None = None
    source: str | None = None
    cities: tuple[str, str] | None = None
    hexes: tuple[str, ...] | None = None
    at: str | None = None
    good: str | None = None
    count: int | None = None
    into: str | None = None
    jettison: tuple[tuple[str, int], ...] | None = None  # in the order of the goods
    via: tuple[str, ...] | None = None
    to: str | None = None
    path: tuple[str, ...] | None = None
    disguise: str | None = None
    withhold: bool | None = None
    new_demand: str | None = None
    wager: int | None = None
    seat: int | None = None
    team: str | None = None
    character: str | None = None
    won: bool | None = None

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for name in _FIELDS:
            value = getattr(self, name)
            if value is None:
                continue
            if isinstance(value, tuple):
                value = dict(value) if name == "jettison" else list(value)
            data["from" if name == "source" else name] = value
        return data


_FIELDS = tuple(field.name for field in fields(Step))
