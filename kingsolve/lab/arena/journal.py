"""The finished games of a match, a JSON object a line, from which it resumes."""

import json
import os
from array import array
from contextlib import suppress
from typing import Any

from kingsolve.bots.fingerprint import build_digest
from kingsolve.formats.errors import fault, validate
from kingsolve.formats.read import MOST_BYTES, check_not_reserved
from kingsolve.formats.write import check_writable, reporting, write_whole
from kingsolve.game.text import show
from kingsolve.lab.arena.played import Played
from kingsolve.lab.arena.table import Table

JOURNAL_FORMAT = "kingsolve-journal/1"
_GAME_START = b'{"game":'
_WAYS_ON = "name a new journal or, if the bots play as they did, give --trust-journal"


class Journal:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.fspath(path)
        self._header = self._read_header()
        self._players = 0
        self._end = 0  # of the last whole game
        self._places = array("q")  # by game, where its line starts; 0 if it has none

    @property
    def seed(self) -> int | None:
        """The seed of the match that it holds, if it holds one."""
        seed = (self._header or {}).get("seed")
        return seed if type(seed) is int else None

    def check(self, table: Table, games: int, trust: bool) -> None:
        """Raise unless it is of this match, and note where the first so many games are. It writes nothing.

        With ``trust`` the user vouches that the bots play as they did.
        """
        self._players, self._places = len(table.entrants), array("q", [0]) * games
        if self._header is None:
            check_writable(self._path)
            return
        for key, value in table.to_dict().items():
            if (kept := self._header.get(key)) != value:
                shown = json.dumps(kept)[:200] if not isinstance(kept, dict) else "a different one"
                raise fault(self._path, key, f"the journal is of another match, which has {shown}")
        sample = None
        with reporting(self._path, "read"), open(self._path, "rb") as file:
            self._end = len(file.readline())
            for number, line in enumerate(file, 2):
                if _is_torn(line):
                    break
                played = self._game(line, f"{self._path}: line {number}")
                if played.game < games:
                    self._places[played.game] = self._end
                if sample is None and not any(seat.forfeit for seat in played.seats):
                    sample = played
                self._end += len(line)
        if not trust:
            self._check_bots(self._header, table, sample)

    def start(self, table: Table) -> None:
        """After ``check``, get ready for more games."""
        if self._header is None:
            code = {"kingsolve": build_digest(), "fingerprints": table.fingerprints}
            write_whole(json.dumps({"format": JOURNAL_FORMAT, **table.to_dict(), **code}) + "\n", self._path)
            return
        with reporting(self._path, "resumed"), open(self._path, "r+b") as file:
            file.truncate(self._end)
            file.seek(self._end - 1)
            if file.read(1) != b"\n":
                file.write(b"\n")

    def _check_bots(self, header: dict[str, Any], table: Table, sample: Played | None) -> None:
        kept, same_build = header.get("fingerprints"), header.get("kingsolve") == build_digest()
        for place, (entrant, found) in enumerate(zip(table.entrants, table.fingerprints, strict=True)):
            if found is None or (isinstance(kept, list) and kept[place : place + 1] == [found]):
                continue
            if kept is None:
                cause = f"it does not record which code and data {entrant.name} played with"
            elif not same_build:
                cause = f"{entrant.name} played with another version or build of kingsolve"
            elif entrant.is_own:
                cause = f"{entrant.name} played with other code or data"
            else:
                cause = f"{entrant.name} played with another value"
            raise fault(self._path, "bots", f"{cause}; {_WAYS_ON}")
        # Only frozen bots resume on another build. They use no clock, so a game of theirs must repeat.
        if kept is not None and not same_build and sample and table.play(sample.game).steps != sample.steps:
            raise fault(
                self._path, "bots", f"this kingsolve plays game {sample.game} differently; {_WAYS_ON}"
            )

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


def _is_torn(line: bytes) -> bool:
    """Whether it is the start of a game's line, left by a run that was killed as it wrote."""
    begun = _GAME_START.startswith(line.rstrip(b"\0")[: len(_GAME_START)])  # a power cut can leave zeros
    return begun and not line.endswith(b"\n") and _parsed(line) is None


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
