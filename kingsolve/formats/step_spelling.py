"""A step's keys, and a plan's names, as people type them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kingsolve.formats import spelling
from kingsolve.formats.faults import Faults
from kingsolve.game.names import GOODS, HOLD, SPECIAL
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.step_keys import STEPS

_HEX_KEYS = ("to", "at", "from", "path", "via", "hexes")


def respelt_step(data: Mapping[str, Any], field: str, faults: Faults) -> dict[str, Any]:
    """All that can be respelt without knowing the map and the edition."""
    keys = spelling.rekeyed(data, lambda key: spelling.word(key, ["do"]), field, faults)
    do = spelling.word(keys.pop("do", None), STEPS)
    forms = {**STEPS[do].needed, **STEPS[do].optional} if isinstance(do, str) and do in STEPS else {}
    step = {"do": do}
    for key, value in spelling.rekeyed(keys, lambda key: spelling.word(key, forms), field, faults).items():
        schema = forms[key].schema if key in forms else {}
        if "enum" in schema:
            value = spelling.word(value, schema["enum"])
        elif schema.get("type") == "integer":
            value = spelling.whole(value)
        elif schema.get("type") == "object" and isinstance(value, Mapping):
            here = spelling.inside(field, key)
            counts = spelling.rekeyed(value, lambda good: spelling.word(good, GOODS), here, faults)
            value = {good: 0 if count is None else spelling.whole(count) for good, count in counts.items()}
        elif schema.get("type") == "object" and isinstance(value, list | tuple) and not value:
            value = {}
        elif key in _HEX_KEYS and (do, key) != ("ship", "to"):  # that one may be a city named "c5"
            value = [_place(at) for at in value] if isinstance(value, list | tuple) else _place(value)
        step[key] = value
    return step


def step_for(state: State, step: Step) -> Step:
    """With its card and its cities spelt as this game spells them."""
    if step.card is not None:
        return replace(step, card=_card(state, step.card))
    cities = [city.name for city in state.map.cities]
    if step.do == "ship" and step.to is not None:
        to = spelling.city(step.to, cities)
        return replace(step, to=to if to in cities else spelling.label(to))
    if step.cities is not None:
        first, second = (spelling.city(name, cities) for name in step.cities)
        return replace(step, cities=(first, second))
    return step


def plan_for(state: State, plan: Plan) -> Plan:
    turns = (Turn(_card(state, t.card), tuple(step_for(state, step) for step in t.steps)) for t in plan.turns)
    return Plan(plan.player, tuple(turns))


def _card(state: State, name: str) -> str:
    return spelling.card(name, [SPECIAL, *(card.id for card in state.edition.cards)])


def _place(value: object) -> object:
    return spelling.word(spelling.label(value), [HOLD])
