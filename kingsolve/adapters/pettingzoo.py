"""The game as a PettingZoo AEC environment: ``env``."""

import random
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from kingsolve.adapters.course import begin
from kingsolve.adapters.spaces import VERSION, Spaces, action_number, observe, rewards
from kingsolve.draw.terminal import board_text
from kingsolve.formats.games import GameRecord
from kingsolve.formats.read import Source
from kingsolve.formats.states import new_game
from kingsolve.game.arguments import check_choice, seed_bits
from kingsolve.game.errors import BadInput, needs_extra
from kingsolve.game.state import State
from kingsolve.game.text import show

with needs_extra("pettingzoo", "The PettingZoo environment"):
    from gymnasium.spaces import Box, Dict, Discrete
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

__all__ = ["Environment", "env"]

_MAX_OBSERVATION = float(2**63)  # scores are 64-bit, and an edition may set any prices


class Environment(AECEnv):  # type: ignore[misc]
    """A PettingZoo AEC environment. The agents are ``player_0`` and so on, and chance is drawn inside.

    Args:
        players: 2 to 7.
        characters: One for each seat, for the standard game.
        standard: Play the standard game, with teams dealt at random.
        map: A bundled map's name, a file or its data. By default, the bundled one for that many players.
        edition: A bundled edition's name, a file or its data.
        render_mode: ``"ansi"`` to return the table as text, or ``"human"`` to print it after each step.
        render_agent: The one agent whose face-down cards are rendered.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": f"kingsolve_v{VERSION}",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: int = 2,
        *,
        characters: Sequence[str] | None = None,
        standard: bool = False,
        map: Source | None = None,
        edition: Source | None = None,
        render_mode: str | None = None,
        render_agent: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise BadInput(f"render_mode: {show(render_mode)} is none of None, 'ansi' and 'human'")
        start = new_game(
            players, characters=characters, standard=standard, map=map, edition=edition, setup=False
        )
        self.render_mode, self.spaces = render_mode, Spaces(start)
        self.possible_agents = [f"player_{seat}" for seat in range(len(start.players))]
        self._render_seat = None if render_agent is None else self._seat(render_agent)
        self._history, self._rng = begin(start), random.Random()
        actions = len(self.spaces.actions)
        self.action_spaces: dict[str, Any] = {agent: Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: Dict(
                observation=Box(0, _MAX_OBSERVATION, (self.spaces.size,), np.float32),
                action_mask=Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        """The space of what ``observe`` gives for ``agent``."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """The discrete space of all actions of ``agent``, legal or not."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game. ``seed`` seeds its chance events; ``options`` is ignored."""
        if seed is not None:
            self._rng.seed(seed_bits(seed))
        self._history = begin(self._history.start)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._advance()

    def step(self, action: object) -> None:
        """Play ``action``. One outside the mask raises ``IllegalMove`` and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if isinstance(action, np.ndarray) and action.shape == ():
            action = action.item()
        self._history = self._history.play(action_number(action))
        self._advance()
        if self.render_mode == "human":
            self.render()

    def _advance(self) -> None:
        """Draw chance outcomes up to the next decision, or the end of the game."""
        while (game := self._history.game).is_chance:
            self._history = self._history.play(self._rng.choices(game.choices(), game.weights())[0])
        scores = game.scores()
        self.infos = {agent: {"score": score} for agent, score in zip(self.agents, scores, strict=True)}
        self.agent_selection = self.agents[game.to_move or 0]
        if game.to_move is None:
            self.rewards = dict(zip(self.agents, rewards(np.array(scores)).tolist(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        """The ``observation`` of ``agent``, and its ``action_mask``, which is zero unless it is to move."""
        seat, game = self._seat(agent), self._history.game
        mask = np.zeros(len(self.spaces.actions), np.int8)
        if game.to_move == seat:  # a rival's legal cards would tell which it has laid
            mask[game.choices()] = 1
        return {"observation": observe(self.spaces, game, seat), "action_mask": mask}

    def view(self, agent: str) -> State:
        """The ``State`` that ``agent`` saw after the last whole step, for the rest of kingsolve.

        Args:
            agent: One of ``possible_agents``.
        """
        return self._history.state().view(self._seat(agent))

    def record(self) -> GameRecord:
        """The game so far, with every card, to save or to review."""
        return self._history.to_record()

    def _seat(self, agent: str) -> int:
        return self.possible_agents.index(check_choice("agent", agent, "an agent", self.possible_agents))

    def render(self) -> str | None:
        """The table with no face-down cards but those of ``render_agent``."""
        if self.render_mode is None:
            return None
        text = board_text(self._history.state().view(self._render_seat))
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""


def env(players: int = 2, **settings: Any) -> Any:
    """Make an ``Environment``, wrapped to check that ``reset`` comes first.

    Args:
        players: 2 to 7.
        **settings: The keywords of ``Environment``.
    """
    return OrderEnforcingWrapper(Environment(players, **settings))
