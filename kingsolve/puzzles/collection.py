"""Finding puzzles: in the bundled collection, in a folder, or in a user's own position.

Any file may have been edited, so what it stores is proved again before it is shown.
"""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kingsolve.best_round.idea import idea_of
from kingsolve.best_round.incumbent import Incumbent
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.request import RoundRequest, puzzle_id, read_request
from kingsolve.best_round.solve import solve_round
from kingsolve.formats import normalize
from kingsolve.formats.errors import fault
from kingsolve.formats.normalize import read_typed
from kingsolve.formats.plans import read_plan
from kingsolve.formats.positions import LesserEntry, PuzzleFile, StudyEntry
from kingsolve.formats.read import Embedded, Source, check_path, open_source, read_file
from kingsolve.game.arguments import check_count
from kingsolve.game.errors import BadInput, IllegalMove
from kingsolve.game.names import CHARACTERS
from kingsolve.game.state import State, state_at, with_viewer
from kingsolve.game.text import hint, plain, show, unknown
from kingsolve.puzzles.hints import Lesser
from kingsolve.puzzles.line import Line, problem_of, tidy
from kingsolve.puzzles.puzzle import Puzzle, line_of
from kingsolve.puzzles.rating import difficulty, obvious_plan
from kingsolve.puzzles.themes import THEMES, proved_themes
from kingsolve.search.budget import Budget

Folder = str | os.PathLike[str]

# A wheel has the files inside this package; a checkout has them at its top.
_SHIPPED = Path(__file__).with_name("data")
BUNDLED = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[2] / "puzzles"

_REMEDY = "remove the keys 'puzzle' and 'optimum' to have the position solved afresh"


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
    themes = [normalize.word(theme, THEMES) for theme in ([themes] if isinstance(themes, str) else themes)]
    character = normalize.word(character, ("none", *CHARACTERS))
    for theme in themes:
        if theme not in tuple(THEMES):
            raise BadInput(f"theme: {unknown(theme, 'a theme', THEMES)}")
    if difficulty is not None:
        difficulty = check_count("difficulty", difficulty, 5)
    if character not in (None, "none", *CHARACTERS):
        raise BadInput(f"character: {unknown(character, 'a character', ('none', *CHARACTERS))}")
    found = [
        listing
        for path in puzzle_files(folder)
        if (listing := _listing(path, character))
        and set(themes) <= set(listing.themes)
        and difficulty in (None, listing.difficulty)
    ]
    return sorted(found, key=lambda listing: (listing.difficulty, listing.players, listing.id))


def puzzle_files(folder: Folder | None) -> list[Path]:
    """The mined puzzles of a folder, without other files such as plans. None is the bundled collection."""
    if folder is not None:
        check_path("folder", folder)
    if not (place := BUNDLED if folder is None else Path(folder)).is_dir():
        raise fault(str(place), "", "is not a folder")
    return [path for path in sorted(place.glob("*.json")) if read_file(path).get("puzzle") is not None]


def _listing(path: Path, character: str | None) -> Listing | None:
    """None if the puzzle is for another character, which spares its proof."""
    data = read_file(path)
    file = read_typed(PuzzleFile, data, str(path))
    player = file.players[min(file.to_plan, len(file.players) - 1)]
    if file.puzzle is None or character not in (None, player.character or "none"):
        return None
    rated: StudyEntry | Puzzle = file.puzzle
    if not _is_bundled(data):
        rated = _reproved(file.puzzle, data, read_request(path))
    name = str(file.map.get("name", "unnamed") if isinstance(file.map, dict) else file.map)
    traits = (file.objective or "score", file.round, len(file.players), player.character, name)
    return Listing(rated.id, rated.difficulty, tuple(rated.themes), *traits, path)


def load_puzzle(
    source: State | Source,
    *,
    objective: str | Mapping[str, int] | None = None,
    player: int | str | None = None,
) -> Puzzle:
    """A puzzle by its id, or from any position. One with no stored solution, or edited, is solved here."""
    asked, study, data, origin = _read(source, objective, player)
    if study is None:
        return _unmined(asked, origin)
    if study.id != puzzle_id(data):
        puzzle = _reproved(study, data, asked)
    else:
        stated = _stored(study, asked, origin)
        _check_optimum(asked, stated, origin)
        if (best := solve_round(stated.state, stated.objective, "search").value) != stated.optimum:
            cause = f"reaches {stated.optimum}, but the best plan reaches {best}; {_REMEDY}"
            raise fault(origin, "puzzle.solution", cause)
        if _is_bundled(data):
            return stated
        puzzle = _rated(study.id, asked, line_of(stated))
    return replace(puzzle, runner_up=_runner_up(line_of(puzzle)))


def stated_puzzle(source: Source) -> Puzzle:
    """A mined puzzle as its file states it, unproved. Any other position is solved here."""
    asked, study, data, origin = _read(source, None, None)
    if study is None:
        return _unmined(asked, origin)
    puzzle = _stored(study, asked, origin)
    _check_optimum(replace(asked, optimum=data.get("optimum")), puzzle, origin)
    return puzzle


def _read(
    source: State | Source, objective: str | Mapping[str, int] | None, player: int | str | None
) -> tuple[RoundRequest, StudyEntry | None, dict[str, Any], str]:
    """The question, what mining stored about that question, the source's keys, and its name in messages."""
    data: dict[str, Any] = {}
    origin = "position"
    if not isinstance(source, State):
        source = data = Embedded(*open_source(_located(source), origin))
        origin = source.origin
    asked = read_request(source, player, objective)
    state, seat = asked.state, asked.seat
    if player is not None:
        asked = replace(asked, state=with_viewer(state, seat))
    elif state.viewer is not None and state.view().players[seat] != state.players[seat]:
        cause = f"the solution would show the face-down cards of {plain(state.players[seat].name)}"
        raise BadInput(f"player: {cause}; say whose puzzle it is")
    is_mined = asked.is_stated and data.get("puzzle") is not None
    return asked, read_typed(StudyEntry, data["puzzle"], origin) if is_mined else None, data, origin


def _is_bundled(data: Mapping[str, Any]) -> bool:
    """Whether these keys are exactly a puzzle of the collection, whose themes and rating are trusted."""
    path = BUNDLED / f"{puzzle_id(data)}.json"
    return path.is_file() and read_file(path) == data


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


def _start(asked: RoundRequest) -> State:
    """The position with the asked seat to plan, and rivals' face-down cards hidden."""
    seat, position = asked.seat, asked.state.view(asked.seat).position
    mover = seat if position.phase == "planning" and position.to_move == asked.state.to_plan else None
    position = replace(position, to_plan=seat, to_move=position.to_move if mover is None else mover)
    state = state_at(position, asked.objective)
    # Cards that the seat has laid are drawn only for a user who has named it as theirs.
    return with_viewer(state, asked.state.viewer) if position.players[seat].cards else state


def _stored(study: StudyEntry, asked: RoundRequest, origin: str) -> Puzzle:
    def lesser(entry: LesserEntry) -> Lesser:
        return Lesser(entry.value, tuple((city, good) for city, good in entry.deliveries))

    state = _start(asked)
    problem = problem_of(state, asked.objective)
    try:
        line = Line(problem, problem.replay(read_plan({"turns": study.solution}).turns))
    except (BadInput, IllegalMove) as error:
        raise fault(origin, "puzzle.solution", f"{error}; {_REMEDY}") from None
    lessers = lesser(study.obvious), lesser(study.runner_up)
    return Puzzle(study.id, asked.objective, study.difficulty, tuple(study.themes), *lessers, state, line)


def _check_optimum(asked: RoundRequest, puzzle: Puzzle, origin: str) -> None:
    if asked.optimum not in (None, puzzle.optimum):
        raise fault(origin, "optimum", f"is {asked.optimum}, but the solution reaches {puzzle.optimum}")


def _unmined(asked: RoundRequest, origin: str) -> Puzzle:
    puzzle = _rated(Path(origin).stem, asked, _best_line(asked))
    _check_optimum(asked, puzzle, origin)
    return puzzle


def _reproved(study: StudyEntry, data: Mapping[str, Any], asked: RoundRequest) -> Puzzle:
    """A mined puzzle solved afresh. It keeps its solution if that is still a best plan."""
    line = _best_line(asked)
    with suppress(BadInput):
        if (stored := _stored(study, asked, "")).optimum == line.outcome.value:
            line = line_of(stored)
    # An id always names the same question, so an edit changes it. A name that someone chose stays.
    return _rated(puzzle_id(data) if re.fullmatch("[a-z2-7]{6}", study.id) else study.id, asked, line)


def _best_line(asked: RoundRequest) -> Line:
    problem = problem_of(_start(asked), asked.objective)
    best = solve_round(problem.view, asked.objective, "search")
    return Line(problem, tidy(problem, problem.replay(best.turns)))


def _rated(name: str, asked: RoundRequest, line: Line) -> Puzzle:
    obvious, themes = Line(line.problem, obvious_plan(line.problem)), proved_themes(line)
    lesser = Lesser(obvious.outcome.value, obvious.deliveries)
    return Puzzle(name, asked.objective, difficulty(line, themes), themes, lesser, None, _start(asked), line)


def _runner_up(line: Line) -> Lesser | None:
    """The best plan with other deliveries than the solution's, if there is one."""
    problem, budget = line.problem, Budget()
    standing, idea = Incumbent(budget, line.outcome.value), idea_of(problem, line.outcome.plan, "deliveries")
    with closing(KernelSearch(problem, budget, standing, [idea])) as kernels:
        kernels.prove()
    return Lesser(standing.best.value, Line(problem, standing.best).deliveries) if standing.best else None
