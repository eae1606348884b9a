"""OpenSpiel's bots in kingsolve's arena."""

import math
import random
import time
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from open_spiel.python.algorithms.ismcts import ISMCTSBot
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

from kingsolve.adapters.openspiel.game import course_of, from_state
from kingsolve.bots.protocol import Limits
from kingsolve.game.names import TURNS
from kingsolve.game.state import State
from kingsolve.game.step import Step

_UCT = math.sqrt(2)
_FIRST_LOOK = 0.6  # of a step's time, for a choice that others may follow
_SIMULATIONS = 1000  # for each choice, with no limit at all


class Guest(ABC):
    """Subclass it to enter an OpenSpiel bot. Rivals' face-down cards are drawn at random for it."""

    @abstractmethod
    def make(self, game: Any, limits: Limits) -> Any:
        """The ``pyspiel.Bot`` for one step, in a game that starts at that step."""

    def choose(self, view: State, limits: Limits) -> Step:
        state = from_state(view, limits.seed)
        bot = self.make(state.get_game(), limits)
        while True:
            action = int(bot.step(state))
            if step := course_of(state).step_ended_by(action):
                return step
            state.apply_action(action)


class IsMcts(Guest):
    """OpenSpiel's Python IS-MCTS with random rollouts. ``work`` is its simulations for each choice."""

    def make(self, game: Any, limits: Limits) -> Any:
        return _Clocked(game, limits)


class _Clocked(ISMCTSBot):  # type: ignore[misc]
    """The search has no clock of its own. This runs its simulations, in one tree for a whole step."""

    def __init__(self, game: Any, limits: Limits) -> None:
        luck, draws = np.random.RandomState(limits.seed % 2**32), random.Random(limits.seed)
        super().__init__(game, RandomRolloutEvaluator(1, luck), _UCT, _SIMULATIONS, random_state=luck)
        self.set_resampler(lambda state, player: state.resample_from_infostate(player, draws.random))
        self._work = limits.work or (_SIMULATIONS if limits.seconds is None else math.inf)
        self._began, self._seconds = time.monotonic(), math.inf if limits.seconds is None else limits.seconds
        position = game.opening.start.position
        if position.phase == "planning":
            self._seconds /= TURNS - len(position.players[position.to_move].cards)
        self._done = 0

    def step(self, state: Any) -> int:
        actions = state.legal_actions()
        if len(actions) == 1:
            return int(actions[0])
        self._done, now, end = 0, time.monotonic(), self._began + self._seconds
        action = self._search(state, now + _FIRST_LOOK * (end - now))
        step = course_of(state).step_ended_by(action)
        # The turn's clock goes on after a flight or a transfer. Otherwise time that is left would be lost.
        if step and step.do not in ("fly", "load", "unload", "steal"):
            action = self._search(state, end)
        return action

    def _search(self, state: Any, until: float) -> int:
        root = self.lookup_or_create_node(state)
        while not root.child_info or (self._done < self._work and time.monotonic() < until):
            self.run_simulation(self.sample_root_state(state))
            self._done += 1
        # The most visited, as in OpenSpiel. A short search has many ties, which the mean breaks.
        children = root.child_info
        return int(max(children, key=lambda action: (children[action].visits, children[action].value())))
