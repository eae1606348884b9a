"""A whole step of the game: a card laid, a flight, a transfer, an action, or an outcome of chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kingsolve.game.errors import BadInput
from kingsolve.game.names import HOLD
from kingsolve.game.position import Player
from kingsolve.game.step_keys import card_id, plain_int, read_keys
from kingsolve.game.text import plain, show


@dataclass(frozen=True, repr=False)
class Step:
    """One move of a player or of chance. It prints as words.

    The fields are the keys of the plan format, with ``source`` for ``from``. Unused fields are None.

    Attributes:
        do: The kind of step, such as ``"fly"``, ``"load"``, ``"build"`` or ``"ship"``.
        card: The card that is laid, revealed, or flown by Eli.
        what: What to upgrade: ``"airship"`` or ``"train"``.
        rival: The seat to steal from.
        source: The hex of the depot to ship from; in a theft, ``"hold"`` or ``"depot"``.
        cities: The two cities that Eva's new link joins.
        hexes: That link's hexes, in order.
        at: The hex of a new depot; or the hex or ``"hold"`` of a good that is transformed or given up.
        good: The kind of good, or of tile.
        count: The number of goods.
        into: The good that Aurelia makes.
        jettison: Pairs of a good and a count that a load throws out, in the order of the goods.
        via: The hexes of the depots at which a shipment stops.
        to: The hex where the airship lands, or a shipment's city or own depot.
        path: The hexes that a flight enters, in order. It is optional.
        disguise: The good that Corey passes off, which ``count`` includes.
        withhold: True if Bishop withholds a good.
        new_demand: The tile that Flora picks for a city that she fills.
        wager: Sebastian's wager, from 1 to 3.
        seat: The seat that is drawn as start player.
        team: The team that is dealt.
        character: The character that is picked.
        won: Whether the wager is won.
    """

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
    jettison: tuple[tuple[str, int], ...] | None = None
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
        """Convert whole numbers to int. Other values stay, for ``check_shape`` to refuse."""
        fields = vars(self)
        for name in ("count", "rival", "wager", "seat"):
            if (value := fields[name]) is not None and type(value) is not int:
                fields[name] = plain_int(value)
        if self.card is not None and type(self.card) is not str:
            fields["card"] = card_id(self.card)
        if self.jettison and _are_pairs(self.jettison):
            fields["jettison"] = tuple((good, plain_int(count)) for good, count in self.jettison)

    def to_dict(self) -> dict[str, Any]:
        """The step in the plan format, ready for JSON."""
        data: dict[str, Any] = {}
        for name, value in vars(self).items():
            if value is not None:
                if isinstance(value, tuple):
                    value = dict(value) if name == "jettison" else list(value)
                data["from" if name == "source" else name] = value
        return data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Step":
        """Read a step.

        Args:
            data: The step's keys, as in the plan format.

        Raises:
            BadInput: A key is missing or unknown, or its value has the wrong form.
        """
        if not isinstance(data, Mapping):
            raise BadInput(f"step: must be a table of keys, not {show(data)}")
        return cls(**_checked(data))

    def __repr__(self) -> str:
        return f"<Step: {self}>"

    def __str__(self) -> str:
        return plain(self._words())

    def _words(self) -> str:
        if self.do == "ship":
            return self._shipment_words()
        if self.do == "load" and self.jettison:
            thrown = " and ".join(f"{count} {good}" for good, count in self.jettison)
            return f"load {self.count} {self.good}, jettisoning {thrown}"
        if self.do == "track":
            ends, hexes = " to ".join(self.cities or ()), " ".join(self.hexes or ())
            return f"lay a link from {ends} over {hexes}, with a depot at {self.at}"
        place, result = "the hold" if self.at == HOLD else self.at, "won" if self.won else "lost"
        return _WORDS.get(self.do, "{do}").format(**vars(self), place=place, result=result)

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


def describe_step(step: Step, players: Sequence[Player]) -> str:
    """The step in words, with a rival's name in place of the seat number."""
    if step.rival is None:
        return str(step)
    return str(step).replace(f"seat {step.rival}", plain(players[step.rival].name))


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
    "load": "load {count} {good}",
    "unload": "unload {count} {good}",
    "steal": "steal 1 {good} from the {source} of seat {rival}",
    "transform": "turn 1 {good} in {place} into 2 {into}",
    "give_up": "give up 1 {good} from {place}",
    "wager": "the wager is {result}",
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
