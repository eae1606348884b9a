"""Reading a plan or a single step. Whether it is legal is for the rules to say."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import ConfigDict, Field, WithJsonSchema

from kingsolve.formats.faults import Faults, Strict, fault
from kingsolve.formats.fields import Name, Seat
from kingsolve.formats.sources import Opened, Source, open_source
from kingsolve.formats.step_spelling import respelt_step
from kingsolve.formats.typed import read_typed, with_keys_of
from kingsolve.game import limits
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.step import Step
from kingsolve.game.step_keys import PLAN_STEPS, STEPS, Keys, read_keys, step_schema
from kingsolve.game.text import show

# The game defines a step's keys, and _step checks them.
StepEntry = Annotated[Any, WithJsonSchema({"oneOf": [step_schema(do) for do in PLAN_STEPS]})]


class TurnEntry(Strict):
    card: Name
    steps: list[StepEntry] = Field(default_factory=list, max_length=limits.STEPS)


class PlanFile(Strict):
    # The solvers print their figures beside the plan.
    model_config = ConfigDict(extra="ignore")

    player: Seat = 0
    turns: Annotated[list[TurnEntry], Field(min_length=TURNS, max_length=TURNS)]


def read_plan(source: Source | Plan) -> Plan:
    """A well-formed plan from a file's path, a dict or a ``Plan``."""
    data, origin, _ = (
        Opened(_keys(source), "plan", None) if isinstance(source, Plan) else open_source(source, "plan")
    )
    return plan_from(data, origin)


def plan_from(data: Mapping[str, Any], origin: str) -> Plan:
    data = with_keys_of(PlanFile, data, origin)
    file = read_typed(PlanFile, data, origin)
    faults = Faults(origin)
    if "player" not in data:
        _check_misspelt_player(data, faults)
    turns = []
    for index, turn in enumerate(file.turns):
        steps = [
            _step(step, PLAN_STEPS, f"turns[{index}].steps[{n}]", faults) for n, step in enumerate(turn.steps)
        ]
        turns.append(Turn(turn.card, tuple(step for step in steps if step)))
    faults.raise_any()
    return Plan(file.player, tuple(turns))


def read_step(source: Mapping[str, Any] | Step) -> Step:
    """A well-formed step of any kind, with what it leaves unused set to None."""
    faults = Faults("step")
    step = _step(source, STEPS, "", faults)
    if step is None or faults.found:
        raise faults.error()
    return step


def _keys(source: Plan | Step) -> dict[str, Any]:
    try:
        return Plan.to_dict(source) if isinstance(source, Plan) else source.to_dict()
    except (TypeError, AttributeError, ValueError) as error:
        raise fault(type(source).__name__.lower(), "", f"has a field of the wrong type ({error})") from None


def _check_misspelt_player(data: Mapping[str, Any], faults: Faults) -> None:
    """Unknown keys are let through, but this one would silently hand the plan to seat 0."""
    from difflib import SequenceMatcher

    for key, value in data.items():
        typed = str(key).strip().lower()
        is_near = type(value) is int and len(typed) < 10 and len(set(typed) & set("player")) > 4
        if is_near and SequenceMatcher(None, "player", typed).ratio() > 0.8:
            faults.add(str(key), "unknown key; did you mean 'player'?")


def _step(data: object, allowed: Mapping[str, Keys], field: str, faults: Faults) -> Step | None:
    if isinstance(data, Step):
        data = _keys(data)
    if not isinstance(data, Mapping):
        faults.add(field, f"must be a table of keys, not {show(data)}")
        return None
    fields, found = read_keys(respelt_step(data, field, faults), allowed)
    for key, cause in found:
        faults.add(f"{field}.{key}" if field else key, cause)
    return None if found else Step(**fields)
