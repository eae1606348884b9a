"""A plan in any of its forms: keys or notation, from a file, a stream or the text itself."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from kingsolve.formats.faults import fault
from kingsolve.formats.files import MOST_BYTES, read_text
from kingsolve.formats.notation import read_notation
from kingsolve.formats.plans import read_plan
from kingsolve.formats.sources import Source
from kingsolve.formats.step_input import json_table
from kingsolve.formats.turn_lines import read_lines
from kingsolve.game.errors import BadInput
from kingsolve.game.plan import Plan
from kingsolve.game.round import Round
from kingsolve.game.state import State

_KEYS = re.compile(r"\s*[{\[]")
_TOML = re.compile(r"^\s*(\[|\w+\s*=)", re.MULTILINE)


@dataclass(frozen=True)
class GivenPlan:
    """A well-formed plan, or a text in notation, which means nothing without its position."""

    content: Plan | str
    origin: str = "plan"

    def player(self, state: State) -> int:
        if isinstance(self.content, Plan):
            return self.content.player
        try:
            return state.seat(read_lines(state, self.content)[0])
        except BadInput as error:
            raise BadInput(f"{self.origin}: {error}") from None

    def plan(self, problem: Round) -> Plan:
        if isinstance(self.content, Plan):
            return self.content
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
            text = read_text(name)
            return _from_text(text, name) if not _TOML.search(text) else GivenPlan(read_plan(name))
    return GivenPlan(read_plan(source))


def open_piped_plan(stream: BinaryIO) -> GivenPlan:
    origin, raw = "standard input", stream.read(MOST_BYTES + 1)
    if len(raw) > MOST_BYTES:
        raise fault(origin, "", f"is larger than {MOST_BYTES >> 20} MiB")
    try:
        return _from_text(raw.decode("utf-8-sig"), origin)
    except UnicodeDecodeError:
        raise fault(origin, "", "is not UTF-8 text") from None


def _is_text(source: str) -> bool:
    if os.path.exists(source):
        return False
    has_suffix = re.search(r"\.[A-Za-z]{1,5}$", source)
    return "\n" in source or source.startswith("{") or (len(source.split()) > 1 and not has_suffix)


def _from_text(text: str, origin: str) -> GivenPlan:
    if not text.strip():
        raise fault(origin, "", "is empty, where a plan was expected")
    return GivenPlan(read_plan(json_table(text, origin)) if _KEYS.match(text) else text, origin)
