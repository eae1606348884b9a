"""Reads a game's file: a record, or a game that kingsolve 0.1.0 saved in play."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from kingsolve.formats import normalize
from kingsolve.formats.errors import Strict, fault
from kingsolve.formats.fields import Whole, one_of
from kingsolve.formats.games import CORRECT, FORMAT, GameRecord
from kingsolve.formats.normalize import validate_lenient
from kingsolve.formats.positions import position_state
from kingsolve.formats.read import MOMENT, Embedded, Source, kind_of, open_source
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.state import State
from kingsolve.game.text import plain, show

_SAVED_GAME = "kingsolve-game/1"  # a record that has player, opponents and seed
_TAGS = {"bots", "fingerprints", "forfeits", "opponents", "seed", "plan"}


class Forfeit(Strict):
    cause: Annotated[Literal["crash", "overrun", "illegal"], one_of(("crash", "overrun", "illegal"))]
    reason: str


class RecordFile(Strict):
    format: Literal["kingsolve-record/1"]
    bots: list[str] | None = None
    fingerprints: list[str | None] | None = None
    forfeits: list[Forfeit | None] | None = None
    opponents: list[str] | None = None
    seed: Whole | None = None
    plan: dict[str, Any] | None = None
    player: Whole | None = None
    scores: list[Whole] | None = None
    steps: list[dict[str, Any]]
    comments: dict[str, str] | None = None
    review: dict[str, Any] | None = None
    start: dict[str, Any]


def is_game(keys: Embedded) -> bool:
    """Whether the keys are a game's. Only a game may have been asked for at a moment."""
    if kind_of(keys) in ("record", "game"):
        return True
    if MOMENT in keys:
        raise fault(keys.origin, "", "is no game, so it has no round or turn to go to")
    return False


def load_game(source: GameRecord | Source) -> GameRecord:
    """Read a game that the arena, ``play``, ``table`` or ``GameRecord.save`` wrote, checking every step.

    Args:
        source: The path of a JSON or TOML file, or a dict with the same keys. A record is returned as it is.

    Raises:
        BadInput: The file is malformed, or its steps do not lead to its scores.
        IllegalMove: A step breaks a rule.
    """
    if isinstance(source, GameRecord):
        return source
    data, origin, folder = open_source(source, "record")
    if MOMENT in data:
        raise fault(origin, "", "the whole game is needed here, so name no round or turn")
    data = {
        key: FORMAT if normalize.word(value, [_SAVED_GAME]) == _SAVED_GAME else value
        for key, value in data.items()
    }
    file = validate_lenient(RecordFile, data, origin)
    start = position_state(Embedded(file.start, f"{origin}: start", folder))[0]
    record = GameRecord(start)
    try:
        record.player = None if file.player is None else start.seat(file.player)
    except BadInput as error:
        raise BadInput(f"{plain(origin)}: {error}") from None
    record.tags = {key: value for key, value in file.model_dump(include=_TAGS).items() if value is not None}
    for index, written in enumerate(file.steps):
        try:
            _add(record, written)
        except (BadInput, IllegalMove) as error:
            raise type(error)(f"{plain(origin)}: steps[{index}]: {error}") from None
    if file.scores not in (None, scores := record.state.scores()):
        raise fault(origin, "scores", f"the steps lead to {scores}, not {file.scores}")
    for number, text in (file.comments or {}).items():
        if number not in map(str, range(len(record))):
            raise fault(origin, "comments", f"{show(number)} is not the number of a step")
        record.comment(int(number), text)
    record.review = file.review
    return record


def _add(record: GameRecord, written: Mapping[str, Any]) -> None:
    keys = {key: value for key, value in written.items() if normalize.word(key, ["player"]) != "player"}
    player = normalize.lookup(written, "player")
    if normalize.word(normalize.lookup(keys, "do"), [CORRECT]) == CORRECT:
        changes = {str(key).lower(): value for key, value in keys.items()}
        record.correct(player, **{key: value for key, value in changes.items() if key not in ("do", "self")})
    else:
        record.play(keys, player)


def replay(record: GameRecord | Source) -> list[State]:
    """Replay a game, checking every step.

    Args:
        record: A game, as ``load_game`` takes it.

    Returns:
        The first state, and the state after each step or correction.

    Raises:
        BadInput: The record is malformed, or its steps do not lead to its scores.
        IllegalMove: A step breaks a rule.
    """
    game = load_game(record)
    return [game.before(index) for index in range(len(game) + 1)]
