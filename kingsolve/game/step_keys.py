"""The keys of each kind of step, as pydantic types: the one validator for files and for ``State.apply``.

It checks only the form. Any number, hex, city or card is well formed; the rules decide whether it is legal.
"""

import re
from collections.abc import Container, Mapping
from functools import cache
from typing import Annotated, Any, Literal, NotRequired, cast

from pydantic import (
    BeforeValidator,
    FailFast,
    Field,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
    with_config,
)
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import ErrorDetails
from typing_extensions import TypedDict

from kingsolve.game.arguments import as_int
from kingsolve.game.names import CHARACTERS, GOODS, HOLD, TEAMS
from kingsolve.game.text import LONGEST_VALUE, hint, show, unknown

_MOST_FAULTS = 10  # of one step


def plain_int(value: Any) -> Any:
    """The int for ``2.0`` or ``np.int64(2)``. Anything that is no whole number comes back as it is."""
    return value if (number := as_int(value)) is None else number


def card_id(value: Any) -> Any:
    """``"7"`` for the number 7. Anything else comes back as it is."""
    number = as_int(value)
    return value if number is None or number.bit_length() > 128 else str(number)


def _bounded(value: Any) -> Any:
    if type(number := plain_int(value)) is int and number.bit_length() > 128:
        raise ValueError(f"cannot be {show(value)}")
    return number


_TUPLE = BeforeValidator(lambda value: tuple(value) if isinstance(value, list) else value)
_Number = Annotated[int, BeforeValidator(_bounded)]
_Card = Annotated[str, BeforeValidator(card_id), WithJsonSchema({"type": ["string", "integer"]})]
_Flag = Annotated[bool, BeforeValidator(lambda v: bool(v) if type(v).__name__ in ("bool", "bool_") else v)]
_Names = Annotated[tuple[str, ...], FailFast(), _TUPLE]
_Pair = Annotated[tuple[str, ...], Field(min_length=2, max_length=2, fail_fast=True), _TUPLE]
_Good: Any = Literal[GOODS]
_Counts = Annotated[
    dict[_Good, _Number],
    Field(json_schema_extra={"propertyNames": {"enum": list(GOODS)}}),
    BeforeValidator(lambda value: dict(value) if isinstance(value, Mapping) else value),
]

PLAN_STEPS: dict[str, dict[str, Any]] = {
    "fly": {"to": str, "path": NotRequired[_Names]},
    "load": {"good": _Good, "count": _Number, "jettison": NotRequired[_Counts]},
    "unload": {"good": _Good, "count": _Number},
    "build": {"at": str},
    "upgrade": {"what": Literal["airship", "train"]},
    "ship": {
        "from": str,
        "good": _Good,
        "count": _Number,
        "to": str,
        "via": NotRequired[_Names],
        "disguise": NotRequired[_Good],
        "withhold": NotRequired[_Flag],
        "new_demand": NotRequired[_Good],
        "wager": NotRequired[_Number],
    },
    "adjust": {"to": str},
    "funds": {},
    "steal": {"good": _Good, "rival": _Number, "from": Literal[HOLD, "depot"]},
    "transform": {"at": str, "good": _Good, "into": _Good},
    "track": {"cities": _Pair, "hexes": _Names, "at": str},
    "refly": {"card": _Card, "to": str, "path": NotRequired[_Names]},
}
STEPS: dict[str, dict[str, Any]] = PLAN_STEPS | {
    "start": {"seat": _Number},
    "deal": {"team": Literal[TEAMS]},
    "pick": {"character": Literal[CHARACTERS]},
    "place": {"at": str},
    "draw": {"good": _Good},
    "plan": {"card": _Card},
    "reveal": {"card": _Card},
    "wager": {"won": _Flag},
    "keep": {"good": _Good},
    "give_up": {"at": str, "good": _Good},
    "pass": {},
}


@cache
def _adapter(do: str) -> TypeAdapter[Any]:
    """One adapter for each value of ``do``, built at first use: a union of all would slow every start-up."""
    keys = cast(Any, TypedDict)(do, {"do": Literal[do], **STEPS[do]})
    return TypeAdapter(with_config({"strict": True, "extra": "forbid"})(keys))


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def literal_schema(self, schema: Any) -> dict[str, Any]:
        return {key: value for key, value in super().literal_schema(schema).items() if key != "type"}


@cache
def step_schema(do: str) -> dict[str, Any]:
    """One kind of step as a JSON Schema. It is cached, so do not change it."""
    return {k: v for k, v in _adapter(do).json_schema(schema_generator=_Untitled).items() if k != "title"}


def read_keys(
    data: Mapping[str, Any], kinds: Container[str] = STEPS
) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """The fields of the ``Step`` that the data describes, and its faults, each as a key and a cause."""
    do = data.get("do")
    if not isinstance(do, str) or do not in STEPS:
        verbs = [verb for verb in STEPS if verb in kinds]
        return {}, [("do", "is missing" if do is None else unknown(do, "a step", verbs))]
    if do not in kinds:
        return {}, [("do", f"{do!r} is never written in a plan")]
    given = {key: value for key, value in data.items() if value is not None or key not in STEPS[do]}
    try:
        fields = _adapter(do).validator.validate_python(given)
    except ValidationError as error:
        return {}, [_fault(do, detail) for detail in error.errors(include_url=False)[:_MOST_FAULTS]]
    if "from" in fields:
        fields["source"] = fields.pop("from")
    if do == "ship":
        fields.setdefault("via", ())
        fields.update(withhold=fields.get("withhold") or None, wager=fields.get("wager") or None)
    elif (counts := fields.get("jettison")) is not None:
        fields["jettison"] = tuple((good, counts[good]) for good in GOODS if counts.get(good)) or None
    return fields, []


_TYPES = {"int": "a whole number", "string": "text", "bool": "true or false", "tuple": "a list"}
_NOUNS = {"what": "something to upgrade", "from": "a place to steal from", "team": "a team"}


def _fault(do: str, detail: ErrorDetails) -> tuple[str, str]:
    kind, value = detail["type"], detail["input"]
    key = str((*detail["loc"], value)[0])[:LONGEST_VALUE]
    if kind == "missing":
        return key, "is missing"
    if key not in STEPS[do]:
        return key, "unknown key" + hint(key, STEPS[do])
    if kind == "literal_error":
        noun = "a character" if key == "character" else _NOUNS.get(key, "a good")
        return key, unknown(value, noun, re.findall(r"'([^']*)'", detail["ctx"]["expected"]))
    if kind in ("too_short", "too_long"):
        return key, f"must list 2, not {len(value)}"
    if kind == "string_type" and len(detail["loc"]) > 1:
        return key, f"must list names, not {show(value)}"
    if kind == "string_unicode":
        return key, f"{show(value)} is not valid Unicode"
    if kind.endswith("_type"):
        return key, f"must be {_TYPES.get(kind.removesuffix('_type'), 'a table of keys')}, not {show(value)}"
    return key, detail["msg"].removeprefix("Value error, ")
