"""Advice on one decision: ``suggest_move`` and ``rank_moves``."""

import random
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from kingsolve._kernels.rules.game import list_steps
from kingsolve._kernels.search.root import Line
from kingsolve.advice.plan import advice_budget, advice_seed
from kingsolve.advice.planner import HANDICAPS, MAX_BEST, TOP_LEVEL, Planner, Request
from kingsolve.advice.suggestion import RankedMove
from kingsolve.formats.read import Source
from kingsolve.formats.states import as_state
from kingsolve.formats.values import read_value
from kingsolve.game.arguments import check_count
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import TURNS, UNKNOWN
from kingsolve.game.state import State, board_of, kernel_of
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode, encode
from kingsolve.game.text import show
from kingsolve.search.budget import Budget
from kingsolve.search.decision import Decision, deciding_seat, view_to_move

Move = Step | Mapping[str, Any]

_RANKING_SHARE = 0.4
_WIDEST = 64
_FINALISTS = 12


def suggest_move(
    state: State | Source,
    *,
    player: int | str | None = None,
    allowed: Iterable[Move] | None = None,
    time_limit: float | None = 1.0,
    work: int | None = None,
    seed: int | None = None,
    threads: int = 1,
    level: int = TOP_LEVEL,
    value: Source | None = None,
    stop: threading.Event | None = None,
) -> Step:
    """The best step for any one decision: a character, a depot, a card, a flight, an action, a tile.

    Args:
        state: A state, or a position's file or dict.
        player: The seat or name to advise. By default, the position's ``to_plan``.
        allowed: Legal steps, of which the answer is one.
        time_limit: Seconds from the call, apart from the first import of OR-Tools.
        work: Replaces the time limit with one that reads no clock, so that the answer repeats.
        seed: The seed of the rollouts and of CP-SAT.
        threads: Threads to search with.
        level: 1 to 3 play worse on purpose, and answer at once.
        value: The evaluation's weights: a bundled name, a file or a dict.
        stop: An event that ends the search early, with a legal answer.
    """
    budget = advice_budget(time_limit, work, stop)
    planner = Planner(level, threads, read_value(value))
    state = as_state(state)
    seat, seed = deciding_seat(state, player), advice_seed(seed, work)
    if allowed is None:
        return planner.run(Request(state, seat), budget, seed).steps[0]
    state = view_to_move(state, seat)
    steps = _checked(state, allowed)
    if len(steps) == 1:
        return steps[0]
    offered = {replace(step, path=None) for step in steps}
    if all(
        decode(board_of(state), step) in offered for step in list_steps(kernel_of(state), len(offered) + 1)
    ):
        best = planner.run(Request(state, seat), budget, seed).steps[0]
        return next((step for step in steps if replace(step, path=None) == best), best)
    return _best_of(state, seat, steps, planner, budget, seed)


def rank_moves(
    state: State | Source,
    *,
    player: int | str | None = None,
    time_limit: float | None = 1.0,
    work: int | None = None,
    seed: int | None = None,
    threads: int = 1,
    level: int = TOP_LEVEL,
    value: Source | None = None,
    stop: threading.Event | None = None,
    best: int = 3,
) -> tuple[RankedMove, ...]:
    """The best ways to make any one decision, such as the character or the opening depot, the best first.

    Args:
        state: A state, or a position's file or dict.
        player: The seat or name that decides. By default, the position's ``to_plan`` or the seat to move.
        time_limit: Seconds from the call, apart from the first import of OR-Tools.
        work: Replaces the time limit with one that reads no clock. On one thread the answer then repeats.
        seed: The seed of the rollouts and of CP-SAT.
        threads: Threads to search with.
        level: 1 to 3 play worse on purpose, and give one move at once.
        value: The evaluation's weights: a bundled name, a file or a dict.
        stop: An event that ends the search early.
        best: How many to give, from 1 to 16.
    """
    budget = advice_budget(time_limit, work, stop)
    planner = Planner(level, threads, read_value(value))
    state = as_state(state)
    request = Request(state, deciding_seat(state, player), best=check_count("best", best, MAX_BEST))
    search = planner.run(request, budget, advice_seed(seed, work))
    ranked: dict[tuple[Step, ...], RankedMove] = {}
    for each in search.ranking.estimates:
        steps = search.decision.steps(each.line)
        ranked.setdefault(
            steps, RankedMove(steps, each.win, each.win_error, each.score, each.lead, each.simulations)
        )
    return tuple(ranked.values())


def _checked(state: State, allowed: Iterable[Move]) -> list[Step]:
    if isinstance(allowed, str | Step | Mapping) or not isinstance(allowed, Iterable):
        raise BadInput(f"allowed: {show(allowed)} is not a list of steps")
    steps = []
    for index, move in enumerate(allowed):
        try:
            state.copy().apply(move)
        except (BadInput, IllegalMove) as error:
            raise type(error)(f"allowed[{index}]: {error}") from None
        steps.append(move if isinstance(move, Step) else Step.from_dict(move))
        if steps[-1].card == UNKNOWN:
            raise BadInput(f"allowed[{index}]: a player knows its own cards, so none is {UNKNOWN!r}")
    if not steps:
        raise BadInput("allowed: there must be at least one step")
    return steps


def _best_of(
    state: State, seat: int, steps: Sequence[Step], planner: Planner, budget: Budget, seed: int
) -> Step:
    """Each step begins a line of its own, and the best of these lines get rollouts."""
    decision = Decision(state, seat, planner.value, budget)
    ship = kernel_of(state).player(seat)["ship"]
    fields = [encode(board_of(state), ship, step) for step in steps]
    lines: list[Line] = []

    def run(width: int) -> bool:
        found: list[Line] = []
        for step in fields:
            if budget.spent and (found or lines):
                lines[:] = lines or found  # values from different widths do not compare
                return False
            found.append(decision.kernel.begin_with(step, width))
        lines[:] = found
        return width < _WIDEST

    if planner.level == TOP_LEVEL and (proved := _best_in_last_turn(decision, fields)) is not None:
        return steps[proved]
    for _ in decision.widen(run, _RANKING_SHARE):
        pass
    rng, noise = random.Random(seed), HANDICAPS.get(planner.level, (0, 0))[0] * decision.evaluator.unit
    ranked = sorted(range(len(lines)), key=lambda i: -lines[i].value - noise * rng.uniform(-1, 1))
    if planner.level < TOP_LEVEL:
        return steps[ranked[0]]
    if budget.work is not None:
        budget.work = decision.work_left
    only = [
        decision.kernel.prepare(lines[i], planner.params.repair_beam, False, True)
        for i in ranked[:_FINALISTS]
    ]
    best = planner.run(Request(state, seat, only=only), budget, seed).ranking.estimates[0].line
    return next(steps[i] for i, line in zip(ranked, only, strict=False) if line.key == best.key)


def _best_in_last_turn(decision: Decision, steps: Sequence[dict[str, Any]]) -> int | None:
    """The number of the best step, if the rest of the game can be solved after each."""
    if (solver := decision.last_turn()) is None:
        return None
    decision.bind_share(solver)
    results = []
    for step in steps:
        figures = solver.expectation(Line(decision.seat, [0] * TURNS, 0, [[step]]), is_whole=False)
        decision.other_work = solver.work
        if figures is None or not solver.to_the_end:
            return None
        results.append((round(figures["win"], 9), figures["lead"]))
    return results.index(max(results))
