"""Reads a plan or steps in any form (JSON, TOML or notation) from a file, a stream or arguments."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from kingsolve.formats.errors import fault
from kingsolve.formats.plans import plan_for, read_step, read_turns, step_for
from kingsolve.formats.read import (
    Embedded,
    Source,
    opens_as_json,
    read_text,
    table_from,
)
from kingsolve.game.errors import BadInput
from kingsolve.game.names import TURNS
from kingsolve.game.plan import MadeFor, Plan
from kingsolve.game.round_problem import IllegalTurn, RoundProblem
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import plain, show
from kingsolve.notation.plans import read_notation
from kingsolve.notation.syntax import StepText, parse_steps, parse_turns

_LIST = re.compile(r"\s*\[(?!\[?\s*[A-Za-z])")  # a JSON list, as opposed to a TOML table header
_TOML = re.compile(r"^[ \t]*+(\[|\w++\s*=)", re.MULTILINE)
_MADE_FOR = re.compile(r"^# Made for round ([1-5]), position ([0-9a-f]+)\.", re.MULTILINE)  # str(MadeFor)


@dataclass(frozen=True)
class GivenPlan:
    """A user's plan before it meets a position. Notation stays text, as parsing needs the map's names."""

    content: Plan | str
    origin: str = "plan"
    has_seat: bool = True  # False: the plan is for the state's to_plan
    made_for: MadeFor | None = None

    def named_seat(self, state: State) -> int | None:
        """Return the seat that the plan names, or None if it names no player."""
        if isinstance(self.content, Plan):
            return self.content.player if self.has_seat else None
        try:
            return parse_turns(state, self.content)[0]
        except BadInput as error:
            raise BadInput(f"{self.origin}: {error}") from None

    def wrong_round(self, round: int) -> str | None:
        """Return the error message if the plan is stamped with another round."""
        if self.made_for is None or self.made_for.round == round:
            return None
        return f"the plan was made for round {self.made_for.round}, and this is round {round}"

    def plan(self, problem: RoundProblem) -> Plan:
        if cause := self.wrong_round(problem.position.round):
            raise IllegalTurn(1, cause, before=())
        if isinstance(self.content, Plan):
            return plan_for(problem.start(), self.content)
        try:
            return read_notation(problem, self.content)
        except BadInput as error:
            raise BadInput(f"{self.origin}: {error}") from None


def open_plan(source: Source | Plan | GivenPlan) -> GivenPlan:
    """Read a plan. A string is the plan's text if it neither names a file nor looks like a file name."""
    if isinstance(source, GivenPlan):
        return source
    if isinstance(source, str) and _is_text(source):
        return plan_from_text(source, "plan")
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    if isinstance(name, str) and name and Path(name).suffix.lower() not in (".json", ".toml"):
        return plan_from_text(read_text(name), name)
    return _from_keys(source)


def _is_text(source: str) -> bool:
    if os.path.exists(source):
        return False
    has_suffix = re.search(r"\.[A-Za-z]{1,5}$", source)
    return "\n" in source or source.startswith("{") or (len(source.split()) > 1 and not has_suffix)


def plan_from_text(text: str, origin: str) -> GivenPlan:
    if not text.strip():
        raise fault(origin, "", "is empty, where a plan was expected")
    if not opens_as_json(text) and not _TOML.search(text):
        stamp = _MADE_FOR.search(text)
        return GivenPlan(text, origin, made_for=MadeFor(int(stamp[1]), stamp[2]) if stamp else None)
    return _from_keys(Embedded(table_from(text, origin, ".json" if _LIST.match(text) else ""), origin, None))


def _from_keys(source: Source | Plan) -> GivenPlan:
    player, turns, made_for = read_turns(source)
    return GivenPlan(Plan(player or 0, turns), has_seat=player is not None, made_for=made_for)


def check_cards_known(state: State, plan: GivenPlan) -> None:
    """Refuse a plan that names no player if it would reveal the face-down cards of ``to_plan``.

    Both the completed plan and the reason why it is illegal can name the cards that are laid.
    """
    if isinstance(plan.content, Plan):
        named: dict[int, str | None] = dict(enumerate(plan.content.cards, 1))
    else:
        lines = parse_turns(state, plan.content)[1]
        named = {line.turn or turn: line.card for turn, line in enumerate(lines, TURNS + 1 - len(lines))}
    player, seen = state.players[state.to_plan], state.view().players[state.to_plan]
    if any(card not in (seen.cards[turn - 1], named.get(turn)) for turn, card in enumerate(player.cards, 1)):
        cause = f"the plan names no player, and {plain(player.name)} has face-down cards"
        raise BadInput(f"player: {cause}; say whose plan it is")


def complete_plan(state: State, plan: Plan | Source | GivenPlan, player: int | str | None = None) -> Plan:
    """Replay a plan to fill in its cards, routes and flight paths. Raise IllegalMove if it is illegal."""
    given = open_plan(plan)
    named = given.named_seat(state)
    seat = state.seat(named if player is None else player)
    if named is None and player is None:
        check_cards_known(state, given)
    elif named not in (None, seat):
        raise BadInput(f"player: the plan is for seat {named}, not seat {seat}")
    problem = RoundProblem(state, seat)
    return problem.replay_without_wagers(given.plan(problem).turns).plan


def read_arguments(state: State, arguments: Iterable[str]) -> list[StepText | Step]:
    """Parse command arguments. One that starts with ``{`` is a step in JSON; the rest are notation."""
    steps: list[StepText | Step] = []
    for is_json, texts in groupby(arguments, lambda text: text.lstrip().startswith("{")):
        if is_json:
            steps += [step_for(state, read_step(table_from(text, show(text)))) for text in texts]
        else:
            steps += parse_steps(state, " ".join(texts))
    return steps
