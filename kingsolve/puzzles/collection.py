"""Loading and listing puzzles: bundled ones, a folder of mined ones, or a user's own position.

A file may have been edited, so its stored answer is proved again before it is shown.
"""

import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kingsolve.best_round.incumbent import Incumbent, idle_plan, trivial_bound
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.request import RoundRequest, puzzle_id, read_request
from kingsolve.best_round.results import Progress
from kingsolve.best_round.shortlist import Idea, idea_of
from kingsolve.formats import normalize
from kingsolve.formats.errors import fault
from kingsolve.formats.normalize import validate_lenient
from kingsolve.formats.plans import read_plan
from kingsolve.formats.positions import ComparisonEntry, MinedEntry, PuzzleFile
from kingsolve.formats.read import Embedded, Source, check_path, open_source, read_file
from kingsolve.game.arguments import check_callback, check_choice, check_count
from kingsolve.game.errors import BadInput, IllegalMove, NoPlan
from kingsolve.game.names import CHARACTERS
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.state import State, state_at, with_viewer
from kingsolve.game.text import hint, plain, show
from kingsolve.puzzles.puzzle import ComparisonPlan, Puzzle, summary_of
from kingsolve.puzzles.rating import difficulty
from kingsolve.puzzles.summary import PlanSummary, simplify
from kingsolve.puzzles.themes import THEMES, obvious_plan, proved_themes
from kingsolve.search.budget import Budget

Folder = str | os.PathLike[str]

# A wheel has the files inside this package; a checkout has them at its top.
_SHIPPED = Path(__file__).with_name("data")
BUNDLED = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[2] / "puzzles"

_REMEDY = "remove the keys 'puzzle' and 'optimum' to have the position solved afresh"


@dataclass(frozen=True)
class Listing:
    """One entry of ``list_puzzles``.

    Attributes:
        id: The puzzle's id.
        difficulty: From 1 to 5.
        themes: Names from ``THEMES``.
        objective: ``"score"``, ``"cash"`` or weights by feature.
        round: The round, from 1 to 5.
        players: The number of players.
        character: The solving player's character, or None in the basic game.
        map: The map's name.
        path: The puzzle's file.
    """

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
        """The same as JSON's types."""
        return vars(self) | {"themes": list(self.themes), "path": str(self.path)}


def list_puzzles(
    *,
    themes: Sequence[str] = (),
    difficulty: int | None = None,
    character: str | None = None,
    folder: Folder | None = None,
    time_limit: float | None = None,
) -> list[Listing]:
    """List the mined puzzles that match every filter, easiest first.

    Args:
        themes: Names from ``THEMES``, all of which a puzzle must have.
        difficulty: From 1 to 5.
        character: The solving player's character, or ``"none"`` for the basic game.
        folder: A folder of mined puzzles. By default the bundled collection.
        time_limit: Seconds for proving each puzzle that is not a bundled one.

    Raises:
        BadInput: A filter, the folder or a file in it is invalid.
        NoPlan: A proof met the time limit.
    """
    if not isinstance(themes, Collection):
        raise BadInput(f"themes: {show(themes)} is not a list")
    themes = [normalize.word(theme, THEMES) for theme in ([themes] if isinstance(themes, str) else themes)]
    for theme in themes:
        check_choice("theme", theme, "a theme", THEMES)
    if difficulty is not None:
        difficulty = check_count("difficulty", difficulty, 5)
    if character is not None:
        choices = ("none", *CHARACTERS)
        character = check_choice("character", normalize.word(character, choices), "a character", choices)
    found = [
        listing
        for path in puzzle_files(folder)
        if (listing := _listing(path, character, time_limit))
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


def _listing(path: Path, character: str | None, time_limit: float | None) -> Listing | None:
    """The file's listing, or None if it is for another character; that check comes before any proof."""
    data = read_file(path)
    file = validate_lenient(PuzzleFile, data, str(path))
    player = file.players[min(file.to_plan, len(file.players) - 1)]
    if file.puzzle is None or character not in (None, player.character or "none"):
        return None
    rated: MinedEntry | Puzzle = file.puzzle
    if not _is_bundled(data):
        rated = _Prover(time_limit).solve_again(file.puzzle, data, read_request(path))
    name = str(file.map.get("name", "unnamed") if isinstance(file.map, dict) else file.map)
    traits = (file.objective or "score", file.round, len(file.players), player.character, name)
    return Listing(rated.id, rated.difficulty, tuple(rated.themes), *traits, path)


def load_puzzle(
    source: State | Source,
    *,
    objective: str | Mapping[str, int] | None = None,
    player: int | str | None = None,
    time_limit: float | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Puzzle:
    """Load a puzzle, or make one of any position. It is proved here.

    Args:
        source: A bundled puzzle's id, a ``State``, or a position's file or dict.
        objective: ``"score"``, ``"cash"`` or weights by feature. By default the file's, else the score.
        player: A seat or a name. By default the position's ``to_plan``.
        time_limit: Seconds for the proofs of the optimum and the themes. The rating takes a moment more.
        on_progress: As in ``solve_round``.

    Raises:
        BadInput: The source is unknown or invalid, or its stored solution or optimum is wrong.
        NoPlan: The time limit came before the proofs ended.
    """
    prover = _Prover(time_limit, on_progress)
    request, mined, data, origin = _read(source, objective, player)
    if mined is None:
        return prover.solve_position(request, origin)
    if mined.id != puzzle_id(data):
        puzzle = prover.solve_again(mined, data, request)
    else:
        stated = _stored(mined, request, origin)
        _check_optimum(request, stated, origin)
        if (best := prover.best(summary_of(stated).problem).value) != stated.optimum:
            cause = f"reaches {stated.optimum}, but the best plan reaches {best}; {_REMEDY}"
            raise fault(origin, "puzzle.solution", cause)
        if _is_bundled(data):
            return stated
        puzzle = prover.rated(mined.id, request, summary_of(stated))
    return replace(puzzle, runner_up=prover.runner_up(summary_of(puzzle)))


def stated_puzzle(source: Source, time_limit: float | None = None) -> Puzzle:
    """A mined puzzle as its file states it, without a proof. Any other position is solved."""
    request, mined, data, origin = _read(source, None, None)
    if mined is None:
        return _Prover(time_limit).solve_position(request, origin)
    puzzle = _stored(mined, request, origin)
    _check_optimum(replace(request, optimum=data.get("optimum")), puzzle, origin)
    return puzzle


def _read(
    source: State | Source, objective: str | Mapping[str, int] | None, player: int | str | None
) -> tuple[RoundRequest, MinedEntry | None, dict[str, Any], str]:
    """Return the request, the mined data if it applies, the source's keys, and its name for messages."""
    data: dict[str, Any] = {}
    origin = "position"
    if not isinstance(source, State):
        source = data = Embedded(*open_source(_resolve_id(source), origin))
        origin = source.origin
    request = read_request(source, player, objective)
    state, seat = request.state, request.seat
    if player is not None:
        request = replace(request, state=with_viewer(state, seat))
    elif state.viewer is not None and state.view().players[seat] != state.players[seat]:
        cause = f"the solution would show the face-down cards of {plain(state.players[seat].name)}"
        raise BadInput(f"player: {cause}; say whose puzzle it is")
    is_mined = request.is_stated and data.get("puzzle") is not None
    return request, validate_lenient(MinedEntry, data["puzzle"], origin) if is_mined else None, data, origin


def _is_bundled(data: Mapping[str, Any]) -> bool:
    """Whether these keys are exactly a puzzle of the collection, whose themes and rating are trusted."""
    path = BUNDLED / f"{puzzle_id(data)}.json"
    return path.is_file() and read_file(path) == data


def _resolve_id(source: Source) -> Source:
    """Resolve a puzzle id to its file. An id wins over a file of the same name, which ``./NAME`` selects."""
    if not isinstance(source, str):
        return source
    ids = [path.stem for path in BUNDLED.glob("*.json")]
    if source.lower() in ids:
        return BUNDLED / f"{source.lower()}.json"
    if not os.path.exists(source):
        raise BadInput(f"{show(source)} is neither a puzzle's id nor a file{hint(source, ids)}")
    return source


def _start(request: RoundRequest) -> State:
    """The position with the requested seat to plan, and rivals' face-down cards hidden."""
    seat, position = request.seat, request.state.view(request.seat).position
    mover = seat if position.phase == "planning" and position.to_move == request.state.to_plan else None
    position = replace(position, to_plan=seat, to_move=position.to_move if mover is None else mover)
    state = state_at(position, request.objective)
    # The seat's laid cards are shown only if the user has named that seat as theirs.
    return with_viewer(state, request.state.viewer) if position.players[seat].cards else state


def _stored(mined: MinedEntry, request: RoundRequest, origin: str) -> Puzzle:
    def comparison(entry: ComparisonEntry) -> ComparisonPlan:
        return ComparisonPlan(entry.value, tuple((city, good) for city, good in entry.deliveries))

    state = _start(request)
    problem = RoundProblem(state, state.to_plan, request.objective)
    try:
        summary = PlanSummary(problem, problem.replay(read_plan({"turns": mined.solution}).turns))
    except (BadInput, IllegalMove) as error:
        raise fault(origin, "puzzle.solution", f"{error}; {_REMEDY}") from None
    comparisons = comparison(mined.obvious), comparison(mined.runner_up)
    return Puzzle(
        mined.id, request.objective, mined.difficulty, tuple(mined.themes), *comparisons, state, summary
    )


def _check_optimum(request: RoundRequest, puzzle: Puzzle, origin: str) -> None:
    if request.optimum not in (None, puzzle.optimum):
        raise fault(origin, "optimum", f"is {request.optimum}, but the solution reaches {puzzle.optimum}")


class _Prover:
    """The proofs for one puzzle, which share a time limit."""

    def __init__(
        self, time_limit: float | None, on_progress: Callable[[Progress], None] | None = None
    ) -> None:
        check_callback("on_progress", on_progress)
        self._budget, self._on_progress = Budget(time_limit), on_progress

    def _prove(self, problem: RoundProblem, incumbent: Incumbent, *exclude: Idea) -> Outcome | None:
        with closing(KernelSearch(problem, self._budget, incumbent, exclude)) as kernels:
            kernels.prove()
        if not incumbent.proved:
            what = "the second best plan" if exclude else "the optimum"
            known = f"between {incumbent.value or 0} and {incumbent.bound}"
            raise NoPlan(f"the limit came before a proof: {what} is {known}", impossible=False)
        return incumbent.best

    def best(self, problem: RoundProblem) -> Outcome:
        incumbent = Incumbent(self._budget, trivial_bound(problem), self._on_progress)
        incumbent.offer(idle := idle_plan(problem), "heuristic")
        return self._prove(problem, incumbent) or idle

    def runner_up(self, summary: PlanSummary) -> ComparisonPlan | None:
        """The best plan with other deliveries than the solution's, if there is one."""
        problem, incumbent = summary.problem, Incumbent(self._budget, summary.outcome.value)
        other = self._prove(problem, incumbent, idea_of(problem, summary.outcome.plan, "deliveries"))
        return ComparisonPlan.of(PlanSummary(problem, other)) if other else None

    def _solution(self, request: RoundRequest) -> PlanSummary:
        problem = RoundProblem(_start(request), request.seat, request.objective)
        return PlanSummary(problem, simplify(problem, self.best(problem)))

    def rated(self, name: str, request: RoundRequest, summary: PlanSummary) -> Puzzle:
        themes, obvious = (
            proved_themes(summary, self._budget),
            ComparisonPlan.of(obvious_plan(summary.problem)),
        )
        level = difficulty(summary)
        return Puzzle(name, request.objective, level, themes, obvious, None, _start(request), summary)

    def solve_position(self, request: RoundRequest, origin: str) -> Puzzle:
        puzzle = self.rated(Path(origin).stem, request, self._solution(request))
        _check_optimum(request, puzzle, origin)
        return puzzle

    def solve_again(self, mined: MinedEntry, data: Mapping[str, Any], request: RoundRequest) -> Puzzle:
        """A mined puzzle solved afresh. It keeps its solution if that is still a best plan."""
        summary = self._solution(request)
        with suppress(BadInput):
            if (stored := _stored(mined, request, "")).optimum == summary.outcome.value:
                summary = summary_of(stored)
        # A generated id is a hash of the position, so an edit changes it. A name that a user chose stays.
        name = puzzle_id(data) if re.fullmatch("[a-z2-7]{6}", mined.id) else mined.id
        return self.rated(name, request, summary)
