"""A plan in any of its forms: keys or notation, from a file, a stream or the text itself."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from kingsolve.formats.faults import fault
from kingsolve.formats.files import STANDARD_INPUT, read_standard_input, read_text
from kingsolve.formats.notation import read_notation
from kingsolve.formats.parsing import opens_as_json, table_from
from kingsolve.formats.plans import read_turns
from kingsolve.formats.sources import Embedded, Source
from kingsolve.formats.step_spelling import plan_for
from kingsolve.formats.turn_lines import read_lines
from kingsolve.game.errors import BadInput
from kingsolve.game.plan import MadeFor, Plan
from kingsolve.game.round import IllegalTurn, Round
from kingsolve.game.state import State

_LIST = re.compile(r"\s*\[(?!\[?\s*[A-Za-z])")  # and not the heading of a TOML table
_TOML = re.compile(r"^[ \t]*+(\[|\w++\s*=)", re.MULTILINE)
_MADE_FOR = re.compile(r"^# Made for round ([1-5]), position ([0-9a-f]+)\.", re.MULTILINE)  # str(MadeFor)


@dataclass(frozen=True)
class GivenPlan:
    """A well-formed plan, or a text in notation, which means nothing without its position."""

    content: Plan | str
    origin: str = "plan"
    has_seat: bool = True  # if not, it is for the seat that is asking
    made_for: MadeFor | None = None

    def player(self, state: State) -> int:
        if isinstance(self.content, Plan):
            return self.content.player if self.has_seat else state.to_plan
        try:
            return state.seat(read_lines(state, self.content)[0])
        except BadInput as error:
            raise BadInput(f"{self.origin}: {error}") from None

    def wrong_round(self, round: int) -> str | None:
        """Why the plan is not for this round, if it names another."""
        if self.made_for is None or self.made_for.round == round:
            return None
        return f"the plan was made for round {self.made_for.round}, and this is round {round}"

    def plan(self, problem: Round) -> Plan:
        if cause := self.wrong_round(problem.position.round):
            raise IllegalTurn(1, cause, before=())
        if isinstance(self.content, Plan):
            return plan_for(problem.start(), self.content)
        try:
            return read_notation(problem, self.content)
        except BadInput as error:
            raise BadInput(f"{self.origin}: {error}") from None


def open_plan(source: Source | Plan | GivenPlan) -> GivenPlan:
    """A string is the plan itself if no file has that name and it does not look like a file's name."""
    if isinstance(source, GivenPlan):
        return source
    if isinstance(source, str) and _is_text(source):
        return _from_text(source, "plan")
    if isinstance(source, str | os.PathLike) and isinstance(name := os.fspath(source), str) and name:
        suffix = Path(name).suffix.lower()
        if suffix not in (".json", ".toml"):
            return _from_text(read_text(name), name)
    return _from_keys(source)


def open_piped_plan() -> GivenPlan:
    return _from_text(read_standard_input(), STANDARD_INPUT)


def _is_text(source: str) -> bool:
    if os.path.exists(source):
        return False
    has_suffix = re.search(r"\.[A-Za-z]{1,5}$", source)
    return "\n" in source or source.startswith("{") or (len(source.split()) > 1 and not has_suffix)


def _from_text(text: str, origin: str) -> GivenPlan:
    if not text.strip():
        raise fault(origin, "", "is empty, where a plan was expected")
    if not opens_as_json(text) and not _TOML.search(text):
        stamp = _MADE_FOR.search(text)
        return GivenPlan(text, origin, made_for=MadeFor(int(stamp[1]), stamp[2]) if stamp else None)
    return _from_keys(Embedded(table_from(text, origin, ".json" if _LIST.match(text) else ""), origin, None))


def _from_keys(source: Source | Plan) -> GivenPlan:
    player, turns, made_for = read_turns(source)
    return GivenPlan(Plan(player or 0, turns), has_seat=player is not None, made_for=made_for)
