"""A puzzle: its question, hints and explanation, and the grading of an answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from kingsolve.best_round.check import Verdict, check_plan
from kingsolve.best_round.results import MeasuredPlan
from kingsolve.draw.svg import board_svg
from kingsolve.formats.errors import validate
from kingsolve.formats.positions import ComparisonEntry
from kingsolve.formats.read import Source
from kingsolve.game.plan import Plan, Turn
from kingsolve.game.round_problem import RoundProblem
from kingsolve.game.state import State
from kingsolve.game.step import describe_step
from kingsolve.game.text import plain
from kingsolve.notation.describe import plan_sheet, row
from kingsolve.notation.inputs import GivenPlan
from kingsolve.notation.plans import write_notation
from kingsolve.puzzles.briefing import briefing
from kingsolve.puzzles.summary import Delivery, PlanSummary, PlayedStep
from kingsolve.puzzles.themes import shown_themes

_GOALS = {"score": "the highest score", "cash": "the most cash"}

_THEMES_HINTED = 2


def solved_message(value: int, optimum: int) -> str:
    if value > optimum:
        return f"Solved: {value} beats the stated optimum, {optimum}, so the puzzle is wrong."
    return f"Solved: {value} is the optimum."


class ComparisonPlan(NamedTuple):
    """A worse plan that the explanation compares with the solution. Deliveries are (city, good)."""

    value: int
    deliveries: tuple[Delivery, ...]

    @classmethod
    def of(cls, summary: PlanSummary) -> "ComparisonPlan":
        return cls(summary.outcome.value, summary.deliveries)


@dataclass(frozen=True, kw_only=True)
class Grade(Verdict):
    """The result of ``Puzzle.check``: a ``Verdict`` that is true only if the puzzle is solved.

    Attributes:
        optimum: The puzzle's optimum.
        solved: Whether the plan is legal and reaches the optimum.
    """

    optimum: int
    solved: bool

    def __bool__(self) -> bool:
        return self.solved

    def __str__(self) -> str:
        if self.value is None:
            return f"Illegal: {self.reason}\nPossible there:\n{self.possible}"
        if self.solved:
            return solved_message(self.value, self.optimum)
        return f"Legal, but {self.value} is {self.optimum - self.value} short of the optimum, {self.optimum}."


@dataclass(frozen=True, repr=False, eq=False)
class Puzzle:
    """A position with a known best round, from ``load_puzzle`` or ``generate_puzzles``. Jupyter draws it.

    Attributes:
        id: A hash of the position and the objective, or the name of a user's own file.
        objective: ``"score"``, ``"cash"`` or weights by feature.
        difficulty: From 1 to 5, as computed.
        themes: Names from ``THEMES``: what every best plan has to do.
        obvious: The ``value`` and ``deliveries`` of the greedy plan.
        runner_up: The same for the best plan with other deliveries. None for a user's own position.
    """

    id: str
    objective: str | Mapping[str, int]
    difficulty: int
    themes: tuple[str, ...]
    obvious: ComparisonPlan
    runner_up: ComparisonPlan | None
    _start: State = field(repr=False)
    _summary: PlanSummary = field(repr=False)

    @property
    def state(self) -> State:
        """A copy of the position, to play on. Rivals' face-down cards are hidden."""
        return self._start.copy()

    @property
    def player(self) -> int:
        """The seat of the player to plan for."""
        return self._summary.problem.seat

    @property
    def optimum(self) -> int:
        """The value of a best plan."""
        return self._summary.outcome.value

    @cached_property
    def solution(self) -> MeasuredPlan:
        """One best plan."""
        problem, best = self._summary.problem, self._summary.outcome
        words = plan_sheet(problem, best)
        return MeasuredPlan(self.player, best.plan.turns, best.score, best.cash, words, _start=problem.view)

    @property
    def notation(self) -> str:
        """The solution, a line for each turn."""
        return write_notation(self._summary.problem, self._summary.outcome.plan)

    @cached_property
    def hints(self) -> tuple[str, ...]:
        """Four hints, each giving more away: the themes, deliveries, stops and purchases, and cards."""
        summary = self._summary
        ideas = [theme.hint for _, theme in shown_themes(summary, self.themes).values()][:_THEMES_HINTED]
        transfers = dict.fromkeys(move.at for move in summary.of_kind("load", "unload", "steal"))
        stops = f"moves goods at {_listed(list(transfers))}" if transfers else "neither loads nor unloads"
        counts = Counter(map(_purchase, summary.of_kind("build", "upgrade", "track")))
        bought = [what.replace("a level", f"{n} levels") if n > 1 else what for what, n in counts.items()]
        ends = {move.turn: move.at for move in summary.of_kind("fly")}
        cards = summary.outcome.plan.cards
        flights = [f"{card} to {ends[n]}" if n in ends else card for n, card in enumerate(cards, 1)]
        lines = (
            " ".join(ideas) or "There is no trick: it is a matter of which goods, and in what order.",
            f"A best plan {_sells(summary.deliveries)}.",
            f"It {stops}, and buys {_listed(bought) or 'nothing'}.",
            f"Its cards are {_listed(flights)}.",
        )
        return tuple(map(plain, lines))

    @cached_property
    def explanation(self) -> str:
        """What the solution earns, the moves that matter, and how the other plans fall short."""
        summary, value, obvious, runner_up = self._summary, self.optimum, self.obvious, self.runner_up
        sales = [f"${m.gain} for {m.step.count} {m.step.good} in {m.step.to}" for m in summary.sales]
        lines = [f"The sales bring {_listed(sales)}." if sales else "The plan ships nothing to a city."]
        shown = shown_themes(summary, self.themes)
        ending = shown.pop("final-delivery", None)
        for move in summary.moves:
            if reasons := [theme.reason for shown_by, theme in shown.values() if shown_by is move]:
                words = describe_step(move.step, summary.problem.position.players)
                lines.append(f"Turn {move.turn}, {words}: {'; '.join(reasons)}.")
        if ending:
            lines.append(f"After upkeep, {ending[1].reason}.")
        if obvious.value < value:
            same = obvious.deliveries == summary.deliveries
            does = "sells to the same cities, but" if same and sales else f"{_sells(obvious.deliveries)}, and"
            lines.append(f"The obvious plan {does} reaches only {obvious.value}.")
        if runner_up is not None:
            lines.append(
                f"The best plan with other deliveries {_sells(runner_up.deliveries)}, "
                f"and reaches {runner_up.value}, which is {value - runner_up.value} less."
            )
        return "\n".join(map(plain, lines))

    def check(self, plan: Plan | Source | GivenPlan) -> Grade:
        """Grade a plan for the puzzle's player. Any legal plan that reaches the optimum solves it.

        Args:
            plan: A ``Plan``, a dict, a text in notation, or the path of a file with either form.
        """
        verdict = check_plan(self._start, plan, objective=self.objective, player=self.player)
        solved = verdict.value is not None and verdict.value >= self.optimum
        return Grade(**vars(verdict), optimum=self.optimum, solved=solved)

    def to_dict(self) -> dict[str, Any]:
        """The puzzle as JSON data, without its solution."""
        return {
            "id": self.id,
            "difficulty": self.difficulty,
            "themes": list(self.themes),
            "objective": self.objective,
            "optimum": self.optimum,
            "position": self._start.view().to_dict() | {"objective": self.objective},
        }

    def __str__(self) -> str:
        player = self._summary.problem.player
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
        return _unpickled, (self._start, self.objective, self._summary.outcome.plan.turns, keys)

    def _repr_svg_(self) -> str:
        return puzzle_svg(self, self._start)


def _unpickled(
    state: State, objective: str | Mapping[str, int], turns: tuple[Turn, ...], keys: dict[str, Any]
) -> Puzzle:
    for key in ("obvious", "runner_up"):
        if keys[key] is not None:
            validate(ComparisonEntry, keys[key]._asdict(), f"puzzle: {key}")
    problem = RoundProblem(state, state.to_plan, objective)
    return Puzzle(
        objective=objective, _start=state, _summary=PlanSummary(problem, problem.replay(turns)), **keys
    )


def summary_of(puzzle: Puzzle) -> PlanSummary:
    """The puzzle's solution as a summary, for use within kingsolve."""
    return puzzle._summary


def puzzle_text(puzzle: Puzzle) -> str:
    """The puzzle's question, with what the board does not show."""
    parts = briefing(summary_of(puzzle).problem)
    return "\n".join([str(puzzle), *(row(heading, map(plain, lines)) for heading, lines in parts.items())])


def puzzle_svg(puzzle: Puzzle, state: State, plan: Plan | None = None) -> str:
    """A moment of the puzzle, with its question as the title."""
    return board_svg(state, plan, str(puzzle), briefing(summary_of(puzzle).problem))


def _sells(deliveries: Sequence[Delivery]) -> str:
    sales = [f"{good} to {city}" for city, good in deliveries]
    return f"ships {_listed(sales)}" if sales else "ships nothing to a city"


def _purchase(move: PlayedStep) -> str:
    step = move.step
    if step.do == "track":
        return f"a link from {' to '.join(step.cities or ())}"
    return f"a depot at {step.at}" if step.do == "build" else f"a level for the {step.what}"


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
