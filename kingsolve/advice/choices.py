"""What a choice is worth by a finished search: the steps that bind now, with their best continuation."""

from collections.abc import Sequence
from typing import NamedTuple

from kingsolve._kernels.search.root import Line
from kingsolve.advice.forecasts import Mixture
from kingsolve.advice.planner import PlanSearch
from kingsolve.advice.ranking import Candidate, Estimate, exact_estimate
from kingsolve.best_round.conditions import conditions_for
from kingsolve.best_round.what_if import WhatIf
from kingsolve.game.names import TURNS
from kingsolve.game.state import board_of, kernel_of
from kingsolve.game.step import Step
from kingsolve.game.step_packing import encode

_BEAM = 128
_MOST_ROLLOUTS = 32  # against known cards


class Worth(NamedTuple):
    lead: float
    error: float  # the standard error of its difference from the search's best
    estimate: Estimate  # of its best continuation

    @property
    def win(self) -> float:
        return self.estimate.win


def worth_of(search: PlanSearch, steps: Sequence[Step], width: int = _BEAM) -> Worth:
    """The steps are legal in a row: the cards, the rest of a turn, or one step. ``width`` is the beams'."""
    decision, best = search.decision, search.ranking.estimates[0]
    start = _line(search, steps)
    if best.rollouts is None:
        solver = decision.last_turn()
        assert solver is not None
        line = start if decision.single else decision.kernel.prepare(start, width, False, True)
        exact = exact_estimate(Candidate(line, ()), solver, start, is_whole=False)
        return Worth(exact.lead, 0, exact)
    lines = [each.line for each in search.ranking.estimates if decision.steps(each.line) == tuple(steps)]
    lines += [start] if decision.single else _continuations(search, start, width)
    # Not the estimates' own leads, which lean toward the prior by what they were measured with.
    count = best.simulations
    played = [
        (each.rollouts.lead(count) + each.gain, each) for each in search.measure(lines) if each.rollouts
    ]
    lead, chosen = max(played, key=lambda pair: pair[0])
    is_best = chosen.line.key == best.line.key
    return Worth(lead, 0 if is_best else search.ranking.difference(chosen, best)[1], chosen)


def lead_against(search: PlanSearch, own: Estimate, cards: Sequence[Sequence[str]], width: int) -> float:
    """At planning: what a line's lead gains if the rivals have these cards, by seat, and not the forecast."""
    kernel, board, seat = search.decision.kernel, board_of(search.request.state), search.request.seat
    mixtures: list[Mixture] = []
    for rival, laid in enumerate(cards):
        start = Line(rival, [board.card_number[card] for card in laid], 0, [])
        expected = [] if rival == seat else [None, [own.line]]  # alone, and in response
        lines = [
            line for others in expected for line in kernel.find_lines(rival, width, 1, others, None, start)
        ]
        mixtures.append([(1 / len(lines), kernel.prepare(line, width, False, True)) for line in lines])
    assert own.rollouts is not None
    real = search.lead_against(own.line, mixtures, min(own.simulations, _MOST_ROLLOUTS))
    return real - own.rollouts.lead(own.simulations)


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


def _continuations(search: PlanSearch, start: Line, width: int) -> list[Line]:
    """By the advice's own beams: alone, for upgrades, and around the rivals' likeliest lines."""
    decision = search.decision
    upgrades = conditions_for(WhatIf(), board_of(decision.state))
    upgrades = upgrades._replace(airship_bonus=decision.params.airship_bonus)
    likeliest = [sorted(mixture, key=lambda entry: -entry[0]) for mixture in search.mixtures if mixture]
    rivals = [[each[rank % len(each)][1] for each in likeliest] for rank in range(3)]
    beams = [(None, None), (None, upgrades), *((lines, None) for lines in rivals)]
    return [line for beam in beams for line in decision.kernel.find_lines(start.seat, width, 1, *beam, start)]
