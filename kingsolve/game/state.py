"""A game at one decision, and its legal steps."""

from collections.abc import Mapping, Sequence
from typing import Any

from kingsolve._kernels.rules.game import Game, list_steps, perft
from kingsolve.game import limits
from kingsolve.game.arguments import as_int, check_count, seed_bits
from kingsolve.game.board import Board, board_for
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.map import Map
from kingsolve.game.names import PHASES
from kingsolve.game.packing import pack, unpack, unpack_player
from kingsolve.game.position import Demand, Market, Player, Position
from kingsolve.game.refusal import explain
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode, encode, encode_part, kinds_of
from kingsolve.game.text import plain, show, trimmed

Wanted = str | Mapping[str, int]  # an objective's name, or weights

_NO_SEAT = -1


class State:
    """A game at one decision. Get one from ``kingsolve.load`` or ``kingsolve.new_game``."""

    __slots__ = ("_asker", "_board", "_game", "_names", "_objective", "_position", "_viewer")

    def __init__(self, board: Board, game: Game, names: Sequence[str], asker: int | None = None) -> None:
        self._board = board
        self._game = game
        self._names = tuple(names)
        self._asker = self._viewer = asker
        self._objective: Wanted | None = None
        self._position: Position | None = None

    @property
    def position(self) -> Position:
        """Every field, as read-only data."""
        if self._position is None:
            self._position = unpack(self._board, self._game, self._names, self.to_plan)
        return self._position

    @property
    def edition(self) -> Edition:
        return self._board.edition

    @property
    def map(self) -> Map:
        return self._board.map

    @property
    def round(self) -> int:
        return self.position.round

    @property
    def phase(self) -> str:
        return PHASES[self._game.phase]

    @property
    def players(self) -> tuple[Player, ...]:
        return self.position.players

    @property
    def market(self) -> Market:
        return self.position.market

    @property
    def factories(self) -> Mapping[str, int]:
        return self.position.factories

    @property
    def cities(self) -> Mapping[str, Demand]:
        return self.position.cities

    @property
    def to_move(self) -> int | None:
        """The seat that decides now: None when chance does, or the game is over."""
        return self._game.to_move

    @property
    def to_plan(self) -> int:
        """The seat that is asking: as loaded or viewed, and after a move the seat to move."""
        return (self.to_move or 0) if self._asker is None else self._asker

    @property
    def viewer(self) -> int | None:
        """The seat that the user has named as theirs, if any. Unlike ``to_plan``, no move changes it."""
        return self._viewer

    @property
    def objective(self) -> Wanted | None:
        """The objective of the puzzle that this state came from, if any."""
        return dict(self._objective) if isinstance(self._objective, Mapping) else self._objective

    @property
    def is_chance(self) -> bool:
        return self._game.is_chance

    @property
    def is_over(self) -> bool:
        return self.phase == "over"

    @property
    def key(self) -> int:
        """A 64-bit hash, equal for equal states on one board."""
        return self._game.key

    def seat(self, player: int | str | None = None) -> int:
        """The seat of a player given by seat or name; by default, the one that is asking."""
        if player is None:
            return self.to_plan
        if isinstance(player, str) and trimmed(player) in (names := [*map(trimmed, self._names)]):
            return names.index(trimmed(player))
        number = str(player if isinstance(player, str) else as_int(player))
        if number in map(str, range(len(self._names))):
            return int(number)
        seats = ", ".join(f"{seat} ({plain(name)})" for seat, name in enumerate(self._names))
        raise BadInput(f"player: {show(player)} is not in this game; its seats are {seats}")

    def scores(self) -> list[int]:
        return self._game.scores()

    def winners(self) -> list[int]:
        """The seats with the top score, once the game is over."""
        scores = self.scores()
        return [seat for seat, score in enumerate(scores) if score == max(scores)] if self.is_over else []

    def legal_moves(self) -> list[Step]:
        """Every legal whole step, or every outcome when chance decides."""
        return legal_steps(self._board, self._game)

    def chances(self) -> list[tuple[Step, float]]:
        """Chance's outcomes with their probabilities; empty when a player decides."""
        if not self.is_chance:
            return []
        weights = self._game.weights()
        return [(step, w / sum(weights)) for step, w in zip(self.legal_moves(), weights, strict=True)]

    def apply(self, step: Step | Mapping[str, Any]) -> None:
        """Play a step. If it is illegal, raise IllegalMove and leave the state as it is."""
        if not isinstance(step, Step | Mapping):
            raise BadInput(f"a step is a Step or a dict, not {show(step)}")
        step = step if isinstance(step, Step) else Step.from_dict(step)
        try:
            self._game = self._after(step)
        except IllegalMove as error:
            raise IllegalMove(f"cannot {_attempt(step)}: {plain(str(error))}") from None
        self._position = self._asker = None

    def _after(self, step: Step) -> Game:
        seat = self.to_move or 0
        needs_player = step.do == "steal" or step.path is not None
        mover = self._game.player(seat) if needs_player else {}
        game = self._game.copy()
        stuck = game.play(encode(self._board, mover.get("ship", 0), step))
        if stuck is not None:
            raise IllegalMove(explain(self._board, self.position, self._game.ask, stuck, step))
        if step.path is not None:
            player = unpack_player(self._board, mover, "")
            card = step.card or player.cards[self._game.turn]
            if not self._board.is_path(player.character, card, player.ship or "", step.to or "", step.path):
                raise IllegalMove(
                    f"the path {' '.join(step.path)!r} is not a flight by card {card} from {player.ship}: it "
                    "enters one neighbouring hex for each point of speed, within the bends allowed"
                )
        return game

    def copy(self) -> "State":
        twin = State(self._board, self._game.copy(), self._names, self._asker)
        twin._viewer, twin._objective = self._viewer, self._objective
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "State":
        return self.copy()

    def view(self, player: int | str | None = None) -> "State":
        """A copy with only what this player can see: rivals' face-down cards are ``"?"``.

        The default is the ``viewer``. Without one, every seat's face-down cards are hidden.
        """
        seat = self._viewer if player is None else self.seat(player)
        seen = self.copy()
        if seat is not None:
            seen._asker = seen._viewer = seat
        seen._game.hide_from(_NO_SEAT if seat is None else seat)
        return seen

    def resample(self, seed: int | None = None) -> "State":
        """A copy in which each ``"?"`` is a card that it could be, all equally likely."""
        guess = self.copy()
        guess._game.resample(seed_bits(seed))
        return guess

    def perft(self, depth: int) -> int:
        """The number of ways to play ``depth`` whole steps, chance's outcomes included."""
        return perft(self._game, check_count("depth", depth, 20, least=0))

    def to_dict(self) -> dict[str, Any]:
        """The position format. A file's ``to_plan`` is also its viewer, unless ``viewer`` says otherwise."""
        keys = self.position.to_dict()
        if self._viewer != self.to_plan:
            keys = {
                "format": keys["format"],
                "viewer": False if self._viewer is None else self._viewer,
            } | keys
        return keys if self._objective is None else keys | {"objective": self.objective}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        same_board = self._board is other._board or (self.edition, self.map) == (other.edition, other.map)
        return same_board and self._names == other._names and self._game.same_as(other._game)

    def __repr__(self) -> str:
        position, seat = self.position, self.to_move
        when = f"turn {position.turn}" if position.turn else position.phase
        who = "" if self.is_over else f", {'chance' if seat is None else self._names[seat]} to move"
        scores = ", ".join(f"{name} {score}" for name, score in zip(self._names, self.scores(), strict=True))
        return plain(f"<State round {position.round}, {when}{who}; {scores}>")

    def _repr_svg_(self) -> str:
        from kingsolve.draw.svg import board_svg

        return board_svg(self)


def _attempt(step: Step) -> str:
    words = str(step)
    return f"play '{words}'" if step.do in ("start", "deal", "draw", "reveal", "wager") else words


def state_at(position: Position, objective: Wanted | None = None) -> State:
    """The state of a position that has been checked, with its ``to_plan`` as the viewer."""
    board, names = board_for(position.edition, position.map), [player.name for player in position.players]
    state = State(board, pack(board, position), names, position.to_plan)
    state._objective = objective
    return state


def with_viewer(state: State, seat: int | None) -> State:
    """A copy with another viewer, or none. It keeps every card and ``to_plan``."""
    state = state.copy()
    state._viewer = seat
    return state


def after(state: State, step: Step) -> State | None:
    """The state after a step, or None if the step is illegal."""
    state = state.copy()
    try:
        state.apply(step)
    except IllegalMove:
        return None
    return state


def some_moves(
    state: State, do: str | None = None, said: Mapping[str, Any] | None = None, **brevity: bool
) -> list[Step]:
    """The part of the legal moves that ``legal_steps`` gives for these arguments."""
    return legal_steps(state._board, state._game, do, said, **brevity)


def board_of(state: State) -> Board:
    return state._board


def kernel_of(state: State) -> Game:
    """The state in the kernels, for the floors above. It is not to be changed."""
    return state._game


def too_many_steps() -> BadInput:
    return BadInput(
        f"position: a decision has more than {limits.LISTED_STEPS:,} legal steps, too many to list"
    )


def legal_steps(
    board: Board,
    game: Game,
    do: str | None = None,
    said: Mapping[str, Any] | None = None,
    *,
    few_counts: bool = False,
    one_way: bool = False,
) -> list[Step]:
    """With ``do``, the steps of that kind; loads and shipments that cannot fit what was ``said`` are skipped.

    ``few_counts`` gives each shipment only with its least and greatest count. ``one_way`` gives it only by
    one cheapest route, and a load with only one way to jettison.
    """
    kinds = None if do is None else kinds_of(do)
    like = encode_part(board, said) if said and do in ("load", "ship") else None
    found = list_steps(game, limits.LISTED_STEPS + 1, kinds, like, few_counts, one_way)
    if len(found) > limits.LISTED_STEPS:
        raise too_many_steps()
    return [decode(board, fields) for fields in found]
