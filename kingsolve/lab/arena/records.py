"""Writing the record of a game of a match."""

import os
from pathlib import Path

from kingsolve.formats.records import RecordFile
from kingsolve.formats.writing import write_file
from kingsolve.lab.arena.played import Played
from kingsolve.lab.arena.table import Table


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
