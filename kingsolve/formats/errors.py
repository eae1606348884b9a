"""Turns invalid input into ``BadInput``, with the file, field and cause of each fault."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import reduce
from numbers import Integral
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, model_validator
from pydantic_core import ErrorDetails

from kingsolve.game import limits
from kingsolve.game.errors import BadInput, Fault
from kingsolve.game.text import LONGEST_VALUE, hint, plain, show, unknown

TOO_DEEP = f"is nested too deeply, or contains itself; tables and lists may go {limits.DEPTH} deep"
TOO_MANY = f"has more than {limits.VALUES:,} values"
TOO_LARGE = f"has a number of more than {limits.DIGITS} digits"

_NESTED = (dict, list, tuple, Mapping)
_INT_LIMIT = 10**limits.DIGITS
_MAX_LISTED = 20
_MAX_FAULTS = 100  # checking stops here, since each "did you mean" hint is slow
_FORMAT = re.compile(r"(kingsolve-[a-z]+)/([0-9]{1,9})")
_MARKS = ("[key]", "[name]", "[table]")  # parts of pydantic's locations that are not keys of the input

_WANTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "string_type": "text",
    "bool_type": "true or false",
    "list_type": "a list",
    "tuple_type": "a list",
    "dict_type": "a table of keys",
    "model_type": "a table of keys",
}


class Strict(BaseModel):
    """The base of every input model: no unknown keys, and no coercion outside ``validate_lenient``."""

    # Building a validator takes milliseconds, so each is built on first use.
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _normalize(cls, data: Any, info: ValidationInfo) -> Any:
        return info.context(cls, data) if info.context and isinstance(data, dict) else data


Model = TypeVar("Model", bound=BaseModel)


class Faults:
    """Collects the faults of one input, to report them together."""

    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.found: list[Fault] = []

    def add(self, field: str, cause: str) -> None:
        """Record a fault. Raises ``BadInput`` once there are too many."""
        self.found.append(Fault(self.origin, field, plain(cause)))
        if len(self.found) > _MAX_FAULTS:
            raise self.error()

    def among(self, field: str, name: object, what: str, choices: Iterable[str]) -> bool:
        """Return whether the name is one of the choices, and record a fault if it is not."""
        if isinstance(name, str) and name in choices:
            return True
        self.add(field, unknown(name, what, choices))
        return False

    def error(self) -> BadInput:
        found = list(dict.fromkeys(self.found))
        if len(found) == 1:
            return BadInput(plain(str(found[0])), found)
        origin, is_cut_short = plain(self.origin), len(self.found) > _MAX_FAULTS
        lines = [plain(str(item)).removeprefix(f"{origin}: ") for item in found[:_MAX_LISTED]]
        if is_cut_short or len(found) > _MAX_LISTED:
            lines.append("and more" if is_cut_short else f"and {len(found) - _MAX_LISTED} more")
        count = f"over {_MAX_FAULTS}" if is_cut_short else len(found)
        return BadInput("\n  ".join([f"{origin}: {count} faults", *lines]), found)

    def raise_any(self) -> None:
        if self.found:
            raise self.error()


def fault(origin: str, field: str, cause: str) -> BadInput:
    """Return the error for a single fault."""
    found = Fault(origin, field, plain(cause))
    return BadInput(plain(str(found)), [found])


def subfield(field: str, key: object) -> str:
    """Return the path of a key or an index within a field, such as ``players[0].cash``."""
    return (
        f"{field}.{key[:LONGEST_VALUE]}".removeprefix(".")
        if isinstance(key, str)
        else f"{field}[{show(key)}]"
    )


@contextmanager
def reporting(path: str | os.PathLike[str], verb: str = "written") -> Iterator[None]:
    """Turn an operating system's error into ``BadInput`` for this file."""
    try:
        yield
    except BadInput:
        raise
    except (OSError, ValueError) as error:
        reason = (error.strerror or str(error)).lower() if isinstance(error, OSError) else error
        raise fault(os.fspath(path), "", f"cannot be {verb}: {reason}") from None


@contextmanager
def checking_types(origin: str) -> Iterator[None]:
    """Wrap the ``to_dict`` of an object that a caller may have built with fields of the wrong types."""
    try:
        yield
    except BadInput:
        raise
    except (TypeError, AttributeError, LookupError, ValueError) as error:
        raise fault(origin, "", f"has a field of the wrong type ({error})") from None


def excess(data: object) -> tuple[str, str] | None:
    """Return the field and the cause if the data is past a limit on depth, values or digits."""
    left = limits.VALUES
    stack: list[tuple[Any, tuple[object, ...]]] = [(data, ())] if isinstance(data, _NESTED) else []
    while stack:
        container, path = stack.pop()
        if len(path) >= limits.DEPTH:
            return "", TOO_DEEP
        if (left := left - len(container)) < 0:
            return "", TOO_MANY
        for key, item in enumerate(container) if isinstance(container, list | tuple) else container.items():
            if isinstance(item, int):
                if abs(item) >= _INT_LIMIT:
                    return reduce(subfield, (*path, key), ""), TOO_LARGE
            elif type(item) is not str and isinstance(item, _NESTED):
                stack.append((item, (*path, key)))
    return None


def check_size(data: object, origin: str) -> None:
    if found := excess(data):
        raise fault(origin, *found)


def validate(
    model: type[Model], data: object, origin: str, normalize: Callable[..., Any] | None = None
) -> Model:
    """Return the data as an instance of the model, or raise ``BadInput`` with pydantic's errors.

    ``normalize`` becomes pydantic's context, which turns on the lenient validators. See ``validate_lenient``.
    """
    with suppress(ValidationError):
        return model.model_validate(data)  # clean input needs no conversion
    check_size(data, origin)
    try:
        return model.model_validate(json_types(data), context=normalize)
    except ValidationError as error:
        details = error.errors(include_url=False)
    faults = Faults(origin)
    for detail in details:
        field = reduce(subfield, (part for part in detail["loc"] if part not in _MARKS), "")
        if field == "format" and detail["type"] == "literal_error":
            _check_version(detail["ctx"]["expected"].strip("'"), detail["input"], origin)
        if isinstance(inner := detail.get("ctx", {}).get("error"), BadInput):  # repeated keys
            for repeat in inner.faults:
                faults.add(subfield(field, repeat.field), repeat.cause)
        else:
            faults.add(field, _cause(model, detail))
    raise faults.error()


def _check_version(known: str, stated: object, origin: str) -> None:
    """Report another format or version on its own, since the other faults follow from it."""
    if isinstance(stated, str) and (found := _FORMAT.fullmatch(stated)):
        kind, _, version = known.partition("/")
        is_newer = found[1] == kind and int(found[2]) > int(version)
        advice = "; that is a newer version, so upgrade kingsolve" if is_newer else ""
        raise fault(origin, "format", f"must be {show(known)}, not {show(stated)}{advice}")


def json_types(value: Any) -> Any:
    """Convert mappings, tuples and NumPy integers to dicts, lists and ints, recursively."""
    if isinstance(value, Mapping):
        return {key: json_types(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_types(item) for item in value]
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value


def _cause(model: type[BaseModel], detail: ErrorDetails) -> str:
    """Word one of pydantic's errors for a user."""
    kind, value, context = detail["type"], detail["input"], detail.get("ctx", {})
    if kind in _WANTED:
        return f"must be {_WANTED[kind]}, not {show(value)}"
    match kind:
        case "missing":
            return "is missing"
        case "extra_forbidden":
            key = detail["loc"][-1]
            near = hint(key, _keys_at(model, detail["loc"][:-1]))
            if homes := [home or "the top level" for home in _tables_with(model, key, "")]:
                near = near if near.endswith("?") else ""
                return f"unknown key here (it belongs in {' or '.join(homes)}){near}"
            return "unknown key" + near
        case "literal_error" if choices := re.findall(r"'([^']*)'", context["expected"]):
            if len(choices) == 1:
                return f"must be {show(choices[0])}, not {show(value)}"
            return unknown(value, "known here", choices)
        case "greater_than_equal":
            return f"must be at least {context['ge']:,}, not {show(value)}"
        case "less_than_equal":
            return f"must be at most {context['le']:,}, not {show(value)}"
        case "too_short":
            return f"must list at least {context['min_length']}, not {len(value)}"
        case "too_long":
            return f"may list at most {context['max_length']:,}, not {len(value):,}"
        case "value_error":
            return str(context["error"])
    return detail["msg"][:1].lower() + detail["msg"][1:]


def _tables_with(annotation: Any, key: object, field: str) -> Iterator[str]:
    """Yield the path of each table that has this key, for the hint on a misplaced key."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, info in annotation.model_fields.items():
            if name == key:
                yield field
            yield from _tables_with(info.annotation, key, f"{field}.{name}".removeprefix("."))
    else:
        step = {list: "[N]", dict: ".NAME"}.get(get_origin(annotation), "")
        for inner in get_args(annotation):
            yield from _tables_with(inner, key, field + step)


def _keys_at(annotation: Any, location: tuple[int | str, ...]) -> list[str]:
    """Return the keys of the model that is nested at this location."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = {info.alias or name: info.annotation for name, info in annotation.model_fields.items()}
        return _keys_at(fields.get(str(location[0])), location[1:]) if location else list(fields)
    inner = get_args(annotation)
    if get_origin(annotation) in (list, dict):
        return _keys_at(inner[-1], location[1:])
    return [key for option in inner for key in _keys_at(option, location)]
