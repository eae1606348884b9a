"""Proving a stored puzzle again, from nothing but its position."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

from kingsolve.best_round.solve import solve_round
from kingsolve.formats.read import Source
from kingsolve.game.arguments import check_executor
from kingsolve.game.errors import BadInput
from kingsolve.game.text import show
from kingsolve.puzzles.collection import stated_puzzle
from kingsolve.puzzles.puzzle import line_of
from kingsolve.puzzles.rating import difficulty, obvious_plan
from kingsolve.puzzles.screening import OVER_OBVIOUS, OVER_RUNNER_UP, near_copies
from kingsolve.puzzles.themes import proved_themes


@dataclass(frozen=True)
class Proof:
    id: str
    seconds: dict[str, float]  # by engine
    faults: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"faults": list(self.faults)}


def prove_puzzles(sources: Sequence[Source], *, executor: Executor | None = None) -> Iterator[Proof]:
    """A proof for each id or file, in order. The engines have no limit; margins and themes count too."""
    if isinstance(sources, str) or not isinstance(sources, Sequence):
        raise BadInput(f"sources: {show(sources)} is not a list of ids or files")
    check_executor(executor)
    puzzles = [stated_puzzle(source) for source in sources]
    for index, proof in enumerate((executor.map if executor else map)(_prove, sources)):
        twins = (other.id for other in puzzles[:index] if near_copies(puzzles[index], other))
        yield replace(proof, faults=(*proof.faults, *(f"it is a near copy of {twin}" for twin in twins)))


def _prove(source: Source) -> Proof:
    puzzle = stated_puzzle(source)
    state, optimum, line = puzzle.state, puzzle.optimum, line_of(puzzle)
    answers = [
        solve_round(state, puzzle.objective, "search", best=2, differ="deliveries"),
        solve_round(state, puzzle.objective, "cpsat"),
    ]
    faults = [
        f"{answer.engine} finds {answer.value} ({answer.status}), not {optimum}"
        for answer in answers
        if (answer.status, answer.value) != ("optimal", optimum)
    ]
    for other in answers[0].alternatives:
        if optimum < other.value + OVER_RUNNER_UP:
            faults.append(f"other deliveries reach {other.value}, too near the optimum of {optimum}")
        elif puzzle.runner_up and other.value != puzzle.runner_up.value:
            faults.append(f"other deliveries reach {other.value}, not {puzzle.runner_up.value}")
    if optimum < (obvious := obvious_plan(line.problem).value) + OVER_OBVIOUS:
        faults.append(f"the obvious plan reaches {obvious}, too near the optimum of {optimum}")
    if (themes := proved_themes(line)) != puzzle.themes:
        faults.append(f"its themes are {', '.join(themes)}, not {', '.join(puzzle.themes)}")
    if (rating := difficulty(line, themes)) != puzzle.difficulty:
        faults.append(f"its difficulty is {rating}, not {puzzle.difficulty}")
    return Proof(puzzle.id, {answer.engine: answer.seconds for answer in answers}, tuple(faults))
