"""What both game searches start from: a player's view, the limits, and the lines to choose among."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kingsolve._kernels.rules.game import list_steps
from kingsolve._kernels.search.root import SearchRoot, SearchWorker
from kingsolve.game.arguments import check_count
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
from kingsolve.search.results import Option, Variation

DEFAULT_SECONDS = 1.0

_BEAM_WITHOUT_LIMITS = 64
_SECONDS_TO_VARY, _WORK_TO_VARY = 0.1, 20_000
_MOST_VARIED = 150  # steps at one point of a line
_GROWTH = 16  # of a beam over the one before, at the most
_WRAP_UP = 0.001  # seconds kept back for writing the answer


class RoundPlan(NamedTuple):
    value: float
    cards: list[int]
    first: int  # the turn of the first move
    moves: list[list[dict[str, Any]]]

    def plays_as(self, other: "RoundPlan") -> bool:
        return (self.cards, self.moves) == (other.cards, other.moves)


def outcome_of(problem: RoundProblem, line: RoundPlan) -> Outcome:
    """A plan counts only on what is certain, so it has no wagers."""
    board = problem.board
    turns = [Turn(board.cards[card]) for card in line.cards]
    for index, move in enumerate(line.moves, line.first):
        steps = tuple(replace(decode(board, fields), wager=None) for fields in move)
        turns[index] = Turn(turns[index].card, steps)
    return problem.replay(turns)


def line_of(problem: RoundProblem, plan: Plan, first: int) -> RoundPlan:
    board = problem.board
    moves: Sequence[list[dict[str, Any]]] = [[] for _ in plan.turns]
    for turn, step, at in steps_with_hexes(problem, plan):
        moves[turn].append(encode(board, board.hex_number[at], step))
    return RoundPlan(0.0, [board.card_number[card] for card in plan.cards], first, list(moves[first:]))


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
        self.evaluator = evaluator_for(board_of(state), value)
        self.kernel = SearchRoot(self.evaluator, vars(params), kernel_of(state), seat, self.single)
        self.beam = 0
        self.spent_elsewhere = 0  # work outside this kernel

    @property
    def turns_left(self) -> int:
        return GAME_TURNS - self.kernel.turns_played

    @property
    def work_left(self) -> int | None:
        work = self.budget.work
        return None if work is None else max(0, work - self.kernel.work - self.spent_elsewhere)

    def horizon(self, turns: int) -> int:
        return self.kernel.turns_played + min(turns, self.turns_left)

    def bind(self, worker: SearchWorker, work: int | None) -> None:
        """Let a kernel run for the rest of the budget."""
        budget = self.budget
        worker.limit(0 if budget.spent else budget.left - _WRAP_UP, work, budget.stop.is_set)

    def propose(
        self, most: int, share: float, width: int | None = None, against_rivals: bool = False
    ) -> None:
        """Find lines with a beam of this width, or else with ever wider ones in a share of the budget."""
        self.beam = self.widen(lambda beam: self.kernel.propose(beam, most, against_rivals), share, width)

    def widen(self, run: Callable[[int], bool], share: float, width: int | None = None) -> int:
        """Run a beam of width 1 whatever the budget, then wider ones. Returns the last that finished."""
        kernel, budget = self.kernel, self.budget
        started, first = time.monotonic(), kernel.work
        seconds = (budget.deadline - budget.started) * share
        work = math.inf if budget.work is None else budget.work * share
        if width is None and work == seconds == math.inf:
            width = _BEAM_WITHOUT_LIMITS
        kernel.limit(math.inf, None, bool)
        run(1)
        beam, cost, took = 1, max(1, kernel.work - first), time.monotonic() - started
        while not self.single and not budget.spent:
            left = min(budget.left, seconds - (time.monotonic() - started))
            room = min(left / max(took, 1e-6), (work - (kernel.work - first)) / cost)
            wider = width or int(min(MAX_BEAM, beam * min(0.9 * room, _GROWTH)))
            if wider < 1.5 * beam:
                break
            before, began = kernel.work, time.monotonic()
            self.bind(kernel, self.work_left)
            if not run(wider):
                break
            beam, grew = wider, kernel.work - before > cost
            cost, took = kernel.work - before, time.monotonic() - began
            if not grew:  # the beam already held every line
                break
        return beam

    @property
    def lines(self) -> list[RoundPlan]:
        return [RoundPlan(*line) for line in self.kernel.lines]

    def resume(self, earlier: RoundPlan | None) -> None:
        """Add what is left of the line that the seat has followed, which a narrower beam might miss."""
        if earlier is None or self.single or self.state.phase != "turn":
            return
        lines = self.lines
        if earlier.cards != lines[0].cards:
            return
        first = lines[0].first
        rest = earlier._replace(first=first, moves=earlier.moves[max(0, first - earlier.first) :])
        rest = RoundPlan(*self.kernel.complete((*rest,), self.params.repair_beam))
        if all(line.moves[:1] != rest.moves[:1] or line.value < rest.value for line in lines):
            lines = [rest, *(line for line in lines if line.moves[:1] != rest.moves[:1])]
            self.kernel.set_lines([(*line,) for line in sorted(lines, key=lambda line: -line.value)])

    def vary(self) -> None:
        """In the game's last turn, add the lines that leave the best one by any one legal step.

        A step that is worse on average, such as a long wager, may be the only one that wins.
        """
        work = self.work_left
        ample = self.budget.left >= _SECONDS_TO_VARY and (work is None or work >= _WORK_TO_VARY)
        if self.turns_left > 1 or self.single or self.state.to_move != self.seat or not ample:
            return
        lines, game = self.lines, kernel_of(self.state).copy()
        deadline = time.monotonic() + self.budget.left / 2
        best, others = lines[0], {}
        for index, played in enumerate(best.moves[0]):
            for step in list_steps(game, _MOST_VARIED) if time.monotonic() < deadline else ():
                start = best._replace(moves=[[*best.moves[0][:index], step]])
                line = RoundPlan(*self.kernel.complete((*start,), 1))
                others[repr(line.moves)] = line
            game.play(played)
            if game.to_move != self.seat or not game.asks_for_cards_or_turn:
                break
        new = (line for line in others.values() if not any(line.plays_as(other) for other in lines))
        self.kernel.set_lines([(*line,) for line in (*lines, *sorted(new, key=lambda line: -line.value))])

    def steps(self, line: int) -> tuple[Step, ...]:
        return tuple(decode(board_of(self.state), fields) for fields in self.kernel.steps_now(line))

    def option(self, line: int, figures: Mapping[str, float], kernel_line: object, visits: int = 0) -> Option:
        value, score, lead, win = (figures[key] for key in ("utility", "score", "lead", "win"))
        return Option(self.steps(line), value, score, lead, win, visits, kernel_line)

    def named(self, line: Iterable[tuple[int | None, dict[str, Any]]]) -> Variation:
        return tuple((seat, decode(board_of(self.state), fields)) for seat, fields in line)
