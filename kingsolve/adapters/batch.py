"""Many games stepped in one native call, for learners. It needs only NumPy."""

import threading
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kingsolve._kernels.rules.environment import Games, Observer
from kingsolve.adapters.spaces import FORMAT, Spaces, check_format, rewards
from kingsolve.formats.read import Source
from kingsolve.formats.states import new_game
from kingsolve.game.arguments import check_count, seed_bits
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.state import State, kernel_of

__all__ = ["Batch", "Seen"]

MAX_GAMES = 65_536


class Seen(NamedTuple):
    """The games of a batch, as new arrays with a row for each game.

    Attributes:
        observations: What the seat to move sees.
        masks: That seat's legal actions.
        to_move: That seat.
        rewards: A column for each seat; zero unless ``done``.
        scores: A column for each seat.
        done: The game ended with this step, and began again. ``rewards`` and ``scores`` are then the old
            game's, and the rest the new one's.
    """

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    to_move: NDArray[np.int64]
    rewards: NDArray[np.float64]
    scores: NDArray[np.int64]
    done: NDArray[np.bool_]


class Batch:
    """Many games, stepped in one native call without the GIL. Each begins again when it ends.

    Args:
        games: The number of games, at most 65,536.
        players: 2 to 7.
        seed: A game's chance events follow from this and its row.
        characters: One for each seat, for the standard game.
        standard: Play the standard game, with teams dealt at random.
        map: A bundled map's name, a file or its data. By default, the bundled one for that many players.
        edition: A bundled edition's name, a file or its data.
    """

    def __init__(
        self,
        games: int,
        players: int = 2,
        seed: int | None = None,
        *,
        characters: Sequence[str] | None = None,
        standard: bool = False,
        map: Source | None = None,
        edition: Source | None = None,
    ) -> None:
        start = new_game(
            players, characters=characters, standard=standard, map=map, edition=edition, setup=False
        )
        self._begin(start, games, seed_bits(seed))

    def _begin(self, start: State, games: int, seed: int) -> None:
        games = check_count("games", games, MAX_GAMES)
        self._start, self.spaces, self._shape = start, Spaces(start), (games, len(start.players))
        self._games = Games(Observer(kernel_of(start)), games, seed)
        self._lock = threading.Lock()  # the kernel releases the GIL
        # A pickle holds the running games' actions, so that it can be checked as it is read.
        self._log: deque[NDArray[np.uint16]] = deque()
        self._ages = np.zeros(games, np.int64)  # actions since each game began

    def __getstate__(self) -> tuple[object, ...]:
        with self._lock:
            return FORMAT, self._start, self._games.luck(), self._ages.tolist(), np.array(self._log)

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        check_format(stored[0])
        _, start, seeds, ages, log = stored
        if start.phase not in ("start", "teams", "opening"):
            raise BadInput("a stored batch must start at the set-up")
        if (
            len(ages) != len(seeds)
            or not all(type(seed) is int and 0 <= seed < 2**64 for seed in seeds)
            or not all(type(age) is int and 0 <= age <= len(log) for age in ages)
            or (len(log) and log.shape[1:] != (len(seeds),))
        ):
            raise BadInput("a stored batch must have a seed, an age and its actions for each game")
        self._begin(start, len(seeds), 0)
        for game, (seed, age) in enumerate(zip(seeds, ages, strict=True)):
            if not self._games.replay(game, seed, log[-age:, game].tolist() if age else []):
                raise BadInput(f"game {game} of the stored batch has an illegal action")
        self._log.extend(log)
        self._ages[:] = ages

    def observe(self) -> Seen:
        """The games as they stand."""
        return self._step(None)

    def step(self, actions: ArrayLike) -> Seen:
        """Take one action in each game.

        Args:
            actions: An action's number for each game.

        Raises:
            IllegalMove: An action is not in its mask. No game has then changed.
        """
        wrong = BadInput(f"actions: must be {self._shape[0]} whole numbers, one for each game")
        try:
            given = np.asarray(actions)
        except ValueError:
            raise wrong from None
        is_whole = given.dtype.kind in "iu" or (
            given.dtype.kind == "f"
            and np.all((given == np.floor(given)) & (np.abs(given) < np.float64(2**63)))
        )
        if given.shape != self._shape[:1] or not is_whole:
            raise wrong
        # A copy, so that no other thread can change an action between its check and its use.
        return self._step(np.array(given, np.int64))

    def _step(self, actions: NDArray[np.int64] | None) -> Seen:
        games = self._shape[0]
        observations = np.zeros((games, self.spaces.size), np.float32)
        masks = np.zeros((games, len(self.spaces.actions)), np.uint8)
        to_move, done = np.zeros(games, np.int64), np.zeros(games, np.uint8)
        scores, payoffs = np.zeros(self._shape, np.int64), np.zeros(self._shape)
        with self._lock:
            refused = self._games.step(actions, observations, masks, to_move, done, scores)
            if actions is not None:
                if refused >= 0:
                    raise IllegalMove(f"game {refused}: action {actions[refused]} is not in its mask")
                self._log.append(actions.astype(np.uint16))
                self._ages = np.where(done, 0, self._ages + 1)
                for _ in range(len(self._log) - self._ages.max()):
                    self._log.popleft()
        over = done.view(np.bool_)
        payoffs[over] = rewards(scores[over])
        return Seen(observations, masks.view(np.bool_), to_move, payoffs, scores, over)
