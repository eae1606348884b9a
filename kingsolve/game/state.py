"""A game at one decision, and its legal steps."""

from collections.abc import Mapping, Sequence
from typing import Any

from kingsolve._kernels.rules.game import Game, list_steps, perft
from kingsolve._kernels.rules.refusal import refusal
from kingsolve.game import limits
from kingsolve.game.arguments import as_int, check_count, seed_bits
from kingsolve.game.board import Board, board_for
from kingsolve.game.edition import Edition
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.map import Map
from kingsolve.game.names import PHASES, UNKNOWN
from kingsolve.game.packing import pack, unpack, unpack_player
from kingsolve.game.position import Demand, Market, Player, Position
from kingsolve.game.refusal import explain
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode, encode, encode_part, kinds_of
from kingsolve.game.text import plain, show, trimmed

ObjectiveSpec = str | Mapping[str, int]  # an objective's name, or weights

_NO_SEAT = -1
_CHANCE_STEPS = ("start", "deal", "draw", "reveal", "wager")


class State:
    """A game at one decision. Get one from ``kingsolve.load`` or ``kingsolve.new_game``.

    Only ``apply`` changes a state. Its fields are read-only: use ``kingsolve.edit`` and ``edit_player``.
    Equality ignores ``to_plan``, ``viewer`` and ``objective``. In Jupyter a state draws itself.
    """

    __slots__ = ("_board", "_game", "_names", "_objective", "_position", "_to_plan", "_viewer")

    def __init__(self, board: Board, game: Game, names: Sequence[str], to_plan: int | None = None) -> None:
        self._board = board
        self._game = game
        self._names = tuple(names)
        self._to_plan = self._viewer = to_plan
        self._objective: ObjectiveSpec | None = None
        self._position: Position | None = None

    @property
    def position(self) -> Position:
        """Every field as read-only data, including ``turn``, ``stage`` and ``tracks``."""
        if self._position is None:
            self._position = unpack(self._board, self._game, self._names, self.to_plan)
        return self._position

    @property
    def edition(self) -> Edition:
        """The numbers on the cards and boards."""
        return self._board.edition

    @property
    def map(self) -> Map:
        """The hexes, cities, factories and rail links."""
        return self._board.map

    @property
    def round(self) -> int:
        """The round, from 1 to 5."""
        return self.position.round

    @property
    def phase(self) -> str:
        """The phase as the position format names it, such as ``planning``, ``turn`` or ``over``."""
        return PHASES[self._game.phase]

    @property
    def players(self) -> tuple[Player, ...]:
        """The players, in seat order."""
        return self.position.players

    @property
    def market(self) -> Market:
        """The prices and the piles of tiles."""
        return self.position.market

    @property
    def factories(self) -> Mapping[str, int]:
        """The number of goods at each factory, by hex."""
        return self.position.factories

    @property
    def cities(self) -> Mapping[str, Demand]:
        """Each city's current demand, by name."""
        return self.position.cities

    @property
    def to_move(self) -> int | None:
        """The seat that decides now: None when chance does, or the game is over."""
        return self._game.to_move

    @property
    def to_plan(self) -> int:
        """The default seat for advice: as loaded or viewed, and after a move the seat to move."""
        return (self.to_move or 0) if self._to_plan is None else self._to_plan

    @property
    def viewer(self) -> int | None:
        """Your own seat, or None. Unlike ``to_plan``, no move changes it.

        A position's ``to_plan`` or ``viewer``, ``edit(to_plan=...)`` and ``view(player)`` set it.
        """
        return self._viewer

    @property
    def objective(self) -> ObjectiveSpec | None:
        """The objective of the puzzle that this state came from, or None. Copies and moves keep it."""
        return dict(self._objective) if isinstance(self._objective, Mapping) else self._objective

    @property
    def is_chance(self) -> bool:
        """Whether chance decides the next step."""
        return self._game.is_chance

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.phase == "over"

    @property
    def key(self) -> int:
        """A 64-bit hash, equal for equal states on one board."""
        return self._game.key

    def seat(self, player: int | str | None = None) -> int:
        """The seat number of a player.

        Args:
            player: A seat or a name; by default ``to_plan``.

        Raises:
            BadInput: There is no such player.
        """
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
        """Each seat's current score in points."""
        return self._game.scores()

    def winners(self) -> list[int]:
        """The seats with the top score; empty until the game is over."""
        scores = self.scores()
        return [seat for seat, score in enumerate(scores) if score == max(scores)] if self.is_over else []

    def legal_moves(self) -> list[Step]:
        """Every legal whole step, or every outcome when chance decides.

        Raises:
            BadInput: There are more than 100,000 legal steps.
        """
        return filtered_moves(self)

    def chances(self) -> list[tuple[Step, float]]:
        """Chance's outcomes with their probabilities; empty when a player decides."""
        if not self.is_chance:
            return []
        weights = self._game.weights()
        return [(step, w / sum(weights)) for step, w in zip(self.legal_moves(), weights, strict=True)]

    def apply(self, step: Step | Mapping[str, Any]) -> None:
        """Play a step, in place. After an error the state is unchanged.

        Args:
            step: A ``Step``, or a dict with the keys of the plan format.

        Raises:
            BadInput: The step is malformed.
            IllegalMove: The step breaks a rule, which the message names.
        """
        if isinstance(step, Step):
            move = step
        elif isinstance(step, Mapping):
            move = Step.from_dict(step)
        else:
            raise BadInput(f"a step is a Step or a dict, not {show(step)}")
        try:
            self._game = self._after(move, checked=move is not step)
        except IllegalMove as error:
            what = f"play '{move}'" if move.do in _CHANCE_STEPS else move
            raise IllegalMove(f"cannot {what}: {plain(str(error))}") from None
        self._position = self._to_plan = None

    def _after(self, step: Step, checked: bool) -> Game:
        board, game, seat = self._board, self._game.copy(), self.to_move or 0
        fields = encode(board, game.player(seat)["ship"] if step.do == "steal" else 0, step, checked=checked)
        if not game.play(fields):
            raise IllegalMove(explain(board, self.players[seat], step, *refusal(game, fields)))
        if step.path is not None:
            player = unpack_player(board, self._game.player(seat), "")
            card = step.card or player.cards[self._game.turn]
            if not board.is_path(player.character, card, player.ship or "", step.to or "", step.path):
                raise IllegalMove(
                    f"the path {' '.join(step.path)!r} is not a flight by card {card} from {player.ship}: it "
                    "enters one neighbouring hex for each point of speed, within the bends allowed"
                )
        return game

    def copy(self) -> "State":
        """An independent copy."""
        other = State(self._board, self._game.copy(), self._names, self._to_plan)
        other._viewer, other._objective = self._viewer, self._objective
        return other

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "State":
        return self.copy()

    def view(self, player: int | str | None = None) -> "State":
        """A copy with only what this player can see: rivals' face-down cards are ``"?"``.

        Args:
            player: A seat or a name; by default the ``viewer``. With neither, all face-down cards are hidden.
        """
        seat = self._viewer if player is None else self.seat(player)
        seen = self.copy()
        if seat is not None:
            seen._to_plan = seen._viewer = seat
        seen._game.hide_from(_NO_SEAT if seat is None else seat)
        return seen

    def resample(self, seed: int | None = None) -> "State":
        """A copy in which each ``"?"`` is a card that it could be, all equally likely.

        Args:
            seed: A whole number that makes the draw repeatable.
        """
        sample = self.copy()
        sample._game.resample(seed_bits(seed))
        return sample

    def perft(self, depth: int) -> int:
        """The number of sequences of legal steps, chance's outcomes included.

        Args:
            depth: The length of the sequences, from 0 to 20.
        """
        return perft(self._game, check_count("depth", depth, 20, least=0))

    def to_dict(self) -> dict[str, Any]:
        """The state in the position format, with every card, and with the edition and the map written out."""
        keys = self.position.to_dict()
        if self._viewer != self.to_plan:  # a reader takes to_plan as the viewer by default
            keys = {"format": None, "viewer": False if self._viewer is None else self._viewer} | keys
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


def state_at(position: Position, objective: ObjectiveSpec | None = None) -> State:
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


def seen_from(state: State, seat: int | None) -> State:
    """The same, with that seat as ``to_plan`` too."""
    state = with_viewer(state, seat)
    state._to_plan = state._to_plan if seat is None else seat
    return state


def acting_seat(state: State) -> int | None:
    """Return the seat that the next step concerns, even if chance decides that step."""
    if state.to_move is not None:
        return state.to_move
    position = state.position
    if position.phase == "reveal":
        return next(s for s, p in enumerate(position.players) if p.cards[(position.turn or 1) - 1] == UNKNOWN)
    if position.phase == "teams":
        return next(seat for seat, player in enumerate(position.players) if not player.team)
    return position.to_move


def after(state: State, step: Step) -> State | None:
    """The state after a step, or None if the step is illegal."""
    state = state.copy()
    try:
        state.apply(step)
    except IllegalMove:
        return None
    return state


def board_of(state: State) -> Board:
    return state._board


def kernel_of(state: State) -> Game:
    """The kernels' own state, not a copy. Callers must not change it."""
    return state._game


def too_many_steps() -> BadInput:
    return BadInput(
        f"position: a decision has more than {limits.LISTED_STEPS:,} legal steps, too many to list"
    )


def filtered_moves(
    state: State,
    do: str | None = None,
    said: Mapping[str, Any] | None = None,
    *,
    few_counts: bool = False,
    one_way: bool = False,
) -> list[Step]:
    """The legal steps of the kind ``do``, without loads and shipments that contradict the fields in ``said``.

    ``few_counts`` lists each shipment only with its least and greatest count. ``one_way`` lists it only by
    one cheapest route, and a load with only one way to jettison.
    """
    board, game = state._board, state._game
    kinds = None if do is None else kinds_of(do)
    like = encode_part(board, said) if said and do in ("load", "ship") else None
    found = list_steps(game, limits.LISTED_STEPS + 1, kinds, like, few_counts, one_way)
    if len(found) > limits.LISTED_STEPS:
        raise too_many_steps()
    return [decode(board, fields) for fields in found]
