"""OpenSpiel's bots in kingsolve's arena."""

import math
import random
import time
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from open_spiel.python.algorithms.ismcts import ISMCTSBot
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

from kingsolve.adapters.openspiel.game import from_state, history_of
from kingsolve.bots.protocol import Limits
from kingsolve.game.names import TURNS
from kingsolve.game.state import State
from kingsolve.game.step import Step

_UCT_C = math.sqrt(2)
_FIRST_SHARE = 0.6  # of a step's remaining time, for an action that more actions may follow
_SIMULATIONS = 1000  # for each choice, with no limit at all


class Guest(ABC):
    """Subclass it to enter an OpenSpiel bot. Rivals' face-down cards are drawn at random for it."""

    @abstractmethod
    def make(self, game: Any, limits: Limits) -> Any:
        """Make the ``pyspiel.Bot`` for one step.

        Args:
            game: An OpenSpiel game that starts at that step.
            limits: The step's time, work and seed.
        """

    def choose(self, view: State, limits: Limits) -> Step:
        """Let the OpenSpiel bot act until its actions make a whole step.

        Args:
            view: The state as the player to move sees it.
            limits: The step's time, work and seed.
        """
        state = from_state(view, limits.seed)
        bot = self.make(state.get_game(), limits)
        while True:
            action = int(bot.step(state))
            if step := history_of(state).step_ended_by(action):
                return step
            state.apply_action(action)


class IsMcts(Guest):
    """OpenSpiel's Python IS-MCTS with random rollouts. ``work`` is its simulations for each choice."""

    def make(self, game: Any, limits: Limits) -> Any:
        return _TimedIsMcts(game, limits)


class _TimedIsMcts(ISMCTSBot):  # type: ignore[misc]
    """OpenSpiel's IS-MCTS with a time limit, which it lacks, and one tree for all the actions of a step."""

    def __init__(self, game: Any, limits: Limits) -> None:
        rng, sampler = np.random.RandomState(limits.seed % 2**32), random.Random(limits.seed)
        super().__init__(game, RandomRolloutEvaluator(1, rng), _UCT_C, _SIMULATIONS, random_state=rng)
        self.set_resampler(lambda state, player: state.resample_from_infostate(player, sampler.random))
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
        action = self._search(state, now + _FIRST_SHARE * (end - now))
        step = history_of(state).step_ended_by(action)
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
