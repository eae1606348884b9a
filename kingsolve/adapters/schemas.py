"""JSON Schemas, made from the definitions that read the files and from the classes of the results."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from kingsolve.advice.suggestion import Evaluation, Suggestion
from kingsolve.best_round.check import Verdict
from kingsolve.best_round.results import Solution
from kingsolve.formats.editions import EditionFile
from kingsolve.formats.fields import Seat
from kingsolve.formats.maps.layout import Layout
from kingsolve.formats.maps.map import MapFile
from kingsolve.formats.plans import PlanFile
from kingsolve.formats.positions import PuzzleFile
from kingsolve.game.plan import Turn
from kingsolve.game.step_keys import STEPS, step_schema

Schema = dict[str, Any]


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def normalize_name(self, name: str) -> str:
        return super().normalize_name(name).lstrip("_")

    def model_schema(self, schema: core_schema.ModelSchema) -> Schema:
        return {key: value for key, value in super().model_schema(schema).items() if key != "title"}

    def dict_schema(self, schema: core_schema.DictSchema) -> Schema:
        made = super().dict_schema(schema)
        # A pattern alone lets through every key that does not match it.
        return made | {"additionalProperties": False} if "patternProperties" in made else made


def schema(name: str) -> Schema:
    return {"$schema": _Generator.schema_dialect, "title": f"kingsolve {name}", **_MAKERS[name]()}


def _of(kind: Any) -> Schema:
    return TypeAdapter(kind).json_schema(schema_generator=_Generator)


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _map() -> Schema:
    made = _of(MapFile | Layout)
    boards = made["$defs"]["Layout"]["properties"]["boards"]
    boards["items"] = {"anyOf": [{"type": "string"}, boards["items"]]}  # a name alone is short for an entry
    return made


def _position() -> Schema:
    made, map = _of(PuzzleFile), _map()
    made["properties"]["map"] = {"anyOf": [{"type": "string"}, *map["anyOf"]]}
    made["$defs"] |= map["$defs"]
    # The readers take these before the definition sees the file.
    made["properties"] |= {"viewer": {"anyOf": [_of(Seat), {"type": "string"}, {"const": False}]}}
    for key in ("start_player", "to_plan", "to_move"):
        made["properties"][key] = {"anyOf": [made["properties"][key], {"type": "string"}]}  # a player's name
    return made


def _result() -> Schema:
    plan = _of(PlanFile)
    defs: dict[str, Schema] = plan["$defs"]
    answers = [_output(kind, defs) for kind in (Solution, Suggestion, Evaluation, Verdict)]
    turns = {"player": _of(Seat), "turns": plan["properties"]["turns"], "made_for": _ref("MadeForEntry")}
    for name in ("Solution", "Suggestion", "Evaluation", "Verdict"):
        defs[name]["properties"] |= turns | {"notation": _of(str)}
    for name in ("Suggestion", "Evaluation"):
        defs[name]["properties"]["sheet"] = _of(str)
    for name in ("Solution", "Verdict"):
        defs[name]["properties"]["optimum"] = _of(int)
        defs[name]["properties"]["optimum_status"] = {"enum": ["proved", "stated"]}
    # What `kingsolve solve --json` prints when no plan meets its what-ifs.
    defs["NoPlan"] = {
        "type": "object",
        "properties": {"status": {"enum": ["impossible", "unknown"]}, "reason": _of(str)},
        "required": ["status", "reason"],
    }
    return {"anyOf": [*answers, _ref("NoPlan")], "$defs": defs}


def _output(kind: Any, defs: dict[str, Schema]) -> Schema:
    """A type as ``to_dict`` writes it. A class's own schema goes into ``defs``."""
    if kind is Turn:
        return _ref("TurnEntry")
    if get_origin(kind) is tuple:
        return {"type": "array", "items": _output(get_args(kind)[0], defs)}
    if get_origin(kind) is UnionType:
        return {"anyOf": [_output(option, defs) for option in get_args(kind)]}
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return _of(kind)
    if kind.__name__ not in defs:
        made = defs[kind.__name__] = {"type": "object"}  # at once, because alternatives refer back to it
        hints = get_type_hints(kind)
        # A verdict's plan is written as the keys of a plan's file.
        written = [f.name for f in fields(kind) if f.name[0] != "_" and f.name not in ("plan", "made_for")]
        defs[kind.__name__] = made | {
            "properties": {name: _output(hints[name], defs) for name in written},
            "required": [name for name in written if not hasattr(kind, name)],  # those without a default
        }
    return _ref(kind.__name__)


_MAKERS: dict[str, Callable[[], Schema]] = {
    "edition": lambda: _of(EditionFile),
    "map": _map,
    "position": _position,
    "plan": lambda: _of(PlanFile),
    "step": lambda: {"oneOf": [step_schema(do) for do in STEPS]},
    "result": _result,
}
