"""The prompt of ``kingsolve table`` and ``kingsolve play``."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import CHARACTERS, GOODS, TEAMS
from kingsolve.game.state import State, board_of
from kingsolve.game.step import Step
from kingsolve.game.text import hint
from kingsolve.notation import corrections
from kingsolve.notation.describe import links_row, overview
from kingsolve.notation.menus import menu
from kingsolve.notation.places import links_by_ends
from kingsolve.notation.step_match import Ambiguous
from kingsolve.notation.syntax import VERBS, split_words, write_steps
from kingsolve.search.decision import view_to_move
from kingsolve.session.events import Event
from kingsolve.session.game import GameSession
from kingsolve.session.narration import narrate, status_line
from kingsolve.session.saving import GameSaver

_HELP = """\
Type one step, or several on a line. What is clear may be left out or cut short. For a hex you may name
a link, a factory's good or a city beside it. If several things fit, type the number of one.
  lay 2b 3c 1a 4a
  fly chem load all build Yuma-Reno
  fly A2 unload all ship 3 food Boston
At a table, also type what the others and the tiles do:
  deal ace sphinx
  reveal Blue 3b Green 1a
  market food food textiles
The other commands:
  hint          what kingsolve would do; its plan is kept for the round
  go            play the kept plan's cards, or its turn
  undo [N]      take back the last step, or N of them
  correct ...   match the table: correct Blue cash 12, correct stock chem 3, correct price food 6
  note TEXT     comment on the last step
  show          the board and the position
  links         the rail links, with their hexes
  moves         the legal steps
  save [FILE]   save the game
  quit          save the game and leave"""
_COMMANDS = ("help", *re.findall(r"^  ([a-z]+) ", _HELP.partition("commands:")[2], re.MULTILINE))
_WITH_WORDS = ("undo", "correct", "note", "save")

_Input = Callable[[Sequence[int]], list[Event]]  # a typed line, given the picks so far


class Console:
    def __init__(
        self,
        session: GameSession,
        file: str | None,
        read: Callable[[str], str],
        write: Callable[[str], None],
        draw: Callable[[State], None] = lambda state: None,
    ) -> None:
        self.session, self._read, self._write, self._draw = session, read, write, draw
        self._saver = GameSaver(session.record, file, write)
        self._asked: tuple[_Input, list[int], int] | None = None  # a line that waits for one of so many picks

    def words(self) -> list[str]:
        """What the Tab key completes."""
        state = self.session.state
        board, links = board_of(state), ("-".join(ends) for ends in links_by_ends(state))
        names = (*(player.name for player in state.players), *board.cities, *links, *board.cards)
        return [*_COMMANDS, *VERBS, *corrections.WORDS, *GOODS, *TEAMS, *CHARACTERS, *names]

    def run(self) -> None:
        """Prompt until the person leaves, or a game against bots is over. It is saved however it ends."""
        try:
            self._write(f"{self._greeting()}\nType help for the commands.")
            self._loop()
        except EOFError:
            self._write("")
        finally:
            try:
                self._saver.save_or_print()
            except KeyboardInterrupt:  # Ctrl-C during the save after quit or Ctrl-D: save again
                self._saver.save_or_print()
                raise

    def _greeting(self) -> str:
        names, bots = [player.name for player in self.session.state.players], self.session.opponents
        if bots is None:
            return f"You are {names[self.session.seat]}. Type what happens at the table."
        rivals = ", ".join(f"{names[seat]} ({bot.name})" for seat, bot in bots.specs.items())
        return f"You are {names[self.session.seat]}, against {rivals}. Seed {bots.seed}."

    def _loop(self) -> None:
        session = self.session
        shown: object = None
        while True:
            self._tell(session.advance())
            state = session.state
            moment = (state.round, state.phase, state.position.turn)
            if moment != shown and (session.opponents or session.is_due):
                self._write("")
                if state.phase in ("opening", "planning"):  # within a turn the menu names the places
                    self._draw(state)
                self._write_lines([*overview(state, session.seat), ""])
                shown = moment
            has_menu = session.is_due or (state.is_chance and state.phase != "reveal")
            self._write_lines([status_line(state), *(self._menu() if has_menu else ())])
            if steps := session.planned_steps():
                self._write(f"Plan: {write_steps(state, steps)}   (type go to play it)")
            if state.is_over and session.opponents:
                return
            if not self._read_until_changed():
                return

    def _menu(self) -> list[str]:
        state = self.session.state
        return menu(view_to_move(state, self.session.seat) if self.session.is_due else state.view())

    def _read_until_changed(self) -> bool:
        """Return False to quit."""
        entries = len(self.session.record)
        while len(self.session.record) == entries:
            try:
                if not self._run_line(self._read("> ").strip()):
                    return False
            except BadInput as error:
                self._write(str(error))
            except IllegalMove as error:
                self._write(f"Illegal: {error}\nNothing was played. Type moves for the legal steps.")
        return True

    def _run_line(self, line: str) -> bool:
        """Run one typed line. Return False to quit."""
        session, state, asked = self.session, self.session.state, self._asked
        word, _, rest = line.partition(" ")
        command, rest, self._asked = word.lower(), rest.strip(), None
        if rest and command in _COMMANDS and command not in _WITH_WORDS:
            raise BadInput(f"{command} takes nothing after it.")
        match command:
            case "help" | "?":
                self._write(_HELP)
            case "hint":
                self._hint()
            case "go":
                self._enter(lambda picks: session.play_planned())
            case "show":
                self._draw(state)
                self._write_lines(overview(state, session.seat))
                self._asked = asked  # the board may help to pick
            case "links":
                self._write(links_row(state))
            case "moves" | "":
                self._write_lines([status_line(state), *self._menu()])
            case "undo":
                count = _number(rest or "1", len(session.record) + 1, "undo takes a number of steps")
                self._enter(lambda picks: [session.undo() for _ in range(count)])
            case "correct":
                self._enter(partial(session.correct, rest))
            case "note":
                self._note(rest)
            case "save":
                self._saver.save_as(rest)
            case "quit":
                self._quit()
                return False
            case _ if asked and line.isdecimal():
                self._asked = asked
                self._enter(asked[0], [*asked[1], _number(line, asked[2], "Type a number") - 1])
            case _ if command not in VERBS and not any(w.endswith(":") for w in split_words(state, line)[:1]):
                advice = hint(word, (*_COMMANDS, *VERBS)) or "; type help"
                raise BadInput(f"{word!r} is neither a step nor a command{advice}")
            case _:
                self._enter(partial(session.say, line))
        return True

    def _enter(self, enter: _Input, picks: Sequence[int] = ()) -> None:
        self._asked = None
        try:
            events = enter(picks)
        except Ambiguous as error:
            self._asked = enter, [*picks], len(error.choices)
            choices = (f"{number:3}  {choice}" for number, choice in enumerate(error.choices, 1))
            self._write_lines(
                [str(error).partition("\n")[0], *choices, "Type its number, or the line again."]
            )
            return
        self._saver.back_up()
        self._tell(events)

    def _hint(self) -> None:
        session, advice = self.session, self.session.hint()
        if not isinstance(advice, Step):
            self._tell([advice])
            self._saver.back_up()
        if steps := (advice,) if isinstance(advice, Step) else session.planned_steps():
            self._write(f"Hint: {write_steps(session.state, steps)}")

    def _note(self, text: str) -> None:
        record = self.session.record
        if not text or not len(record):
            raise BadInput("note takes a text, and needs a step to put it on.")
        record.comment(len(record) - 1, " ".join(filter(None, (record.entries[-1].comment, text))))
        self._saver.back_up()

    def _quit(self) -> None:
        try:
            self._saver.save_changes()
        except BadInput as error:
            advice = "Make room and quit again, or type save FILE. Ctrl-D prints the game and leaves."
            raise BadInput(f"{error}\n{advice}") from None

    def _tell(self, events: Iterable[Event]) -> None:
        for event in events:
            self._write_lines(narrate(event))

    def _write_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._write(line)


def _number(text: str, most: int, cause: str) -> int:
    if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= most):
        raise BadInput(f"{cause} from 1 to {most}.")
    return int(text)
