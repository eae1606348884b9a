"""Finding puzzles: in the bundled collection, in a folder, or in a user's own position."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kingsolve.formats import read_plan, spelling
from kingsolve.formats.definitions import LesserEntry, PuzzleFile, StudyEntry
from kingsolve.formats.faults import fault
from kingsolve.formats.files import read_file
from kingsolve.formats.question import read_question
from kingsolve.formats.sources import Source, check_path, open_source
from kingsolve.formats.typed import read_typed
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import CHARACTERS
from kingsolve.game.state import State, state_at
from kingsolve.game.text import hint, show, unknown
from kingsolve.puzzles.hints import Lesser
from kingsolve.puzzles.line import Line, problem_of, tidy
from kingsolve.puzzles.puzzle import Puzzle
from kingsolve.puzzles.rating import difficulty, obvious_plan
from kingsolve.puzzles.themes import THEMES, tags
from kingsolve.solve import solve_round

Folder = str | os.PathLike[str]

# A wheel has the files inside this package; a checkout has them at its top.
_SHIPPED = Path(__file__).with_name("data")
BUNDLED = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[2] / "puzzles"


@dataclass(frozen=True)
class Listing:
    id: str
    difficulty: int
    themes: tuple[str, ...]
    objective: str | Mapping[str, int]
    round: int
    players: int
    character: str | None
    map: str
    path: Path

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"themes": list(self.themes), "path": str(self.path)}


def list_puzzles(
    *,
    themes: Sequence[str] = (),
    difficulty: int | None = None,
    character: str | None = None,
    folder: Folder | None = None,
) -> list[Listing]:
    """The mined puzzles with all these traits, easiest first. The character ``"none"`` is the basic game."""
    if not isinstance(themes, Collection):
        raise BadInput(f"themes: {show(themes)} is not a list")
    themes = [spelling.word(theme, THEMES) for theme in ([themes] if isinstance(themes, str) else themes)]
    character = spelling.word(character, ("none", *CHARACTERS))
    if folder is not None:
        check_path("folder", folder)
    for theme in themes:
        if theme not in tuple(THEMES):
            raise BadInput(f"theme: {unknown(theme, 'a theme', THEMES)}")
    if difficulty not in (None, 1, 2, 3, 4, 5):
        raise BadInput(f"difficulty: {show(difficulty)} is not a whole number from 1 to 5")
    if character not in (None, "none", *CHARACTERS):
        raise BadInput(f"character: {unknown(character, 'a character', ('none', *CHARACTERS))}")
    if not (place := BUNDLED if folder is None else Path(folder)).is_dir():
        raise fault(str(place), "", "is not a folder")
    found = [
        listing
        for path in place.glob("*.json")
        if (listing := _listing(path))
        and set(themes) <= set(listing.themes)
        and difficulty in (None, listing.difficulty)
        and character in (None, listing.character or "none")
    ]
    return sorted(found, key=lambda listing: (listing.difficulty, listing.players, listing.id))


def _listing(path: Path) -> Listing | None:
    """None for a file that is no mined puzzle, such as a plan kept beside them."""
    data = read_file(path)
    file = read_typed(PuzzleFile, data, str(path)) if "puzzle" in data else None
    if file is None or file.puzzle is None:
        return None
    study, map = file.puzzle, file.map
    player = file.players[min(file.to_plan, len(file.players) - 1)]
    name = str(map.get("name", "unnamed") if isinstance(map, dict) else map)
    traits = (file.objective or "score", file.round, len(file.players), player.character, name)
    return Listing(study.id, study.difficulty, tuple(study.themes), *traits, path)


def load_puzzle(
    source: State | Source,
    *,
    objective: str | Mapping[str, int] | None = None,
    player: int | str | None = None,
) -> Puzzle:
    """A puzzle by its id, or from any position. One with no stored solution is solved here."""
    if isinstance(source, State):
        state = source.view(source.seat(player)) if player is not None else source.copy()
        return _solved("position", state, "score" if objective is None else objective)
    source = _located(source)
    asked = read_question(source, player, objective)
    data, origin, _ = open_source(source, "position")
    state, seat, chosen, position = asked.state, asked.seat, asked.objective, asked.state.position
    if asked.is_stated and data.get("puzzle") is not None:
        puzzle = _stored(read_typed(StudyEntry, data["puzzle"], origin), state, chosen, origin)
    else:
        mover = seat if position.phase == "planning" and position.to_move == position.to_plan else None
        position = replace(position, to_plan=seat, to_move=position.to_move if mover is None else mover)
        puzzle = _solved(Path(origin).stem, state_at(position), chosen)
    if asked.optimum not in (None, puzzle.optimum):
        raise fault(origin, "optimum", f"is {asked.optimum}, but the solution reaches {puzzle.optimum}")
    return puzzle


def _located(source: Source) -> Source:
    """An id comes before a file of the same name, which ``./`` reaches."""
    if not isinstance(source, str):
        return source
    ids = [path.stem for path in BUNDLED.glob("*.json")]
    if source.lower() in ids:
        return BUNDLED / f"{source.lower()}.json"
    if not os.path.exists(source):
        raise BadInput(f"{show(source)} is neither a puzzle's id nor a file{hint(source, ids)}")
    return source


def _stored(study: StudyEntry, state: State, objective: str | Mapping[str, int], origin: str) -> Puzzle:
    def lesser(entry: LesserEntry) -> Lesser:
        return Lesser(entry.value, tuple((city, good) for city, good in entry.deliveries))

    problem = problem_of(state, objective)
    try:
        line = Line(problem, problem.replay(read_plan({"turns": study.solution}).turns))
    except (BadInput, IllegalMove) as error:
        cause = f"{error}; remove the key 'puzzle' to have the position solved afresh"
        raise fault(origin, "puzzle.solution", cause) from None
    lessers = lesser(study.obvious), lesser(study.runner_up)
    return Puzzle(study.id, objective, study.difficulty, tuple(study.themes), *lessers, state, line)


def _solved(name: str, state: State, objective: str | Mapping[str, int]) -> Puzzle:
    problem = problem_of(state, objective)
    line = Line(problem, tidy(problem, problem.replay(solve_round(state, objective, "search").turns)))
    obvious = Line(problem, obvious_plan(problem))
    lesser = Lesser(obvious.outcome.value, obvious.deliveries)
    return Puzzle(name, objective, difficulty(line), tags(line), lesser, None, state, line)
