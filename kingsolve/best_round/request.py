"""Reading a best-round request: the position, seat and objective, and a puzzle's optimum if it applies."""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kingsolve.formats.errors import json_types
from kingsolve.formats.games import GameRecord
from kingsolve.formats.normalize import word
from kingsolve.formats.plans import read_plan
from kingsolve.formats.read import Embedded, Source, open_source
from kingsolve.formats.states import as_state, read_state
from kingsolve.game.arguments import as_int
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.map import Map
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import ObjectiveSpec, State
from kingsolve.notation.inputs import GivenPlan, check_cards_known

_ID_LENGTH = 6


@dataclass(frozen=True)
class RoundRequest:
    state: State
    seat: int
    objective: ObjectiveSpec
    is_stated: bool = False  # the seat and the objective are those that a puzzle file states
    optimum: int | None = None  # that puzzle's optimum, unless the position was edited since mining
    is_proved: bool = False  # mining proved that optimum; otherwise it is only the author's claim

    def falls_short(self, value: int) -> bool:
        return self.optimum is not None and value < self.optimum

    def grade(self, value: int) -> list[str]:
        """A line on how the value compares with the puzzle's optimum, if there is one."""
        if self.optimum is None:
            return []
        verb = "falls short of" if value < self.optimum else "beats" if value > self.optimum else "reaches"
        if self.is_proved:
            return [f"This {verb} the puzzle's optimum, {self.optimum}."]
        return [f"This {verb} the value stated in the puzzle, {self.optimum}, which was not verified."]

    def optimum_keys(self) -> dict[str, int | str]:
        status = "proved" if self.is_proved else "stated"
        return {} if self.optimum is None else {"optimum": self.optimum, "optimum_status": status}


def read_request(
    source: State | Source,
    player: int | str | GivenPlan | None = None,
    objective: ObjectiveSpec | None = None,
) -> RoundRequest:
    """Read a request. The seat defaults to the plan's, then ``to_plan``; the objective to a puzzle's."""
    if isinstance(source, State | GameRecord):
        state, optimum, is_proved = as_state(source), None, False
    else:
        keys = Embedded(*open_source(source, "position"))
        state, stated = read_state(keys)
        optimum, is_proved = _optimum(keys, state, stated)
    if isinstance(plan := player, GivenPlan):
        player = plan.named_seat(state)
        if player is None:
            check_cards_known(state, plan)
    assert not isinstance(player, GivenPlan)
    seat = state.seat(player)
    chosen = next(wanted for wanted in (objective, state.objective, "score") if wanted is not None)
    if isinstance(chosen, Mapping):
        chosen = {
            feature: weight if (whole := as_int(weight)) is None else whole
            for feature, weight in chosen.items()
        }
    if state.objective is None or (seat, chosen) != (state.to_plan, state.objective):
        return RoundRequest(state, seat, chosen)
    return RoundRequest(state, seat, chosen, True, optimum, is_proved)


def _optimum(keys: Mapping[str, Any], state: State, stated: int | None) -> tuple[int | None, bool]:
    """The stated optimum, and whether it is proved. Editing a mined puzzle voids its optimum."""
    mined = next((value for key, value in keys.items() if word(key, ["puzzle"]) == "puzzle"), None)
    if stated is None or mined is None:
        return stated, False
    if mined.get("id") != puzzle_id(keys):
        return None, False
    try:  # the id does not cover the key ``optimum``
        turns = read_plan({"turns": mined.get("solution")}).turns
        reached = RoundProblem(state, state.to_plan, state.objective or "score").replay(turns).value
    except (BadInput, IllegalMove):
        return stated, False
    return stated, stated == reached


def puzzle_id(keys: Mapping[str, Any]) -> str:
    """The id of a puzzle with these keys: a hash of its position and its objective."""
    question = {key: value for key, value in keys.items() if key not in ("optimum", "puzzle", "about")}
    text = json.dumps(json_types(question), sort_keys=True, default=_as_json)
    return base64.b32encode(hashlib.sha256(text.encode()).digest()).decode().lower()[:_ID_LENGTH]


def _as_json(value: object) -> object:
    return value.to_dict() if isinstance(value, Edition | Map) else str(value)
