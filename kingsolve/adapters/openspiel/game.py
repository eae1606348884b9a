"""The OpenSpiel game, its states and its observers."""

import base64
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

from kingsolve.adapters.course import History, begin
from kingsolve.adapters.spaces import FORMAT, VERSION, Spaces, check_format, observe, rewards
from kingsolve.formats.games import GameRecord
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state, load, new_game
from kingsolve.game.errors import BadInput
from kingsolve.game.names import ROUNDS, SEAT_NAMES, TURNS
from kingsolve.game.state import State

_PARAMETERS = {
    "players": 2,
    "standard": False,
    "characters": "",
    "map": "",
    "edition": "",
    "start": "",  # a position, as JSON in base64: OpenSpiel stores a game as its parameters alone
    "version": VERSION,
}
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)

GAME_TYPE = pyspiel.GameType(
    short_name="kingsolve",
    long_name="Kings of Air and Steam",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=len(SEAT_NAMES),
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_PARAMETERS,
)


class _Observer:
    """What a player sees now."""

    def __init__(self, spaces: Spaces) -> None:
        self._spaces = spaces
        self.tensor = np.zeros(spaces.size, np.float32)
        self.dict = spaces.split(self.tensor)

    def set_from(self, state: Any, player: int) -> None:
        self.tensor[:] = observe(self._spaces, state.course.game, player)

    def string_from(self, state: Any, player: int) -> str:
        """The tensor's entries that are not zero, as place:value."""
        seen = observe(self._spaces, state.course.game, player)
        places = np.flatnonzero(seen)
        return " ".join(map("{}:{:.0f}".format, places.tolist(), seen[places].tolist()))


class _PerfectRecallObserver:
    """Every action so far, with a ``?`` for each rival's card that is still face down. It has no tensor."""

    def __init__(self) -> None:
        self.tensor = None
        self.dict: dict[str, NDArray[np.float32]] = {}

    def set_from(self, state: Any, player: int) -> None:
        """There is no tensor to fill."""

    def string_from(self, state: Any, player: int) -> str:
        return f"seat {player}: {state.course.information_string(player)}"


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: Mapping[str, Any] | None = None, start: State | None = None) -> None:
        given: dict[str, Any] = {**_PARAMETERS, **(params or {})}
        if given["version"] != VERSION:
            raise BadInput(f"version: the actions and observations are of version {VERSION} only")
        if start is None and given["start"]:
            start = _read_start(given)
        start = start or new_game(
            given["players"],
            characters=given["characters"].split("+") if given["characters"] else None,
            standard=given["standard"],
            map=given["map"] or None,
            edition=given["edition"] or None,
            setup=False,
        )
        self.spaces, self.opening, seats = Spaces(start), begin(start), len(start.players)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.spaces.actions),
            max_chance_outcomes=self.spaces.actions.index("harvey"),  # seats, goods and teams come before
            num_players=seats,
            min_utility=-1 / (seats - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=seats * _max_actions(start),
        )
        super().__init__(GAME_TYPE, info, dict(params or {}))

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self.opening)

    def make_py_observer(
        self, kind: Any = None, params: Mapping[str, Any] | None = None
    ) -> _Observer | _PerfectRecallObserver | None:
        """None unless the type is what one player sees: the table and their own cards."""
        if isinstance(kind, Mapping):  # OpenSpiel's C++ passes the parameters first if there is no type
            kind, params = None, kind
        if params:
            raise BadInput(f"the observers take no parameters, and got {', '.join(params)}")
        if kind is None:
            return _Observer(self.spaces)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return _PerfectRecallObserver() if kind.perfect_recall else _Observer(self.spaces)

    def __reduce__(self) -> tuple[object, ...]:
        """With its start, so that the map's and the edition's files are not read again."""
        return _stored_game, (FORMAT, self.get_parameters(), self.opening.start)


def _stored_game(format: str, params: Mapping[str, Any], start: State) -> SpielGame:
    check_format(format)
    return SpielGame(params, start)


def _write_start(start: State) -> str:
    """OpenSpiel's game strings cannot hold commas, brackets or equals signs."""
    text = json.dumps(start.to_dict(), separators=(",", ":"))
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def _read_start(given: Mapping[str, Any]) -> State:
    try:
        position = json.loads(base64.urlsafe_b64decode(given["start"] + "=="))
    except (ValueError, RecursionError):
        position = None
    if not isinstance(position, dict):
        raise BadInput("start: it is not one that from_state made; pass your position to from_state")
    start = load(position)
    fixed = {**_PARAMETERS, "players": len(start.players), "start": given["start"]}
    if others := [name for name in fixed if given[name] != fixed[name]]:
        raise BadInput(f"{others[0]}: the parameter start has settled it already")
    return start


def _max_actions(start: State) -> int:
    """A loose bound for one seat. A load may jettison a whole hold, and any good may be given up."""
    hold = max(max(ship.hold) for ship in start.edition.ships)
    owned = max(sum(p.hold.values()) + sum(sum(d.values()) for d in p.depots.values()) for p in start.players)
    return 2 * owned + ROUNDS * TURNS * (64 + 4 * 4 * hold)


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame, history: History) -> None:
        super().__init__(game)
        self.course = history  # serialized states hold it under this name

    def current_player(self) -> int:
        game = self.course.game
        seat = game.to_move
        return seat if seat is not None else _CHANCE if game.is_chance else _TERMINAL

    def is_terminal(self) -> bool:
        game = self.course.game
        return game.to_move is None and not game.is_chance

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self.course.game.choices())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        game = self.course.game
        weights = game.weights()
        total = sum(weights)
        return [(choice, weight / total) for choice, weight in zip(game.choices(), weights, strict=True)]

    def _apply_action(self, action: int) -> None:
        self.course = self.course.play(action)

    def _action_to_string(self, player: int, action: int) -> str:
        names: tuple[str, ...] = self.get_game().spaces.actions
        if not 0 <= action < len(names):
            raise BadInput(f"action: {action} is not from 0 to {len(names) - 1}")
        return names[action]

    def returns(self) -> list[float]:
        scores = self.course.game.scores()
        return list(rewards(np.array(scores)).tolist()) if self.is_terminal() else [0.0] * len(scores)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> Any:
        """The sample is replayed, so that its history holds none of the real hidden cards."""
        history = self.course
        hidden = history.hidden_cards(history.start.seat(player))
        if not hidden:
            return self.clone()
        opening, actions = history.resample(player, lambda: int(sampler() * 2**53))
        game, shared = self.get_game(), hidden[0][0] - history.start_cards
        if shared < 0:
            state, shared = SpielState(game, opening), 0
        else:
            state = _cached_replay(
                _Prefix((id(game), id(history.start)), actions[:shared], game, history.start)
            ).clone()
        for action in actions[shared:]:
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        """What a spectator has seen: ``?`` for each card that is face down."""
        return self.course.information_string(None)

    def __reduce__(self) -> tuple[object, ...]:
        return _replayed, (self.get_game(), self.course.start, self.course.actions)

    def __deepcopy__(self, memo: object) -> Any:
        return self.clone()


@dataclass(frozen=True)
class _Prefix:
    """A cache key: actions from a start. Games and states are not hashable, so their ids stand in."""

    identities: tuple[int, int]
    actions: tuple[int, ...]
    game: SpielGame = field(compare=False)
    start: State = field(compare=False)


@lru_cache(maxsize=8)
def _cached_replay(prefix: _Prefix) -> SpielState:
    """A search resamples one state many times, and the rounds before its hidden cards stay the same."""
    return _replayed(prefix.game, prefix.start, prefix.actions)


def _replayed(game: SpielGame, start: State, actions: Iterable[int]) -> SpielState:
    state = SpielState(game, begin(start))
    for action in actions:
        state.apply_action(action)
    return state


def from_state(state: State | Source, seed: int | None = None) -> Any:
    """Make an OpenSpiel state, in a game that starts there.

    Args:
        state: A kingsolve state, or a position. Each ``"?"`` in it becomes a card that it could be.
        seed: The seed for drawing those cards.
    """
    start = as_state(state).resample(seed)
    return SpielGame({"players": len(start.players), "start": _write_start(start)}, start).new_initial_state()


def to_state(state: Any) -> State:
    """Give the kingsolve state after the last whole step, with every card.

    Args:
        state: A state of OpenSpiel's game ``kingsolve``.
    """
    return history_of(state).state()


def to_record(state: Any) -> GameRecord:
    """Give the game up to the last whole step, with every card, to save or to review.

    Args:
        state: A state of OpenSpiel's game ``kingsolve``.
    """
    return history_of(state).to_record()


def history_of(state: Any) -> History:
    if not isinstance(state, SpielState):
        raise BadInput(f"state: a {type(state).__name__} is not a state of OpenSpiel's game kingsolve")
    return state.course
