"""Reads a plan or a single step. The rules decide whether it is legal."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, GetPydanticSchema, WithJsonSchema

from kingsolve.formats import normalize
from kingsolve.formats.errors import Faults, Strict, checking_types, subfield
from kingsolve.formats.fields import Name, Notes, Round, Seat
from kingsolve.formats.normalize import validate_lenient
from kingsolve.formats.read import Opened, Source, open_source
from kingsolve.game import limits
from kingsolve.game.names import GOODS, HOLD, SPECIAL, TURNS
from kingsolve.game.plan import MadeFor, Plan, Turn
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.step_keys import PLAN_STEPS, STEPS, card_id, read_keys, step_schema
from kingsolve.game.text import show

_HEX_KEYS = ("to", "at", "from", "path", "via", "hexes")


def _normalize_step(data: Mapping[str, Any], field: str, faults: Faults) -> dict[str, Any]:
    """Normalize the parts of a step that do not depend on the map or the edition."""
    keys = normalize.rekeyed(data, lambda key: normalize.word(key, ["do"]), field, faults)
    do = normalize.word(keys.pop("do", None), STEPS)
    forms = step_schema(do)["properties"] if isinstance(do, str) and do in STEPS else {}
    step = {"do": do}
    for key, value in normalize.rekeyed(keys, lambda key: normalize.word(key, forms), field, faults).items():
        schema = forms.get(key, {})
        if "enum" in schema:
            value = normalize.word(value, schema["enum"])
        elif schema.get("type") == "integer":
            value = normalize.whole(value)
        elif schema.get("type") == "object" and isinstance(value, Mapping):
            here = subfield(field, key)
            counts = normalize.rekeyed(value, lambda good: normalize.word(good, GOODS), here, faults)
            value = {good: 0 if count is None else normalize.whole(count) for good, count in counts.items()}
        elif schema.get("type") == "object" and isinstance(value, list | tuple) and not value:
            value = {}
        elif key in _HEX_KEYS and (do, key) != ("ship", "to"):  # that one may be a city named "c5"
            value = [_place(at) for at in value] if isinstance(value, list | tuple) else _place(value)
        step[key] = value
    return step


def step_for(state: State, step: Step) -> Step:
    """Return the step with its card and cities spelled as in this game."""
    if step.card is not None:
        return replace(step, card=_card(state, step.card))
    cities = [city.name for city in state.map.cities]
    if step.do == "ship" and step.to is not None:
        to = normalize.city(step.to, cities)
        return replace(step, to=to if to in cities else normalize.label(to))
    if step.cities is not None:
        first, second = (normalize.city(name, cities) for name in step.cities)
        return replace(step, cities=(first, second))
    return step


def plan_for(state: State, plan: Plan) -> Plan:
    turns = (Turn(_card(state, t.card), tuple(step_for(state, step) for step in t.steps)) for t in plan.turns)
    return Plan(plan.player, tuple(turns))


def _card(state: State, name: str) -> str:
    return normalize.any_case(name, [SPECIAL, *(card.id for card in state.edition.cards)])


def _place(value: object) -> object:
    return normalize.word(normalize.label(value), [HOLD])


# The keys that results print beside a plan. They are ignored, so that a result can be read as a plan.
ANSWER_KEYS = (
    *("score", "cash", "value", "objective", "optimum", "optimum_status", "bound", "status", "engine"),
    *("seconds", "alternatives"),
    *("found_by", "proposed_by", "engines", "expected_score", "score_deviation", "win_chance", "win_error"),
    *("simulations", "risk", "legal", "solved", "id", "notation", "explanation"),
    *("lead", "win_chances", "reasons", "exact", "rivals", "work", "sheet"),
    *("points_lost", "points_lost_error", "best"),
)

# The game defines a step's keys, and _step checks them.
StepEntry = Annotated[Any, GetPydanticSchema(None, lambda *_: {"oneOf": [*map(step_schema, PLAN_STEPS)]})]


class TurnEntry(Strict):
    card: Annotated[Name, BeforeValidator(card_id), WithJsonSchema({"type": ["string", "integer"]})]
    steps: list[StepEntry] = Field(default_factory=list, max_length=limits.STEPS)


class MadeForEntry(Strict):
    round: Round
    position: Name


class PlanFile(Strict):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": True})  # for ANSWER_KEYS

    format: Literal["kingsolve-plan/1"] = "kingsolve-plan/1"
    about: Notes | None = None
    player: Seat | None = None
    made_for: MadeForEntry | None = None
    turns: Annotated[list[TurnEntry], Field(min_length=TURNS, max_length=TURNS)]


def read_plan(source: Source | Plan) -> Plan:
    """A well-formed plan from a file's path, a dict or a ``Plan``. If it names no seat, it is seat 0's."""
    player, turns, _ = read_turns(source)
    return Plan(player or 0, turns)


def read_turns(source: Source | Plan) -> tuple[int | None, tuple[Turn, ...], MadeFor | None]:
    """A plan's seat, its turns and what it was made for, as far as it states them."""
    data, origin, _ = (
        Opened(_keys(source), "plan", None) if isinstance(source, Plan) else open_source(source, "plan")
    )
    own = {key: value for key, value in data.items() if normalize.word(key, ANSWER_KEYS) not in ANSWER_KEYS}
    file = validate_lenient(PlanFile, own, origin)
    turns, faults = [], Faults(origin)
    for index, turn in enumerate(file.turns):
        steps = [
            _step(step, PLAN_STEPS, f"turns[{index}].steps[{n}]", faults) for n, step in enumerate(turn.steps)
        ]
        turns.append(Turn(turn.card, tuple(step for step in steps if step)))
    faults.raise_any()
    stated = MadeFor(file.made_for.round, file.made_for.position) if file.made_for else None
    return file.player, tuple(turns), source.made_for if isinstance(source, Plan) else stated


def read_step(source: Mapping[str, Any] | Step) -> Step:
    """A well-formed step of any kind, with what it leaves unused set to None."""
    faults = Faults("step")
    step = _step(source, STEPS, "", faults)
    if step is None or faults.found:
        raise faults.error()
    return step


def _keys(source: Plan | Step) -> dict[str, Any]:
    with checking_types(type(source).__name__.lower()):
        return Plan.to_dict(source) if isinstance(source, Plan) else source.to_dict()


def _step(data: object, allowed: Mapping[str, Any], field: str, faults: Faults) -> Step | None:
    if isinstance(data, Step):
        data = _keys(data)
    if not isinstance(data, Mapping):
        faults.add(field, f"must be a table of keys, not {show(data)}")
        return None
    fields, found = read_keys(_normalize_step(data, field, faults), allowed)
    for key, cause in found:
        faults.add(f"{field}.{key}" if field else key, cause)
    return None if found else Step(**fields)
