"""Reading and checking a fitted long-run value."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field

from kingsolve.formats.errors import Faults, Strict, validate
from kingsolve.formats.fields import Name
from kingsolve.formats.read import DATA, Source, bundled_names, open_part, open_source, refuse_stream
from kingsolve.game.value import FEATURES, GAME_TURNS, MOMENTS, Value

DEFAULT_VALUE = "fitted-1"
LARGEST_WEIGHT = 1000


_Weight = Annotated[float, Field(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT, allow_inf_nan=False)]
_Spread = Annotated[float, Field(ge=0.01, le=LARGEST_WEIGHT, allow_inf_nan=False)]


class ValueFile(Strict):
    format: Literal["kingsolve-value/1"]
    name: Name
    spread: Annotated[list[_Spread], Field(min_length=GAME_TURNS, max_length=GAME_TURNS)]
    error: Annotated[list[_Spread], Field(min_length=GAME_TURNS, max_length=GAME_TURNS)]
    weights: dict[str, Annotated[list[_Weight], Field(min_length=MOMENTS, max_length=MOMENTS)]]
    fit: dict[str, Any] | None = None  # how it was made, for the reader


def read_value(source: Source | Value | None) -> Value:
    """A checked value from a bundled name, a file's path or a dict. None is the default."""
    if isinstance(source, Value):
        return source
    source = DEFAULT_VALUE if source is None else source
    if isinstance(source, str) and source in bundled_names("value"):
        return _bundled(source)
    refuse_stream(source, "value")  # a saved game's bots may name it
    data, origin, _ = open_part(source, "value", None, "value")
    return _build(data, origin)


@cache
def _bundled(name: str) -> Value:
    return _build(open_source(DATA / "values" / f"{name}.json", name).data, name)


def _build(data: dict[str, Any], origin: str) -> Value:
    file, faults = validate(ValueFile, data, origin), Faults(origin)
    for feature in file.weights:
        faults.among("weights", feature, "a feature", FEATURES)
    faults.raise_any()
    columns = [file.weights.get(feature, [0.0] * MOMENTS) for feature in FEATURES]
    return Value(file.name, tuple(zip(*columns, strict=True)), tuple(file.spread), tuple(file.error))
