"""A whole step of the game: a card laid, a flight, a transfer, an action, or an outcome of chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kingsolve.game.arguments import as_int
from kingsolve.game.errors import BadInput
from kingsolve.game.names import HOLD
from kingsolve.game.position import Player
from kingsolve.game.step_keys import card_id, read_keys
from kingsolve.game.text import plain, show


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

    def __post_init__(self) -> None:
        """Numbers become plain ints. What is no number stays, for ``check_shape`` to refuse."""
        fields = vars(self)
        for name in ("count", "rival", "wager", "seat"):
            if (value := fields[name]) is not None and type(value) is not int:
                fields[name] = _plain(value)
        if self.card is not None and type(self.card) is not str:
            fields["card"] = card_id(self.card)
        if self.jettison and _are_pairs(self.jettison):
            fields["jettison"] = tuple((good, _plain(count)) for good, count in self.jettison)

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for name, value in vars(self).items():
            if value is None:
                continue
            if isinstance(value, tuple):
                value = dict(value) if name == "jettison" else list(value)
            data["from" if name == "source" else name] = value
        return data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Step":
        if not isinstance(data, Mapping):
            raise BadInput(f"step: must be a table of keys, not {show(data)}")
        return cls(**_checked(data))

    def __repr__(self) -> str:
        return f"<Step: {self}>"

    def __str__(self) -> str:
        return plain(self._words())

    def _words(self) -> str:
        place = "the hold" if self.at == HOLD else self.at
        match self.do:
            case "load" if self.jettison:
                thrown = " and ".join(f"{count} {good}" for good, count in self.jettison)
                return f"load {self.count} {self.good}, jettisoning {thrown}"
            case "load" | "unload":
                return f"{self.do} {self.count} {self.good}"
            case "ship":
                return self._shipment_words()
            case "steal":
                return f"steal 1 {self.good} from the {self.source} of seat {self.rival}"
            case "transform":
                return f"turn 1 {self.good} in {place} into 2 {self.into}"
            case "track":
                ends, hexes = " to ".join(self.cities or ()), " ".join(self.hexes or ())
                return f"lay a link from {ends} over {hexes}, with a depot at {self.at}"
            case "give_up":
                return f"give up 1 {self.good} from {place}"
            case "wager":
                return "the wager is won" if self.won else "the wager is lost"
        return _WORDS.get(self.do, "{do}").format_map(vars(self))

    def _shipment_words(self) -> str:
        via = f" via {' '.join(self.via)}" if self.via else ""
        extras = (
            self.disguise and f"passing off 1 {self.disguise}",
            self.withhold and "withholding 1",
            self.new_demand and f"picking {self.new_demand} as its new demand",
            self.wager and f"wagering {self.wager}",
        )
        route = f"ship {self.count} {self.good} from {self.source}{via} to {self.to}"
        return ", ".join((route, *(extra for extra in extras if extra)))


def check_shape(step: Step) -> None:
    """Raise BadInput unless the step has the keys of its kind, each of the right form."""
    if step.jettison is not None and not _are_pairs(step.jettison):
        raise BadInput("step: jettison: a Step holds it as a tuple of (good, count) pairs")
    _checked(step.to_dict())


def told(step: Step, players: Sequence[Player]) -> str:
    """The step in words, with a rival's name for its seat."""
    words = str(step)
    return (
        words if step.rival is None else words.replace(f"seat {step.rival}", plain(players[step.rival].name))
    )


def _plain(value: object) -> object:
    return value if (number := as_int(value)) is None else number


def _are_pairs(value: object) -> bool:
    return isinstance(value, tuple) and all(
        isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[0], str) for pair in value
    )


def _checked(data: Mapping[str, Any]) -> dict[str, Any]:
    fields, faults = read_keys(data)
    if faults:
        raise BadInput(plain("step: " + "; ".join(f"{key}: {cause}" for key, cause in faults)))
    return fields


_WORDS = {
    "fly": "fly to {to}",
    "build": "build a depot at {at}",
    "upgrade": "upgrade the {what}",
    "adjust": "adjust the route to {to}",
    "funds": "solicit funds",
    "refly": "play card {card} and fly to {to}",
    "pass": "end the turn",
    "start": "seat {seat} is the start player",
    "deal": "the team {team} is dealt",
    "pick": "pick {character}",
    "place": "place the opening depot at {at}",
    "draw": "a {good} tile is drawn",
    "plan": "lay card {card}",
    "reveal": "card {card} is revealed",
    "keep": "keep the {good} tile",
}
