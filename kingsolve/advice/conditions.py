"""A what-if in the advice: conditions that steer the beam, and the check that a plan meets it."""

from typing import NamedTuple

from kingsolve._kernels.core.constants import UNKNOWN_CARD
from kingsolve._kernels.search.root import CONDITIONS
from kingsolve.best_round.what_if import Delivery, WhatIf
from kingsolve.game.board import Board
from kingsolve.game.names import FLIGHTS, GOODS, TURNS
from kingsolve.game.round_problem import Outcome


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


def meets(outcome: Outcome, what_if: WhatIf) -> bool:
    plan = outcome.plan
    steps = [step for turn in plan.turns for step in turn.steps]
    stops = {step.to for step in steps if step.do in FLIGHTS}
    sales = [(step.to or "", step.good or "") for step in steps if step.do == "ship"]
    deliveries: set[Delivery] = {*sales, *(city for city, _ in sales)}
    return (
        all(plan.cards[turn - 1] == card for turn, card in what_if.fix_cards.items())
        and set(plan.cards).issuperset(what_if.require_cards)
        and {*plan.cards, *(step.card for step in steps)}.isdisjoint(what_if.forbid_cards)
        and stops.issuperset(what_if.require_stops)
        and stops.isdisjoint(what_if.forbid_stops)
        and deliveries.issuperset(what_if.require_deliveries)
        and deliveries.isdisjoint(what_if.forbid_deliveries)
        and outcome.cash >= what_if.keep_cash
        and not (what_if.no_building and any(step.do in ("build", "track") for step in steps))
    )
