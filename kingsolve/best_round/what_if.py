"""What-ifs: a user's conditions on a round's plan."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kingsolve.formats import normalize
from kingsolve.game.arguments import as_int, check_choice, check_count, check_flag
from kingsolve.game.errors import BadInput
from kingsolve.game.names import FLIGHTS, GOODS, TURNS
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.step_keys import card_id
from kingsolve.game.text import show

Delivery = str | tuple[str, str]  # a city, or a city and a good

_MOST_CASH = 2**31 - 1  # the kernels count cash in 32 bits


@dataclass(frozen=True, kw_only=True)
class WhatIf:
    """Conditions on a plan, all of which must hold. They apply to laid cards and to the steps still to come.

    Attributes:
        fix_cards: Cards by turn, from 1 to 4, such as ``{1: "2b"}``. None, here or as a field, asks nothing.
        require_cards: Cards that must be among the four planned, in any turn.
        forbid_cards: Cards that must not be played, even as Eli's extra cards.
        require_deliveries: Shipments to cities that must be made, each as ``"Albany"`` or
            ``("Albany", "food")``. Round 5's final delivery does not count.
        forbid_deliveries: Shipments to cities that must not be made, in the same form.
        require_stops: Hexes on which a flight or an adjustment must end.
        forbid_stops: Hexes on which none may end.
        keep_cash: The least cash after upkeep.
        no_building: True forbids new depots, and so Eva's links too.
    """

    fix_cards: Mapping[int, str] = field(default_factory=dict, hash=False)
    require_cards: Sequence[str] = ()
    forbid_cards: Sequence[str] = ()
    require_deliveries: Sequence[Delivery] = ()
    forbid_deliveries: Sequence[Delivery] = ()
    require_stops: Sequence[str] = ()
    forbid_stops: Sequence[str] = ()
    keep_cash: int = 0
    no_building: bool = False

    def __bool__(self) -> bool:
        """Whether it has any condition."""
        return any(vars(self).values())


def read_what_if(what_if: WhatIf, problem: RoundProblem) -> WhatIf:
    """Validate a what-if and normalize its names. An unsatisfiable condition is not an error here."""
    hand = [card.id for card in problem.board.hand(problem.player.team)]

    def card(key: str, name: object) -> str:
        return _normalized(key, card_id(name), hand, normalize.any_case, "one of the player's cards")

    def stop(key: str, name: object) -> str:
        return _normalized(
            key, normalize.label(name), problem.board.hex_number, normalize.city, "a hex of this map"
        )

    def delivery(key: str, given: object) -> Delivery:
        if not isinstance(given, tuple | list):
            return _normalized(key, given, problem.board.cities, normalize.city, "a city")
        if len(given) != 2:
            raise BadInput(f"what-if: {key}: {show(given)} of {len(given)} is not a city and a good")
        city = _normalized(key, given[0], problem.board.cities, normalize.city, "a city")
        return city, _normalized(key, given[1], GOODS, normalize.word, "a good")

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


def _normalized(
    key: str, name: object, names: Collection[str], spell: Callable[[str, Collection[str]], str], what: str
) -> str:
    return check_choice(f"what-if: {key}", spell(name, names) if isinstance(name, str) else name, what, names)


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
