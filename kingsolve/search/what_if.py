"""Conditions that an analyst puts on a round's plan."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from kingsolve.game.errors import BadInput
from kingsolve.game.names import GOODS, TURNS
from kingsolve.game.round import Round

Delivery = str | tuple[str, str]  # a city, or a city and a good


@dataclass(frozen=True, kw_only=True)
class WhatIf:
    """What a plan must and must not do. Only the steps still to come count, but laid cards do.

    A delivery is a shipment to a city, given as ``"Albany"`` or ``("Albany", "food")``; round 5's final
    delivery is not one. A stop is a hex where a flight or an adjustment ends.
    """

    fix_cards: Mapping[int, str] = field(default_factory=dict, hash=False)  # by turn, 1 to 4
    require_cards: Sequence[str] = ()  # among the four planned, in any turn
    forbid_cards: Sequence[str] = ()  # as Eli's extra cards too
    require_deliveries: Sequence[Delivery] = ()
    forbid_deliveries: Sequence[Delivery] = ()
    require_stops: Sequence[str] = ()
    forbid_stops: Sequence[str] = ()
    keep_cash: int = 0  # the least cash when the plan is measured
    no_building: bool = False  # rules out Eva's links too, since each brings a depot

    def check(self, round: Round) -> None:
        """Raise ``BadInput`` unless every name is one of this round's. An impossible wish is not an error."""
        cards = [card.id for card in round.board.hand(round.player.team)]
        if not isinstance(self.fix_cards, Mapping):
            raise BadInput(f"what-if: fix_cards: {self.fix_cards!r} is not a mapping of turns to cards")
        for turn, card in self.fix_cards.items():
            if type(turn) is not int or not 1 <= turn <= TURNS:
                raise BadInput(f"what-if: fix_cards: {turn!r} is not a turn from 1 to {TURNS}")
            _known("fix_cards", card, cards, "one of the player's cards")
        for key in ("require_cards", "forbid_cards"):
            for name in self._list(key):
                _known(key, name, cards, "one of the player's cards")
        for key in ("require_deliveries", "forbid_deliveries"):
            for delivery in self._list(key):
                if not isinstance(delivery, tuple | list):
                    _known(key, delivery, round.position.cities, "a city")
                elif len(delivery) == 2:
                    _known(key, delivery[0], round.position.cities, "a city")
                    _known(key, delivery[1], GOODS, "a good")
                else:
                    raise BadInput(f"what-if: {key}: {delivery!r} is not a city and a good")
        for key in ("require_stops", "forbid_stops"):
            for stop in self._list(key):
                _known(key, stop, round.position.map.hexes, "a hex of this map")
        if type(self.keep_cash) is not int or self.keep_cash < 0:
            raise BadInput(f"what-if: keep_cash: {self.keep_cash!r} is not a whole number from 0 up")
        if type(self.no_building) is not bool:
            raise BadInput(f"what-if: no_building: {self.no_building!r} is neither True nor False")

    def _list(self, key: str) -> Collection[object]:
        value: object = getattr(self, key)
        if not isinstance(value, tuple | list | set | frozenset):
            raise BadInput(f"what-if: {key}: {value!r} is not a list")
        return value


def _known(key: str, name: object, names: Collection[str], what: str) -> None:
    if not isinstance(name, str) or name not in names:
        near = get_close_matches(str(name), list(names), 1)
        raise BadInput(
            f"what-if: {key}: {name!r} is not {what}" + (f"; did you mean {near[0]!r}?" if near else "")
        )
