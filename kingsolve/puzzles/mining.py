"""Mining: ``generate_puzzles`` runs trials in order, and keeps what is no near copy."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing
from itertools import count as numbers
from pathlib import Path
from typing import Any

from kingsolve.formats.errors import fault
from kingsolve.formats.read import Source, check_path
from kingsolve.formats.write import make_folder, write_file
from kingsolve.game.arguments import check_callback, check_count, check_executor, seed_bits
from kingsolve.puzzles.collection import Folder, puzzle_files, stated_puzzle
from kingsolve.puzzles.puzzle import Puzzle
from kingsolve.puzzles.screening import near_copies
from kingsolve.puzzles.trials import Trials, trials_for

MAX_PUZZLES = 100_000

_PATIENCE = 60  # trials in a row that find nothing new
_SUBMITTED = 512  # the most trials that an executor has at one time


def generate_puzzles(
    count: int,
    *,
    seed: int = 0,
    map: Source | None = None,
    edition: Source | None = None,
    players: int | None = None,
    folder: Folder | None = None,
    executor: Executor | None = None,
    on_progress: Callable[[int, Puzzle | None], None] | None = None,
) -> list[Puzzle]:
    """The first ``count`` puzzles of this seed, or fewer if the map runs dry. No limit reads the clock.

    Each is written to ``folder`` as it is found, unless it is a near copy of another that is there.
    After each trial ``on_progress`` gets the number of trials so far, and the puzzle if it gave one.
    """
    count = check_count("count", count, MAX_PUZZLES)
    check_executor(executor)
    check_callback("on_progress", on_progress)
    if folder is not None:
        check_path("folder", folder)
    trials = trials_for(seed_bits(seed), map, edition, players)
    known = {} if folder is None else _puzzles_in(Path(folder))
    found: dict[str, Puzzle] = {}
    barren = 0
    with closing(_results(trials, executor)) as results:
        for number, keys in enumerate(results, 1):
            puzzle = None if keys is None else stated_puzzle(keys)
            if puzzle and (puzzle.id in found or not _is_welcome(puzzle, known)):
                puzzle = None
            if puzzle and keys:
                if folder is not None and puzzle.id not in known:
                    _store(keys, Path(folder, f"{puzzle.id}.json"))
                known[puzzle.id] = found[puzzle.id] = puzzle
            if on_progress:
                on_progress(number, puzzle)
            barren = 0 if puzzle else barren + 1
            if len(found) == count or barren == _PATIENCE:
                break
    return list(found.values())


def _is_welcome(puzzle: Puzzle, known: dict[str, Puzzle]) -> bool:
    """One that an earlier run has stored counts again, so that the same call gives the same puzzles."""
    if twin := known.get(puzzle.id):
        return (twin.state, twin.objective) == (puzzle.state, puzzle.objective)
    return not any(near_copies(puzzle, other) for other in known.values())


def _store(keys: dict[str, Any], path: Path) -> None:
    if os.path.lexists(path):  # such as a plan that was saved under the puzzle's id
        raise fault(str(path), "", "is not the puzzle of that id, and is in its way; rename it")
    write_file(keys, path)


def _puzzles_in(folder: Path) -> dict[str, Puzzle]:
    make_folder(folder)
    return {puzzle.id: puzzle for puzzle in map(stated_puzzle, puzzle_files(folder))}


def _results(trials: Trials, executor: Executor | None) -> Generator[dict[str, Any] | None, None, None]:
    upcoming: Iterator[int] = numbers()
    if executor is None:
        yield from (trials.run(number) for number in upcoming)
        return
    # Results are taken in order, so enough must be queued to outlast a slow trial.
    queue = deque(executor.submit(trials.run, next(upcoming)) for _ in range(4 * (os.cpu_count() or 1)))
    try:
        while True:
            yield queue.popleft().result()
            # The queue grows, since a cluster may have many more cores than this machine.
            for _ in range(2 if len(queue) + 1 < _SUBMITTED else 1):
                queue.append(executor.submit(trials.run, next(upcoming)))
    finally:
        for future in queue:
            future.cancel()
