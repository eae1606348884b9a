"""Played positions, from games between players who each follow a quick plan for the round."""

import random
from collections.abc import Iterator, Mapping

from kingsolve.game.errors import IllegalMove
from kingsolve.game.names import GOODS, ROUNDS
from kingsolve.game.position import Position
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.puzzles.rating import guess

_WIDTH, _NODES = 2, 4000


def plannings(state: State, dice: random.Random) -> Iterator[Position]:
    """Play on from round 1's planning, and give the position at the start of each round's."""
    seats = [_Seat(seat, _taste(dice)) for seat in range(len(state.players))]
    while True:
        yield state.position
        if state.round == ROUNDS:
            return
        while state.phase == "planning":
            seats[state.to_move or 0].lay_cards(state)
        while state.phase != "planning":
            if state.is_chance:
                outcomes, odds = zip(*state.chances(), strict=True)
                state.apply(dice.choices(outcomes, odds)[0])
            elif state.phase != "turn" or not seats[state.to_move or 0].step(state):
                state.apply(dice.choice(state.legal_moves()))


def _taste(dice: random.Random) -> dict[str, int]:
    """Weights in half-dollars. They are this module's own, so that a refitted value changes no puzzle."""
    weights = {"cash": 2, "depots": dice.randint(12, 20), "tokens": 5}
    weights |= {f"{what}_{n}": dice.randint(10, 20) for what in ("airship", "train") for n in (2, 3, 4)}
    return weights | {f"{place}_{good}": w for place, w in (("hold", 5), ("depot", 7)) for good in GOODS}


class _Seat:
    def __init__(self, seat: int, weights: Mapping[str, int]) -> None:
        self._seat, self._weights = seat, weights
        self._steps: list[list[Step]] = []

    def _plan(self, state: State) -> tuple[str, ...]:
        problem = RoundProblem(state, self._seat, self._weights)
        plan = guess(problem, _WIDTH, _NODES).plan
        self._steps = [list(turn.steps) for turn in plan.turns]
        return plan.cards

    def lay_cards(self, state: State) -> None:
        for card in self._plan(state):
            state.apply(Step("plan", card=card))

    def step(self, state: State) -> bool:
        """Play the next step, planning again if rivals have spoilt it. False if the plan has no say."""
        if self._follow(state):
            return True
        if state.position.pending:
            return False
        self._plan(state)
        return self._follow(state)

    def _follow(self, state: State) -> bool:
        steps = self._steps[RoundProblem.turn_of(state)]
        try:
            state.apply(steps[0] if steps else Step("pass"))
        except IllegalMove:
            return False
        del steps[:1]
        return True
