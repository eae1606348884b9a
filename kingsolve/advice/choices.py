"""What a choice is worth by a finished search: the steps that bind now, with their best continuation."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from kingsolve._kernels.search.root import Line
from kingsolve.advice.planner import PlanSearch
from kingsolve.best_round.conditions import conditions_for
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.names import TURNS
from kingsolve.game.state import board_of, kernel_of
from kingsolve.game.step import Step
from kingsolve.game.step_packing import encode

_BEAM = 128


class Worth(NamedTuple):
    lead: float
    error: float  # the standard error of its difference from the search's best


def worth_of(search: PlanSearch, steps: Sequence[Step]) -> Worth:
    """The steps are legal in a row: the cards, the rest of a turn, or one step."""
    decision, best = search.decision, search.ranking.estimates[0]
    start = _line(search, steps)
    if best.rollouts is None:
        solver = decision.last_turn()
        figures = solver and solver.expectation(start, is_whole=False)
        assert figures
        return Worth(figures["lead"], 0)
    lines = [each.line for each in search.ranking.estimates if decision.steps(each.line) == tuple(steps)]
    lines += [start] if decision.single else _continuations(search, start)
    # Not the estimates' own leads, which lean toward the prior by what they were measured with.
    count = best.simulations
    played = [
        (each.rollouts.lead(count) + each.gain, each.rollouts)
        for each in search.measure(lines)
        if each.rollouts
    ]
    lead, chosen = max(played, key=lambda pair: pair[0])
    sampling = chosen.paired_error(best.rollouts, count)
    is_best = chosen.line.key == best.line.key
    return Worth(lead, 0 if is_best else math.hypot(sampling, search.ranking.lead_error))


def _line(search: PlanSearch, steps: Sequence[Step]) -> Line:
    state, seat = search.request.state.copy(), search.request.seat
    board, cards = board_of(state), kernel_of(state).player(seat)["cards"]
    if state.phase == "planning":
        return Line(seat, cards + [board.card_number[step.card or ""] for step in steps], 0, [])
    turn, move = kernel_of(state).turn, []
    for step in steps:
        move.append(encode(board, kernel_of(state).player(seat)["ship"], step))
        state.apply(step)
    return Line(seat, [0] * TURNS, 0, [move]) if search.decision.single else Line(seat, cards, turn, [move])


def _continuations(search: PlanSearch, start: Line) -> list[Line]:
    """By the advice's own beams: alone, for upgrades, and around the rivals' likeliest lines."""
    decision = search.decision
    upgrades = conditions_for(WhatIf(), board_of(decision.state))
    upgrades = upgrades._replace(airship_bonus=decision.params.airship_bonus)
    likeliest = [sorted(mixture, key=lambda entry: -entry[0]) for mixture in search.mixtures if mixture]
    rivals = [[each[rank % len(each)][1] for each in likeliest] for rank in range(3)]
    beams = [(None, None), (None, upgrades), *((lines, None) for lines in rivals)]
    return [line for beam in beams for line in decision.kernel.find_lines(start.seat, _BEAM, 1, *beam, start)]
