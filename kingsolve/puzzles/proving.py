"""Proving stored puzzles again."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from kingsolve.best_round.solve import solve_round
from kingsolve.formats.read import Source, read_file
from kingsolve.formats.write import write_file
from kingsolve.game.arguments import check_executor, check_flag
from kingsolve.game.errors import BadInput, NoPlan
from kingsolve.game.text import show
from kingsolve.puzzles.collection import stated_puzzle
from kingsolve.puzzles.mining import OVER_OBVIOUS, OVER_RUNNER_UP, near_copies
from kingsolve.puzzles.puzzle import summary_of
from kingsolve.puzzles.rating import difficulty
from kingsolve.puzzles.themes import proved_themes
from kingsolve.search.budget import Budget


@dataclass(frozen=True)
class Proof:
    """The result of proving one puzzle again.

    Attributes:
        id: The puzzle's id.
        seconds: The time of each engine, by name.
        faults: What is wrong with the puzzle, in words. Empty if it holds.
    """

    id: str
    seconds: dict[str, float]
    faults: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON's types."""
        return vars(self) | {"faults": list(self.faults)}


def prove_puzzles(
    sources: Sequence[Source],
    *,
    executor: Executor | None = None,
    time_limit: float | None = None,
    update: bool = False,
) -> Iterator[Proof]:
    """Solve puzzles again with both engines, and check their margins, themes and difficulty.

    Args:
        sources: Ids or files. A ``Proof`` is yielded for each, in order.
        executor: A ``concurrent.futures`` executor that runs the proofs.
        time_limit: Seconds for each engine on each puzzle, and for its themes. Meeting it is a fault.
        update: Write the computed difficulty into each mined JSON file that has no other fault.

    Raises:
        BadInput: An argument or a file is invalid.
    """
    if isinstance(sources, str) or not isinstance(sources, Sequence):
        raise BadInput(f"sources: {show(sources)} is not a list of ids or files")
    check_executor(executor)
    prove = partial(_prove, time_limit=time_limit, update=check_flag("update", update))
    puzzles = [stated_puzzle(source, time_limit) for source in sources]
    for index, proof in enumerate((executor.map if executor else map)(prove, sources)):
        twins = (other.id for other in puzzles[:index] if near_copies(puzzles[index], other))
        yield replace(proof, faults=(*proof.faults, *(f"it is a near copy of {twin}" for twin in twins)))


def _prove(source: Source, time_limit: float | None, update: bool) -> Proof:
    puzzle = stated_puzzle(source, time_limit)
    optimum, summary = puzzle.optimum, summary_of(puzzle)
    solve = partial(solve_round, puzzle.state, puzzle.objective, time_limit=time_limit)
    answers = [solve("search", best=2, differ="deliveries"), solve("cpsat")]
    faults = [
        f"{answer.engine} finds {answer.value} ({answer.status}), not {optimum}"
        for answer in answers
        if (answer.status, answer.value) != ("optimal", optimum)
    ]
    for other in answers[0].alternatives:
        if optimum < other.bound + OVER_RUNNER_UP:
            faults.append(f"other deliveries reach {other.bound}, too near the optimum of {optimum}")
        elif puzzle.runner_up and other.value != puzzle.runner_up.value:
            faults.append(f"other deliveries reach {other.value}, not {puzzle.runner_up.value}")
    if optimum < (obvious := puzzle.obvious.value) + OVER_OBVIOUS:
        faults.append(f"the obvious plan reaches {obvious}, too near the optimum of {optimum}")
    try:
        if (themes := proved_themes(summary, Budget(time_limit))) != puzzle.themes:
            faults.append(f"its themes are {', '.join(themes)}, not {', '.join(puzzle.themes)}")
    except NoPlan as error:
        faults.append(str(error))
    rating = difficulty(summary)
    if rating != puzzle.difficulty and not (update and not faults and _store_difficulty(source, rating)):
        faults.append(f"its difficulty is {rating}, not {puzzle.difficulty}")
    return Proof(puzzle.id, {answer.engine: answer.seconds for answer in answers}, tuple(faults))


def _store_difficulty(source: Source, rating: int) -> bool:
    if not isinstance(source, str | os.PathLike) or not str(source).endswith(".json"):
        return False
    keys = read_file(source)
    write_file(keys | {"puzzle": keys["puzzle"] | {"difficulty": rating}}, source)
    return True
