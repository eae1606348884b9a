"""Saves a game in progress so that it is never lost and no other file is overwritten."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from kingsolve.formats.games import GameRecord
from kingsolve.formats.write import dumps_json, write_fallback, write_file
from kingsolve.game.errors import BadInput


class GameSaver:
    def __init__(self, record: GameRecord, file: str | None, write: Callable[[str], None]) -> None:
        """``file`` is the one that the game was resumed from, if any; ``write`` prints a message."""
        self.record, self.file, self._write = record, file, write
        self._saved = record.to_dict() if file and os.path.exists(file) else None
        self._resumed = file
        self._backup: str | None = None
        self._own: dict[str, bytes] = {}  # by real path, what this game last read or wrote there
        if file:
            self._claim(file)

    def save_as(self, typed: str) -> None:
        """Save under a name that the user typed or, if it is empty, in the game's own or a new file."""
        if "\0" in typed:
            raise BadInput(f"{typed!r} is not a valid file name.")
        self._save(os.path.expanduser(typed) or self.file or self._numbered_file())

    def _save(self, file: str) -> None:
        self._store(file)
        self._note_saved(file)

    def _store(self, file: str) -> None:
        """Write the game. Replace a file only if it is this game's and nothing else has changed it."""
        if os.path.lexists(file) and not self._owns(file):
            if os.path.realpath(file) in self._own:
                raise BadInput(f"{file} was changed by another program, so it is not replaced.")
            raise BadInput(f"{file} is there already; choose another name.")
        write_file(self.record.to_dict(), file)
        self._claim(file)

    def _claim(self, file: str) -> None:
        if (content := _content(file)) is not None:
            self._own[os.path.realpath(file)] = content

    def _owns(self, file: str) -> bool:
        content = self._own.get(os.path.realpath(file))
        return content is not None and content == _content(file)

    def _numbered_file(self) -> str:
        return self._backup if self._backup and self._owns(self._backup) else _free_name()

    def back_up(self) -> None:
        """Save in case the process is killed. A file that the user has saved under a name stays as it is."""
        if self._resumed and self.file == self._resumed:
            with suppress(BadInput):
                self._store(self._resumed)
                self._saved = None
                return
        with suppress(BadInput):  # the save on leaving tries again, and reports a failure
            is_new, self._backup = self._backup is None, self._numbered_file()
            self._store(self._backup)
            if is_new:
                self._write(f"Every step is saved in {self._backup}.")

    def _note_saved(self, file: str) -> None:
        self.file, self._saved = file, self.record.to_dict()
        self._drop_backup()
        self._own = {path: kept for path, kept in self._own.items() if path == os.path.realpath(file)}
        argument = os.path.join(os.curdir, file) if file.startswith("-") else file
        command = "play" if "opponents" in self.record.tags else "table"
        advice = (
            "To see where it went: kingsolve review"
            if self.record.state.is_over
            else f"To go on: kingsolve {command}"
        )
        self._write(f"Saved in {file}. {advice} {shlex.quote(argument)}")

    def _drop_backup(self) -> None:
        backup, self._backup = self._backup, None
        if backup and self._owns(backup) and os.path.realpath(backup) != os.path.realpath(self.file or ""):
            with suppress(OSError):
                os.remove(backup)

    def save_changes(self) -> None:
        """Save any new steps: in the game's own file, else the working folder, else a temporary folder."""
        if self._saved == self.record.to_dict() and self.file and self._owns(self.file):
            self._drop_backup()
            return
        try:
            self._save(self.file or self._numbered_file())
        except BadInput as error:
            try:
                self._save(self._numbered_file())
            except BadInput:
                if (spare := write_fallback(self.record.to_dict(), "kingsolve-game-1.json")) is None:
                    raise error from None
                self._claim(spare)
                self._note_saved(spare)
            self._write(f"That is because {error}")

    def save_or_print(self) -> None:
        """Save on leaving. If nothing can be written, print the game so that the user can copy it."""
        try:
            self.save_changes()
        except BadInput as error:
            self._write(dumps_json(self.record.to_dict()))
            advice = "The game is printed above; copy it into a .json file to go on."
            raise BadInput(f"{error}\n{advice}") from None


def _content(file: str) -> bytes | None:
    with suppress(OSError):
        if os.path.isfile(file):  # reading a pipe could block for ever
            return Path(file).read_bytes()
    return None


def _free_name() -> str:
    names = (f"kingsolve-game-{number}.json" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
