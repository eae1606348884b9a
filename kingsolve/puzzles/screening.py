"""The three conditions that a position has to meet to be kept, cheapest test first."""

from kingsolve.best_round.solve import Solver, solve_round
from kingsolve.game.state import State
from kingsolve.puzzles.hints import Lesser
from kingsolve.puzzles.line import Line, problem_of, tidy
from kingsolve.puzzles.puzzle import Puzzle, line_of
from kingsolve.puzzles.rating import difficulty, obvious_plan
from kingsolve.puzzles.themes import proved_themes, shown_themes
from kingsolve.search.budget import Budget

OVER_OBVIOUS = 5
OVER_RUNNER_UP = 3  # what an action spent on funds is worth

_SEARCH_WORK = 150_000
_CPSAT_WORK = 1_000_000
_SHARED = 0.5  # of two solutions' places and deliveries, for a near copy


def screen(state: State, objective: str, theme: str | None = None) -> Puzzle | None:
    """The position as a puzzle with no id yet; None if it is slow to prove, unclear or off the theme."""
    problem = problem_of(state, objective)
    ranking = Solver("search", differ="deliveries").ranking(problem, Budget(work=_SEARCH_WORK))
    first = next(ranking)
    obvious = Line(problem, obvious_plan(problem))
    if not first.closed or first.best is None or first.best.value < obvious.outcome.value + OVER_OBVIOUS:
        return None
    line = Line(problem, tidy(problem, first.best))
    optimum = line.outcome.value
    if not line.deliveries or theme not in (None, *shown_themes(line)):
        return None
    second = next(ranking)
    if not second.closed or second.best is None or optimum < second.best.value + OVER_RUNNER_UP:
        return None
    proof = solve_round(state, objective, "cpsat", work=_CPSAT_WORK)
    if proof.status != "optimal":
        return None
    if proof.value != optimum:
        raise AssertionError(f"the engines disagree on {objective} in {state.to_dict()}")
    lessers = (
        Lesser(other.outcome.value, other.deliveries) for other in (obvious, Line(problem, second.best))
    )
    themes = proved_themes(line)
    return Puzzle("", objective, difficulty(line, themes), themes, next(lessers), next(lessers), state, line)


def near_copies(one: Puzzle, other: Puzzle) -> bool:
    """The same character makes the same kinds of step, or the same map sees much the same stops and sales."""
    a, b = line_of(one), line_of(other)
    if a.problem.player.character == b.problem.player.character and _outline(a) == _outline(b):
        return True
    if a.problem.position.map != b.problem.position.map:
        return False
    return len(_places(a) & _places(b)) > _SHARED * len(_places(a) | _places(b))


def _outline(line: Line) -> list[tuple[int, str]]:
    return [(move.turn, move.step.what or move.step.do) for move in line.moves]


def _places(line: Line) -> set[tuple[str | None, ...]]:
    transfers = {(m.step.do, m.at, m.step.good) for m in line.doing("load", "unload", "steal")}
    return {*transfers, *((m.step.source, m.step.to, m.step.good) for m in line.doing("ship"))}
