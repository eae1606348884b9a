"""A game as a start and the actions since, with each seat's information set.

Stored pickles name this module and its ``replay``.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kingsolve._kernels.rules.environment import after, choice_toward, step_ended_by
from kingsolve._kernels.rules.game import Game
from kingsolve.adapters.spaces import FIRST_CARD, FORMAT, action_number, check_format
from kingsolve.formats.games import GameRecord
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import PHASES
from kingsolve.game.packing import UNKNOWN_CARD
from kingsolve.game.state import State, board_of, kernel_of, with_viewer
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode, encode

_MARKET, _PLANNING = PHASES.index("market"), PHASES.index("planning")


class History(NamedTuple):
    """Immutable, so copies share it. ``record`` has the cards already laid at the start, then the actions."""

    start: State
    game: Game
    last_whole: Game  # the game after the last whole step
    pending: int  # the number of actions since then
    record: tuple[int, ...]
    start_cards: int  # how many entries of the record are the start's cards
    laid: tuple[tuple[int, int, int], ...]  # this round's cards: index in the record, seat and turn

    @property
    def actions(self) -> tuple[int, ...]:
        return self.record[self.start_cards :]

    def play(self, action: int) -> "History":
        start, game, last_whole, pending, record, start_cards, laid = self
        result = after(game, action)
        if result is None:
            raise IllegalMove(
                f"action {action} is not legal now; the legal ones are {sorted(game.choices())}"
            )
        phase = game.phase
        if phase == _PLANNING:
            seat = game.to_move or 0
            laid = (*laid, (len(record), seat, len(game.player(seat)["cards"])))
        elif phase == _MARKET:
            laid = ()
        game, whole = result
        last_whole, pending = (game, 0) if whole else (last_whole, pending + 1)
        return History(start, game, last_whole, pending, (*record, action), start_cards, laid)

    def state(self) -> State:
        """The state after the last whole step, with every card."""
        names = [player.name for player in self.start.players]
        return State(board_of(self.start), self.last_whole.copy(), names)

    def to_record(self) -> GameRecord:
        """The whole steps so far."""
        record, history = GameRecord(with_viewer(self.start, None)), begin(self.start)
        for action in self.actions:
            if step := history.step_ended_by(action):
                record.play(step)
            history = history.play(action)
        return record

    def hidden_cards(self, seat: int | None) -> list[tuple[int, int, int]]:
        """The entries of ``laid`` that this seat has not seen. None is a spectator."""
        phase = PHASES[self.game.phase]
        if phase not in ("planning", "turn"):
            return []
        face_up = 0 if phase == "planning" else self.game.turn + 1
        return [card for card in self.laid if card[1] != seat and card[2] >= face_up]

    def information_string(self, seat: int | None) -> str:
        """The record, with ``?`` for each card that this seat has not seen."""
        words = list(map(str, self.record))
        for index, _, _ in self.hidden_cards(seat):
            words[index] = "?"
        return " ".join(words)

    def resample(self, seat: int, seeds: Callable[[], int]) -> tuple["History", tuple[int, ...]]:
        """A start and its actions that this seat cannot tell from the real ones, all equally likely."""
        hidden, record = self.hidden_cards(seat), list(self.record)
        while True:
            game = self.last_whole.copy()
            game.hide_from(seat)
            game.resample(seeds())
            # A card that Eli has just named for an extra flight cannot be face down.
            if _allows(game, record[len(record) - self.pending :]):
                break
        cards = {rival: game.player(rival)["cards"] for rival in {rival for _, rival, _ in hidden}}
        for index, rival, turn in hidden:
            record[index] = FIRST_CARD + cards[rival][turn]
        start = self.start
        if any(index < self.start_cards for index, _, _ in hidden):
            fields, entries = kernel_of(start).fields(), iter(record)
            for player in fields["players"]:
                player["cards"] = [next(entries) - FIRST_CARD for _ in player["cards"]]
            names = [player.name for player in start.players]
            start = State(board_of(start), Game(board_of(start).tables, fields), names)
        return begin(start), tuple(record[self.start_cards :])

    def next_action_of(self, step: Step) -> int | None:
        """The next action of a whole step, or None if the actions so far cannot become it."""
        ship = self.game.player(self.game.to_move or 0)["ship"]
        return choice_toward(self.game, encode(board_of(self.start), ship, step))

    def step_ended_by(self, action: int) -> Step | None:
        fields = step_ended_by(self.game, action)
        return None if fields is None else decode(board_of(self.start), fields)

    def __deepcopy__(self, memo: object) -> "History":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return replay, (FORMAT, self.start, self.actions)


def begin(start: State) -> History:
    """The start has no unknown cards, and is not changed afterwards."""
    game = kernel_of(start)
    hands = [game.player(seat)["cards"] for seat in range(len(game.scores()))]
    cards = [(seat, turn, card) for seat, hand in enumerate(hands) for turn, card in enumerate(hand)]
    if any(card == UNKNOWN_CARD for _, _, card in cards):
        raise BadInput("start: it has unknown cards; resample it first")
    record = tuple(FIRST_CARD + card for _, _, card in cards)
    laid = tuple((index, seat, turn) for index, (seat, turn, _) in enumerate(cards))
    return History(start, game, game, 0, record, len(record), laid)


def replay(format: str, start: State, actions: Iterable[int]) -> History:
    """Load a pickle, checking each action."""
    check_format(format)
    history = begin(start)
    for action in actions:
        history = history.play(action_number(action))
    return history


def _allows(game: Game, actions: Iterable[int]) -> bool:
    for action in actions:
        if (result := after(game, action)) is None:
            return False
        game = result[0]
    return True
