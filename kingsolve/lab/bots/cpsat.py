"""The bot ``cpsat``: the best round by score, solved again when rivals spoil it."""

from importlib import import_module

from kingsolve.game.errors import IllegalMove
from kingsolve.game.objective import make_objective
from kingsolve.game.plan import Turn
from kingsolve.game.round import Round
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.lab.bots.greedy import Greedy
from kingsolve.lab.bots.protocol import Limits
from kingsolve.solve import solve_round


class CpSatBot:
    def __init__(self) -> None:
        import_module("kingsolve.planner.solver")  # OR-Tools, before the clock runs
        self._greedy = Greedy()
        self._round = 0
        self._turns: list[Turn] = []  # with the steps that are still to play
        self._score = 0

    def choose(self, view: State, limits: Limits) -> Step:
        position = view.position
        if position.phase not in ("planning", "turn") or position.pending:
            return self._greedy.choose(view, limits)
        if self._round != position.round or (position.turn and self._is_spoilt(view, position.turn)):
            best = solve_round(view, time_limit=limits.seconds, work=limits.work, seed=limits.seed)
            self._round, self._turns, self._score = position.round, list(best.turns), best.score
        if position.turn is None:
            return Step("plan", card=self._turns[len(position.players[view.to_plan].cards)].card)
        turn = self._turns[position.turn - 1]
        self._turns[position.turn - 1] = Turn(turn.card, turn.steps[1:])
        return turn.steps[0] if turn.steps else Step("pass")

    def _is_spoilt(self, view: State, turn: int) -> bool:
        """Whether the rest of the plan has become illegal, or scores less than it did."""
        problem = Round(view, view.to_plan, make_objective("score", view.edition, view.round))
        rest = [Turn(past.card) for past in self._turns[: turn - 1]] + self._turns[turn - 1 :]
        try:
            return problem.replay(rest).score < self._score
        except IllegalMove:
            return True
