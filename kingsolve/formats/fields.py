"""The kinds of single value that the definitions are made of."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, Field, WithJsonSchema

from kingsolve.game import limits
from kingsolve.game.limits import MOST_PLAYERS
from kingsolve.game.map import is_label
from kingsolve.game.names import CHARACTERS, GOODS, PHASES, STAGES, TEAMS
from kingsolve.game.objective import FEATURES
from kingsolve.game.text import UNSAFE, show

BASIC = "basic"
MOST_WAGER = 3
LAST_COLUMN = 999
LONGEST_NAME = 200

_ROW = re.compile("[A-Z]{1,2}")
_HEX = "[A-Z]{1,2}[1-9][0-9]{0,2}"


def in_order(goods: Mapping[str, int]) -> dict[str, int]:
    """Counts in the order of the goods, without the zeros."""
    return {good: goods[good] for good in GOODS if goods.get(good)}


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


Hex = Annotated[str, AfterValidator(_hex), _matching(_HEX)]
Row = Annotated[str, AfterValidator(_row), _matching(_ROW.pattern)]
Name = Annotated[str, AfterValidator(_name)]

if TYPE_CHECKING:
    from typing import TypeAlias

    Good: TypeAlias = str
    Team: TypeAlias = str
    ShipName: TypeAlias = str
    Character: TypeAlias = str
    Phase: TypeAlias = str
    Stage: TypeAlias = str
    Feature: TypeAlias = str
else:
    # The vocabulary has one home, and a type checker cannot follow a Literal made from it.
    Good = Literal[GOODS]
    Team = Literal[TEAMS]
    ShipName = Literal[(BASIC, *TEAMS)]
    Character = Literal[CHARACTERS]
    Phase = Literal[PHASES]
    Stage = Literal[STAGES]
    Feature = Literal[FEATURES]

Seat = Annotated[int, Field(ge=0, le=MOST_PLAYERS - 1)]
Amount = Annotated[int, Field(ge=0, le=limits.AMOUNT)]
Diamonds = Annotated[int, Field(ge=0, le=limits.DIAMONDS)]
Count = Annotated[int, Field(ge=0, le=limits.GOODS)]
Wager = Annotated[int, Field(ge=0, le=MOST_WAGER)]
CityPair = Annotated[list[Name], Field(min_length=2, max_length=2)]
Chain = Annotated[list[Hex], Field(min_length=1, max_length=limits.HEXES)]
