"""A game as its first position and every step: the record of an arena, or a game saved in play."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from kingsolve.formats import normalize
from kingsolve.formats.errors import Strict, fault
from kingsolve.formats.normalize import read_typed, with_keys_of
from kingsolve.formats.plans import read_step, step_for
from kingsolve.formats.read import Embedded, Source, open_source
from kingsolve.formats.states import load
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.state import State, with_viewer
from kingsolve.game.step import Step
from kingsolve.game.text import plain

_GAME = "kingsolve-game/1"


class Forfeit(Strict):
    cause: Literal["crash", "overrun", "illegal"]
    reason: str


class RecordFile(Strict):
    format: Literal["kingsolve-record/1"]
    bots: list[str] | None = None
    fingerprints: list[str | None] | None = None
    scores: list[int] | None = None
    forfeits: list[Forfeit | None] | None = None
    steps: list[dict[str, Any]]
    start: dict[str, Any]


class GameFile(Strict):
    format: Literal["kingsolve-game/1"]
    player: int
    opponents: list[str]
    seed: int
    steps: list[dict[str, Any]]
    start: dict[str, Any]


class SavedGame(NamedTuple):
    file: GameFile
    origin: str
    start: State
    history: list[tuple[Step, State]]  # each step, with the state after it


def replay(record: Source) -> list[State]:
    """A game's states, from the first to the one after the last step. Every step is checked."""
    data, origin, folder = open_source(record, "record")
    file = read_typed(RecordFile, data, origin)
    start = with_viewer(_start(file.start, origin, folder), None)  # the arena wrote its to_plan
    states = [start, *(state for _, state in _played(start, file.steps, origin))]
    if file.scores not in (None, states[-1].scores()):
        raise fault(origin, "scores", f"the steps lead to {states[-1].scores()}, not {file.scores}")
    return states


def read_game(source: Source) -> SavedGame:
    data, origin, folder = open_source(source, "game")
    if normalize.word(with_keys_of(GameFile, data, origin).get("format"), [_GAME]) != _GAME:
        raise fault(origin, "format", f"must be {_GAME!r}, as in a game that was saved in play")
    file = read_typed(GameFile, data, origin)
    start = _start(file.start, origin, folder)
    try:
        return SavedGame(file, origin, start, list(_played(start, file.steps, origin)))
    except IllegalMove as error:
        raise BadInput(str(error)) from None


def _start(position: Mapping[str, Any], origin: str, folder: Path | None) -> State:
    return load(Embedded(position, f"{origin}: start", folder))


def _played(state: State, steps: Iterable[Mapping[str, Any]], origin: str) -> Iterator[tuple[Step, State]]:
    for index, written in enumerate(steps):
        state = state.copy()
        try:
            state.apply(step := step_for(state, read_step(written)))
        except (BadInput, IllegalMove) as error:
            raise type(error)(f"{plain(origin)}: steps[{index}]: {error}") from None
        yield step, state
