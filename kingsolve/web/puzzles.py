"""The methods of the view Puzzles."""

import threading
from dataclasses import asdict
from functools import cache, lru_cache
from typing import Literal

from kingsolve.formats.errors import Strict, validate
from kingsolve.formats.read import read_file
from kingsolve.game.errors import BadInput
from kingsolve.game.plan import Plan
from kingsolve.game.text import show
from kingsolve.notation.plans import write_notation
from kingsolve.puzzles import THEMES, Attempt, Listing, Puzzle, course, list_puzzles
from kingsolve.puzzles.briefing import briefing
from kingsolve.puzzles.collection import stated_puzzle
from kingsolve.puzzles.puzzle import summary_of
from kingsolve.web.analysis import Report, Steps
from kingsolve.web.plan_entry import PlanEntry
from kingsolve.web.store import Json, Store, new_id

Result = Literal["tried", "shown", "solved"]

_RANKS = (None, "tried", "shown", "solved")
_PROGRESS, _FORMAT = new_id("puzzles"), "kingsolve-progress/1"
_PROOF_SECONDS = 10.0


class _ProgressFile(Strict):
    format: Literal["kingsolve-progress/1"]
    puzzles: dict[str, Result]


@cache
def listings() -> dict[str, Listing]:
    return {listing.id: listing for listing in list_puzzles()}


@lru_cache(maxsize=16)
def _puzzle(id: str) -> Puzzle:
    if id not in listings():
        raise BadInput(f"{show(id)} is not a puzzle's id")
    return stated_puzzle(read_file(listings()[id].path))


def _progress(store: Store) -> Json:
    if not (path := store.path("progress", _PROGRESS)).exists():
        return {}
    return store.load("progress", _PROGRESS, lambda keys: validate(_ProgressFile, keys, str(path)).puzzles)


def _note(store: Store, id: str, result: Result) -> None:
    """A better result replaces a worse one."""
    with store.lock("progress", _PROGRESS):
        if _RANKS.index(result) > _RANKS.index((progress := _progress(store)).get(id)):
            progress = progress | {id: result}
            store.save("progress", _PROGRESS, {"format": _FORMAT, "puzzles": progress}, progress)


def puzzle_list(store: Store) -> Json:
    keys = ("id", "difficulty", "themes", "round", "players", "character")
    return {
        "puzzles": [{key: getattr(listing, key) for key in keys} for listing in listings().values()],
        "themes": THEMES,
        "course": [asdict(lesson) for lesson in course()],
        "progress": _progress(store),
    }


def puzzle_view(store: Store, *, puzzle: str) -> Json:
    found = _puzzle(puzzle)
    return {
        "question": str(found).partition(". ")[2],
        "difficulty": found.difficulty,
        "briefing": briefing(summary_of(found).problem),
        "hints": found.hints,
    }


def puzzle_step(store: Store, *, puzzle: str, steps: Steps, picks: list[str]) -> Json:
    found = _puzzle(puzzle)
    entry = PlanEntry(summary_of(found).problem, steps)
    answer = entry.answer(picks)
    if not entry.is_over:
        return answer
    value = entry.problem.replay(entry.turns).value
    if picks:  # the last step was the user's own click, not a step of the solution
        _note(store, puzzle, "solved" if value >= found.optimum else "tried")
    return answer | {"value": value, "optimum": found.optimum}


def puzzle_solution(store: Store, *, puzzle: str) -> Json:
    found = _puzzle(puzzle)
    entry = PlanEntry(summary_of(found).problem)
    entry.follow(found.solution)
    _note(store, puzzle, "shown")
    return {"steps": [step.to_dict() for step in entry.steps], "explanation": found.explanation.split("\n")}


def puzzle_losses(store: Store, stop: threading.Event, report: Report, *, puzzle: str, steps: Steps) -> Json:
    attempt, entry = Attempt(_puzzle(puzzle)), PlanEntry(summary_of(_puzzle(puzzle)).problem, steps)
    attempt.say(write_notation(entry.problem, Plan(entry.problem.seat, tuple(entry.turns))))
    return {"losses": [str(loss) for loss in attempt.review(_PROOF_SECONDS, stop=stop).losses]}
