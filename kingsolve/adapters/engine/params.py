"""The parameters of the engine's methods. The library checks their values, and has the defaults."""

from typing import Any, Literal

from kingsolve.formats.errors import Strict


class Params(Strict):
    def given(self, *excluded: str) -> dict[str, Any]:
        """The parameters that are neither left out nor null, as keywords."""
        return {key: value for key, value in vars(self).items() if value is not None and key not in excluded}


class NewGame(Params):
    players: int | None = None
    seed: int | None = None
    characters: list[str] | None = None
    standard: bool | None = None
    map: Any = None
    edition: Any = None
    setup: bool | None = None


class WithPosition(Params):
    position: Any


class Apply(WithPosition):
    steps: list[dict[str, Any]]


class WithPlayer(WithPosition):
    player: Any = None


class Check(WithPlayer):
    plan: Any
    objective: Any = None


class Draw(WithPlayer):
    plan: Any = None
    format: Literal["svg", "text"] | None = None


class Limited(Params):
    time_limit: float | None = None
    work: int | None = None
    seed: int | None = None
    threads: int | None = None


class Search(WithPlayer, Limited):
    pass


class Review(Limited):
    game: Any
    player: Any = None
    value: Any = None
    progress: bool | None = None


class WhatIfParams(Params):
    fix_cards: dict[Literal["1", "2", "3", "4"], Any] | None = None
    require_cards: list[Any] | None = None
    forbid_cards: list[Any] | None = None
    require_deliveries: list[Any] | None = None
    forbid_deliveries: list[Any] | None = None
    require_stops: list[str] | None = None
    forbid_stops: list[str] | None = None
    keep_cash: int | None = None
    no_building: bool | None = None


class Solve(Search):
    objective: Any = None
    engine: str | None = None
    best: int | None = None
    differ: str | None = None
    what_if: WhatIfParams | None = None
    assist: bool | None = None
    progress: bool | None = None
    notation: bool | None = None


class Advice(Search):
    level: int | None = None
    value: Any = None


class RankMoves(Advice):
    best: int | None = None


class Suggest(RankMoves):
    what_if: WhatIfParams | None = None
    progress: bool | None = None
    notation: bool | None = None  # the answer always has it


class Evaluate(Search):
    plan: Any
    value: Any = None
    progress: bool | None = None


class SuggestMove(Advice):
    allowed: list[dict[str, Any]] | None = None
