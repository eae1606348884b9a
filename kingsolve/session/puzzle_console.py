"""The prompt of ``kingsolve puzzle play``: one attempt at a puzzle."""

import re
from collections.abc import Callable

from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import TURNS
from kingsolve.game.plan import Plan
from kingsolve.game.round_problem import IllegalTurn
from kingsolve.game.state import State
from kingsolve.notation.describe import links_row
from kingsolve.notation.menus import legal_alternatives
from kingsolve.puzzles.attempt import Attempt, Review, picture_of
from kingsolve.puzzles.puzzle import puzzle_text, summary_of

_HELP = """\
Type a turn on a line: its card, the flight, any transfer, and the action. Or type it in parts, to see
the choices at each step. What is clear may be left out or cut short.
  2b fly C5, load 3 food, upgrade train
  A2 unload all ship all Boston
The other commands:
  hint      the puzzle's next hint
  show      the board
  links     the rail links, with their hexes
  moves     the legal choices
  plan      your turns so far
  undo      take back your last line
  restart   take back everything
  better    after the round: the best plan from the first turn that lost points
  solution  the puzzle's solution, explained
  quit      leave"""
_COMMANDS = ("help", *re.findall(r"^  ([a-z]+) ", _HELP, re.MULTILINE))


class PuzzleConsole:
    """``draw`` gets each new board, and whether to print it or only to update the SVG file."""

    def __init__(
        self,
        attempt: Attempt,
        time_limit: float | None,
        read: Callable[[str], str],
        write: Callable[[str], None],
        draw: Callable[[State, Plan | None, bool], None],
    ) -> None:
        self.attempt, self._time_limit = attempt, time_limit
        self._read, self._write, self._draw = read, write, draw
        self._review: Review | None = None

    @property
    def _solved(self) -> bool:
        return self._review is not None and self._review.solved

    def run(self) -> bool:
        """Prompt until the puzzle is solved or the person leaves. Return whether it is solved."""
        self._write(f"{puzzle_text(self.attempt.puzzle)}\nType help for the commands.")
        self._show_progress()
        try:
            return self._loop()
        finally:
            if self.attempt.turns and not self._solved:
                self._write(f"Your turns so far, to paste in when you go on:\n{self.attempt.notation}")

    def _loop(self) -> bool:
        while not self._solved:
            try:
                if not self._run_line(self._read("> ").strip()):
                    return False
            except EOFError:
                self._write("")
                return False
            except IllegalTurn as error:
                choices = legal_alternatives(summary_of(self.attempt.puzzle).problem, error)
                self._write("\n".join([f"Illegal: {error}", "Nothing was played. Possible there:", *choices]))
            except IllegalMove as error:
                self._write(f"Illegal: {error}")
            except BadInput as error:
                self._write(str(error))
        return True

    def _run_line(self, line: str) -> bool:
        """Run one typed line. Return False to quit."""
        attempt = self.attempt
        word, _, rest = line.partition(" ")
        if rest and word.lower() in _COMMANDS:
            raise BadInput(f"{word.lower()} takes nothing after it.")
        match line.lower():
            case "help" | "?":
                self._write(_HELP)
            case "hint":
                self._write(attempt.hint())
            case "show":
                self._draw(*picture_of(attempt), True)
            case "links":
                self._write(links_row(picture_of(attempt)[0]))
            case "moves" | "":
                self._list_choices()
            case "plan":
                self._write(attempt.notation or "No turn is over yet.")
            case "undo" | "restart" as command:
                self._take_back(everything=command == "restart")
            case "better":
                self._write(self._better())
            case "solution":
                self._write(f"{attempt.puzzle.explanation}\n\n{attempt.puzzle.notation}")
            case "quit":
                return False
            case _ if not line.startswith("#"):
                self._play(line)
        return True

    def _play(self, line: str) -> None:
        attempt, over = self.attempt, len(self.attempt.turns)
        try:
            attempt.say(line)
        except BadInput as error:
            raise BadInput(f"{error}\nNothing was played. Type help for the commands.") from None
        for played in attempt.notation.split("\n")[over : len(attempt.turns)]:
            self._write(f"Played {played}")
        self._show_progress()

    def _take_back(self, everything: bool) -> None:
        if not self.attempt.undo():
            raise BadInput("There is nothing to take back.")
        while everything and self.attempt.undo():
            pass
        self._write("Taken back.")
        self._show_progress()

    def _show_progress(self) -> None:
        attempt, self._review = self.attempt, None
        self._draw(*picture_of(attempt), not attempt.in_turn)
        if attempt.is_over:
            self._review = attempt.review(self._time_limit)
            self._write(str(self._review))
        if not self._solved:
            self._list_choices()

    def _list_choices(self) -> None:
        attempt = self.attempt
        if attempt.is_over:
            self._write("The round is over. Type undo, restart, better, solution or quit.")
            return
        due = "its next step" if attempt.in_turn else "a card and its flight, then the rest"
        self._write(f"Turn {len(attempt.turns) + 1} of {TURNS}: {due}.\n{attempt.choices()}")

    def _better(self) -> str:
        if self._review is None:
            return "Finish the round first, or type hint."
        losses = self._review.losses
        loss = next((loss for loss in losses if loss.least), losses[0])
        return f"The best plan found from turn {loss.turn} on:\n{loss.better}"
