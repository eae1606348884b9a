"""Reading and checking a fitted long-run value."""

import json
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field

from kingsolve._kernels.evaluation.linear import MOST_HIDDEN
from kingsolve.formats.errors import Faults, Strict, validate
from kingsolve.formats.fields import Name
from kingsolve.formats.read import DATA, Source, bundled_names, open_part, refuse_stream
from kingsolve.game.value import FEATURES, GAME_TURNS, INPUTS, MOMENTS, FittedOn, Network, Specialist, Value

DEFAULT_VALUE = "general-1"
LARGEST_WEIGHT = 1000

# For two players with the bundled edition and map, this value is as strong as the default, and faster.
_SPECIALIST = "fitted-1"
_ITS_GAMES = FittedOn("72107abe1a7d3c52", {"41457773677147c6": [2]})

_Weight = Annotated[float, Field(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT, allow_inf_nan=False)]
_Spread = Annotated[float, Field(ge=0.01, le=LARGEST_WEIGHT, allow_inf_nan=False)]


_ByUnit = Annotated[list[_Weight], Field(min_length=1, max_length=MOST_HIDDEN)]


class NetworkFile(Strict):
    inputs: dict[str, _ByUnit]
    biases: Annotated[list[_ByUnit], Field(min_length=MOMENTS, max_length=MOMENTS)]
    outputs: dict[str, _ByUnit]
    scale: _ByUnit


class FittedOnFile(Strict):
    edition: str
    maps: Annotated[dict[str, Annotated[list[int], Field(min_length=1)]], Field(min_length=1)]


class ValueFile(Strict):
    format: Literal["kingsolve-value/1"]
    name: Name
    spread: Annotated[list[_Spread], Field(min_length=GAME_TURNS, max_length=GAME_TURNS)]
    error: Annotated[list[_Spread], Field(min_length=GAME_TURNS, max_length=GAME_TURNS)]
    weights: dict[str, Annotated[list[_Weight], Field(min_length=MOMENTS, max_length=MOMENTS)]]
    network: NetworkFile | None = None
    fitted_on: FittedOnFile | None = None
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
    value = _build(data, origin)
    # A copy of the default plays like the default. Once it is edited, its own weights count everywhere.
    if value.network and (default := _bundled(DEFAULT_VALUE)).to_dict() == value.to_dict() | {
        "name": DEFAULT_VALUE
    }:
        return replace(default, name=value.name)
    return value


@cache
def _bundled(name: str) -> Value:
    # Plain JSON, since the reader for typed files is slower, and every first search waits for this.
    value = _build(json.loads((DATA / "values" / f"{name}.json").read_bytes()), name)
    if name == DEFAULT_VALUE:
        return replace(value, specialist=Specialist(_bundled(_SPECIALIST), _ITS_GAMES))
    return value


def _build(data: dict[str, Any], origin: str) -> Value:
    file, faults = validate(ValueFile, data, origin), Faults(origin)
    for feature in file.weights:
        faults.among("weights", feature, "a feature", FEATURES)
    network = _network(file.network, faults) if file.network else None
    faults.raise_any()
    fitted_on = FittedOn(file.fitted_on.edition, file.fitted_on.maps) if file.fitted_on else None
    columns = [file.weights.get(feature, [0.0] * MOMENTS) for feature in FEATURES]
    weights = tuple(zip(*columns, strict=True))
    return Value(file.name, weights, tuple(file.spread), tuple(file.error), network, fitted_on)


def _network(file: NetworkFile, faults: Faults) -> Network | None:
    for name in file.inputs:
        faults.among("network.inputs", name, "a descriptor or a character", INPUTS)
    for feature in file.outputs:
        faults.among("network.outputs", feature, "a feature", FEATURES)
    zeros = [0.0] * len(file.scale)
    if any(len(row) != len(zeros) for row in (*file.inputs.values(), *file.biases, *file.outputs.values())):
        faults.add("network", f"each list must have a number for each hidden unit, {len(zeros)} as in scale")
        return None
    inputs = tuple(tuple(file.inputs.get(name, zeros)) for name in INPUTS)
    outputs = zip(*(file.outputs.get(feature, zeros) for feature in FEATURES), file.scale, strict=True)
    return Network(inputs, tuple(map(tuple, file.biases)), tuple(outputs))
