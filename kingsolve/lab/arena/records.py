"""Writing the records of a match's games."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from kingsolve.formats.records import RecordFile
from kingsolve.formats.write import (
    FilePath,
    check_replaceable,
    make_folder,
    reporting,
    stored_keys,
    write_file,
)
from kingsolve.lab.arena.played import Played
from kingsolve.lab.arena.table import Table


def check_folder(table: Table, games: int, folder: FilePath, force: bool = False) -> None:
    """Make the folder, and raise if a record of this match would replace any file but its own."""
    make_folder(folder)
    with reporting(folder, "read"):
        present = set(os.listdir(folder))
    start = json.loads(json.dumps(table.start().to_dict()))
    bots = [(entrant.name, found) for entrant, found in zip(table.entrants, table.fingerprints, strict=True)]
    for game in range(games):
        if (name := _file_name(table, game)) in present:
            rotation = game % len(bots)
            is_own = partial(_is_record_of, bots[rotation:] + bots[:rotation], start)
            check_replaceable(Path(folder, name), is_own, "exists and is not a game of this match", force)


def write_record(table: Table, played: Played, folder: FilePath) -> None:
    record = RecordFile(
        format="kingsolve-record/1",
        bots=[table.entrants[seat.bot].name for seat in played.seats],
        fingerprints=[table.fingerprints[seat.bot] for seat in played.seats],
        scores=[seat.score for seat in played.seats],
        forfeits=[seat.forfeit for seat in played.seats],
        steps=played.steps,
        start=table.start().to_dict(),
    )
    write_file(record.model_dump(), Path(folder, _file_name(table, played.game)))


def _file_name(table: Table, game: int) -> str:
    """The name holds the seed, so that matches can share a folder."""
    return f"game-{table.seed}-{game:04}.json"


def _is_record_of(bots: list[tuple[str, str | None]], start: dict[str, Any], content: bytes) -> bool:
    record = stored_keys(content, "record")
    names, fingerprints = map(list, zip(*bots, strict=True))
    kept = record.get("fingerprints") or [None] * len(bots)
    return (record.get("bots"), kept, record.get("start")) == (names, fingerprints, start)
