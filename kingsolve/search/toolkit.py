"""The evaluation and the move generator, for people who write their own search."""

from kingsolve._kernels.search.root import SearchRoot
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_count
from kingsolve.game.state import State, board_of, kernel_of
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode
from kingsolve.game.value import Value, evaluator_for
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision, deciding_seat
from kingsolve.search.params import DEFAULT_PARAMS, MAX_WIDTH

_PLANNING_BEAM = 16


class Evaluator:
    """The fitted evaluation and the whole-turn move generator that the built-in searches use.

    Args:
        value: The evaluation's weights: a bundled name, a file or a dict.
    """

    def __init__(self, value: Source | Value | None = None) -> None:
        self._value = read_value(value)

    def __reduce__(self) -> tuple[type, tuple[Source]]:
        return Evaluator, (self._value.to_dict(),)

    def __deepcopy__(self, memo: object) -> "Evaluator":
        return self  # it never changes, and a copy would build the map's tables again

    def values(self, state: State | Source) -> list[float]:
        """Each seat's expected final score, with no search; the scores once the game is over.

        Args:
            state: Any state. It reads the face-down cards that the state holds, so pass a view to hide them.
        """
        state = as_state(state)
        if state.is_over:
            return list(map(float, state.scores()))
        return evaluator_for(state, self._value).values(kernel_of(state))

    def moves(self, state: State | Source, most: int = 6) -> list[tuple[Step, ...]]:
        """The best moves of the seat to move by the evaluation, the best first.

        A move is the steps to play in a row: the cards that are still to lay, the rest of the turn up to any
        draw, or one step. The list is selective, as the manual says under what the searches leave out.

        Args:
            state: A state in which a player is to move.
            most: How many, from 1 to 16.
        """
        state, most = as_state(state), check_count("most", most, MAX_WIDTH)
        seat, board = deciding_seat(state, state.to_move), board_of(state)
        if state.phase == "planning":
            root = Decision(state, seat, self._value, Budget()).kernel
        else:
            evaluator = evaluator_for(state, self._value)
            root = SearchRoot(evaluator, vars(DEFAULT_PARAMS), kernel_of(state), seat, True)
        lines = root.find_lines(seat, _PLANNING_BEAM, most)
        moves = (tuple(decode(board, step) for step in root.steps_now(line)) for line in lines)
        return list(dict.fromkeys(moves))
