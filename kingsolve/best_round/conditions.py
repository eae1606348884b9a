"""A what-if as conditions that steer a beam."""

from typing import NamedTuple

from kingsolve._kernels.core.constants import UNKNOWN_CARD
from kingsolve._kernels.search.root import CONDITIONS
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.board import Board
from kingsolve.game.names import GOODS, TURNS


class Condition(NamedTuple):
    kind: int
    which: int  # the number of the card, hex or city
    good: int | None
    required: bool


class Conditions(NamedTuple):
    cards: list[int]  # by turn
    keep_cash: int
    items: list[Condition]
    airship_bonus: float = 0  # units for each upgrade of the airship


def conditions_for(what_if: WhatIf, board: Board) -> Conditions:
    items = [Condition(CONDITIONS["build"], 0, None, False)] * what_if.no_building
    for required, cards, stops, deliveries in (
        (True, what_if.require_cards, what_if.require_stops, what_if.require_deliveries),
        (False, what_if.forbid_cards, what_if.forbid_stops, what_if.forbid_deliveries),
    ):
        items += [Condition(CONDITIONS["card"], board.card_number[card], None, required) for card in cards]
        items += [Condition(CONDITIONS["stop"], board.hex_number[at], None, required) for at in stops]
        for delivery in deliveries:
            city, good = (delivery, None) if isinstance(delivery, str) else delivery
            number = None if good is None else GOODS.index(good)
            items.append(Condition(CONDITIONS["delivery"], board.city_number[city], number, required))
    fixed = {turn: board.card_number[card] for turn, card in what_if.fix_cards.items()}
    return Conditions([fixed.get(turn + 1, UNKNOWN_CARD) for turn in range(TURNS)], what_if.keep_cash, items)


def avoiding(factories: tuple[int, ...], sales: tuple[tuple[int, int], ...], choice: int) -> Condition:
    """A condition that rules out a plan: one of its factories or sales or, if it has none, building."""
    options = [Condition(CONDITIONS["stop"], at, None, False) for at in factories]
    options += [Condition(CONDITIONS["delivery"], city, good, False) for city, good in sales]
    return options[choice % len(options)] if options else Condition(CONDITIONS["build"], 0, None, False)
