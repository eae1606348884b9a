"""The finished games of a match, a JSON object a line, from which it resumes."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kingsolve.formats.faults import fault, validate
from kingsolve.formats.files import MOST_BYTES
from kingsolve.formats.writing import write_whole
from kingsolve.game.text import show
from kingsolve.lab.arena.played import Played
from kingsolve.lab.arena.table import Table

JOURNAL_FORMAT = "kingsolve-journal/1"


class Journal:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.fspath(path)
        self._header = self._read_header()

    @property
    def seed(self) -> int | None:
        """The seed of the match that it holds, if it holds one."""
        seed = (self._header or {}).get("seed")
        return seed if type(seed) is int else None

    def resume(self, table: Table) -> Iterator[Played]:
        """Its games. Once they are all read, it is ready for more."""
        header = {"format": JOURNAL_FORMAT, **table.to_dict()}
        if self._header is None:
            write_whole(json.dumps(header) + "\n", self._path)
            return
        for key, value in header.items():
            if (kept := self._header.get(key)) != value:
                shown = json.dumps(kept)[:200] if not isinstance(kept, dict) else "a different one"
                raise fault(self._path, key, f"the journal is of another match, which has {shown}")
        with self._reporting("read"), open(self._path, "r+b") as file:
            whole = len(file.readline())
            for number, line in enumerate(file, 2):
                if line.endswith(b"\n"):  # else the run ended while it was writing this one
                    yield self._game(line, f"{self._path}: line {number}", len(table.entrants))
                    whole += len(line)
            file.truncate(whole)

    def add(self, played: Played) -> None:
        with self._reporting("written"), open(self._path, "ab") as file:
            file.write(json.dumps(played.model_dump(), separators=(",", ":")).encode() + b"\n")

    def _read_header(self) -> dict[str, Any] | None:
        if not os.path.exists(self._path):
            return None
        if not os.path.isfile(self._path):
            raise fault(self._path, "", "a journal must be a plain file")
        with self._reporting("read"), open(self._path, "rb") as file:
            line = file.readline(MOST_BYTES)
        if not line:
            return None
        header = _parsed(line)
        if not (isinstance(header, dict) and "format" in header and line.endswith(b"\n")):
            raise fault(self._path, "", "is not the journal of a match; name a new file")
        if header["format"] != JOURNAL_FORMAT:
            raise fault(self._path, "format", f"must be {JOURNAL_FORMAT!r}, not {show(header['format'])}")
        return header

    @staticmethod
    def _game(line: bytes, origin: str, players: int) -> Played:
        if (data := _parsed(line)) is None:
            raise fault(origin, "", "not valid JSON; delete the line to have its game played again")
        played = validate(Played, data, origin)
        if sorted(seat.bot for seat in played.seats) != list(range(players)):
            raise fault(origin, "seats", f"must have each of the {players} bots once")
        return played

    @contextmanager
    def _reporting(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise fault(self._path, "", f"cannot be {verb}: {str(error.strerror).lower()}") from None


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
