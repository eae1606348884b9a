"""Reading on past faults of spelling and type, so that those of meaning can be listed with them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from kingsolve.formats.faults import Faults, Model, json_types, keys_at
from kingsolve.formats.typed import try_typed
from kingsolve.game.text import nearest


def read_on(model: type[Model], data: object, faults: Faults, stand_ins: Mapping[str, Any]) -> Model:
    """As ``read_typed``, but a fault may be left in ``faults`` for the caller to raise.

    ``stand_ins`` has a harmless value for each key on which no check of another key leans. A fault anywhere
    else is raised now, since going on could name faults that the file does not have.
    """
    parsed, data = try_typed(model, data, faults)
    if parsed is not None:
        return parsed
    mended = json_types(data)
    with suppress(ValidationError, LookupError, TypeError):
        for place, is_unknown in _places(model, mended):
            _mend(model, mended, place, is_unknown, stand_ins)
        return model.model_validate(mended)
    raise faults.error()


def _places(model: type[Model], data: Any) -> list[tuple[tuple[int | str, ...], bool]]:
    try:
        model.model_validate(data)
    except ValidationError as error:
        return [(fault["loc"], fault["type"] == "extra_forbidden") for fault in error.errors()]
    return []


def _mend(
    model: type[Model],
    data: Any,
    place: tuple[int | str, ...],
    is_unknown: bool,
    stand_ins: Mapping[str, Any],
) -> None:
    for depth, key in enumerate(place):
        known = keys_at(model, place[:depth])
        if key in known and key in stand_ins:
            data[key] = stand_ins[str(key)]
            return
        if depth < len(place) - 1:
            data = data[key]
        elif is_unknown and nearest(key, known) in (None, *stand_ins):
            del data[key]
