"""Reading a plan or a single step. Whether it is legal is for the rules to say."""

from collections.abc import Mapping
from typing import Any

from kingsolve.formats.faults import Faults, fault, show, unknown, validate
from kingsolve.formats.sources import Opened, Source, open_source
from kingsolve.formats.step_definitions import PLAN_STEPS, STEPS, PlanFile
from kingsolve.formats.values import in_order
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.step import Step


def read_plan(source: Source | Plan) -> Plan:
    """A well-formed plan from a file's path, a dict or a ``Plan``."""
    data, origin, _ = (
        Opened(_keys(source), "plan", None) if isinstance(source, Plan) else open_source(source, "plan")
    )
    file = validate(PlanFile, data, origin)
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
    if step is None:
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
        if type(value) is int and SequenceMatcher(None, "player", str(key).strip().lower()).ratio() > 0.8:
            faults.add(str(key), "unknown key; did you mean 'player'?")


def _step(data: object, allowed: Mapping[str, Any], field: str, faults: Faults) -> Step | None:
    if isinstance(data, Step):
        data = _keys(data)
    if not isinstance(data, Mapping):
        faults.add(field, f"must be a table of keys, not {show(data)}")
        return None
    do = data.get("do")
    if not isinstance(do, str) or do not in allowed:
        faults.add(f"{field}.do".lstrip("."), _wrong_verb(do, allowed))
        return None
    entry = faults.read(allowed[do], data, field)
    if entry is None:
        return None
    keys: dict[str, Any] = {
        key: tuple(value) if type(value) is list else value for key, value in vars(entry).items()
    }
    if do == "load":
        keys["jettison"] = tuple(in_order(keys["jettison"] or {}).items()) or None
    elif do == "ship":
        keys["withhold"], keys["wager"] = keys["withhold"] or None, keys["wager"] or None
    return Step(**keys)


def _wrong_verb(do: object, allowed: Mapping[str, Any]) -> str:
    if do is None:
        return "is missing"
    if isinstance(do, str) and do in STEPS:
        return f"{do!r} is never written in a plan"
    return unknown(do, "a step", allowed)
