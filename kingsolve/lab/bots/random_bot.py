"""The bot ``random``."""

import random

from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.lab.bots.protocol import Limits


class RandomBot:
    """Every legal whole step is equally likely."""

    def choose(self, view: State, limits: Limits) -> Step:
        return random.Random(limits.seed).choice(view.legal_moves())
