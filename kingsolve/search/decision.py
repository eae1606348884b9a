"""What every game search starts from: a player's view, the limits, and the lines to choose among."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from kingsolve._kernels.search.last_turn import LastTurn
from kingsolve._kernels.search.root import Line, SearchRoot, SearchWorker
from kingsolve.formats.values import DEFAULT_VALUE
from kingsolve.game.arguments import check_count
from kingsolve.game.board import Board
from kingsolve.game.errors import BadInput
from kingsolve.game.names import TURNS, UNKNOWN
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import Outcome, RoundProblem, steps_with_hexes
from kingsolve.game.state import State, board_of, kernel_of
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode, encode
from kingsolve.game.value import GAME_TURNS, Value, evaluator_for
from kingsolve.search.budget import Budget
from kingsolve.search.params import DEFAULT_PARAMS, MAX_BEAM, SearchParams
from kingsolve.search.results import Analysis, Iteration, Option, Variation

DEFAULT_SECONDS = 1.0

BEAM_WITHOUT_LIMITS = 64
_LAST_TURN_SHARE = 0.7
_GROWTH = 16  # of a beam over the one before, at the most
_WRAP_UP = 0.001  # seconds kept back for writing the answer


def turns_of(board: Board, line: Line) -> list[Turn]:
    steps = dict(enumerate(line.moves, line.first))
    return [
        Turn(board.cards[card], tuple(decode(board, fields) for fields in steps.get(turn, ())))
        for turn, card in enumerate(line.cards)
    ]


def outcome_of(problem: RoundProblem, line: Line) -> Outcome:
    return problem.replay_without_wagers(turns_of(problem.board, line))


def line_of(problem: RoundProblem, plan: Plan) -> Line:
    board = problem.board
    moves: list[list[dict[str, Any]]] = [[] for _ in plan.turns]
    for turn, step, at in steps_with_hexes(problem, plan):
        moves[turn].append(encode(board, board.hex_number[at], step))
    first = min(problem.turn, TURNS)
    return Line(problem.seat, [board.card_number[card] for card in plan.cards], first, moves[first:])


def describe_search(
    kind: str,
    options: Mapping[str, object],
    defaults: Mapping[str, object],
    value: Value,
    params: SearchParams,
) -> str:
    """A search as a bot's string, with the options that are not at their defaults."""
    options = {**options, "value": value.name, **vars(params)}
    defaults = {**defaults, "value": DEFAULT_VALUE, **vars(DEFAULT_PARAMS)}
    changed = [f"{key}={str(each).lower()}" for key, each in options.items() if each != defaults[key]]
    return f"{kind}:{','.join(changed)}" if changed else kind


def check_depth(depth: object) -> int | None:
    return None if depth is None else check_count("depth", depth, GAME_TURNS)


def budget_for(
    time_limit: float | None, work: int | None, stop: threading.Event | None, ends: bool
) -> Budget:
    """``ends`` says that a depth ends this search, so that it needs no other limit."""
    if time_limit is None and work is None and not ends:
        time_limit = DEFAULT_SECONDS
    return Budget(time_limit, work, stop)


def deciding_seat(state: State, player: int | str | None) -> int:
    """The player's seat, if it has something to decide now; by default the asker's, or else the mover's."""
    if state.is_over or state.is_chance:
        cause = "the game is over" if state.is_over else f"chance decides now, in the {state.phase} phase"
        raise BadInput(f"position: no player has a decision to make: {cause}")
    planners = [i for i, p in enumerate(state.players) if state.phase == "planning" and len(p.cards) < TURNS]
    seat, mover = state.seat(player), state.to_move or 0
    if seat == mover or seat in planners:
        return seat
    if player is not None:
        raise BadInput(f"player: seat {seat} has nothing to decide now; seat {mover} has")
    return mover


def view_to_move(state: State, seat: int) -> State:
    """Planning is simultaneous, so the rivals before this seat can as well have laid their cards."""
    view = state.view(seat)
    while view.to_move != seat:
        view.apply(Step("plan", card=UNKNOWN))
    return view


class Decision:
    """``whole_round`` asks for the rest of the seat's round, whoever is to move."""

    def __init__(
        self,
        state: State,
        seat: int,
        value: Value,
        budget: Budget,
        whole_round: bool = False,
        params: SearchParams = DEFAULT_PARAMS,
    ) -> None:
        self.single = not (whole_round or kernel_of(state).asks_for_cards_or_turn)
        if UNKNOWN in state.players[seat].cards:
            raise BadInput(f"players[{seat}].cards: the player's own cards must be known to search for it")
        self.state, self.seat, self.budget, self.params = state, seat, budget, params
        self.evaluator = evaluator_for(state, value)
        self.kernel = self.new_kernel()
        self.beam = 0
        self.other_work = 0

    def new_kernel(self) -> SearchRoot:
        return SearchRoot(self.evaluator, vars(self.params), kernel_of(self.state), self.seat, self.single)

    @property
    def round_end(self) -> int:
        """The game's turns at the end of this round; between rounds, of the next."""
        return self.horizon(TURNS - self.kernel.turns_played % TURNS)

    @property
    def turns_left(self) -> int:
        return GAME_TURNS - self.kernel.turns_played

    @property
    def work_left(self) -> int | None:
        work = self.budget.work
        return None if work is None else max(0, work - self.kernel.work - self.other_work)

    def horizon(self, turns: int) -> int:
        return self.kernel.turns_played + min(turns, self.turns_left)

    def bind(self, worker: SearchWorker, work: int | None) -> None:
        """Let a kernel run for the rest of the budget."""
        budget = self.budget
        worker.limit(0 if budget.spent else budget.left - _WRAP_UP, work, budget.stop.is_set)

    def propose(self, most: int, share: float, width: int | None = None) -> None:
        """Find lines with a beam of this width, or else with ever wider ones in a share of the budget."""
        for _ in self.proposals(most, share, width):
            pass

    def proposals(self, most: int, share: float, width: int | None = None) -> Iterator[int]:
        """The same, pausing with the root's lines set after each beam."""

        def run(beam: int) -> bool:
            if lines := self.kernel.find_lines(self.seat, beam, most):
                self.kernel.set_lines(lines)
                self.beam = beam
            return bool(lines)

        return self.widen(run, share, width)

    def widen(self, run: Callable[[int], bool], share: float, width: int | None = None) -> Iterator[int]:
        """Run a beam of width 1 whatever the budget, then wider ones. Yields each width that finished."""
        kernel, budget = self.kernel, self.budget
        seconds = (budget.deadline - budget.started) * share
        work = math.inf if budget.work is None else budget.work * share
        if width is None and work == seconds == math.inf:
            width = BEAM_WITHOUT_LIMITS
        kernel.limit(math.inf, None, bool)
        beam, cost = 1, 0
        while True:
            before, began = kernel.work, time.monotonic()
            if not run(beam):
                return
            took, grew, cost = (
                time.monotonic() - began,
                kernel.work - before > cost,
                max(1, kernel.work - before),
            )
            seconds, work = seconds - took, work - cost
            yield beam
            room = min(min(budget.left, seconds) / max(took, 1e-6), work / cost)
            wider = width or int(min(MAX_BEAM, beam * min(0.9 * room, _GROWTH)))
            # If the work did not grow, the beam already held every line.
            if self.single or budget.spent or wider < 1.5 * beam or not grew:
                return
            beam = wider
            self.bind(kernel, self.work_left)

    def rest_of(self, earlier: Line | None) -> Line | None:
        """What is left of the line that the seat has followed, which a narrower beam might miss."""
        if earlier is None or self.single or self.state.phase != "turn":
            return None
        if earlier.cards != kernel_of(self.state).player(self.seat)["cards"]:
            return None
        return self.kernel.complete(earlier, self.params.repair_beam)

    def include(self, line: Line | None) -> None:
        """Add a line to those at the root, unless a better one has the same first move."""
        if line is None:
            return
        lines, first = self.kernel.lines, line.moves[:1]
        if all(other.moves[:1] != first or other.value < line.value for other in lines):
            lines = [line, *(other for other in lines if other.moves[:1] != first)]
            self.kernel.set_lines(sorted(lines, key=lambda each: -each.value))

    def last_turn(
        self, few_wagers: bool = False, conditions: tuple[Any, ...] | None = None
    ) -> LastTurn | None:
        """The exact search, if the seat is to move in the game's last turn or its last upkeep."""
        state = self.state
        is_due = state.to_move == self.seat and (self.single or kernel_of(state).asks_for_cards_or_turn)
        return LastTurn(self.kernel, few_wagers, conditions) if is_due and self.turns_left <= 1 else None

    def bind_share(self, solver: LastTurn) -> None:
        work = self.work_left
        solver.limit(
            self.budget.left * _LAST_TURN_SHARE,
            work and int(work * _LAST_TURN_SHARE),
            self.budget.stop.is_set,
        )

    def solve_last_turn(self, engine: str) -> Analysis | Line | None:
        """The answer of a search to the game's end; if a rival still moves, only a line to search."""
        if (solver := self.last_turn()) is None:
            return None
        self.bind_share(solver)
        line = solver.best_line()
        self.other_work = solver.work
        if line is None or not solver.to_the_end:
            return line and self.kernel.prepare(line, self.params.repair_beam, False, True)
        solver.limit(math.inf, None, bool)
        figures = solver.expectation(None)
        assert figures is not None
        best, seconds = self.option(line, figures), self.budget.elapsed
        depth = len(best.steps)
        return Analysis(
            engine=engine,
            player=self.seat,
            options=(best,),
            line=tuple((self.seat, step) for step in best.steps),
            turns=self.turns_left,
            depth=depth,
            nodes=solver.nodes,
            work=solver.work,
            horizon=self.turns_left,
            selective=() if solver.exact else ("rivals choose tiles and goods for their own result",),
            seconds=seconds,
            iterations=(Iteration(self.turns_left, depth, solver.nodes, seconds, True, best),),
        )

    def steps(self, line: Line) -> tuple[Step, ...]:
        return tuple(decode(board_of(self.state), fields) for fields in self.kernel.steps_now(line))

    def option(self, line: Line, figures: Mapping[str, float], visits: int = 0) -> Option:
        value, score, lead, win = (figures[key] for key in ("utility", "score", "lead", "win"))
        return Option(self.steps(line), value, score, lead, win, visits)

    def named(self, line: Iterable[tuple[int | None, dict[str, Any]]]) -> Variation:
        return tuple((seat, decode(board_of(self.state), fields)) for seat, fields in line)
