"""The keys, types and ranges of steps and plans."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from pydantic import ConfigDict, Field, SkipValidation

from kingsolve.formats.faults import Strict
from kingsolve.formats.values import (
    Chain,
    Character,
    CityPair,
    Count,
    Good,
    Hex,
    Name,
    Place,
    Seat,
    Team,
    Wager,
)
from kingsolve.game import limits
from kingsolve.game.names import TURNS

Some = Annotated[int, Field(ge=1, le=limits.GOODS)]
FlightPath = Annotated[list[Hex], Field(max_length=limits.SPEED)]


class FlyStep(Strict):
    do: Literal["fly"]
    to: Hex
    path: FlightPath | None = None


class LoadStep(Strict):
    do: Literal["load"]
    good: Good
    count: Some
    jettison: dict[Good, Count] | None = None


class UnloadStep(Strict):
    do: Literal["unload"]
    good: Good
    count: Some


class BuildStep(Strict):
    do: Literal["build"]
    at: Hex


class UpgradeStep(Strict):
    do: Literal["upgrade"]
    what: Literal["airship", "train"]


class ShipStep(Strict):
    do: Literal["ship"]
    source: Hex = Field(alias="from")
    good: Good
    count: Some
    via: list[Hex] = Field(default_factory=list, max_length=limits.CITIES)
    to: Name
    disguise: Good | None = None
    withhold: bool | None = None
    new_demand: Good | None = None
    wager: Wager | None = None


class AdjustStep(Strict):
    do: Literal["adjust"]
    to: Hex


class FundsStep(Strict):
    do: Literal["funds"]


class StealStep(Strict):
    do: Literal["steal"]
    good: Good
    rival: Seat
    source: Literal["hold", "depot"] = Field(alias="from")


class TransformStep(Strict):
    do: Literal["transform"]
    at: Place
    good: Good
    into: Good


class TrackStep(Strict):
    do: Literal["track"]
    cities: CityPair
    hexes: Chain
    at: Hex


class ReflyStep(Strict):
    do: Literal["refly"]
    card: Name
    to: Hex
    path: FlightPath | None = None


class StartStep(Strict):
    do: Literal["start"]
    seat: Seat


class DealStep(Strict):
    do: Literal["deal"]
    team: Team


class PickStep(Strict):
    do: Literal["pick"]
    character: Character


class PlaceStep(Strict):
    do: Literal["place"]
    at: Hex


class DrawStep(Strict):
    do: Literal["draw"]
    good: Good


class PlanStep(Strict):
    do: Literal["plan"]
    card: Name


class RevealStep(Strict):
    do: Literal["reveal"]
    card: Name


class WagerStep(Strict):
    do: Literal["wager"]
    won: bool


class KeepStep(Strict):
    do: Literal["keep"]
    good: Good


class GiveUpStep(Strict):
    do: Literal["give_up"]
    at: Place
    good: Good


class PassStep(Strict):
    do: Literal["pass"]


def _by_verb(*models: type[Strict]) -> dict[str, type[Strict]]:
    return {get_args(model.model_fields["do"].annotation)[0]: model for model in models}


PLAN_STEPS = _by_verb(
    *(FlyStep, LoadStep, UnloadStep, BuildStep, UpgradeStep, ShipStep, AdjustStep, FundsStep),
    *(StealStep, TransformStep, TrackStep, ReflyStep),
)
STEPS = PLAN_STEPS | _by_verb(
    *(StartStep, DealStep, PickStep, PlaceStep, DrawStep, PlanStep, RevealStep),
    *(WagerStep, KeepStep, GiveUpStep, PassStep),
)

if TYPE_CHECKING:
    StepEntry = Any
else:
    StepEntry = reduce(or_, PLAN_STEPS.values())


class TurnEntry(Strict):
    card: Name
    # Each step is checked against the one definition that its "do" names, which gives plainer messages.
    steps: list[SkipValidation[StepEntry]] = Field(default_factory=list)


class PlanFile(Strict):
    # The solvers print their figures beside the plan.
    model_config = ConfigDict(extra="ignore")

    player: Seat = 0
    turns: Annotated[list[TurnEntry], Field(min_length=TURNS, max_length=TURNS)]
