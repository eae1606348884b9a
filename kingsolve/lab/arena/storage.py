"""What a match stores on disk: the journal from which it resumes, and a record of each game."""

import json
import os
from array import array
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from kingsolve.bots.fingerprint import build_digest
from kingsolve.formats.errors import fault, reporting, validate
from kingsolve.formats.games import GameRecord
from kingsolve.formats.read import MAX_BYTES, check_not_reserved
from kingsolve.formats.write import (
    FilePath,
    check_replaceable,
    check_writable,
    make_folder,
    stored_keys,
    write_atomic,
)
from kingsolve.game.text import show
from kingsolve.lab.arena.game import GameResult, MatchConfig

JOURNAL_FORMAT = "kingsolve-journal/1"
_GAME_START = b'{"game":'
_REMEDY = "name a new journal or, if the bots play as they did, give --trust-journal"


class Journal:
    """A JSON Lines file: a header with the match's settings, then each game as it finishes."""

    def __init__(self, path: FilePath) -> None:
        self._path = os.fspath(path)
        self._header = self._read_header()
        self._players = 0
        self._end = 0  # the byte offset after the last whole game
        self._offsets = array("q")  # the byte offset of each game's line, or 0 if it has none

    @property
    def seed(self) -> int | None:
        """The seed of the match that it holds, if it holds one."""
        seed = (self._header or {}).get("seed")
        return seed if type(seed) is int else None

    def check(self, config: MatchConfig, games: int, trust: bool) -> None:
        """Raise unless it is of this match, and index its games. ``trust`` skips the fingerprints."""
        self._players, self._offsets = len(config.entrants), array("q", [0]) * games
        if self._header is None:
            check_writable(self._path)
            return
        for key, value in config.to_dict().items():
            if (kept := self._header.get(key)) != value:
                shown = json.dumps(kept)[:200] if not isinstance(kept, dict) else "a different one"
                raise fault(self._path, key, f"the journal is of another match, which has {shown}")
        sample = None
        with reporting(self._path, "read"), open(self._path, "rb") as file:
            self._end = len(file.readline())
            for number, line in enumerate(file, 2):
                if _is_truncated(line):
                    break
                result = self._parse_game(line, f"{self._path}: line {number}")
                if result.game < games:
                    self._offsets[result.game] = self._end
                if sample is None and not any(seat.forfeit for seat in result.seats):
                    sample = result
                self._end += len(line)
        if not trust:
            self._check_bots(self._header, config, sample)

    def start(self, config: MatchConfig) -> None:
        """After ``check``, write the header, or cut off a half-written last line."""
        if self._header is None:
            code = {"kingsolve": build_digest(), "fingerprints": config.fingerprints}
            write_atomic(
                json.dumps({"format": JOURNAL_FORMAT, **config.to_dict(), **code}) + "\n", self._path
            )
            return
        with reporting(self._path, "resumed"), open(self._path, "r+b") as file:
            file.truncate(self._end)
            file.seek(self._end - 1)
            if file.read(1) != b"\n":
                file.write(b"\n")

    def _check_bots(self, header: dict[str, Any], config: MatchConfig, sample: GameResult | None) -> None:
        kept, same_build = header.get("fingerprints"), header.get("kingsolve") == build_digest()
        for place, (entrant, found) in enumerate(zip(config.entrants, config.fingerprints, strict=True)):
            if found is None or (isinstance(kept, list) and kept[place : place + 1] == [found]):
                continue
            if kept is None:
                cause = f"it does not record which code and data {entrant.name} played with"
            elif not same_build:
                cause = f"{entrant.name} played with another version or build of kingsolve"
            elif entrant.is_custom:
                cause = f"{entrant.name} played with other code or data"
            else:
                cause = f"{entrant.name} played with another value"
            raise fault(self._path, "bots", f"{cause}; {_REMEDY}")
        # Only frozen bots resume on another build. They use no clock, so a game of theirs must repeat.
        if kept is not None and not same_build and sample and config.play(sample.game).steps != sample.steps:
            cause = f"this kingsolve plays game {sample.game} differently"
            raise fault(self._path, "bots", f"{cause}; {_REMEDY}")

    def has(self, game: int) -> bool:
        """Whether the game was there on resuming."""
        return self._offsets[game] > 0

    def read(self, game: int) -> GameResult:
        with reporting(self._path, "read"), open(self._path, "rb") as file:
            file.seek(self._offsets[game])
            result = self._parse_game(file.readline(), self._path)
        if result.game != game:
            raise fault(self._path, "", "was changed during the match")
        return result

    def add(self, result: GameResult) -> None:
        line = json.dumps(result.model_dump(), separators=(",", ":")).encode() + b"\n"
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
            line = file.readline(MAX_BYTES)
        if not line:
            return None
        header = _parse_json(line)
        if not (isinstance(header, dict) and "format" in header and line.endswith(b"\n")):
            raise fault(self._path, "", "is not the journal of a match; name a new file")
        if header["format"] != JOURNAL_FORMAT:
            raise fault(self._path, "format", f"must be {JOURNAL_FORMAT!r}, not {show(header['format'])}")
        return header

    def _parse_game(self, line: bytes, origin: str) -> GameResult:
        if (data := _parse_json(line)) is None:
            raise fault(origin, "", "not valid JSON; delete the line to have its game played again")
        result = validate(GameResult, data, origin)
        if sorted(seat.bot for seat in result.seats) != list(range(self._players)):
            raise fault(origin, "seats", f"must have each of the {self._players} bots once")
        return result


def _is_truncated(line: bytes) -> bool:
    """Whether it is the start of a game's line, left by a run that was killed as it wrote."""
    begun = _GAME_START.startswith(line.rstrip(b"\0")[: len(_GAME_START)])  # a power cut can leave zeros
    return begun and not line.endswith(b"\n") and _parse_json(line) is None


def _parse_json(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def check_record_folder(config: MatchConfig, games: int, folder: FilePath, force: bool) -> None:
    """Make the folder, and raise if a record would replace a file that is not a record of this match."""
    make_folder(folder)
    with reporting(folder, "read"):
        present = set(os.listdir(folder))
    for game in range(games):
        if (path := _record_path(config, game, folder)).name in present:
            is_ours = partial(_is_record_of, config, game)
            check_replaceable(path, is_ours, "exists and is not a game of this match", force)


def write_record(config: MatchConfig, result: GameResult, folder: FilePath) -> None:
    record = GameRecord(config.start())
    record.player = None
    for step in result.steps:
        record.play(step)
    record.tags = {
        "bots": [config.entrants[seat.bot].name for seat in result.seats],
        "fingerprints": [config.fingerprints[seat.bot] for seat in result.seats],
        "forfeits": [seat.forfeit and seat.forfeit.model_dump() for seat in result.seats],
    }
    record.save(_record_path(config, result.game, folder))


def _record_path(config: MatchConfig, game: int, folder: FilePath) -> Path:
    return Path(folder, f"game-{config.seed}-{game:04}.json")  # with the seed, matches can share a folder


def _is_record_of(config: MatchConfig, game: int, content: bytes) -> bool:
    record, bots = stored_keys(content, "record"), config.seating(game)
    return (
        record.keys().isdisjoint(("comments", "review"))  # which a user has added
        and record.get("bots") == [config.entrants[bot].name for bot in bots]
        and (record.get("fingerprints") or [None] * len(bots)) == [config.fingerprints[bot] for bot in bots]
        and record.get("start") == json.loads(json.dumps(config.start().to_dict()))
    )
