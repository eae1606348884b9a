"""What a session reports. ``narration`` puts it into words."""

from typing import NamedTuple

from kingsolve.advice.suggestion import Suggestion
from kingsolve.formats.games import Entry, GameRecord
from kingsolve.game.state import State


class Played(NamedTuple):
    """A step or a correction. It and the states may hold cards that the person must not see."""

    entry: Entry
    before: State
    after: State


class Undone(NamedTuple):
    entries: tuple[Entry, ...]


class Advised(NamedTuple):
    plan: Suggestion
    cause: str | None = None  # why the plan before it no longer works


Event = Played | Undone | Advised


def events_from(record: GameRecord, first: int) -> list[Played]:
    entries = enumerate(record.entries[first:], first)
    return [Played(entry, record.before(index), record.before(index + 1)) for index, entry in entries]
