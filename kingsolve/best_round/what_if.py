"""Conditions that an analyst puts on a round's plan."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kingsolve.formats import normalize
from kingsolve.game.arguments import as_int, check_count, check_flag
from kingsolve.game.errors import BadInput
from kingsolve.game.names import GOODS, TURNS
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.step_keys import card_id
from kingsolve.game.text import show, unknown

Delivery = str | tuple[str, str]  # a city, or a city and a good

_MOST_CASH = 2**31 - 1  # that the kernels can count


@dataclass(frozen=True, kw_only=True)
class WhatIf:
    """What a plan must and must not do. Only the steps still to come count, but laid cards do.

    A delivery is a shipment to a city, given as ``"Albany"`` or ``("Albany", "food")``; round 5's final
    delivery is not one. A stop is a hex where a flight or an adjustment ends. None asks for nothing.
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

    def __bool__(self) -> bool:
        """Whether it asks for anything."""
        return any(vars(self).values())


def read_what_if(what_if: WhatIf, round: RoundProblem) -> WhatIf:
    """The what-if in this round's spelling, or ``BadInput``. An impossible wish is not an error."""
    hand = [card.id for card in round.board.hand(round.player.team)]

    def card(key: str, name: object) -> str:
        return _known(key, card_id(name), hand, normalize.card, "one of the player's cards")

    def stop(key: str, name: object) -> str:
        return _known(key, normalize.label(name), round.board.hex_number, normalize.city, "a hex of this map")

    def delivery(key: str, given: object) -> Delivery:
        if not isinstance(given, tuple | list):
            return _known(key, given, round.board.cities, normalize.city, "a city")
        if len(given) != 2:
            raise BadInput(f"what-if: {key}: {show(given)} of {len(given)} is not a city and a good")
        city = _known(key, given[0], round.board.cities, normalize.city, "a city")
        return city, _known(key, given[1], GOODS, normalize.word, "a good")

    what_if = WhatIf(**{key: value for key, value in vars(what_if).items() if value is not None})
    if not isinstance(what_if.fix_cards, Mapping):
        raise BadInput(f"what-if: fix_cards: {show(what_if.fix_cards)} is not a mapping of turns to cards")
    fixed = {}
    for given, name in what_if.fix_cards.items():
        if (turn := as_int(given)) is None or not 1 <= turn <= TURNS:
            raise BadInput(f"what-if: fix_cards: {show(given)} is not a turn from 1 to {TURNS}")
        if name is not None:
            fixed[turn] = card("fix_cards", name)
    keep_cash = check_count("what-if: keep_cash", what_if.keep_cash, _MOST_CASH, least=0)
    no_building = check_flag("what-if: no_building", what_if.no_building)
    lists: dict[str, Any] = {}
    for what, read in (("cards", card), ("deliveries", delivery), ("stops", stop)):
        for key in (f"require_{what}", f"forbid_{what}"):
            if not isinstance(names := getattr(what_if, key), tuple | list | set | frozenset):
                raise BadInput(f"what-if: {key}: {show(names)} is not a list")
            lists[key] = tuple(dict.fromkeys(read(key, name) for name in names))
    return WhatIf(fix_cards=fixed, keep_cash=keep_cash, no_building=no_building, **lists)


def _known(
    key: str, name: object, names: Collection[str], spell: Callable[[str, Collection[str]], str], what: str
) -> str:
    if not isinstance(name, str) or (meant := spell(name, names)) not in names:
        raise BadInput(f"what-if: {key}: {unknown(name, what, names)}")
    return meant
