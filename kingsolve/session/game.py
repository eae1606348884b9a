"""One person's game against bots, which can be undone, saved and resumed."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from kingsolve.bots.protocol import Bot, Limits, playable
from kingsolve.bots.spec import parse_bot
from kingsolve.formats.errors import fault
from kingsolve.formats.read import Source
from kingsolve.formats.records import GameFile, read_game
from kingsolve.game.errors import BadInput, IllegalMove, KingsolveError
from kingsolve.game.names import UNKNOWN
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import plain, show
from kingsolve.notation.step_match import match_step
from kingsolve.notation.syntax import parse_steps
from kingsolve.session.narration import narrate


class GameSession:
    def __init__(self, start: State, seat: int, opponents: Sequence[str], seed: int) -> None:
        """Seat the person at ``seat`` and the named bots at the others. A single name fills them all."""
        others = [other for other in range(len(start.players)) if other != seat]
        if len(opponents) not in (1, len(others)):
            cause = f"{len(others) + 1} players need {len(others)}, or one for all, not {len(opponents)}"
            raise fault("opponents", "", cause)
        names = list(opponents) * (len(others) // len(opponents))
        self.seat, self.seed, self._start = seat, seed, start
        self.opponents = dict(zip(others, map(parse_bot, names), strict=True))
        for opponent in self.opponents.values():
            opponent.check_table(start)
        self._bots: dict[int, Bot] = {}
        # Each step with the state after it. One list, so that Ctrl-C cannot leave the two out of step.
        self._history: list[tuple[Step, State]] = []

    @property
    def state(self) -> State:
        return self._before(len(self._history))

    @property
    def steps(self) -> list[Step]:
        return [step for step, _ in self._history]

    def _before(self, index: int) -> State:
        return self._history[index - 1][1] if index else self._start

    def _play(self, step: Step) -> list[str]:
        before, after = self.state, self.state.copy()
        after.apply(step)
        self._history.append((step, after))
        return narrate(before, step, after)

    def play_text(self, text: str) -> list[str]:
        """Play the person's steps, all or none, and return their narration."""
        trial, steps = self.state.copy(), []
        when = (trial.phase, trial.position.turn)
        for phrase in parse_steps(trial, text):
            # Trying steps past the end of the turn would give away who is next, and so a face-down card.
            goes_on = (trial.phase, trial.position.turn) == when and trial.to_move == self.seat
            if not goes_on or phrase.player not in (None, self.seat):
                raise IllegalMove(plain(f"{phrase.text}: that step is not yours to make now"))
            if phrase.fields.get("card") == UNKNOWN:
                raise IllegalMove(plain(f"{phrase.text}: your own cards are known"))
            steps.append(match_step(trial, phrase))
            trial.apply(steps[-1])
        return [line for step in steps for line in self._play(step)]

    def advance(self) -> Iterator[str]:
        """Let chance and the bots play up to the person's next decision, and yield the narration."""
        while not self.state.is_over and (seat := self.state.to_move) != self.seat:
            yield from self._play(self._draw_chance()) if seat is None else self._play_bot(seat)

    def _draw_chance(self) -> Step:
        """Draw chance's outcome. Each kind of event has its own random sequence, so undo cannot reroll it."""
        outcomes, odds = zip(*self.state.chances(), strict=True)
        kind = (self.state.phase, outcomes[0].do)
        drawn = Counter((self._before(index).phase, step.do) for index, step in enumerate(self.steps))
        step: Step = random.Random(f"{self.seed}/{kind}/{drawn[kind]}").choices(outcomes, odds)[0]
        return step

    def _play_bot(self, seat: int) -> list[str]:
        entrant, state = self.opponents[seat], self.state
        seed = random.Random(f"{self.seed}/step {len(self._history)}").getrandbits(63)
        try:
            if seat not in self._bots:
                self._bots[seat] = entrant.make()
            limits = Limits(entrant.seconds(state.phase), entrant.work, seed)
            return self._play(playable(self._bots[seat].choose(state.view(seat), limits)))
        except Exception as error:  # it may be the user's own bot
            cause = f"{type(error).__name__}: {error}"
            raise KingsolveError(plain(f"the bot {entrant.name} cannot go on: {cause}")) from None

    def undo(self) -> bool:
        """Take back the person's last step, or all four cards, and everything since. False if none."""
        own = [index for index in range(len(self._history)) if self._before(index).to_move == self.seat]
        if not own:
            return False
        index = own.pop()
        laying = [i for i in own if self._history[i][0].do == self._history[index][0].do == "plan"]
        while index - 1 in laying:
            index -= 1
        del self._history[index:]
        self._bots.clear()
        return True

    def to_dict(self) -> dict[str, Any]:
        file = GameFile(
            format="kingsolve-game/1",
            player=self.seat,
            opponents=[entrant.name for entrant in self.opponents.values()],
            seed=self.seed,
            steps=[step.to_dict() for step in self.steps],
            start=self._start.to_dict(),
        )
        return file.model_dump()

    @classmethod
    def resume(cls, path: Source, opponents: Sequence[str] = ()) -> "GameSession":
        """Load a saved game. ``opponents`` replaces the bots that the file names."""
        file, origin, start, history = read_game(path)
        if not opponents and (own := [name for name in file.opponents if name.startswith("py=")]):
            cause = f"a file may not choose code to run; to play {show(own[0])}, name it with --opponent"
            raise fault(origin, "opponents", cause)
        try:
            session = cls(start, start.seat(file.player), opponents or file.opponents, file.seed)
        except BadInput as error:
            raise BadInput(f"{plain(origin)}: {error}") from None
        session._history = history
        return session
