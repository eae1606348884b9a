"""The bot ``cpsat``: the best round by score, solved again when rivals spoil it."""

from kingsolve.game.errors import IllegalMove
from kingsolve.game.plan import Turn
from kingsolve.game.round import Round
from kingsolve.game.state import State
from kingsolve.game.step import Step
from kingsolve.lab.bots.greedy import Greedy
from kingsolve.lab.bots.protocol import Limits
from kingsolve.planner.loading import load_solver
from kingsolve.solve import solve_round


class CpSatBot:
    def __init__(self) -> None:
        load_solver()  # before the clock runs
        self._greedy = Greedy()
        self._round = 0
        self._turns: list[Turn] = []  # with the steps that are still to play
        self._score = 0

    def choose(self, view: State, limits: Limits) -> Step:
        position = view.position
        if position.phase not in ("planning", "turn") or position.pending:
            return self._greedy.choose(view, limits)
        if self._round != position.round:
            self._solve(view, limits, None)
        elif position.turn and ((left := self._rescored(view, position.turn)) is None or left < self._score):
            self._solve(view, limits, left)
        if position.turn is None:
            return Step("plan", card=self._turns[len(position.players[view.to_plan].cards)].card)
        turn = self._turns[position.turn - 1]
        self._turns[position.turn - 1] = Turn(turn.card, turn.steps[1:])
        return turn.steps[0] if turn.steps else Step("pass")

    def _solve(self, view: State, limits: Limits, to_beat: int | None) -> None:
        """A short solve may find less than what is left of the old plan, which then stays."""
        best = solve_round(view, time_limit=limits.seconds, work=limits.work, seed=limits.seed)
        if to_beat is None or best.score > to_beat:
            self._turns = list(best.turns)
        self._round, self._score = view.round, max(best.score, to_beat or 0)

    def _rescored(self, view: State, turn: int) -> int | None:
        """What the rest of the plan scores now, or None if it has become illegal."""
        problem = Round(view, view.to_plan)
        rest = [Turn(past.card) for past in self._turns[: turn - 1]] + self._turns[turn - 1 :]
        try:
            return problem.replay(rest).score
        except IllegalMove:
            return None
