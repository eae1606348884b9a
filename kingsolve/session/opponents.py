"""The bots and the draws of a game that is played against kingsolve."""

import random
from collections.abc import Sequence

from kingsolve.bots.protocol import Bot, Limits, playable
from kingsolve.bots.spec import parse_bot
from kingsolve.formats.errors import fault
from kingsolve.formats.games import GameRecord
from kingsolve.game.errors import KingsolveError
from kingsolve.game.names import UNKNOWN
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.game.text import plain


class Opponents:
    def __init__(self, state: State, seat: int, names: Sequence[str], seed: int) -> None:
        """The named bots take all seats but ``seat``. A single name fills them all."""
        others = [other for other in range(len(state.players)) if other != seat]
        if len(names) not in (1, len(others)):
            cause = f"{len(others) + 1} players need {len(others)}, or one for all, not {len(names)}"
            raise fault("opponents", "", cause)
        if any(UNKNOWN in player.cards for player in state.players):
            raise fault("opponents", "", "bots cannot take over while a laid card is unknown")
        self.seed = seed
        self.specs = dict(zip(others, map(parse_bot, [*names] * (len(others) // len(names))), strict=True))
        for spec in self.specs.values():
            spec.check_table(state)
        self._bots: dict[int, Bot] = {}

    def forget(self) -> None:
        """Drop what the bots have planned."""
        self._bots.clear()

    def play(self, record: GameRecord) -> None:
        """Add the next step, which is chance's or a bot's."""
        state = record.state
        if (seat := state.to_move) is None:
            record.play(self._draw(record))
            return
        spec, seed = self.specs[seat], random.Random(f"{self.seed}/step {len(record)}").getrandbits(63)
        try:
            if seat not in self._bots:
                self._bots[seat] = spec.make()
            limits = Limits(spec.seconds(state.phase), spec.work, seed)
            record.play(playable(self._bots[seat].choose(state.view(seat), limits)))
        except Exception as error:  # it may be the user's own bot
            cause = f"{type(error).__name__}: {error}"
            raise KingsolveError(plain(f"the bot {spec.name} cannot go on: {cause}")) from None

    def _draw(self, record: GameRecord) -> Step:
        """Each kind of event has its own random sequence, so undo cannot reroll it."""
        outcomes, odds = zip(*record.state.chances(), strict=True)
        kind = phase, do = record.state.phase, outcomes[0].do
        alike = (index for index, entry in enumerate(record.entries) if entry.step and entry.step.do == do)
        drawn = sum(record.before(index).phase == phase for index in alike)
        step: Step = random.Random(f"{self.seed}/{kind}/{drawn}").choices(outcomes, odds)[0]
        return step
