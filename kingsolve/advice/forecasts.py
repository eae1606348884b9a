"""Forecasts: what each rival may play in the rest of the round, from what is open to all."""

import math
from collections import deque

from kingsolve._kernels.search.root import Line, SearchRoot
from kingsolve.game.map import distance
from kingsolve.game.state import board_of
from kingsolve.search.decision import Decision

Mixture = list[tuple[float, Line]]  # the probabilities sum to 1


class Forecasts:
    """A rival plays one of the best lines of its own beam: alone, or in response to the others' best.

    The last two beams of each kind count, since the narrower one often has other ideas.
    """

    def __init__(self, decision: Decision) -> None:
        self._params, self._unit, self._seat = decision.params, decision.evaluator.unit, decision.seat
        self._state = decision.state
        seats = range(len(decision.state.players))
        self._beams = [(deque[Mixture](maxlen=2), deque[Mixture](maxlen=2)) for _ in seats]
        self.rivals = [seat for seat in seats if seat != decision.seat]

    def search(self, kernel: SearchRoot, seat: int, width: int, responds: bool) -> None:
        others = self.best_lines(seat, responds=False) if responds else None
        self.add(kernel, kernel.find_lines(seat, width, self._params.forecast_lines, others), responds)

    def add(self, kernel: SearchRoot, lines: list[Line], responds: bool) -> None:
        """``lines`` are one beam's, the best first."""
        # A worse line that neither loads nor sells would only be a forecast of a plain mistake.
        lines = lines[:1] + [line for line in lines[1:] if any(kernel.idea(line)[:2])]
        if lines:
            scale = self._params.forecast_temperature * self._unit
            weights = [math.exp((line.value - lines[0].value) / scale) for line in lines]
            prepared = (kernel.prepare(line, self._params.repair_beam, True, True) for line in lines)
            mixture = [(weight / sum(weights), line) for weight, line in zip(weights, prepared, strict=True)]
            self._beams[lines[0].seat][responds].append(mixture)

    def best_lines(self, but: int, responds: bool) -> list[Line]:
        """The likeliest line of every other seat: its response if that is asked for and known."""
        beams = (
            (responds and response) or solo
            for seat, (solo, response) in enumerate(self._beams)
            if seat != but
        )
        return [beam[-1][0][1] for beam in beams if beam]

    def contested(self) -> dict[int, int]:
        """By hex, the stock of the factories that some rival could still fly to in this round."""
        state, board = self._state, board_of(self._state)
        fastest = 1 + max(card.speed for card in state.edition.cards)  # with an adjustment
        ranges = [
            (state.players[line.seat].ship or "", fastest * sum(map(bool, line.moves)))
            for line in self.best_lines(self._seat, responds=False)
            if any(line.moves)
        ]
        return {
            board.hex_number[at]: stock
            for at, stock in state.factories.items()
            if any(distance(ship, at) <= hexes for ship, hexes in ranges)
        }

    def mixtures(self) -> list[Mixture]:
        """By seat. The player's own is empty."""
        return [[] if seat == self._seat else self._mixture(seat) for seat in range(len(self._beams))]

    def _mixture(self, seat: int) -> Mixture:
        params, (solo, response) = self._params, self._beams[seat]
        chances: dict[int, float] = {}
        lines: dict[int, Line] = {}
        share = params.response_weight if response else 0
        for beams, weight in ((solo, 1 - share), (response, share)):
            ages = (1,) if len(beams) == 1 else (params.older_weight, 1 - params.older_weight)
            for mixture, age in zip(list(beams), ages, strict=False):
                for chance, line in mixture:
                    lines[line.key] = line
                    chances[line.key] = chances.get(line.key, 0) + weight * age * chance
        return [(chances[key], line) for key, line in lines.items()]
