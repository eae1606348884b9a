"""Files as people type them: each value is respelt by the type that its definition gives it."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, SkipValidation, ValidationError

from kingsolve.formats import spelling
from kingsolve.formats.faults import Faults, Model, check_version
from kingsolve.formats.fields import Hex, Name, Row


def read_typed(model: type[Model], data: object, origin: str) -> Model:
    """As ``validate``, but lenient about spelling. A clean file pays nothing for that."""
    parsed, _ = try_typed(model, data, faults := Faults(origin))
    if parsed is None or faults.found:
        raise faults.error()
    return parsed


def try_typed(model: type[Model], data: object, faults: Faults) -> tuple[Model | None, object]:
    """The instance if there can be one, and the data as it was respelt."""
    with suppress(ValidationError):
        return model.model_validate(data), data
    data = respelt(model, data, "", faults)
    check_version(model, data, faults.origin)
    return faults.read(model, data), data


def with_keys_of(model: type[BaseModel], data: Mapping[str, Any], origin: str) -> dict[str, Any]:
    """The table with only its outermost keys respelt, for a reader that looks at those first."""
    faults = Faults(origin)
    table = spelling.rekeyed(data, lambda key: spelling.word(key, _kinds(model)), "", faults)
    faults.raise_any()
    return table


def respelt(kind: Any, value: Any, field: str, faults: Faults) -> Any:
    """The value as a clean file would have it. Whatever is wrong with it stays, for validation to name."""
    if kind == Hex:
        return spelling.label(value)
    if kind == Row:
        return spelling.row(value)
    if get_args(kind)[:2] == get_args(Name):  # also with further annotations
        return spelling.name(value)
    if kind is int:
        return spelling.whole(value)
    shape, parts = get_origin(kind), get_args(kind)
    if shape is Annotated:
        has_own_reader = any(type(part) is SkipValidation for part in parts)
        return value if has_own_reader else respelt(parts[0], value, field, faults)
    if shape in (Union, UnionType):
        for part in parts:
            value = value if value is None or part is NoneType else respelt(part, value, field, faults)
        return value
    if shape is Literal:
        return spelling.word(value, parts)
    if shape is list and isinstance(value, list | tuple):
        return [respelt(parts[0], item, f"{field}[{index}]", faults) for index, item in enumerate(value)]
    if shape is dict:
        return _table(parts[0], parts[1], value, field, faults)
    if _is_model(kind) and isinstance(value, Mapping):
        kinds, fields = _kinds(kind), kind.model_fields
        return {
            key: respelt(kinds.get(key), item, spelling.inside(field, key), faults)
            for key, item in spelling.rekeyed(value, lambda k: spelling.word(k, kinds), field, faults).items()
            if item is not None or key not in fields or fields[key].is_required()
        }
    return value


def _table(keys: Any, items: Any, value: Any, field: str, faults: Faults) -> Any:
    bare = get_args(items)[0] if get_origin(items) is Annotated else items
    holds_tables = get_origin(bare) is dict
    pairs = value
    if isinstance(value, list | tuple) and all(holds_tables and isinstance(key, str) for key in value):
        pairs = [(key, None) for key in value]  # empty depots; or an empty table, as Lua and PHP write it
    elif not isinstance(value, Mapping):
        return value
    nothing: object = 0 if bare is int else {} if holds_tables or _is_model(bare) else None
    table = spelling.rekeyed(pairs, lambda key: respelt(keys, key, field, faults), field, faults)
    return {
        key: nothing if item is None else respelt(items, item, spelling.inside(field, key), faults)
        for key, item in table.items()
    }


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


@cache
def _kinds(model: type[BaseModel]) -> dict[str, Any]:
    hints = get_type_hints(model, include_extras=True)
    return {key: hints[key] for key in model.model_fields}
