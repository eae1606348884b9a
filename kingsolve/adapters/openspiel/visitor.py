"""kingsolve's bots in OpenSpiel. Stored pickles of ``KingsolveBot`` name this module."""

from typing import Any

import pyspiel

from kingsolve.adapters.openspiel.game import history_of
from kingsolve.bots.catalogue import MAX_SECONDS
from kingsolve.bots.fingerprint import package_digest
from kingsolve.bots.protocol import Bot
from kingsolve.bots.spec import BotSpec, parse_bot
from kingsolve.game.arguments import seed_bits
from kingsolve.game.errors import IllegalMove, KingsolveError
from kingsolve.game.step import Step
from kingsolve.lab.arena.game import Seat


class KingsolveBot(pyspiel.Bot):  # type: ignore[misc]
    """A bot of the arena as a ``pyspiel.Bot`` for any seat. It sees only the mover's view.

    Args:
        bot: A name with options, such as ``best:time=0.5``, or a class. It has the arena's clocks.
        seed: The seed of its random choices.
    """

    def __init__(self, bot: str | type[Bot] = "best", seed: int | None = None) -> None:
        pyspiel.Bot.__init__(self)
        self._entrant, self._seed = parse_bot(bot), seed_bits(seed)
        self.restart()

    def __reduce__(self) -> tuple[object, ...]:
        return KingsolveBot, ("random", self._seed), (self._entrant, self._entrant.code()[1])

    def __setstate__(self, state: tuple[BotSpec, str | None]) -> None:
        """The entrant holds its value's weights, so no file is read again."""
        self._entrant, code = state
        self._entrant.check_code((package_digest(), code))

    def restart(self) -> None:
        """Forget the game, and reset the clocks."""
        self._seats: dict[int, Seat] = {}
        self._record: tuple[int, ...] = ()
        self._step: Step | None = None

    def restart_at(self, state: Any) -> None:
        """The same as ``restart``; ``state`` is not needed."""
        self.restart()

    def inform_action(self, state: Any, player: int, action: int) -> None:
        """Ignore ``state``, ``player`` and ``action``: ``step`` is given all that the bot needs."""

    def step(self, state: Any) -> int:
        """Give the next action. The bot decides a whole step at once.

        Args:
            state: A state of OpenSpiel's game ``kingsolve``.

        Raises:
            IllegalMove: No player is to move, or another bot began the step.
        """
        history = history_of(state)
        seat = history.game.to_move
        if seat is None:
            raise IllegalMove("no player is to move")
        if history.record[: len(self._record)] != self._record:
            self.restart()  # another game, or the same decision again: the clocks start anew
        if not history.pending:
            self._step = self._choose(state, seat)
        action = history.next_action_of(self._step) if self._step else None
        if action is None:
            raise IllegalMove("a kingsolve bot cannot finish a step that another began")
        self._record = (*history.record, action)
        return action

    def _choose(self, state: Any, seat: int) -> Step:
        if seat not in self._seats:
            self._seats[seat] = Seat(self._entrant, f"{self._seed}/{seat}", MAX_SECONDS)
        step = self._seats[seat].move(history_of(state).state(), seat)
        if forfeit := self._seats[seat].forfeit:
            raise KingsolveError(f"{self._entrant.name} cannot go on: {forfeit.reason}")
        return step
