"""The dialogue of a game against the bots."""

import os
import shlex
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from kingsolve.formats.write import dumps_json, write_file, write_spare
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.state import State
from kingsolve.game.text import hint
from kingsolve.notation.describe import overview, row
from kingsolve.notation.menus import menu
from kingsolve.notation.step_match import Ambiguous
from kingsolve.notation.steps import VERBS
from kingsolve.session.game import GameSession
from kingsolve.session.hints import hint_lines
from kingsolve.session.story import waiting

_HELP = """\
Type one step, or a whole turn on a line. What is clear may be left out or cut short.
  lay 2b 3c 1a 4a
  fly C5 load 3 food upgrade train
  fly A2 unload all ship 3 food A2 Boston
The other commands:
  hint         what kingsolve would do
  show         the board and the position
  links        the rail links, with their hexes
  moves        the legal steps
  undo         take back your last step
  save [FILE]  save the game
  quit         save the game and leave"""
_COMMANDS = ("help", "hint", "show", "links", "moves", "undo", "save", "quit")


class Console:
    def __init__(
        self,
        sitting: GameSession,
        file: str | None,
        read: Callable[[str], str],
        write: Callable[[str], None],
        draw: Callable[[State], None] = lambda state: None,
    ) -> None:
        self._draw = draw
        self.sitting, self.file, self._read, self._write = sitting, file, read, write
        self._saved = sitting.steps if file and os.path.exists(file) else None
        self._backup: str | None = None
        self._own: dict[str, bytes] = {}  # by real path, what this game last read or wrote there
        if file:
            self._claim(file)

    def run(self) -> None:
        """Play until the game is over or the person leaves. However it ends, the game is kept."""
        names = [player.name for player in self.sitting.state.players]
        rivals = ", ".join(f"{names[seat]} ({bot.name})" for seat, bot in self.sitting.opponents.items())
        try:
            self._write(f"You are {names[self.sitting.seat]}, against {rivals}. Seed {self.sitting.seed}.")
            self._write("Type help for the commands.")
            self._converse()
        except EOFError:
            self._write("")
        finally:
            try:
                self._leave()
            except KeyboardInterrupt:  # the first one, if the game was left by quit or Ctrl-D
                self._leave()
                raise

    def _converse(self) -> None:
        shown: object = None
        while True:
            self._tell(self.sitting.advance())
            state = self.sitting.state
            moment = (state.round, state.phase, state.position.turn)
            if moment != shown:
                self._write("")
                if state.phase in ("opening", "planning"):  # within a turn the menu names the places
                    self._draw(state)
                self._tell([*overview(state, self.sitting.seat), ""])
                shown = moment
            self._tell([waiting(state), *menu(state)])
            if state.is_over:
                return
            while self.sitting.state is state:
                try:
                    if not self._obey(self._read("> ").strip()):
                        return
                except (Ambiguous, BadInput) as error:
                    self._write(str(error))
                except IllegalMove as error:
                    self._write(f"Illegal: {error}\nNothing was played. Type moves for the legal steps.")

    def _obey(self, line: str) -> bool:
        """Whether to go on."""
        sitting, state = self.sitting, self.sitting.state
        word, _, rest = line.partition(" ")
        command = word.lower()
        if rest and command in _COMMANDS and command != "save":
            raise BadInput(f"{command} takes nothing after it.")
        match command:
            case "help" | "?":
                self._write(_HELP)
            case "hint":
                self._tell(hint_lines(state.view(sitting.seat)))
            case "show":
                self._draw(state)
                self._tell(overview(state, sitting.seat))
            case "links":
                self._write(links_row(state))
            case "moves" | "":
                self._tell([waiting(state), *menu(state)])
            case "undo":
                self._write("Taken back." if sitting.undo() else "You have made no step yet.")
            case "save":
                self._save(_typed_path(rest.strip()) or self.file or self._numbered_file())
            case "quit":
                try:
                    self._keep()
                except BadInput as error:
                    advice = "Make room and quit again, or type save FILE. Ctrl-D prints the game and leaves."
                    raise BadInput(f"{error}\n{advice}") from None
                return False
            case _ if command not in VERBS and ":" not in command:
                advice = hint(word, (*_COMMANDS, *VERBS)) or "; type help"
                raise BadInput(f"{word!r} is neither a step nor a command{advice}")
            case _:
                told = sitting.say(line)
                self._back_up()
                self._tell(told)
        return True

    def _tell(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._write(line)

    def _save(self, file: str) -> None:
        self._store(file)
        self._note_saved(file)

    def _store(self, file: str) -> None:
        """Replace a file only if it is this game's and no one else has changed it."""
        if os.path.lexists(file) and not self._owns(file):
            if os.path.realpath(file) in self._own:
                raise BadInput(f"{file} was changed by another program, so it is not replaced.")
            raise BadInput(f"{file} is there already; choose another name.")
        write_file(self.sitting.to_dict(), file)
        self._claim(file)

    def _claim(self, file: str) -> None:
        if (content := _content(file)) is not None:
            self._own[os.path.realpath(file)] = content

    def _owns(self, file: str) -> bool:
        content = self._own.get(os.path.realpath(file))
        return content is not None and content == _content(file)

    def _numbered_file(self) -> str:
        return self._backup if self._backup and self._owns(self._backup) else _free_name()

    def _back_up(self) -> None:
        """For a process that ends with no chance to save. The game's own file changes only when saved."""
        with suppress(BadInput):  # leaving tries again, and reports it
            self._backup = self._numbered_file()
            self._store(self._backup)

    def _note_saved(self, file: str) -> None:
        self.file, self._saved = file, self.sitting.steps
        self._drop_backup()
        self._own = {path: kept for path, kept in self._own.items() if path == os.path.realpath(file)}
        argument = os.path.join(os.curdir, file) if file.startswith("-") else file
        advice = "" if self.sitting.state.is_over else f" To go on: kingsolve play {shlex.quote(argument)}"
        self._write(f"Saved in {file}.{advice}")

    def _drop_backup(self) -> None:
        backup, self._backup = self._backup, None
        if backup and self._owns(backup) and os.path.realpath(backup) != os.path.realpath(self.file or ""):
            with suppress(OSError):
                os.remove(backup)

    def _keep(self) -> None:
        """Save what is new: in the game's own file, the working folder, or else a temporary folder."""
        if self._saved == self.sitting.steps and self.file and self._owns(self.file):
            self._drop_backup()
            return
        try:
            self._save(self.file or self._numbered_file())
        except BadInput as error:
            try:
                self._save(self._numbered_file())
            except BadInput:
                if (spare := write_spare(self.sitting.to_dict(), "kingsolve-game-1.json")) is None:
                    raise error from None
                self._claim(spare)
                self._note_saved(spare)
            self._write(f"That is because {error}")

    def _leave(self) -> None:
        try:
            self._keep()
        except BadInput as error:
            self._write(dumps_json(self.sitting.to_dict()))
            raise BadInput(
                f"{error}\nThe game is printed above; copy it into a .json file to go on."
            ) from None


def links_row(state: State) -> str:
    links = (*state.map.links, *state.position.tracks)
    return row("Links", (f"{k.cities[0]} {' '.join(k.hexes)} {k.cities[1]}" for k in links))


def _typed_path(text: str) -> str:
    if "\0" in text:
        raise BadInput(f"{text!r} is not a valid file name.")
    return os.path.expanduser(text)


def _content(file: str) -> bytes | None:
    with suppress(OSError):
        if os.path.isfile(file):  # reading a pipe could wait for ever
            return Path(file).read_bytes()
    return None


def _free_name() -> str:
    names = (f"kingsolve-game-{number}.json" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
