"""The field types that the formats share, each with the validator that normalizes typed input."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, WithJsonSchema

from kingsolve.formats import normalize
from kingsolve.formats.errors import Faults
from kingsolve.game import limits
from kingsolve.game.limits import MOST_PLAYERS
from kingsolve.game.map import is_label
from kingsolve.game.names import CHARACTERS, GOODS, PHASES, ROUNDS, STAGES, TEAMS
from kingsolve.game.objective import FEATURES
from kingsolve.game.text import UNSAFE, show

BASIC = "basic"
LAST_COLUMN = 999
LONGEST_NAME = 200

_ROW = re.compile("[A-Z]{1,2}")
_HEX = "[A-Z]{1,2}[1-9][0-9]{0,2}"


def in_order(goods: Mapping[str, int]) -> dict[str, int]:
    """Return the counts in the order of ``GOODS``, without zeros."""
    return {good: goods[good] for good in GOODS if goods.get(good)}


def lenient(convert: Callable[[Any], Any]) -> BeforeValidator:
    """Convert a value only under ``validate_lenient``. Objects made in code must be in normal form."""

    def validator(value: Any, info: ValidationInfo) -> Any:
        return convert(value) if info.context else value

    return BeforeValidator(validator)


def one_of(choices: Collection[str]) -> BeforeValidator:
    return lenient(lambda value: normalize.word(value, choices))


def table(key: Callable[[Any], Any] | Collection[str] = (), null: object = None) -> BeforeValidator:
    """Normalize a table's keys, by a function or to one of some words, and read a null value as ``null``."""

    def convert(value: Any) -> Any:
        # Lua and PHP write an empty table as []. Depots without goods may be a list of hexes.
        if isinstance(value, list) and all(null == [] and isinstance(item, str) for item in value):
            pairs = [(item, None) for item in value]
        elif isinstance(value, dict):
            pairs = list(value.items())
        else:
            return value
        faults = Faults("")
        items = normalize.rekeyed(
            pairs, key if callable(key) else lambda k: normalize.word(k, key), "", faults
        )
        faults.raise_any()
        return {name: null if item is None else item for name, item in items.items()}

    return lenient(convert)


def _hex(text: str) -> str:
    if is_label(text):
        return text
    near = text.upper().replace(" ", "")
    advice = f"did you mean {near!r}?" if is_label(near) else "write a row letter and a column, as in C5"
    raise ValueError(f"{show(text)} is not a hex; {advice}")


def _row(text: str) -> str:
    if not _ROW.fullmatch(text):
        raise ValueError(f"{show(text)} is not a row; rows run A to Z, then AA to ZZ")
    return text


def _name(text: str) -> str:
    if not text.strip():
        raise ValueError("a name may not be blank")
    if len(text) > LONGEST_NAME:
        raise ValueError(f"a name may have at most {LONGEST_NAME} characters, not {len(text):,}")
    if UNSAFE.search(text):
        raise ValueError(f"{show(text)} has a control character")
    if text != text.strip():
        raise ValueError(f"{show(text)} has a space at its start or its end")
    return text


def _matching(pattern: str) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "pattern": f"^({pattern})$"})


Hex = Annotated[str, AfterValidator(_hex), lenient(normalize.label), _matching(_HEX)]
Row = Annotated[str, AfterValidator(_row), _matching(_ROW.pattern)]
Name = Annotated[str, AfterValidator(_name), lenient(normalize.name)]

if TYPE_CHECKING:  # a type checker cannot follow a Literal that is made from a tuple
    Good = str
    Team = str
    ShipName = str
    Character = str
    Phase = str
    Stage = str
    Feature = str
else:
    Good, Team, ShipName, Character, Phase, Stage, Feature = (
        Annotated[Literal[words], one_of(words)]
        for words in (GOODS, TEAMS, (BASIC, *TEAMS), CHARACTERS, PHASES, STAGES, FEATURES)
    )

# Put it after Field(...): constraints that follow a validator are missing from the JSON Schema.
WHOLE = lenient(normalize.whole)

Whole = Annotated[int, WHOLE]
Seat = Annotated[int, Field(ge=0, le=MOST_PLAYERS - 1), WHOLE]
Round = Annotated[int, Field(ge=1, le=ROUNDS), WHOLE]
Amount = Annotated[int, Field(ge=0, le=limits.AMOUNT), WHOLE]
Diamonds = Annotated[int, Field(ge=0, le=limits.DIAMONDS), WHOLE]
Room = Annotated[int, Field(ge=1, le=limits.DEMAND), WHOLE]
Tiles = Annotated[int, Field(ge=0, le=limits.TILES), WHOLE]
Notes = Annotated[dict[str, Any], table()]
