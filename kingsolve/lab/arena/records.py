"""The record of a game: its first position and every step, the draws too."""

import os
from pathlib import Path
from typing import Any, Literal

from kingsolve.formats.faults import Strict, fault
from kingsolve.formats.plans import read_step
from kingsolve.formats.sources import Embedded, Source, open_source
from kingsolve.formats.states import load
from kingsolve.formats.step_spelling import step_for
from kingsolve.formats.typed import read_typed
from kingsolve.formats.writing import write_file
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.state import State
from kingsolve.game.text import plain
from kingsolve.lab.arena.played import Forfeit, Played
from kingsolve.lab.arena.table import Table


class RecordFile(Strict):
    format: Literal["kingsolve-record/1"]
    bots: list[str] | None = None
    scores: list[int] | None = None
    forfeits: list[Forfeit | None] | None = None
    steps: list[dict[str, Any]]
    start: dict[str, Any]


def write_record(table: Table, played: Played, folder: str | os.PathLike[str]) -> None:
    """The name holds the seed, so that matches can share a folder."""
    record = RecordFile(
        format="kingsolve-record/1",
        bots=[table.entrants[seat.bot].name for seat in played.seats],
        scores=[seat.score for seat in played.seats],
        forfeits=[seat.forfeit for seat in played.seats],
        steps=played.steps,
        start=table.start().to_dict(),
    )
    write_file(record.model_dump(), Path(folder, f"game-{table.seed}-{played.game:04}.json"))


def replay(record: Source) -> list[State]:
    """A game's states, from the first to the one after the last step. Every step is checked."""
    data, origin, folder = open_source(record, "record")
    file = read_typed(RecordFile, data, origin)
    states = [load(Embedded(file.start, f"{origin}: start", folder))]
    for index, step in enumerate(file.steps):
        states.append(states[-1].copy())
        try:
            states[-1].apply(step_for(states[-1], read_step(step)))
        except (BadInput, IllegalMove) as error:
            raise type(error)(f"{plain(origin)}: steps[{index}]: {error}") from None
    if file.scores not in (None, states[-1].scores()):
        raise fault(origin, "scores", f"the steps lead to {states[-1].scores()}, not {file.scores}")
    return states
