"""The dialogue of a game against the bots."""

import os
import shlex
from collections.abc import Callable, Iterable
from itertools import count

from kingsolve.draw.overview import overview, row
from kingsolve.draw.step_menu import menu
from kingsolve.formats.step_match import Ambiguous
from kingsolve.formats.step_words import VERBS
from kingsolve.formats.writing import dumps_json, write_file, write_spare
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.state import State
from kingsolve.game.text import hint
from kingsolve.table.hints import hint_lines
from kingsolve.table.sitting import Sitting
from kingsolve.table.story import waiting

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
        sitting: Sitting,
        file: str | None,
        read: Callable[[str], str],
        write: Callable[[str], None],
        draw: Callable[[State], None] = lambda state: None,
    ) -> None:
        self._draw = draw
        self.sitting, self.file, self._read, self._write = sitting, file, read, write
        self._saved = sitting.steps if file and os.path.exists(file) else None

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
                self._save(_typed_path(rest.strip()) or self.file or _free_name())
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
                self._tell(sitting.say(line))
        return True

    def _tell(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._write(line)

    def _save(self, file: str) -> None:
        if os.path.lexists(file) and os.path.realpath(file) != os.path.realpath(self.file or ""):
            raise BadInput(f"{file} is there already; choose another name.")
        write_file(self.sitting.to_dict(), file)
        self._note_saved(file)

    def _note_saved(self, file: str) -> None:
        self.file, self._saved = file, self.sitting.steps
        argument = os.path.join(os.curdir, file) if file.startswith("-") else file
        self._write(f"Saved in {file}. To go on: kingsolve play {shlex.quote(argument)}")

    def _keep(self) -> None:
        """Save what is new, in the game's own place or else in a temporary folder."""
        if self._saved == self.sitting.steps or (self.sitting.state.is_over and not self.file):
            return
        try:
            self._save(self.file or _free_name())
        except BadInput as error:
            if (spare := write_spare(self.sitting.to_dict(), "kingsolve-game-1.json")) is None:
                raise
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


def _free_name() -> str:
    names = (f"kingsolve-game-{number}.json" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
