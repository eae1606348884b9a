"""The finished games of a match, a JSON object a line, from which it resumes."""

import json
import os
from array import array
from contextlib import suppress
from typing import Any

from kingsolve.formats.faults import fault, validate
from kingsolve.formats.files import MOST_BYTES
from kingsolve.formats.reserved import check_not_reserved
from kingsolve.formats.writing import reporting, write_whole
from kingsolve.game.text import show
from kingsolve.lab.arena.played import Played
from kingsolve.lab.arena.table import Table

JOURNAL_FORMAT = "kingsolve-journal/1"


class Journal:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.fspath(path)
        self._header = self._read_header()
        self._players = 0
        self._places = array("q")  # by game, where its line starts; 0 if it has none

    @property
    def seed(self) -> int | None:
        """The seed of the match that it holds, if it holds one."""
        seed = (self._header or {}).get("seed")
        return seed if type(seed) is int else None

    def resume(self, table: Table, games: int) -> None:
        """Check every line, note where the first so many games are, and get ready for more."""
        self._players, self._places = len(table.entrants), array("q", [0]) * games
        header = {"format": JOURNAL_FORMAT, **table.to_dict()}
        if self._header is None:
            write_whole(json.dumps(header) + "\n", self._path)
            return
        for key, value in header.items():
            if (kept := self._header.get(key)) != value:
                shown = json.dumps(kept)[:200] if not isinstance(kept, dict) else "a different one"
                raise fault(self._path, key, f"the journal is of another match, which has {shown}")
        with reporting(self._path, "resumed"), open(self._path, "r+b") as file:
            whole = len(file.readline())
            for number, line in enumerate(file, 2):
                if line.endswith(b"\n"):  # else the run was killed while it was writing this one
                    if (game := self._game(line, f"{self._path}: line {number}").game) < games:
                        self._places[game] = whole
                    whole += len(line)
            file.truncate(whole)

    def had(self, game: int) -> bool:
        """Whether the game was there on resuming."""
        return self._places[game] > 0

    def read(self, game: int) -> Played:
        with reporting(self._path, "read"), open(self._path, "rb") as file:
            file.seek(self._places[game])
            played = self._game(file.readline(), self._path)
        if played.game != game:
            raise fault(self._path, "", "was changed during the match")
        return played

    def add(self, played: Played) -> None:
        line = json.dumps(played.model_dump(), separators=(",", ":")).encode() + b"\n"
        with reporting(self._path):
            whole = os.path.getsize(self._path)
            try:
                with open(self._path, "ab") as file:
                    file.write(line)
            except BaseException:
                with suppress(OSError):
                    os.truncate(self._path, whole)
                raise

    def _read_header(self) -> dict[str, Any] | None:
        check_not_reserved(self._path)
        if not os.path.exists(self._path):
            return None
        if not os.path.isfile(self._path):
            raise fault(self._path, "", "a journal must be a plain file")
        with reporting(self._path, "read"), open(self._path, "rb") as file:
            line = file.readline(MOST_BYTES)
        if not line:
            return None
        header = _parsed(line)
        if not (isinstance(header, dict) and "format" in header and line.endswith(b"\n")):
            raise fault(self._path, "", "is not the journal of a match; name a new file")
        if header["format"] != JOURNAL_FORMAT:
            raise fault(self._path, "format", f"must be {JOURNAL_FORMAT!r}, not {show(header['format'])}")
        return header

    def _game(self, line: bytes, origin: str) -> Played:
        if (data := _parsed(line)) is None:
            raise fault(origin, "", "not valid JSON; delete the line to have its game played again")
        played = validate(Played, data, origin)
        if sorted(seat.bot for seat in played.seats) != list(range(self._players)):
            raise fault(origin, "seats", f"must have each of the {self._players} bots once")
        return played


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
