"""A puzzle, and the checking of an answer to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kingsolve.best_round.check import Verdict, check_plan
from kingsolve.best_round.results import MeasuredPlan
from kingsolve.draw.svg import board_svg
from kingsolve.formats.errors import validate
from kingsolve.formats.positions import LesserEntry
from kingsolve.formats.read import Source
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.state import State
from kingsolve.game.text import plain
from kingsolve.notation.inputs import GivenPlan
from kingsolve.notation.plans import write_notation
from kingsolve.notation.sheet import sheet
from kingsolve.puzzles import hints
from kingsolve.puzzles.hints import Lesser
from kingsolve.puzzles.line import Line, problem_of

_GOALS = {"score": "the highest score", "cash": "the most cash"}


def solved_words(value: int, optimum: int) -> str:
    if value > optimum:
        return f"Solved: {value} beats the stated optimum, {optimum}, so the puzzle is wrong."
    return f"Solved: {value} is the optimum."


@dataclass(frozen=True, kw_only=True)
class Grade(Verdict):
    """A verdict against the optimum. Any legal plan that reaches it has ``solved`` the puzzle."""

    optimum: int
    solved: bool

    def __bool__(self) -> bool:
        return self.solved

    def __str__(self) -> str:
        if self.value is None:
            return f"Illegal: {self.reason}\nPossible there:\n{self.possible}"
        if self.solved:
            return solved_words(self.value, self.optimum)
        return f"Legal, but {self.value} is {self.optimum - self.value} short of the optimum, {self.optimum}."


@dataclass(frozen=True, repr=False, eq=False)
class Puzzle:
    """Get one from ``load_puzzle`` or ``generate_puzzles``. A user's own position has no ``runner_up``."""

    id: str
    objective: str | Mapping[str, int]
    difficulty: int
    themes: tuple[str, ...]
    obvious: Lesser
    runner_up: Lesser | None
    _start: State = field(repr=False)
    _line: Line = field(repr=False)

    @property
    def state(self) -> State:
        """A copy of the position, to play on. Rivals' face-down cards are hidden."""
        return self._start.copy()

    @property
    def player(self) -> int:
        return self._line.problem.seat

    @property
    def optimum(self) -> int:
        return self._line.outcome.value

    @cached_property
    def solution(self) -> MeasuredPlan:
        problem, best = self._line.problem, self._line.outcome
        words = sheet(problem, best)
        return MeasuredPlan(self.player, best.plan.turns, best.score, best.cash, words, _start=problem.view)

    @property
    def notation(self) -> str:
        """The solution, a line for each turn."""
        return write_notation(self._line.problem, self._line.outcome.plan)

    @cached_property
    def hints(self) -> tuple[str, ...]:
        return hints.hints(self._line, self.themes)

    @cached_property
    def explanation(self) -> str:
        return hints.explanation(self._line, self.themes, self.obvious, self.runner_up)

    def check(self, plan: Plan | Source | GivenPlan) -> Grade:
        """Grade a plan, a plan's file or its notation as the puzzle's own player's."""
        verdict = check_plan(self._start, plan, objective=self.objective, player=self.player)
        solved = verdict.value is not None and verdict.value >= self.optimum
        return Grade(**vars(verdict), optimum=self.optimum, solved=solved)

    def to_dict(self) -> dict[str, Any]:
        """The question, with nothing of the solution but its themes."""
        return {
            "id": self.id,
            "difficulty": self.difficulty,
            "themes": list(self.themes),
            "objective": self.objective,
            "optimum": self.optimum,
            "position": self._start.view().to_dict() | {"objective": self.objective},
        }

    def __str__(self) -> str:
        player = self._line.problem.player
        who = player.name + (f" ({player.character.title()})" if player.character else "")
        goal = _GOALS.get(str(self.objective), "the highest value by the weights")
        return plain(
            f"Puzzle {self.id}, difficulty {self.difficulty} of 5. You are {who}, in round "
            f"{self._start.round}: find {goal}, which is {self.optimum}."
        )

    def __repr__(self) -> str:
        return f"<{self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        keys = {key: getattr(self, key) for key in ("id", "difficulty", "themes", "obvious", "runner_up")}
        return _unpickled, (self._start, self.objective, self._line.outcome.plan.turns, keys)

    def _repr_svg_(self) -> str:
        return board_svg(self._start.view())


def _unpickled(
    state: State, objective: str | Mapping[str, int], turns: tuple[Turn, ...], keys: dict[str, Any]
) -> Puzzle:
    for key in ("obvious", "runner_up"):
        if keys[key] is not None:
            validate(LesserEntry, keys[key]._asdict(), f"puzzle: {key}")
    problem = problem_of(state, objective)
    return Puzzle(objective=objective, _start=state, _line=Line(problem, problem.replay(turns)), **keys)


def line_of(puzzle: Puzzle) -> Line:
    """The solution, for the other stages."""
    return puzzle._line
