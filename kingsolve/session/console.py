"""The prompt of ``kingsolve play``: a game against the bots."""

from collections.abc import Callable, Iterable

from kingsolve.advice.move import suggest_move
from kingsolve.advice.plan import suggest_plan
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import hint
from kingsolve.notation.describe import links_row, overview
from kingsolve.notation.menus import menu
from kingsolve.notation.step_match import Ambiguous
from kingsolve.notation.syntax import VERBS, write_step
from kingsolve.session.game import GameSession
from kingsolve.session.narration import status_line
from kingsolve.session.saving import GameSaver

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
        session: GameSession,
        file: str | None,
        read: Callable[[str], str],
        write: Callable[[str], None],
        draw: Callable[[State], None] = lambda state: None,
    ) -> None:
        self.session, self._read, self._write, self._draw = session, read, write, draw
        self._saver = GameSaver(session, file, write)

    def run(self) -> None:
        """Play until the game is over or the person leaves. The game is saved however it ends."""
        names = [player.name for player in self.session.state.players]
        rivals = ", ".join(f"{names[seat]} ({bot.name})" for seat, bot in self.session.opponents.items())
        try:
            self._write(f"You are {names[self.session.seat]}, against {rivals}. Seed {self.session.seed}.")
            self._write("Type help for the commands.")
            self._loop()
        except EOFError:
            self._write("")
        finally:
            try:
                self._saver.save_or_print()
            except KeyboardInterrupt:  # Ctrl-C during the save after quit or Ctrl-D: save again
                self._saver.save_or_print()
                raise

    def _loop(self) -> None:
        shown: object = None
        while True:
            self._write_lines(self.session.advance())
            state = self.session.state
            moment = (state.round, state.phase, state.position.turn)
            if moment != shown:
                self._write("")
                if state.phase in ("opening", "planning"):  # within a turn the menu names the places
                    self._draw(state)
                self._write_lines([*overview(state, self.session.seat), ""])
                shown = moment
            self._write_lines([status_line(state), *menu(state)])
            if state.is_over:
                return
            while self.session.state is state:
                try:
                    if not self._run_line(self._read("> ").strip()):
                        return
                except (Ambiguous, BadInput) as error:
                    self._write(str(error))
                except IllegalMove as error:
                    self._write(f"Illegal: {error}\nNothing was played. Type moves for the legal steps.")

    def _run_line(self, line: str) -> bool:
        """Run one typed line. Return False to quit."""
        session, state = self.session, self.session.state
        word, _, rest = line.partition(" ")
        command = word.lower()
        if rest and command in _COMMANDS and command != "save":
            raise BadInput(f"{command} takes nothing after it.")
        match command:
            case "help" | "?":
                self._write(_HELP)
            case "hint":
                self._write_lines(_hint_lines(state.view(session.seat)))
            case "show":
                self._draw(state)
                self._write_lines(overview(state, session.seat))
            case "links":
                self._write(links_row(state))
            case "moves" | "":
                self._write_lines([status_line(state), *menu(state)])
            case "undo":
                self._write("Taken back." if session.undo() else "You have made no step yet.")
            case "save":
                self._saver.save_as(rest.strip())
            case "quit":
                try:
                    self._saver.save_changes()
                except BadInput as error:
                    advice = "Make room and quit again, or type save FILE. Ctrl-D prints the game and leaves."
                    raise BadInput(f"{error}\n{advice}") from None
                return False
            case _ if command not in VERBS and ":" not in command:
                advice = hint(word, (*_COMMANDS, *VERBS)) or "; type help"
                raise BadInput(f"{word!r} is neither a step nor a command{advice}")
            case _:
                lines = session.play_text(line)
                self._saver.back_up()
                self._write_lines(lines)
        return True

    def _write_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._write(line)


def _hint_lines(view: State) -> list[str]:
    """Advise on the current decision. The last line is the advice in notation, ready to type."""
    position, seat = view.position, view.to_plan
    if position.phase not in ("planning", "turn") or position.pending:
        return [f"Hint: {write_step(view, suggest_move(view, player=seat))}"]
    plan = suggest_plan(view, player=seat)
    if position.turn is None:
        words = "lay " + " ".join(plan.cards[len(position.players[seat].cards) :])
    else:
        steps = plan.turns[position.turn - 1].steps or (Step("pass"),)
        words = " ".join(write_step(view, step) for step in steps)
    return [*str(plan).split("\n"), f"Hint: {words}"]
