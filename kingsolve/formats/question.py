"""What a best-round call is asked: a position, a seat, and the objective and optimum that then apply."""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kingsolve.formats.faults import json_types
from kingsolve.formats.plan_input import GivenPlan
from kingsolve.formats.plans import read_plan
from kingsolve.formats.sources import Embedded, Source, open_source
from kingsolve.formats.spelling import word
from kingsolve.formats.states import read_state
from kingsolve.formats.turn_lines import read_lines
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.map import Map
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan
from kingsolve.game.round import Round
from kingsolve.game.state import State, Wanted
from kingsolve.game.text import plain

_ID_LENGTH = 6


@dataclass(frozen=True)
class Question:
    state: State
    seat: int
    objective: Wanted
    is_stated: bool = False  # this is the question that a puzzle asks
    optimum: int | None = None  # and then its optimum, unless it is known to be another position's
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


def read_question(
    source: State | Source, player: int | str | GivenPlan | None = None, objective: Wanted | None = None
) -> Question:
    """By default the seat is the plan's or else the asker's, and the objective a puzzle's or else score."""
    if isinstance(source, State):
        state, optimum, is_proved = source, None, False
    else:
        keys = Embedded(*open_source(source, "position"))
        state, stated = read_state(keys)
        optimum, is_proved = _optimum(keys, state, stated)
    if isinstance(plan := player, GivenPlan):
        player = named_seat(state, plan)
        if player is None:
            check_cards_known(state, plan)
    assert not isinstance(player, GivenPlan)
    seat = state.seat(player)
    chosen = next(wanted for wanted in (objective, state.objective, "score") if wanted is not None)
    if isinstance(chosen, Mapping):
        chosen = json_types(chosen)
    if state.objective is None or (seat, chosen) != (state.to_plan, state.objective):
        return Question(state, seat, chosen)
    return Question(state, seat, chosen, True, optimum, is_proved)


def _optimum(keys: Mapping[str, Any], state: State, stated: int | None) -> tuple[int | None, bool]:
    """The optimum that applies, and whether it is proved. A mined puzzle's holds only until it is edited."""
    study = next((value for key, value in keys.items() if word(key, ["puzzle"]) == "puzzle"), None)
    if stated is None or study is None:
        return stated, False
    if study.get("id") != puzzle_id(keys):
        return None, False
    try:  # the id does not cover the key ``optimum``
        turns = read_plan({"turns": study.get("solution")}).turns
        reached = Round(state, state.to_plan, state.objective or "score").replay(turns).value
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


def named_seat(state: State, plan: GivenPlan) -> int | None:
    """The seat that the plan itself names, if any."""
    seat, content = plan.player(state), plan.content
    is_named = plan.has_seat if isinstance(content, Plan) else read_lines(state, content)[0] is not None
    return seat if is_named else None


def check_cards_known(state: State, plan: GivenPlan) -> None:
    """Refuse a plan that falls to ``to_plan`` by default, if it would give away that seat's hidden cards.

    Both the completed plan and the reason why it is illegal can name the cards that are laid.
    """
    if isinstance(plan.content, Plan):
        named: dict[int, str | None] = dict(enumerate(plan.content.cards, 1))
    else:
        lines = read_lines(state, plan.content)[1]
        named = {line.turn or turn: line.card for turn, line in enumerate(lines, TURNS + 1 - len(lines))}
    player, seen = state.players[state.to_plan], state.view().players[state.to_plan]
    if any(card not in (seen.cards[turn - 1], named.get(turn)) for turn, card in enumerate(player.cards, 1)):
        cause = f"the plan names no player, and {plain(player.name)} has face-down cards"
        raise BadInput(f"player: {cause}; say whose plan it is")
