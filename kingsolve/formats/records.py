"""A game as its first position and every step: the record of an arena, or a game saved in play."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from kingsolve.formats import normalize
from kingsolve.formats.errors import Strict, fault
from kingsolve.formats.fields import Whole, one_of
from kingsolve.formats.normalize import validate_lenient
from kingsolve.formats.plans import read_step, step_for
from kingsolve.formats.read import Embedded, Source, open_source
from kingsolve.formats.states import load
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.state import State, with_viewer
from kingsolve.game.step import Step
from kingsolve.game.text import plain

_GAME = "kingsolve-game/1"


class Forfeit(Strict):
    cause: Annotated[Literal["crash", "overrun", "illegal"], one_of(("crash", "overrun", "illegal"))]
    reason: str


class RecordFile(Strict):
    format: Literal["kingsolve-record/1"]
    bots: list[str] | None = None
    fingerprints: list[str | None] | None = None
    scores: list[Whole] | None = None
    forfeits: list[Forfeit | None] | None = None
    steps: list[dict[str, Any]]
    start: dict[str, Any]


class GameFile(Strict):
    format: Literal["kingsolve-game/1"]
    player: Whole
    opponents: list[str]
    seed: Whole
    steps: list[dict[str, Any]]
    start: dict[str, Any]


class SavedGame(NamedTuple):
    file: GameFile
    origin: str
    start: State
    history: list[tuple[Step, State]]  # each step, with the state after it


def replay(record: Source) -> list[State]:
    """Replay a game that the arena recorded, checking every step.

    Args:
        record: The path of a record, or a dict with the same keys.

    Returns:
        The first state, and the state after each step.

    Raises:
        BadInput: The record is malformed, or its steps do not lead to its scores.
        IllegalMove: A step breaks a rule.
    """
    data, origin, folder = open_source(record, "record")
    file = validate_lenient(RecordFile, data, origin)
    # No user chose the record's to_plan, so it has no viewer.
    start = with_viewer(load(Embedded(file.start, f"{origin}: start", folder)), None)
    states = [start, *(state for _, state in _apply_steps(start, file.steps, origin))]
    if file.scores not in (None, states[-1].scores()):
        raise fault(origin, "scores", f"the steps lead to {states[-1].scores()}, not {file.scores}")
    return states


def read_game(source: Source) -> SavedGame:
    data, origin, folder = open_source(source, "game")
    if normalize.word(normalize.lookup(data, "format"), [_GAME]) != _GAME:
        raise fault(origin, "format", f"must be {_GAME!r}, as in a game that was saved in play")
    file = validate_lenient(GameFile, data, origin)
    start = load(Embedded(file.start, f"{origin}: start", folder))
    try:
        return SavedGame(file, origin, start, list(_apply_steps(start, file.steps, origin)))
    except IllegalMove as error:
        raise BadInput(str(error)) from None


def _apply_steps(
    state: State, steps: Iterable[Mapping[str, Any]], origin: str
) -> Iterator[tuple[Step, State]]:
    for index, written in enumerate(steps):
        state = state.copy()
        try:
            state.apply(step := step_for(state, read_step(written)))
        except (BadInput, IllegalMove) as error:
            raise type(error)(f"{plain(origin)}: steps[{index}]: {error}") from None
        yield step, state
