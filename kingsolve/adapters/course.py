"""A game as a start and the numbered choices since: who knows which of them, and what they might be."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kingsolve._kernels.rules.environment import after, choice_toward, step_ended_by
from kingsolve._kernels.rules.game import Game
from kingsolve.adapters.spaces import FIRST_CARD, FORMAT, action_number, check_format
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import PHASES
from kingsolve.game.packing import UNKNOWN_CARD
from kingsolve.game.state import State, board_of, kernel_of
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode, encode

_MARKET, _PLANNING = PHASES.index("market"), PHASES.index("planning")


class Course(NamedTuple):
    """It never changes, so copies share it. Cards that lay on the table at the start lead the record."""

    start: State
    game: Game
    settled: Game  # before the choices of an unfinished step
    pending: int  # how many of those there are
    record: tuple[int, ...]
    given: int  # how many entries of the record are the start's cards
    laid: tuple[tuple[int, int, int], ...]  # this round's cards: place in the record, seat and turn

    @property
    def actions(self) -> tuple[int, ...]:
        return self.record[self.given :]

    def then(self, action: int) -> "Course":
        start, game, settled, pending, record, given, laid = self
        made = after(game, action)
        if made is None:
            raise IllegalMove(
                f"action {action} is not legal now; the legal ones are {sorted(game.choices())}"
            )
        phase = game.phase
        if phase == _PLANNING:
            seat = game.to_move or 0
            laid = (*laid, (len(record), seat, len(game.player(seat)["cards"])))
        elif phase == _MARKET:
            laid = ()
        game, whole = made
        settled, pending = (game, 0) if whole else (settled, pending + 1)
        return Course(start, game, settled, pending, (*record, action), given, laid)

    def state(self) -> State:
        """After the last whole step, with every card."""
        names = [player.name for player in self.start.players]
        return State(board_of(self.start), self.settled.copy(), names)

    def secrets(self, seat: int | None) -> list[tuple[int, int, int]]:
        """The entries of ``laid`` that this seat has not seen. None is a spectator."""
        phase = PHASES[self.game.phase]
        if phase not in ("planning", "turn"):
            return []
        face_up = 0 if phase == "planning" else self.game.turn + 1
        return [card for card in self.laid if card[1] != seat and card[2] >= face_up]

    def known_to(self, seat: int | None) -> str:
        words = list(map(str, self.record))
        for place, _, _ in self.secrets(seat):
            words[place] = "?"
        return " ".join(words)

    def guess(self, seat: int, seeds: Callable[[], int]) -> tuple["Course", tuple[int, ...]]:
        """A start and its actions that this seat cannot tell from the real ones, all equally likely."""
        secrets, record = self.secrets(seat), list(self.record)
        while True:
            game = self.settled.copy()
            game.hide_from(seat)
            game.resample(seeds())
            # A card that Eli has just named for an extra flight cannot be face down.
            if _allows(game, record[len(record) - self.pending :]):
                break
        cards = {rival: game.player(rival)["cards"] for rival in {rival for _, rival, _ in secrets}}
        for place, rival, turn in secrets:
            record[place] = FIRST_CARD + cards[rival][turn]
        start = self.start
        if any(place < self.given for place, _, _ in secrets):
            fields, given = kernel_of(start).fields(), iter(record)
            for player in fields["players"]:
                player["cards"] = [next(given) - FIRST_CARD for _ in player["cards"]]
            names = [player.name for player in start.players]
            start = State(board_of(start), Game(board_of(start).tables, fields), names)
        return begin(start), tuple(record[self.given :])

    def toward(self, step: Step) -> int | None:
        """The next action of a whole step, or None if the actions so far cannot become it."""
        ship = self.game.player(self.game.to_move or 0)["ship"]
        return choice_toward(self.game, encode(board_of(self.start), ship, step))

    def step_ended_by(self, action: int) -> Step | None:
        fields = step_ended_by(self.game, action)
        return None if fields is None else decode(board_of(self.start), fields)

    def __deepcopy__(self, memo: object) -> "Course":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return replay, (FORMAT, self.start, self.actions)


def begin(start: State) -> Course:
    """The start has no unknown cards, and is not changed afterwards."""
    game = kernel_of(start)
    hands = [game.player(seat)["cards"] for seat in range(len(game.scores()))]
    cards = [(seat, turn, card) for seat, hand in enumerate(hands) for turn, card in enumerate(hand)]
    if any(card == UNKNOWN_CARD for _, _, card in cards):
        raise BadInput("start: it has unknown cards; resample it first")
    record = tuple(FIRST_CARD + card for _, _, card in cards)
    laid = tuple((place, seat, turn) for place, (seat, turn, _) in enumerate(cards))
    return Course(start, game, game, 0, record, len(record), laid)


def replay(format: str, start: State, actions: Iterable[int]) -> Course:
    """Reads a pickle, checking each action."""
    check_format(format)
    course = begin(start)
    for action in actions:
        course = course.then(action_number(action))
    return course


def _allows(game: Game, actions: Iterable[int]) -> bool:
    for action in actions:
        if (made := after(game, action)) is None:
            return False
        game = made[0]
    return True
