"""The keys of each kind of step: the one definition, for plan files and for ``State.apply`` alike.

It covers the form alone. Any number, hex, city or card is well formed; the rules say whether it is legal.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from kingsolve.game.arguments import as_int
from kingsolve.game.names import CHARACTERS, GOODS, HOLD, TEAMS
from kingsolve.game.text import LONGEST_VALUE, hint, show, unknown

_MOST_FAULTS = 10  # of one step


@dataclass(frozen=True)
class Form:
    """What a key's value must be. ``read`` gives it as a ``Step`` holds it, or raises ValueError."""

    read: Callable[[Any], Any]
    schema: dict[str, Any]  # the same as a JSON Schema


@dataclass(frozen=True)
class Keys:
    needed: Mapping[str, Form] = field(default_factory=dict)
    optional: Mapping[str, Form] = field(default_factory=dict)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"must be text, not {show(value)}")
    return value


def _number(value: object) -> int:
    if (number := value if type(value) is int else as_int(value)) is None:
        raise ValueError(f"must be a whole number, not {show(value)}")
    if number.bit_length() > 128:
        raise ValueError(f"cannot be {show(value)}")
    return number


def card_id(value: Any) -> Any:
    """``"7"`` for the number 7. Anything else comes back as it is."""
    number = as_int(value)
    return value if number is None or number.bit_length() > 128 else str(number)


def _truth(value: object) -> bool:
    if not isinstance(value, bool) and type(value).__name__ not in ("bool", "bool_"):  # NumPy's
        raise ValueError(f"must be true or false, not {show(value)}")
    return bool(value)


def _names(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        raise ValueError(f"must be a list, not {show(value)}")
    for name in value:
        if not isinstance(name, str):
            raise ValueError(f"must list names, not {show(name)}")
    return tuple(value)


def _pair(value: object) -> tuple[str, ...]:
    if len(names := _names(value)) != 2:
        raise ValueError(f"must list 2, not {len(names)}")
    return names


def _counts(value: object) -> tuple[tuple[str, int], ...] | None:
    if not isinstance(value, Mapping):
        raise ValueError(f"must be a table of keys, not {show(value)}")
    counts = {_GOOD.read(good): _number(count) for good, count in value.items()}
    return tuple((good, counts[good]) for good in GOODS if counts.get(good)) or None


def _one_of(what: str, *words: str) -> Form:
    def read(value: object) -> str:
        if not isinstance(value, str) or value not in words:
            raise ValueError(unknown(value, what, words))
        return value

    return Form(read, {"enum": list(words)})


def _if_used(form: Form) -> Form:
    return Form(lambda value: form.read(value) or None, form.schema)


_NAME = Form(_text, {"type": "string"})
_CARD = Form(lambda value: _text(card_id(value)), {"type": ["string", "integer"]})
_NUMBER = Form(_number, {"type": "integer"})
_TRUTH = Form(_truth, {"type": "boolean"})
_NAMES = Form(_names, {"type": "array", "items": _NAME.schema})
_PAIR = Form(_pair, _NAMES.schema | {"minItems": 2, "maxItems": 2})
_GOOD = _one_of("a good", *GOODS)
_COUNTS = Form(
    _counts, {"type": "object", "propertyNames": _GOOD.schema, "additionalProperties": _NUMBER.schema}
)

PLAN_STEPS = {
    "fly": Keys({"to": _NAME}, {"path": _NAMES}),
    "load": Keys({"good": _GOOD, "count": _NUMBER}, {"jettison": _COUNTS}),
    "unload": Keys({"good": _GOOD, "count": _NUMBER}),
    "build": Keys({"at": _NAME}),
    "upgrade": Keys({"what": _one_of("something to upgrade", "airship", "train")}),
    "ship": Keys(
        {"from": _NAME, "good": _GOOD, "count": _NUMBER, "to": _NAME},
        {
            "via": _NAMES,
            "disguise": _GOOD,
            "withhold": _if_used(_TRUTH),
            "new_demand": _GOOD,
            "wager": _if_used(_NUMBER),
        },
    ),
    "adjust": Keys({"to": _NAME}),
    "funds": Keys(),
    "steal": Keys({"good": _GOOD, "rival": _NUMBER, "from": _one_of("a place to steal from", HOLD, "depot")}),
    "transform": Keys({"at": _NAME, "good": _GOOD, "into": _GOOD}),
    "track": Keys({"cities": _PAIR, "hexes": _NAMES, "at": _NAME}),
    "refly": Keys({"card": _CARD, "to": _NAME}, {"path": _NAMES}),
}
STEPS = PLAN_STEPS | {
    "start": Keys({"seat": _NUMBER}),
    "deal": Keys({"team": _one_of("a team", *TEAMS)}),
    "pick": Keys({"character": _one_of("a character", *CHARACTERS)}),
    "place": Keys({"at": _NAME}),
    "draw": Keys({"good": _GOOD}),
    "plan": Keys({"card": _CARD}),
    "reveal": Keys({"card": _CARD}),
    "wager": Keys({"won": _TRUTH}),
    "keep": Keys({"good": _GOOD}),
    "give_up": Keys({"at": _NAME, "good": _GOOD}),
    "pass": Keys(),
}


def read_keys(
    data: Mapping[str, Any], kinds: Mapping[str, Keys] = STEPS
) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """The fields of the ``Step`` that the data describes, and its faults, each as a key and a cause."""
    do = data.get("do")
    if not isinstance(do, str) or do not in kinds:
        return {}, [("do", _wrong_verb(do, kinds))]
    needed, optional = kinds[do].needed, kinds[do].optional
    fields: dict[str, Any] = {"do": do, "via": ()} if do == "ship" else {"do": do}
    faults = [(key, "is missing") for key in needed if data.get(key) is None]
    for key, value in data.items():
        if key == "do" or len(faults) >= _MOST_FAULTS:
            continue
        form = needed.get(key) or optional.get(key)
        if form is None:
            faults.append((str(key)[:LONGEST_VALUE], "unknown key" + hint(key, [*needed, *optional])))
        elif value is not None:
            try:
                fields["source" if key == "from" else key] = form.read(value)
            except ValueError as error:
                faults.append((key, str(error)))
    return fields, faults


def step_schema(do: str) -> dict[str, Any]:
    """One kind of step as a JSON Schema."""
    keys = STEPS[do]
    forms = {key: form.schema for key, form in {**keys.needed, **keys.optional}.items()}
    return {
        "type": "object",
        "properties": {"do": {"const": do}, **forms},
        "required": ["do", *keys.needed],
        "additionalProperties": False,
    }


def _wrong_verb(do: object, kinds: Mapping[str, Keys]) -> str:
    if do is None:
        return "is missing"
    if isinstance(do, str) and do in STEPS:
        return f"{do!r} is never written in a plan"
    return unknown(do, "a step", kinds)
